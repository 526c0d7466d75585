package bugmap;

import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TimeZone;

/** Lists and runs the tests of one module, each time with its classes loaded anew. */
public final class TestServer {
    /** Libraries leak threads and class loaders, so that a JVM cannot serve for ever. */
    private static final int MOST_THREADS = 100;

    private final Capture capture = new Capture();
    private final String frameworkClass;
    private final List<String> classPath;
    private volatile Recorder recorder;
    private volatile boolean exhausted;

    private TestServer(String frameworkClass, List<String> classPath) {
        this.frameworkClass = frameworkClass;
        this.classPath = classPath;
    }

    /** Takes the framework's class, and a file with two rows: the class path to load anew, and the whole one. */
    public static void main(String[] args) throws Exception {
        List<List<String>> classPaths = Wire.table(args[1]);
        System.setProperty("java.class.path", String.join(File.pathSeparator, classPaths.get(1)));
        TestServer server = new TestServer(args[0], classPaths.get(0));
        Runtime.getRuntime().addShutdownHook(new Thread(server::reportExit));
        try {
            for (List<String> request; (request = Wire.request()) != null; ) {
                boolean reusable = server.serve(request);
                Wire.reply(reusable ? "done" : "retired");
                if (!reusable) {
                    break;
                }
            }
        } catch (Throwable e) {
            Wire.reply("broken", "output", e.toString());
        }
        Runtime.getRuntime().halt(0);
    }

    /**
     * Takes "list", groups, excluded groups and classes; or "run", whether to cover, whether to stop at a failure, the
     * seconds for a test and for all, and IDs.
     */
    private boolean serve(List<String> request) throws Exception {
        boolean listing = request.get(0).equals("list");
        Properties properties = (Properties) System.getProperties().clone();
        Locale locale = Locale.getDefault();
        TimeZone zone = TimeZone.getDefault();
        capture.install();
        Coverage.reset();
        try (ProjectLoader loader = new ProjectLoader(classPath, !listing && Boolean.parseBoolean(request.get(1)))) {
            SystemLoader.project = loader;
            Thread.currentThread().setContextClassLoader(loader);
            Framework framework = (Framework) Class.forName(frameworkClass).getDeclaredConstructor().newInstance();
            if (listing) {
                request.subList(3, request.size()).forEach(name -> list(framework, loader, name, request.get(1), request.get(2)));
                return true;
            }
            recorder = new Recorder(capture, loader, Double.parseDouble(request.get(4)));
            List<Set<String>> batches = batches(request.subList(5, request.size()), Boolean.parseBoolean(request.get(2)));
            Thread worker = new Thread(null, () -> run(framework, loader, batches, Boolean.parseBoolean(request.get(2))), "main");
            worker.start();
            return Watchdog.await(worker, recorder, loader, Double.parseDouble(request.get(3))) && !exhausted && isQuiet(loader);
        } finally {
            recorder = null;
            System.setProperties(properties);
            Locale.setDefault(locale);
            TimeZone.setDefault(zone);
        }
    }

    private static void list(Framework framework, ClassLoader loader, String name, String groups, String excludedGroups) {
        try {
            new LinkedHashSet<>(framework.list(loader.loadClass(name), groups, excludedGroups)).forEach(id -> Wire.reply("test", "id", id));
        } catch (Exception | LinkageError e) {
            Wire.reply("test", "id", name); // running it tells what is wrong
        }
    }

    /** JUnit cannot be stopped inside a class, so when the first test may settle the run, it goes alone. */
    private static List<Set<String>> batches(List<String> ids, boolean firstAlone) {
        Map<String, Set<String>> byClass = new LinkedHashMap<>();
        for (String id : ids) {
            String key = firstAlone && byClass.isEmpty() ? "" : classOf(id);
            byClass.computeIfAbsent(key, absent -> new LinkedHashSet<>()).add(id);
        }
        return new ArrayList<>(byClass.values());
    }

    private static String classOf(String id) {
        return id.split("#")[0];
    }

    private void run(Framework framework, ClassLoader loader, List<Set<String>> batches, boolean stopAtFailure) {
        for (Set<String> ids : batches) {
            String name = classOf(ids.iterator().next());
            Throwable failure = null;
            recorder.beginClass(name, ids);
            try {
                Class<?> type = loader.loadClass(name);
                if (ids.contains(name)) {
                    ids.addAll(framework.list(type, "", ""));
                }
                framework.run(type, ids, recorder);
            } catch (OutOfMemoryError e) {
                exhausted = true;
                recorder.interrupt("crashed", e.toString(), e.getStackTrace());
                return;
            } catch (Throwable e) {
                failure = e;
            }
            recorder.endClass(failure);
            if (stopAtFailure && recorder.hasFailed()) {
                return;
            }
        }
    }

    /** Says whether the run has left no thread in the project's code. */
    private static boolean isQuiet(ProjectLoader loader) {
        Map<Thread, StackTraceElement[]> stacks = Thread.getAllStackTraces();
        return stacks.size() < MOST_THREADS
                && stacks.values().stream().flatMap(Arrays::stream).noneMatch(frame -> loader.owns(frame.getClassName()));
    }

    private void reportExit() {
        for (StackTraceElement[] stack : Thread.getAllStackTraces().values()) {
            if (recorder != null && Arrays.stream(stack).anyMatch(frame -> frame.toString().contains("java.lang.Runtime.exit("))) {
                recorder.interrupt("crashed", "it called System.exit", stack);
            }
        }
    }
}
