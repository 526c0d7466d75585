# Finds the instructions to stop at. Delve's own breakpoint for a line would miss the test and the step of a loop.

GO_ASSEMBLY = 2

# How many moves in a row may have another statement's line.
MOST_STRAY = 4

def addresses_of(location):
    return [pc for found in find_location({"GoroutineID": -1}, location, True).Locations for pc in found.PCs]

def instructions_around(pc):
    return list(disassemble({"GoroutineID": -1}, pc, 0, GO_ASSEMBLY).Disassemble)

def function_at(pc):
    return find_location({"GoroutineID": -1}, "*%d" % pc).Locations[0].Function

def is_lambda(name):
    last = name.rsplit(".", 1)[-1].removeprefix("func")
    return last.isdigit()

def starting_on(file, line):
    """Gives the entry and the instructions of each function of the right kind whose code starts on a line."""
    found = []
    for pc in addresses_of("%s:%d" % (file, line)):
        code = instructions_around(pc)
        name = code[0].Loc.Function.Name_
        if code[0].Loc.Line == line and is_lambda(name) == FOCUS["lambda"] and outer_name(name) == name:
            found.append((pc, code))
    return found

def find_places():
    """Gives the function's places in this binary, where a generic one may have several copies.

    names: its compiled functions. entries: the first address of each, past the prologue.
    lines: a line by address. defers, returns: where it runs its deferred calls, and where it ends.
    yields: the arguments by address. resumes: the addresses after those. has_bodies: whether it ranges over a function.
    The body of such a range is compiled as a function too, and its places count as the outer one's.
    """
    places = {
        "names": set(), "entries": set(), "lines": {}, "defers": set(), "returns": set(), "yields": {}, "resumes": set(),
        "has_bodies": False,
    }
    files = [file for file in sources("").Sources if file in FOCUS["files"]]
    if not files:
        return places

    # One that needs no frame has no code on its first line.
    for pc, code in starting_on(files[0], FOCUS["first"]) or starting_on(files[0], FOCUS["statements"][0]):
        places["names"].add(code[0].Loc.Function.Name_)
        places["entries"].add(pc)
        places["returns"] |= set([i.Loc.PC for i in code if i.Text.startswith("RET")])
        places["defers"] |= set([i.Loc.PC for i in code if i.Text.startswith("CALL") and "runtime.deferreturn" in i.Text])
        add_places(places, code)

    seen = set(places["names"])
    for line in FOCUS["statements"]:
        for pc in addresses_of("%s:%d" % (files[0], line)):
            name = function_at(pc).Name_
            if outer_name(name) not in places["names"]:
                continue
            if name not in seen:
                seen.add(name)
                places["has_bodies"] = True
                add_places(places, instructions_around(pc))

            # A break or a continue is nothing but a jump.
            if line > FOCUS["first"]:
                places["lines"][pc] = line
    return places

def outer_name(name):
    """Gives F for F-range1 and F-range1-range2, but not for a lambda in those."""
    outer, _, rest = name.rpartition("-range")
    return outer_name(outer) if outer and rest.isdigit() else name

def add_places(places, code):
    previous_line, is_due = 0, False
    indirect_calls = {}
    for index, instruction in enumerate(code):
        if is_stray(code, index):
            continue
        line, text = instruction.Loc.Line, instruction.Text
        is_due, previous_line = is_due or line != previous_line, line

        # The compiler gives its own jumps the lines of statements that did not run.
        if text.startswith("JMP"):
            is_due = True
        elif is_due and not text.startswith("NOP"):
            is_due = False
            if is_in_statement(line):
                places["lines"][instruction.Loc.PC] = line
        if text.startswith("CALL") and not instruction.DestLoc and index + 1 < len(code):
            indirect_calls.setdefault(str(line), []).append(index)

    # The calls that work out a yield's arguments come before it.
    for line, indices in indirect_calls.items():
        for index, arguments in zip(indices[::-1], FOCUS["yields"].get(line, [])[::-1]):
            places["yields"][code[index].Loc.PC] = arguments
            places["resumes"].add(code[index + 1].Loc.PC)

def is_stray(code, index):
    """Amid one line's instructions, the compiler gives a move between registers the line that its value came from."""
    if not code[index].Text.startswith("MOV") or index == 0:
        return False
    line = code[index].Loc.Line
    is_other = lambda i: i.Loc.Line != line or not i.Text.startswith("MOV")
    before = [i for i in code[max(index - MOST_STRAY, 0):index] if is_other(i)][::-1]
    after = [i for i in code[index:index + MOST_STRAY + 1] if is_other(i)]
    if not before or not after or before[0].Text.startswith("J") or after[0].Text.startswith("J"):
        return False
    return line < before[0].Loc.Line and before[0].Loc.Line == after[0].Loc.Line

def is_in_statement(line):
    """The first line also has the prologue, and closing braces have only the compiler's own code."""
    statements = FOCUS["statements"]
    return line > FOCUS["first"] and line >= statements[0] and line <= FOCUS["last"] and (line in statements or line not in FOCUS["closers"])

def statement_of(line):
    return max([first for first in FOCUS["statements"] if first <= line] + [FOCUS["first"]])
