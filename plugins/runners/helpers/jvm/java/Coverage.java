package bugmap;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Has each line of a class set a flag as it starts, so a line that throws or hangs counts too. It needs only ASM, which
 * Gradle brings along.
 */
public final class Coverage {
    private static final int PAGE_SIZE = 1 << 12;
    /** Pages are added and never moved, so that no thread sets a flag in an old copy. */
    private static final boolean[][] FLAGS = new boolean[1 << 12][];
    /** By a flag's number, what adds its line. */
    private static final List<Consumer<Lines>> LINES = new ArrayList<>();
    private static final Map<String, Integer> NUMBERS = new HashMap<>();

    static byte[] instrument(byte[] original) {
        ClassNode type = new ClassNode();
        new ClassReader(original).accept(type, 0);
        for (MethodNode method : type.methods) {
            if ((method.access & Opcodes.ACC_BRIDGE) == 0) {
                instrument(type, method);
            }
        }
        ClassWriter writer = new ClassWriter(0);
        type.accept(writer);
        return writer.toByteArray();
    }

    private static void instrument(ClassNode type, MethodNode method) {
        method.maxStack++;
        InsnList pending = new InsnList();
        for (AbstractInsnNode node : method.instructions.toArray()) {
            if (node instanceof LineNumberNode) {
                pending.add(new LdcInsnNode(numberOf(type.name, type.sourceFile, ((LineNumberNode) node).line)));
                pending.add(new MethodInsnNode(Opcodes.INVOKESTATIC, "bugmap/Coverage", "hit", "(I)V", false));
            } else if (node.getOpcode() == Opcodes.NEW) {
                // The verifier knows a new object by the label before this instruction.
                method.instructions.insert(node, pending);
            } else if (node.getOpcode() >= 0) {
                method.instructions.insertBefore(node, pending);
            }
        }
    }

    private static synchronized int numberOf(String className, String source, int line) {
        return NUMBERS.computeIfAbsent(className + ":" + line, absent -> {
            int number = LINES.size();
            if (number % PAGE_SIZE == 0) {
                FLAGS[number / PAGE_SIZE] = new boolean[PAGE_SIZE];
            }
            LINES.add(lines -> lines.add(className, source, line));
            return number;
        });
    }

    /** Instrumented code calls this. */
    public static void hit(int number) {
        FLAGS[number / PAGE_SIZE][number % PAGE_SIZE] = true;
    }

    static synchronized void reset() {
        for (int page = 0; page * PAGE_SIZE < LINES.size(); page++) {
            Arrays.fill(FLAGS[page], false);
        }
    }

    /** Gives the lines that ran since the last call. */
    static synchronized Lines take() {
        Lines lines = new Lines();
        for (int number = 0; number < LINES.size(); number++) {
            if (FLAGS[number / PAGE_SIZE][number % PAGE_SIZE]) {
                LINES.get(number).accept(lines);
            }
        }
        reset();
        return lines;
    }
}
