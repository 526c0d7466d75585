package bugmap;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** What one run of javac in the build compiles. */
final class SourceSet {
    /** Holds the compiler's messages. */
    static final class Rejected extends Exception {
        private static final long serialVersionUID = 1;

        Rejected(String messages) {
            super(messages);
        }
    }

    private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();
    private static final Pattern PACKAGE = Pattern.compile("(?mU)^\\h*package\\s+([\\w.]+)\\s*;");

    private final Path output;
    private final List<Path> roots = new ArrayList<>();
    private final List<File> classPath = new ArrayList<>();
    private final List<String> options;
    private final Charset encoding;
    private final StandardJavaFileManager files;
    /** The output, by folder and then by file. */
    private final Map<Path, Map<Path, ClassFile>> classes = new HashMap<>();
    private Boolean processed;

    /** Takes the output folder, roots, class path, encoding, "true", "false" or "" for processors, and options. */
    SourceSet(List<String> row) throws IOException {
        output = Paths.get(row.get(0));
        Stream.of(row.get(1).split(File.pathSeparator)).forEach(root -> roots.add(Paths.get(root)));
        Stream.of(row.get(2).split(File.pathSeparator)).forEach(entry -> classPath.add(new File(entry)));
        encoding = row.get(3).isEmpty() ? Charset.defaultCharset() : Charset.forName(row.get(3));
        processed = row.get(4).isEmpty() ? null : Boolean.valueOf(row.get(4));
        options = row.subList(5, row.size());
        files = JAVAC.getStandardFileManager(null, null, encoding);
        files.setLocation(StandardLocation.CLASS_PATH, classPath);
        files.setLocation(StandardLocation.SOURCE_PATH, Collections.<File>emptyList());
    }

    boolean holds(Path source) {
        return roots.stream().anyMatch(source::startsWith);
    }

    String text(Path source) throws IOException {
        return new String(Files.readAllBytes(source), encoding);
    }

    boolean hasProcessors() throws IOException {
        if (processed == null) {
            processed = false;
            for (File entry : classPath) {
                processed |= offersProcessor(entry);
            }
        }
        return processed;
    }

    private static boolean offersProcessor(File entry) throws IOException {
        String service = "META-INF/services/javax.annotation.processing.Processor";
        if (!entry.isFile() || !entry.getName().endsWith(".jar")) {
            return new File(entry, service).exists();
        }
        try (ZipFile jar = new ZipFile(entry)) {
            return jar.getEntry(service) != null;
        }
    }

    List<Path> sources() throws IOException {
        List<Path> sources = new ArrayList<>();
        for (Path root : roots) {
            if (Files.isDirectory(root)) {
                try (Stream<Path> found = Files.walk(root)) {
                    found.filter(file -> file.toString().endsWith(".java")).forEach(sources::add);
                }
            }
        }
        return sources;
    }

    /** Gives the class files that a source file has now: none if the build excludes it. */
    Set<Path> classesOf(Path source) throws IOException {
        Matcher declared = PACKAGE.matcher(text(source));
        Path root = roots.stream().filter(source::startsWith).findFirst().get();
        Path folder = output.resolve(declared.find() ? Paths.get(declared.group(1).replace('.', '/')) : root.relativize(source.getParent()));
        Set<Path> found = new HashSet<>();
        classesIn(folder).forEach((file, type) -> {
            if (type.source.equals(source.getFileName().toString())) {
                found.add(file);
            }
        });
        return found;
    }

    private Map<Path, ClassFile> classesIn(Path folder) throws IOException {
        Map<Path, ClassFile> known = classes.get(folder);
        if (known == null) {
            classes.put(folder, known = new HashMap<>());
            try (DirectoryStream<Path> found = Files.newDirectoryStream(Files.createDirectories(folder), "*.class")) {
                for (Path file : found) {
                    known.put(file, new ClassFile(Files.readAllBytes(file)));
                }
            }
        }
        return known;
    }

    /** Compiles into memory, so that a rejected edit leaves the output as it was. */
    private Map<Path, ByteArrayOutputStream> compile(Collection<Path> sources) throws Rejected {
        Map<Path, ByteArrayOutputStream> compiled = new HashMap<>();
        JavaFileManager memory = new ForwardingJavaFileManager<JavaFileManager>(files) {
            @Override
            public JavaFileObject getJavaFileForOutput(Location place, String name, JavaFileObject.Kind kind, FileObject sibling) {
                Path file = output.resolve(name.replace('.', '/') + kind.extension);
                return new SimpleJavaFileObject(file.toUri(), kind) {
                    @Override
                    public OutputStream openOutputStream() {
                        compiled.put(file, new ByteArrayOutputStream());
                        return compiled.get(file);
                    }
                };
            }
        };
        StringWriter messages = new StringWriter();
        List<File> inputs = sources.stream().map(Path::toFile).collect(Collectors.toList());
        if (!JAVAC.getTask(messages, memory, null, options, null, files.getJavaFileObjectsFromFiles(inputs)).call()) {
            throw new Rejected(messages.toString());
        }
        return compiled;
    }

    /** Replaces the classes of these sources, and gives the names whose meaning for other files has changed. */
    Set<String> recompile(Collection<Path> sources) throws IOException, Rejected {
        Map<Path, ByteArrayOutputStream> compiled = compile(sources);
        Set<String> names = new HashSet<>();
        for (Path source : sources) {
            for (Path file : classesOf(source)) {
                if (!compiled.containsKey(file)) {
                    names.addAll(ClassFile.changedNames(classesIn(file.getParent()).remove(file), null));
                    Files.delete(file);
                }
            }
        }
        for (Path file : compiled.keySet()) {
            byte[] bytes = compiled.get(file).toByteArray();
            ClassFile type = new ClassFile(bytes);
            names.addAll(ClassFile.changedNames(classesIn(file.getParent()).put(file, type), type));
            Files.write(file, bytes);
        }
        return names;
    }
}
