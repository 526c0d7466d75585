package bugmap;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;

/** The method that a function was compiled to. It is chosen from the class files, as a JVM loads only some of them. */
final class Target {
    /** The class's binary name, with dots. */
    final String className;
    final MethodNode method;

    private final TreeSet<Integer> lines = new TreeSet<>();
    /** The names of the methods of the lambdas that it creates. */
    private final Set<String> lambdas = new HashSet<>();

    private Target(ClassNode type, MethodNode method) {
        className = type.name.replace('/', '.');
        this.method = method;
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            if (instruction instanceof LineNumberNode) {
                lines.add(((LineNumberNode) instruction).line);
            } else if (instruction instanceof InvokeDynamicInsnNode) {
                for (Object argument : ((InvokeDynamicInsnNode) instruction).bsmArgs) {
                    if (argument instanceof Handle && ((Handle) argument).getName().startsWith("lambda$")) {
                        lambdas.add(((Handle) argument).getName());
                    }
                }
            }
        }
    }

    static Target of(Focus focus) throws IOException, Untraceable {
        List<Target> found = methodsOf(focus);
        if (lackDebugTables(found)) {
            throw new Untraceable("stripped", focus.source + " is compiled without its lines or the names of its variables: "
                    + "set <debug> to true for maven-compiler-plugin, with no <debuglevel>");
        }
        found.removeIf(candidate -> !candidate.fits(focus));
        if (found.isEmpty()) {
            throw new Untraceable("no class that is built from " + focus.source + " has code for it");
        }
        // Functions inside it, and those that share its first or last line, fit too.
        Comparator<Target> byFit = Comparator.<Target>comparingLong(t -> focus.statements.stream().filter(t.lines::contains).count())
                .thenComparingInt(t -> t.lines.last() - t.lines.first());
        Target best = Collections.max(found, byFit);
        found.removeIf(candidate -> byFit.compare(candidate, best) < 0);
        if (focus.first < focus.last) {
            List<Target> tied = new ArrayList<>(found);
            found.removeIf(inner -> tied.stream().anyMatch(outer -> outer.creates(inner)));
        }
        if (found.size() > 1) {
            throw new Untraceable("it shares line " + best.lines.first() + " with another function, and class files tell them apart only by "
                    + "their lines: give it a line of its own");
        }
        return found.get(0);
    }

    private static List<Target> methodsOf(Focus focus) throws IOException {
        List<Target> methods = new ArrayList<>();
        if (!Files.isDirectory(focus.classFolder)) {
            return methods;
        }
        try (DirectoryStream<Path> files = Files.newDirectoryStream(focus.classFolder, "*.class")) {
            for (Path file : files) {
                byte[] bytes = Files.readAllBytes(file);
                if (new ClassFile(bytes).source.equals(focus.source)) {
                    ClassNode type = new ClassNode();
                    new ClassReader(bytes).accept(type, ClassReader.SKIP_FRAMES);
                    type.methods.forEach(method -> methods.add(new Target(type, method)));
                }
            }
        }
        return methods;
    }

    private static boolean lackDebugTables(List<Target> methods) {
        boolean hasVariables = methods.stream().anyMatch(t -> t.method.maxLocals > 0);
        boolean namesThem = methods.stream().anyMatch(t -> t.method.localVariables != null && !t.method.localVariables.isEmpty());
        return hasVariables && !namesThem || !methods.isEmpty() && methods.stream().allMatch(t -> t.lines.isEmpty());
    }

    private boolean fits(Focus focus) {
        if (lines.isEmpty() || (method.access & Opcodes.ACC_BRIDGE) != 0) {
            return false;
        }
        if (!method.name.startsWith("<")) {
            boolean named = focus.isLambda ? method.name.startsWith("lambda$") : method.name.equals(focus.function);
            return named && focus.holds(lines.first()) && focus.holds(lines.last());
        }
        boolean named = method.name.equals("<clinit>")
                ? focus.function.isEmpty()
                : !focus.function.isEmpty() && className.matches("(.*(\\.|\\$\\d*))?" + Pattern.quote(focus.function));
        // These also hold the initialisers of fields, which are on other lines.
        return named && !focus.isLambda && lines.stream().anyMatch(focus::holds);
    }

    private boolean creates(Target other) {
        return className.equals(other.className) && lambdas.contains(other.method.name);
    }
}
