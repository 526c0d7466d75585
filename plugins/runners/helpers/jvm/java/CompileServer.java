package bugmap;

import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Recompiles changed files, and those that have inlined their constants or use a declaration that changed. */
public final class CompileServer {
    /** The annotations of the language and of JUnit, which no processor acts on. */
    private static final String PLAIN = "Override|Deprecated|SuppressWarnings|FunctionalInterface|SafeVarargs|org\\.junit"
            + "|(?:Parameterized|Repeated)?Test|(?:Before|After)(?:Each|All|Class)?|Nested|DisplayName|Disabled|Ignore|(?:Value|Csv|Method)Source";
    private static final Pattern PROCESSED = Pattern.compile("lombok|@(?!(?:" + PLAIN + ")\\b)[\\w.]*\\b[A-Z]");

    /** What must still be compiled, in the order of the build. A rejected file stays until it is accepted. */
    private final Map<SourceSet, Set<Path>> stale = new LinkedHashMap<>();

    /** Takes a file with a row for each source set. A request is changed files. */
    public static void main(String[] args) throws IOException {
        CompileServer server = new CompileServer();
        for (List<String> row : Wire.table(args[0])) {
            server.stale.put(new SourceSet(row), new TreeSet<>());
        }
        for (List<String> changed; (changed = Wire.request()) != null; ) {
            try {
                Wire.reply(server.update(changed) ? "done" : "processors");
            } catch (SourceSet.Rejected rejected) {
                Wire.reply("broken", "output", rejected.getMessage());
            }
        }
    }

    /** Gives false if an annotation processor may have a say in one of the files. */
    private boolean update(List<String> changed) throws IOException, SourceSet.Rejected {
        stale.forEach((set, sources) -> changed.stream().map(Paths::get).filter(set::holds).forEach(sources::add));
        List<SourceSet> sets = new ArrayList<>(stale.keySet());
        for (int i = 0; i < sets.size(); i++) {
            SourceSet set = sets.get(i);
            while (!stale.get(set).isEmpty()) {
                List<Path> sources = new ArrayList<>(stale.get(set));
                for (Path source : sources) {
                    if (set.hasProcessors() && PROCESSED.matcher(set.text(source)).find()) {
                        return false;
                    }
                }
                Set<String> names = set.recompile(sources);
                stale.get(set).removeAll(sources);
                // These sources are users too: they were compiled against any class that has now been deleted.
                if (!names.isEmpty()) {
                    markUsers(names, sets.subList(i, sets.size()));
                }
            }
        }
        return true;
    }

    private void markUsers(Set<String> names, List<SourceSet> sets) throws IOException {
        for (SourceSet set : sets) {
            for (Path source : set.sources()) {
                boolean isCode = !source.endsWith("module-info.java") && !source.endsWith("package-info.java");
                if (isCode && names.stream().anyMatch(set.text(source)::contains) && !set.classesOf(source).isEmpty()) {
                    stale.get(set).add(source);
                }
            }
        }
    }
}
