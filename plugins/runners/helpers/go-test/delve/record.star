# Records the steps of one outermost call.
#
# run["stack"] has its calls in progress. Each is known by its offset: how far its frame is from the top of the
# goroutine's stack, which stays the same when the stack grows.

# Large values can take Delve a tenth of a second at every step.
MOST_OWN_SECONDS = 60

# As sdk.OuterMark.
OUTER_MARK = " (outer)"

def start_recording(run, goroutine):
    places = run["places"]
    run["goroutine"], run["own_seconds"] = goroutine, 0.0
    run["outer"] = outer_pattern(places)
    only_there = "runtime.curg.goid == %d" % goroutine

    # The compiler does not describe the results of a function that returns from the body of a range.
    expressions = {pc: FOCUS["returns"].get(str(line), []) for pc, line in places["lines"].items() if places["has_bodies"]}
    expressions = {pc: texts for pc, texts in (expressions | places["yields"]).items() if texts and pc not in places["entries"]}
    inside = set(places["lines"]) | set(places["yields"]) | places["resumes"] | places["defers"] | places["returns"]
    set_breakpoint(run, inside - places["entries"] - set(expressions), Cond = only_there)
    set_breakpoint(run, run["panics"], Cond = only_there)

    # Unlike eval, a breakpoint gives an unreadable value for an expression that Delve cannot work out.
    for pc, texts in expressions.items():
        set_breakpoint(run, [pc], Cond = only_there, Variables = texts)

def stop_recording(run):
    run["goroutine"], run["stack"] = None, []
    watch_entries(run)

def record(run, thread):
    """Takes a stop of the recorded goroutine, and reports whether it belonged to the recorded call."""
    places, stack, pc = run["places"], run["stack"], thread.PC
    if any([call["panic"] for call in stack]):
        frames = frames_of(run["goroutine"])[1 if pc in places["entries"] else 0:]
        throw_all_but(run, [f.FrameOffset for f in frames if is_call(run, f)])
        if not stack:
            stop_recording(run)
            return False
    if pc in run["panics"]:
        note_panic(run)
        return True

    offset = thread.BreakpointInfo.Stacktrace[0].FrameOffset
    if pc in places["entries"] and not (stack and stack[-1]["offset"] == offset):
        stack.append({
            "depth": len(stack), "offset": offset, "line": FOCUS["first"], "visited": set(), "yielding": False, "leaving": False,
            "panic": None, "returning": "",
        })
        if FOCUS["statements"][0] == FOCUS["first"] and not step(run, stack[-1], FOCUS["first"], False):
            return True
    call = owner(run, thread)
    call["frame"], call["yielding"], call["panic"] = offset, False, None

    # What follows the deferred calls has the line of a return or a defer, even after a panic that was recovered.
    call["leaving"] = call["leaving"] or pc in places["defers"]
    if pc in places["lines"] and not call["leaving"] and not reach(run, call, thread):
        return True
    if pc in places["yields"]:
        call["yielding"] = True
        say_step(call, "yield", show_all(run, thread.BreakpointInfo.Variables), variables(run, call)[0])
    if pc in places["returns"]:
        shown, results = variables(run, stack.pop())
        say_step(call, "return", show_all(run, results) or call["returning"], shown)
        if not stack:
            stop_recording(run)
    return True

def owner(run, thread):
    """The body of a range over a recursive iterator runs on top of the inner calls, which are all yielding."""
    stack = run["stack"]
    if is_call(run, thread):
        return stack[-1]
    if thread.PC in run["places"]["resumes"]:
        offset = thread.BreakpointInfo.Stacktrace[0].FrameOffset
        return ([call for call in stack if call["frame"] == offset] or stack)[-1]
    return ([call for call in stack if not call["yielding"]] or stack)[-1]

