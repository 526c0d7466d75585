package bugmap;

import com.sun.jdi.ReferenceType;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.VMDisconnectedException;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.event.LocatableEvent;
import com.sun.jdi.event.StepEvent;
import com.sun.jdi.request.ClassPrepareRequest;
import com.sun.jdi.request.EventRequest;
import com.sun.jdi.request.EventRequestManager;
import com.sun.jdi.request.StepRequest;
import java.util.ArrayList;
import java.util.List;

/** Runs one test under JDI, counts the outermost calls of a function, and has one of them recorded. */
public final class Debugger {
    /** Each call costs two stops, so that a test with millions would never end. */
    private static final int MOST_CALLS = 1000;
    /** What the JVM and JUnit may take before the first call. */
    private static final double STARTING_SECONDS = 60;
    /** What a stop may take to reach the debugger, which is not the test's time. */
    private static final double STOP_SECONDS = 0.005;

    private final Focus focus;
    private final Target target;
    private final Debuggee debuggee;
    private final EventRequestManager requests;
    /** A breakpoint at the start of the method for each loader of its class. They are off during a call, so recursion is free. */
    private final List<EventRequest> entries = new ArrayList<>();
    private EventRequest halt;
    private EventRequest overflow;
    private int calls;
    private ThreadReference caller;
    private boolean inCall;
    private boolean sawOtherThreads;
    private Call recorded;
    /** Set when nothing is left to see but the rest of the recorded call. */
    private boolean ending;

    private Debugger(Focus focus, Target target, Debuggee debuggee) {
        this.focus = focus;
        this.target = target;
        this.debuggee = debuggee;
        requests = debuggee.vm.eventRequestManager();
    }

    /** Takes the file of a Focus. Whoever stops this process ends the test's JVM too. */
    public static void main(String[] args) throws Exception {
        Focus focus = new Focus(Wire.table(args[0]));
        try {
            new Debugger(focus, Target.of(focus), new Debuggee(focus)).run();
            Wire.reply("done");
        } catch (Untraceable e) {
            Wire.reply(e.event, "message", e.getMessage());
        } catch (Throwable e) {
            e.printStackTrace();
        }
        Runtime.getRuntime().halt(0);
    }

    private void run() throws Exception {
        ClassPrepareRequest loading = requests.createClassPrepareRequest();
        loading.addClassFilter(target.className);
        Call.stopping(loading).enable();
        for (ReferenceType runtime : debuggee.vm.classesByName("java.lang.Runtime")) {
            halt = Call.stopping(requests.createBreakpointRequest(runtime.methodsByName("halt").get(0).location()));
            halt.enable();
        }
        for (ReferenceType error : debuggee.vm.classesByName("java.lang.StackOverflowError")) {
            overflow = Call.stopping(requests.createExceptionRequest(error, true, true));
            overflow.enable();
        }
        try {
            follow();
        } catch (VMDisconnectedException e) {
            if (isRecording()) {
                note("The test's JVM ended during the call.");
            }
        }
        if (calls == 0) {
            debuggee.checkBegun();
        }
        if (sawOtherThreads) {
            note("Several threads called the function. A call that began while another was running was not counted.");
        }
    }

    private void follow() throws Exception {
        while (!ending || isRecording()) {
            int stops = 2 * calls + (recorded == null ? 0 : recorded.steps());
            EventSet events = debuggee.nextStop(focus.testSeconds + (calls == 0 ? STARTING_SECONDS : stops * STOP_SECONDS));
            if (events == null) {
                note("The test did not end in time, and was stopped. A traced function runs slower than usual.");
                return;
            }
            for (Event event : events) {
                handle(event);
            }
            if (inCall && calls >= focus.call && caller.equals(stoppedBy(overflow, events))) {
                skipUnwinding();
            }
            ThreadReference halting = stoppedBy(halt, events);
            if (halting == null || isRecording() && halting.equals(caller)) {
                events.resume();
            } else {
                // A test with a timeout of its own may be given up while its thread is stepped through. The JVM is held for that.
                ending = true;
            }
        }
    }

    /** Gives the thread that a request has stopped, or null if none of the events is its. */
    private static ThreadReference stoppedBy(EventRequest request, EventSet events) {
        return events.stream().filter(event -> request != null && event.request() == request)
                .map(event -> ((LocatableEvent) event).thread()).findFirst().orElse(null);
    }

    /** While a step is pending the JVM counts the whole stack for each frame that it drops, which takes a minute for a full one. */
    private void skipUnwinding() {
        if (isRecording() && recorded.isDoomed()) {
            recorded.end();
        }
        if (!isRecording()) {
            note("The stack overflowed in call " + calls + ", and any later calls were not counted.");
            ending = true;
        }
    }

    private boolean isRecording() {
        return recorded != null && recorded.isOpen();
    }

    private void handle(Event event) throws Exception {
        if (event instanceof ClassPrepareEvent) {
            ReferenceType type = ((ClassPrepareEvent) event).referenceType();
            type.methodsByName(target.method.name, target.method.desc).stream().filter(method -> method.declaringType().equals(type))
                    .forEach(method -> entries.add(Call.stopping(requests.createBreakpointRequest(method.locationOfCodeIndex(0)))));
            entries.forEach(entry -> entry.setEnabled(!inCall));
        } else if (entries.contains(event.request())) {
            enter((LocatableEvent) event);
        } else if (event instanceof StepEvent) {
            leave(event.request());
        } else if (isRecording() && event instanceof LocatableEvent && event.request() != halt && event.request() != overflow) {
            recorded.handle((LocatableEvent) event);
        }
    }

    private void enter(LocatableEvent event) throws Exception {
        sawOtherThreads |= caller != null && !caller.equals(event.thread());
        if (inCall) {
            return;
        }
        if (calls == Math.max(MOST_CALLS, focus.call)) {
            note("The test made more than " + calls + " calls of the function, and the rest were not counted. --call can name a later one.");
            ending = true;
            return;
        }
        if (calls == 0) {
            debuggee.restartClock();
        }
        Wire.reply("call", "calls", ++calls);
        caller = event.thread();
        inCall = true;
        entries.forEach(EventRequest::disable);
        Call.stopping(requests.createStepRequest(caller, StepRequest.STEP_MIN, StepRequest.STEP_OUT)).enable();
        if (calls == focus.call) {
            recorded = new Call(focus, caller, event.location().method());
            recorded.handle(event);
        }
    }

    private void leave(EventRequest stepOut) {
        requests.deleteEventRequest(stepOut);
        if (isRecording()) {
            recorded.end();
        }
        inCall = false;
        entries.forEach(EventRequest::enable);
    }

    private static void note(String text) {
        Wire.reply("note", "message", text);
    }
}
