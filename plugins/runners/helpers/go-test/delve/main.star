# Runs the test, counts the outermost calls, and has one recorded. FOCUS is a scriptFocus of trace.go, and
# recording.go reads what is said.

# Every call that is counted stops the test for a millisecond or so.
MOST_CALLS = max(2000, FOCUS["call"])

# After this many inner calls, the rest of a recursion is passed over, with any calls that other goroutines make meanwhile.
MOST_INNER_CALLS = 100

# What the stops for one step or call may take of the test's time on a busy machine, in seconds.
STOP_ALLOWANCE = 0.05

def say(*fields):
    print("\t".join(["bugmap"] + [str(field) for field in fields]))

def set_breakpoint(run, addresses, **settings):
    if addresses:
        run["breakpoints"].append(create_breakpoint(dict(settings, Addrs = list(addresses), Stacktrace = 1)).Breakpoint.ID)

def clear_breakpoints(run):
    while run["breakpoints"]:
        clear_breakpoint(run["breakpoints"].pop())

def watch_entries(run):
    clear_breakpoints(run)
    set_breakpoint(run, run["places"]["entries"])
    run["passing_over"] = set()

def frames_of(goroutine):
    """Delve sets memory aside for as many frames as it is asked for."""
    for depth in (50, 2000, 100000):
        frames = stacktrace(goroutine, depth).Locations
        if len(frames) <= depth:
            break
    return list(frames)

def is_call(run, location):
    return location.Function and location.Function.Name_ in run["places"]["names"]

def pass_over(run, goroutine, caller):
    """Lets the test run freely until it is back in the caller, or leaves by another way."""
    clear_breakpoints(run)
    only_there = "runtime.curg.goid == %d" % goroutine
    exits = run["panics"] + addresses_of("runtime.Goexit")
    set_breakpoint(run, [caller.PC], Cond = "%s && runtime.frameoff == %d" % (only_there, caller.FrameOffset))
    set_breakpoint(run, exits, Cond = only_there)
    run["passing_over"] = set(exits + [caller.PC])

def count(run, thread):
    frames = frames_of(thread.GoroutineID)
    outermost = max([i for i, frame in enumerate(frames) if is_call(run, frame)] + [0])
    if outermost > 0:
        run["inner_calls"] += 1
        if run["inner_calls"] > MOST_INNER_CALLS and not run["stack"] and outermost + 1 < len(frames):
            pass_over(run, thread.GoroutineID, frames[outermost + 1])
    elif run["calls"] == MOST_CALLS:
        run["has_more_calls"] = True
    else:
        run["calls"] += 1
        say("call")
        if run["calls"] == FOCUS["call"]:
            watch_entries(run)
            start_recording(run, thread.GoroutineID)
            record(run, thread)

def take_stop(run, thread):
    if thread.PC in run["passing_over"]:
        watch_entries(run)
    elif thread.GoroutineID == run["goroutine"] and record(run, thread):
        pass
    elif thread.PC in run["places"]["entries"]:
        count(run, thread)

def follow(run):
    """Gives the reason why it stopped following the test."""
    start = create_breakpoint({"FunctionName": "testing.(*M).Run"}).Breakpoint.ID
    seconds, has_started = 0.0, False
    while seconds < FOCUS["seconds"] + STOP_ALLOWANCE * (run["steps"] + run["calls"] + min(run["inner_calls"], MOST_INNER_CALLS)):
        began = time.now()
        state = raw_command("continue").State
        stopped = time.now()
        if has_started:
            seconds += (stopped - began) / time.second
        if state.Exited:
            return "ended"
        for thread in [thread for thread in state.Threads if thread.Breakpoint]:
            if thread.Breakpoint.ID == start:
                has_started = True
                say("started")
            elif thread.Breakpoint.ID < 0:  # Delve's own, for a crash
                return "ended"
            else:
                take_stop(run, thread)
        run["own_seconds"] += (time.now() - stopped) / time.second
        if run["has_more_calls"] and not run["stack"]:
            return "uncounted"
    return "late"

def main():
    run = {
        "places": find_places(), "panics": addresses_of("runtime.gopanic"), "reader": new_reader(), "breakpoints": [],
        "calls": 0, "inner_calls": 0, "has_more_calls": False, "steps": 0, "goroutine": None, "stack": [],
        "own_seconds": 0.0,
    }
    copies = set([without_shapes(name) for name in run["places"]["names"]])
    if FOCUS["lambda"] and len(copies) > 1:
        say("ambiguous")
        return
    watch_entries(run)
    reason = follow(run)
    throw_all_but(run, [])
    say(reason)
