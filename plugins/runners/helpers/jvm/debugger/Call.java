package bugmap;

import com.sun.jdi.AbsentInformationException;
import com.sun.jdi.Field;
import com.sun.jdi.IncompatibleThreadStateException;
import com.sun.jdi.LocalVariable;
import com.sun.jdi.Location;
import com.sun.jdi.Method;
import com.sun.jdi.StackFrame;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.Value;
import com.sun.jdi.VoidValue;
import com.sun.jdi.event.ExceptionEvent;
import com.sun.jdi.event.LocatableEvent;
import com.sun.jdi.event.MethodExitEvent;
import com.sun.jdi.request.BreakpointRequest;
import com.sun.jdi.request.EventRequest;
import com.sun.jdi.request.EventRequestManager;
import com.sun.jdi.request.ExceptionRequest;
import com.sun.jdi.request.MethodExitRequest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Records one outermost call, with the calls of the same method within it. */
final class Call {
    /** As sdk.OuterMark. */
    private static final String OUTER_MARK = " (outer)";

    private final Focus focus;
    private final ThreadReference thread;
    private final Method method;
    private final Values values;
    /** The static fields of its class that the method names. */
    private final List<Field> statics;
    private final EventRequestManager manager;
    private final List<EventRequest> requests = new ArrayList<>();
    /** Code indexes. */
    private final Set<Long> lineStarts = new TreeSet<>();
    private final Set<Long> returns;
    /** It is on only from a return instruction to its event, as it would otherwise report every method's. */
    private final MethodExitRequest exit;
    /**
     * An element for each depth: the step to report if that frame proves to be gone, or null while nothing is being thrown.
     * No event tells of a frame that an exception has ended, and by then its variables are lost.
     */
    private final List<Map<String, Object>> throwsByDepth = new ArrayList<>();
    private int steps;
    private boolean doomed;

    Call(Focus focus, ThreadReference thread, Method method) throws AbsentInformationException {
        this.focus = focus;
        this.thread = thread;
        this.method = method;
        values = new Values(focus.valueLength);
        statics = method.declaringType().fields().stream()
                .filter(field -> field.isStatic() && focus.names.contains(field.name()))
                .collect(Collectors.toList());
        manager = thread.virtualMachine().eventRequestManager();
        returns = Bytecode.returns(method.bytecodes());
        method.allLineLocations().stream().filter(start -> focus.holds(start.lineNumber())).forEach(start -> lineStarts.add(start.codeIndex()));
        Set<Long> stops = new TreeSet<>(lineStarts);
        stops.addAll(returns);
        stops.add(0L);
        for (long index : stops) {
            BreakpointRequest breakpoint = manager.createBreakpointRequest(method.locationOfCodeIndex(index));
            breakpoint.addThreadFilter(thread);
            requests.add(stopping(breakpoint));
        }
        ExceptionRequest exceptions = manager.createExceptionRequest(null, true, true);
        exceptions.addThreadFilter(thread);
        requests.add(stopping(exceptions));
        requests.forEach(EventRequest::enable);
        exit = manager.createMethodExitRequest();
        exit.addThreadFilter(thread);
        requests.add(stopping(exit));
    }

    /** Has a request stop its own thread alone. */
    static EventRequest stopping(EventRequest request) {
        request.setSuspendPolicy(EventRequest.SUSPEND_EVENT_THREAD);
        return request;
    }

    boolean isOpen() {
        return !requests.isEmpty();
    }

    int steps() {
        return steps;
    }

    /** Says whether the last stop was for an exception that nothing within the call will catch. */
    boolean isDoomed() {
        return doomed;
    }

    void handle(LocatableEvent event) throws IncompatibleThreadStateException {
        List<StackFrame> stack = thread.frames();
        List<StackFrame> own = stack.stream().filter(frame -> isIn(method, frame)).collect(Collectors.toList());
        Collections.reverse(own);
        int depth = own.size() - 1;
        unwindTo(depth + 1);
        doomed = false;
        if (event instanceof ExceptionEvent) {
            prepareForThrow((ExceptionEvent) event, stack, own);
        } else if (event instanceof MethodExitEvent) {
            exit.disable();
            Value returned = ((MethodExitEvent) event).returnValue();
            report(step("return", depth, own.get(depth), returned instanceof VoidValue ? "" : values.show(returned)));
            throwsByDepth.remove(depth);
        } else {
            reach(event.location().codeIndex(), depth, own.get(depth));
        }
    }

