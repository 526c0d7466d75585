package bugmap;

import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

/** What other source files may have compiled in of a class. */
final class ClassFile {
    /** The base name of its source file. */
    final String source;

    private final String simpleName;
    private final Map<String, String> constants = new HashMap<>();
    /** From each declaration to the name that it declares. */
    private final Map<String, String> declarations = new HashMap<>();

    ClassFile(byte[] bytes) {
        ClassNode type = new ClassNode();
        new ClassReader(bytes).accept(type, ClassReader.SKIP_CODE);
        String base = type.name.substring(type.name.lastIndexOf('/') + 1);
        source = type.sourceFile != null ? type.sourceFile : base.split("\\$")[0] + ".java";
        simpleName = base.substring(base.lastIndexOf('$') + 1);
        if (simpleName.isEmpty() || Character.isDigit(simpleName.charAt(0))) {
            return; // anonymous or local
        }
        declare(type.access, simpleName, type.superName, type.interfaces, type.signature);
        type.methods.forEach(m -> declare(m.access, m.name, m.desc, m.signature, m.exceptions));
        type.fields.forEach(field -> {
            declare(field.access, field.name, field.desc, field.signature, field.value != null);
            if (field.value != null && (field.access & Opcodes.ACC_PRIVATE) == 0) {
                constants.put(field.name, field.value.toString());
            }
        });
    }

    private void declare(int access, String name, Object... shape) {
        if ((access & (Opcodes.ACC_PRIVATE | Opcodes.ACC_SYNTHETIC)) == 0 && !name.equals("<clinit>")) {
            declarations.put(access + name + Arrays.toString(shape), name.equals("<init>") ? simpleName : name);
        }
    }

    /** Gives names, one of which occurs in each file that the change affects. Either class may be null. */
    static Set<String> changedNames(ClassFile before, ClassFile after) {
        Set<String> names = new HashSet<>();
        addLost(before, after, names);
        addLost(after, before, names);
        return names;
    }

    private static void addLost(ClassFile from, ClassFile to, Set<String> names) {
        if (from == null) {
            return;
        }
        from.declarations.forEach((declaration, name) -> {
            if (to == null || !to.declarations.containsKey(declaration)) {
                names.add(name);
                names.add(from.simpleName);
            }
        });
        from.constants.forEach((name, value) -> {
            if (to == null || !Objects.equals(value, to.constants.get(name))) {
                names.add(name);
            }
        });
    }
}
