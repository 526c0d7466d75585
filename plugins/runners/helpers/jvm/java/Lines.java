package bugmap;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** Line numbers by package and source file, as a/b/C.java. */
final class Lines {
    final Map<String, BitSet> byFile = new HashMap<>();

    void add(String className, String source, int line) {
        if (source != null && line > 0) {
            String name = className.replace('.', '/');
            of(name.substring(0, name.lastIndexOf('/') + 1) + source).set(line);
        }
    }

    void addAll(Lines other) {
        other.byFile.forEach((file, lines) -> of(file).or(lines));
    }

    private BitSet of(String file) {
        return byFile.computeIfAbsent(file, absent -> new BitSet());
    }
}