    private void reach(long index, int depth, StackFrame frame) {
        // A loop may jump to the first instruction too, but not with an exception under way.
        if (index == 0 && depth < throwsByDepth.size() && throwsByDepth.get(depth) != null) {
            unwindTo(depth);
        }
        Collections.fill(throwsByDepth, null);
        if (depth == throwsByDepth.size()) {
            throwsByDepth.add(null);
        }
        if (lineStarts.contains(index)) {
            if (steps == focus.mostSteps) {
                Wire.reply("cut");
                close();
                return;
            }
            steps++;
            report(step("line", depth, frame, ""));
        }
        if (returns.contains(index)) {
            exit.enable();
        }
    }

    /** Takes the whole stack from the top, and the method's own frames from the outermost. */
    private void prepareForThrow(ExceptionEvent event, List<StackFrame> stack, List<StackFrame> own) {
        if (own.isEmpty()) {
            return;
        }
        // The event names the method that will catch it, but not which of that method's frames.
        Location handler = event.catchLocation();
        Predicate<StackFrame> mayCatch = frame -> handler != null && isIn(handler.method(), frame);
        if (handler != null && stack.subList(stack.indexOf(own.get(own.size() - 1)), stack.size()).stream().noneMatch(mayCatch)) {
            return; // a callee will
        }
        doomed = stack.subList(0, stack.indexOf(own.get(0)) + 1).stream().noneMatch(mayCatch);
        String thrown = values.show(event.exception());
        for (int depth = 0; depth < throwsByDepth.size(); depth++) {
            throwsByDepth.set(depth, step("throw", depth, own.get(depth), thrown));
        }
    }

    private static boolean isIn(Method method, StackFrame frame) {
        // Comparing types first saves fetching the methods of every class on the stack.
        return frame.location().declaringType().equals(method.declaringType()) && frame.location().method().equals(method);
    }

    /** Is told that the outermost frame is gone. */
    void end() {
        unwindTo(0);
        close();
    }

    private void close() {
        manager.deleteEventRequests(requests);
        requests.clear();
    }

    private void unwindTo(int frames) {
        while (throwsByDepth.size() > frames) {
            Map<String, Object> thrown = throwsByDepth.remove(throwsByDepth.size() - 1);
            report(thrown != null ? thrown : step("throw", throwsByDepth.size(), focus.last, Values.UNPRINTABLE));
        }
    }

    private static void report(Map<String, Object> step) {
        Wire.reply("step", "step", step);
    }

    /** Gives an sdk.Step. */
    private static Map<String, Object> step(String event, int depth, int line, String value) {
        Map<String, Object> step = new HashMap<>();
        step.put("event", event);
        step.put("depth", depth);
        step.put("line", line);
        step.put("value", value);
        return step;
    }

    private Map<String, Object> step(String event, int depth, StackFrame frame, String value) {
        List<Map<String, String>> variables = new ArrayList<>();
        if (!method.isStatic()) {
            variables.add(variable("this", frame.thisObject()));
        }
        List<LocalVariable> locals = localsOf(frame);
        Map<LocalVariable, Value> held = frame.getValues(locals);
        locals.forEach(local -> variables.add(variable(local.name(), held.get(local))));
        statics.forEach(field -> variables.add(variable(field.name() + OUTER_MARK, method.declaringType().getValue(field))));
        Map<String, Object> step = step(event, depth, frame.location().lineNumber(), value);
        step.put("variables", variables);
        return step;
    }

    private static List<LocalVariable> localsOf(StackFrame frame) {
        try {
            return frame.visibleVariables().stream().sorted().collect(Collectors.toList());
        } catch (AbsentInformationException methodHasNone) {
            return Collections.emptyList();
        }
    }

    private Map<String, String> variable(String name, Value value) {
        Map<String, String> variable = new HashMap<>();
        variable.put("name", name);
        variable.put("value", values.show(value));
        return variable;
    }
}
