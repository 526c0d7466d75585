package bugmap;

import java.lang.management.ClassLoadingMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;

/** Ends a test that takes too long, if it can without ending the JVM, whose start costs more than most tests. */
final class Watchdog {
    private static final ClassLoadingMXBean LOADING = ManagementFactory.getClassLoadingMXBean();
    /** How long loading classes may put off the limit, as it is starting and not testing. */
    private static final double LOADING_SECONDS = 30;
    /** The limit for further cases of a test that has timed out. */
    private static final double MOOT_SECONDS = 0.05;

    /** Waits for the worker. Gives false if the JVM must end to be rid of it. */
    static boolean await(Thread worker, Recorder recorder, ProjectLoader loader, double limit) throws InterruptedException {
        long stoppedAt = 0;
        long loaded = 0;
        long lastLoad = 0;
        for (worker.join(20); worker.isAlive(); worker.join(20)) {
            long now = System.nanoTime();
            if (loaded != LOADING.getTotalLoadedClassCount()) {
                loaded = LOADING.getTotalLoadedClassCount();
                lastLoad = now;
            }
            long event = recorder.lastEvent();
            double taken = (now - event) / 1e9;
            boolean loading = (now - lastLoad) / 1e9 < Math.min(limit / 2, 0.5) && taken < limit + LOADING_SECONDS;
            if (loading || taken < (recorder.isMoot() && event != stoppedAt ? MOOT_SECONDS : limit)) {
                continue;
            }
            synchronized (recorder) {
                if (event != recorder.lastEvent()) {
                    continue;
                }
                StackTraceElement[] stack = worker.getStackTrace();
                if (isLibraryStarting(stack, loader) && taken < limit + LOADING_SECONDS) {
                    continue;
                }
                recorder.interrupt("timed out", "it did not end in time", stack);
                if (event == stoppedAt || !isSafeToStop(stack, loader) || !stop(worker)) {
                    return false;
                }
                stoppedAt = recorder.lastEvent();
            }
        }
        return true;
    }

    /** Says whether a library's initialiser, such as Mockito's, is nearer the top of a stack than the project's code. */
    private static boolean isLibraryStarting(StackTraceElement[] stack, ProjectLoader loader) {
        for (StackTraceElement frame : stack) {
            if (loader.owns(frame.getClassName())) {
                return false;
            }
            if (frame.getMethodName().equals("<clinit>")) {
                return true;
            }
        }
        return false;
    }

    /** A class whose initialiser is stopped stays unusable, and only the project's are loaded anew. */
    private static boolean isSafeToStop(StackTraceElement[] stack, ProjectLoader loader) {
        return Arrays.stream(stack).anyMatch(frame -> loader.owns(frame.getClassName()))
                && Arrays.stream(stack).noneMatch(frame -> frame.getMethodName().matches("<clinit>|loadClass"));
    }

    private static boolean stop(Thread worker) {
        try {
            Thread.class.getMethod("stop").invoke(worker);
            return true;
        } catch (ReflectiveOperationException sinceJava20) {
            return false;
        }
    }
}
