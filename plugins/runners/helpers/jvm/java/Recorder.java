package bugmap;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns the events of one run into one result for each ID. */
final class Recorder {
    /** A test whose cases have not all ended. A failing one keeps the lines of its failing cases alone. */
    private static final class Tally {
        int cases;
        long nanos;
        String outcome = "skipped";
        String message = "";
        String trace = "";
        String output = "";
        Lines lines = new Lines();
    }

    private final Capture capture;
    private final ProjectLoader loader;
    private final double totalSeconds;
    private final long began = System.nanoTime();
    private final Map<String, Tally> open = new LinkedHashMap<>();
    private final Set<String> reported = new HashSet<>();
    /** The lines of the setup of each container around the current test. */
    private final Deque<Lines> fixtures = new ArrayDeque<>();
    private boolean inSetup;
    private String className = "";
    private String current;
    private boolean failed;
    private volatile long lastEvent = began;

    Recorder(Capture capture, ProjectLoader loader, double totalSeconds) {
        this.capture = capture;
        this.loader = loader;
        this.totalSeconds = totalSeconds;
    }

    /** Gives the System.nanoTime of the last start or end of anything. */
    long lastEvent() {
        return lastEvent;
    }

    synchronized boolean hasFailed() {
        return failed;
    }

    /** Says whether the running case is of a test that has already timed out. */
    synchronized boolean isMoot() {
        return reported.contains(current);
    }

    synchronized void beginClass(String name, Collection<String> ids) {
        className = name;
        ids.forEach(id -> open.put(id, new Tally()));
        announce();
    }

    /** Reports what has not been: as failed if the class itself did, or else as skipped if JUnit knows it. */
    synchronized void endClass(Throwable failure) {
        if (failure != null) {
            failFixture(new ArrayList<>(open.keySet()), failure);
        }
        if (open.containsKey(className)) {
            open.get(className).outcome = "passed";
            report(className);
        }
        for (String id : new ArrayList<>(open.keySet())) {
            if (open.get(id).cases > 0) {
                report(id);
            }
        }
        open.clear();
        fixtures.clear();
    }

    synchronized void expect(List<String> ids) {
        ids.stream().filter(open::containsKey).forEach(id -> open.get(id).cases++);
    }

    synchronized void enter() {
        endSetup();
        fixtures.push(new Lines());
        inSetup = true;
        lastEvent = System.nanoTime();
    }

    synchronized void leave() {
        Coverage.take();
        fixtures.poll();
        inSetup = false;
    }

    private void endSetup() {
        if (inSetup) {
            fixtures.peek().addAll(Coverage.take());
            inSetup = false;
        }
    }

    synchronized void start(String id) {
        endSetup();
        current = id;
        announce();
    }

    private void announce() {
        double elapsed = (System.nanoTime() - began) / 1e9;
        if (totalSeconds > 0 && elapsed > totalSeconds) {
            Wire.reply("spent");
            Runtime.getRuntime().halt(0);
        }
        Wire.reply("begin", "id", currentId(), "seconds", elapsed);
        lastEvent = System.nanoTime();
    }

    /** Outside a test, what goes wrong is laid to the next one, or after the last to the class. */
    private String currentId() {
        return current != null ? current : open.isEmpty() ? className : open.keySet().iterator().next();
    }

    synchronized void finish(String id, boolean passed, Throwable failure) {
        record(id, failure != null ? "failed" : passed ? "passed" : "skipped", failure, ranLines(failure));
        current = null;
    }

    synchronized void complete(String id) {
        if (open.containsKey(id) && --open.get(id).cases <= 0) {
            report(id);
        }
    }

    /** Fails the tests that a broken setup kept from running. A broken teardown fails the class, by its name. */
    synchronized void failFixture(List<String> ids, Throwable failure) {
        List<String> victims = new ArrayList<>(ids);
        victims.retainAll(open.keySet());
        if (victims.isEmpty() && !reported.contains(className)) {
            open.putIfAbsent(className, new Tally());
            victims.add(className);
        }
        Lines lines = ranLines(failure);
        for (String id : victims) {
            record(id, "failed", failure, lines);
            report(id);
        }
    }

    /** Reports the current test at once. The reason's trace is where its thread stands. */
    synchronized void interrupt(String outcome, String message, StackTraceElement[] stack) {
        String id = currentId();
        Throwable reason = new Throwable(message) {
            private static final long serialVersionUID = 1;

            @Override
            public String toString() {
                return getMessage();
            }
        };
        reason.setStackTrace(stack);
        if (!reported.contains(id)) {
            open.putIfAbsent(id, new Tally());
            record(id, outcome, reason, ranLines(reason));
            report(id);
        }
    }

    private Lines ranLines(Throwable failure) {
        Lines lines = Coverage.take();
        fixtures.forEach(lines::addAll);
        // A line on the stack may have started before this test did, as in a thread that tests share.
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Throwable cause = failure; cause != null && seen.add(cause); cause = cause.getCause()) {
            for (StackTraceElement frame : cause.getStackTrace()) {
                if (loader.owns(frame.getClassName())) {
                    lines.add(frame.getClassName(), frame.getFileName(), frame.getLineNumber());
                }
            }
        }
        return lines;
    }

    private void record(String id, String outcome, Throwable failure, Lines lines) {
        Tally tally = open.get(id);
        String output = capture.take();
        if (tally != null) {
            boolean hadFailed = !tally.trace.isEmpty();
            tally.nanos += System.nanoTime() - lastEvent;
            if (failure != null && !hadFailed) {
                StringWriter trace = new StringWriter();
                failure.printStackTrace(new PrintWriter(trace));
                tally.trace = trace.toString();
                tally.message = failure.toString();
                tally.output = output;
                tally.lines = new Lines();
            } else if (tally.output.isEmpty()) {
                tally.output = output;
            }
            if (failure != null || !hadFailed) {
                tally.lines.addAll(lines);
                tally.outcome = outcome.equals("skipped") ? tally.outcome : outcome;
            }
        }
        lastEvent = System.nanoTime();
    }

    private void report(String id) {
        Tally tally = open.remove(id);
        if (tally != null && reported.add(id)) {
            failed |= !tally.trace.isEmpty();
            Wire.reply("result", "id", id, "outcome", tally.outcome, "message", tally.message, "trace", tally.trace,
                    "output", tally.output, "seconds", tally.nanos / 1e9, "lines", tally.lines.byFile);
        }
    }
}
