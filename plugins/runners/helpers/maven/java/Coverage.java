package bugmap;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.IClassCoverage;
import org.jacoco.core.data.ExecutionData;
import org.jacoco.core.data.ExecutionDataStore;
import org.jacoco.core.instr.Instrumenter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Has JaCoCo instrument classes as they load, which unlike its agent costs nothing in runs with no coverage. */
public final class Coverage {
    private static final Map<String, Probed> CLASSES = new ConcurrentHashMap<>();

    private static final class Probed {
        byte[] original;
        volatile ExecutionData data;
        /** Tests often take the same paths through a class, and analysing it is the slow part. */
        final Map<BitSet, Lines> analysed = new HashMap<>();
    }

    static void reset() {
        CLASSES.clear();
    }

    /** Takes a class's name with slashes. */
    static byte[] instrument(String name, byte[] original) throws IOException {
        Probed probed = new Probed();
        probed.original = original;
        CLASSES.put(name, probed);
        return new Instrumenter(Coverage::callProbes).instrument(original, name);
    }

    private static int callProbes(long id, String name, int count, MethodVisitor code) {
        code.visitLdcInsn(id);
        code.visitLdcInsn(name);
        code.visitLdcInsn(count);
        code.visitMethodInsn(Opcodes.INVOKESTATIC, "bugmap/Coverage", "probes", "(JLjava/lang/String;I)[Z", false);
        return 4; // the stack that this needs
    }

    /** Instrumented code calls this for the flags that it sets. */
    public static synchronized boolean[] probes(long id, String name, int count) {
        Probed probed = CLASSES.get(name);
        if (probed == null) {
            return new boolean[count]; // a thread of an earlier run
        }
        if (probed.data == null) {
            probed.data = new ExecutionData(id, name, count);
        }
        return probed.data.getProbes();
    }

    /** Gives the lines that ran since the last call. */
    static Lines take() {
        Lines lines = new Lines();
        for (Probed probed : CLASSES.values()) {
            if (probed.data == null || !probed.data.hasHits()) {
                continue;
            }
            boolean[] flags = probed.data.getProbes().clone();
            Arrays.fill(probed.data.getProbes(), false);
            BitSet hits = new BitSet();
            for (int i = 0; i < flags.length; i++) {
                hits.set(i, flags[i]);
            }
            lines.addAll(probed.analysed.computeIfAbsent(hits, unknown -> analyse(probed, flags)));
        }
        return lines;
    }

    private static Lines analyse(Probed probed, boolean[] flags) {
        ExecutionDataStore store = new ExecutionDataStore();
        store.put(new ExecutionData(probed.data.getId(), probed.data.getName(), flags));
        Lines lines = new Lines();
        try {
            new Analyzer(store, type -> addCovered(type, lines)).analyzeClass(probed.original, probed.data.getName());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return lines;
    }

    private static void addCovered(IClassCoverage type, Lines lines) {
        for (int line = type.getFirstLine(); line > 0 && line <= type.getLastLine(); line++) {
            if (type.getLine(line).getInstructionCounter().getCoveredCount() > 0) {
                lines.add(type.getName(), type.getSourceFileName(), line);
            }
        }
    }
}