def reach(run, call, thread):
    """A statement has several places. It runs anew when another came between, or when one of them comes again."""
    pc = thread.PC
    line = run["places"]["lines"][pc]
    if statement_of(line) == statement_of(call["line"]) and pc not in call["visited"]:
        call["visited"].add(pc)
        return True
    call["visited"] = set([pc])
    if FOCUS["returns"].get(str(statement_of(line))):
        call["returning"] = show_all(run, thread.BreakpointInfo.Variables) or UNPRINTABLE
    return step(run, call, line, True)

def step(run, call, line, has_results):
    """Reports whether the recording goes on."""
    if run["steps"] == FOCUS["steps"]:
        say("cut")
        stop_recording(run)
        return False
    if run["own_seconds"] > MOST_OWN_SECONDS:
        say("slow")
        stop_recording(run)
        return False
    run["steps"] += 1
    call["line"] = line
    say_step(call, "line", "", variables(run, call, has_results = has_results)[0])
    return True

def variables(run, call, frame = 0, has_results = True):
    """Gives the text of each variable by its name, and the results. These hold nothing yet at a function's entry."""
    scope = {"GoroutineID": run["goroutine"], "Frame": frame}
    arguments = arguments_in(scope)
    own = sorted(local_vars(scope, FIRST_LOAD).Variables, key = lambda v: (v.DeclLine, v.Name))

    # A result that a closure keeps is a local too, which has the true value.
    moved = {(v.DeclLine, v.Name): v for v in own}
    results = [moved.get((v.DeclLine, v.Name), v) for v in arguments if int(v.Flags) & RESULT]

    # Delve goes by the line that it is on, and so would show what a panic kept from being set.
    set_before = max(statement_of(call["line"]), FOCUS["first"] + 1)
    known = [v for v in arguments if has_results or not int(v.Flags) & RESULT]
    known += [v for v in own if v.DeclLine < set_before]

    # The compiler's own names are no identifiers. Of one declaration it may keep several copies, and the last is true.
    declared = {(v.DeclLine, v.Name): v for v in known if v.Name[:1] not in "~#." and v.Name != "_"}
    shown = {}
    for v in declared.values():
        shown[unused_name(v.Name, shown)] = show(run["reader"], v)
    outer = package_vars(run["outer"], FIRST_LOAD).Variables if run["outer"] else []
    for v in sorted(outer, key = lambda v: v.Name):
        shown[v.Name.rpartition(".")[2] + OUTER_MARK] = show(run["reader"], v)
    return shown, results

def outer_pattern(places):
    """Gives a pattern for the variables of the function's package that it names, or "" if there are none."""
    folder, slash, rest = list(places["names"])[0].partition("[")[0].rpartition("/")
    package = folder + slash + rest.partition(".")[0]
    pattern = "^\\Q%s.\\E(%s)$" % (package, "|".join(FOCUS["names"]))
    return pattern if package_vars(pattern, FIRST_LOAD).Variables else ""

def unused_name(name, taken):
    """Tells a variable from the outer ones that it hides."""
    names = [name + " (inner)" * depth for depth in range(len(taken) + 1)]
    return [candidate for candidate in names if candidate not in taken][0]

def note_panic(run):
    """Keeps what each call would say if the panic left it, since its frame is gone by the time that is known."""
    thrown = show_all(run, arguments_in({"GoroutineID": run["goroutine"]}))
    frames = frames_of(run["goroutine"])
    indices = {f.FrameOffset: i for i, f in enumerate(frames) if f.Function and outer_name(f.Function.Name_) in run["places"]["names"]}
    for call in run["stack"]:
        frame = indices.get(call["frame"], indices.get(call["offset"]))
        call["panic"] = (thrown, variables(run, call, frame)[0] if frame else {})

def throw_all_but(run, offsets):
    stack = run["stack"]
    while stack and stack[-1]["panic"] and stack[-1]["offset"] not in offsets:
        call = stack.pop()
        say_step(call, "throw", *call["panic"])

def show_all(run, values):
    return ", ".join([show(run["reader"], v) for v in values])

def say_step(call, event, value, shown):
    say("step", call["depth"], event, call["line"], value, *[text for pair in shown.items() for text in pair])
