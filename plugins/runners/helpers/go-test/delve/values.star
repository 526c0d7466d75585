# Writes values as Go would. It only reads the test's memory, and calls none of its methods.
#
# Starlark cannot catch an error, so nothing is asked of Delve that it could refuse.

UNPRINTABLE = "<unprintable>"

# Delve's flags for a variable.
RESULT, IN_REGISTERS = 16, 32

# Of each end of a string. A character that this splits is too far in to be shown.
STRING_BYTES = 3 * FOCUS["length"]

# Delve follows slices of slices to any depth, so it loads little at first, and more where there is room to show it.
FIRST_LOAD = {"FollowPointers": True, "MaxVariableRecurse": 1, "MaxStringLen": STRING_BYTES, "MaxArrayValues": 16, "MaxStructFields": -1}
LONG_LOAD = dict(FIRST_LOAD, MaxArrayValues = 64)
MOST_LOADS = 12  # for one value

PATH_LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-~"

def new_reader():
    return {"types": set(types("").Types), "loads": 0, "path": []}

def show(reader, v):
    """Gives text that may be longer than FOCUS["length"], and whose ends are those of the value."""
    reader["loads"] = MOST_LOADS
    return written(reader, v, FOCUS["length"], True)

def arguments_in(scope):
    arguments = function_args(scope, FIRST_LOAD).Args
    if any([v.Unreadable for v in arguments]):
        # Delve reads an interface in registers only after it has read one in memory, at the same stop.
        eval(scope, '"io".EOF')
        arguments = function_args(scope, FIRST_LOAD).Args
    return list(arguments)

def without_paths(name):
    parts = name.replace("%2e", ".").split("/")
    return "".join([part.rstrip(PATH_LETTERS) for part in parts[:-1]]) + parts[-1]

def short_type(v):
    return without_paths(v.Type.replace("interface {}", "any"))

def later_load(v):
    return FIRST_LOAD if v.Kind in ("slice", "array") and v.Children and v.Children[0].Children else LONG_LOAD

def reloaded(reader, v, start = 0):
    """Gives more of a value, from an index on, or None."""
    if reader["loads"] == 0 or v.Addr == 0 or v.Type not in reader["types"] or v.Kind == "slice" and v.Len > v.Cap:
        return None
    reader["loads"] -= 1
    more = eval({"GoroutineID": -1}, v.Expr + ("[%d:]" % start if start else ""), later_load(v)).Variable
    return None if more.Unreadable else more

def joined(count, piece, room):
    """Joins the pieces that fill the room, and the last ones. piece(index, room) gives None for one out of reach."""
    def taken(indices, left):
        texts = []
        for index in indices:
            text = piece(index, left) if left > 0 else None
            if text == None:
                break
            texts.append(text)
            left -= len(text) + 2
        return texts

    front = taken(range(count), room)
    back = taken(range(count - 1, len(front) - 1, -1), room * 2 // 3)  # over half, so that clipping leaves one ellipsis
    return ", ".join(front + (["…"] if len(front) + len(back) < count else []) + back[::-1])

def written(reader, v, room, typed):
    """typed is false in a slice or a map, where Go leaves out the type of an element."""
    kind = v.Kind
    if kind == "func":
        return written_function(v)
    if v.Unreadable:
        return UNPRINTABLE
    if kind == "string":
        return written_string(reader, v)
    if kind in ("float32", "float64"):
        return str(v.Value)
    if kind == "interface":
        return written_interface(reader, v, room)
    if kind in ("ptr", "unsafe.Pointer") and (not v.Children or v.Children[0].Addr == 0):
        return "nil"
    if kind in ("slice", "map", "chan") and v.Base == 0 and v.Len == 0:
        return "nil"
    if kind == "unsafe.Pointer":
        return "unsafe.Pointer(…)"
    if kind == "chan":
        return "%s (%d queued)" % (short_type(v), v.Children[0].Value) if v.Children else short_type(v)
    if kind == "ptr":
        return within(reader, v, v.Children[0].Addr, lambda: "&" + written(reader, loaded(reader, v.Children[0]), room - 1, True))
    if kind == "struct" and v.Type == "time.Time" and v.Children:
        return written_time(v)
    if kind in CONTENTS:
        name = short_type(v) if typed else ""
        whole = lambda: "%s{%s}" % (name, CONTENTS[kind](reader, v, room - len(name) - 2))
        return whole() if kind in ("struct", "array") else within(reader, v, v.Base, whole)
    return written_scalar(v)

def written_time(v):
    """Delve leaves out the fraction of a second, which is in the low 30 bits of the first field."""
    text = as_delve_writes(v).removeprefix("time.Time(").split(")")[0].split(",")[0]
    nanoseconds = v.Children[0].Value & ((1 << 30) - 1)
    fraction = ("." + str(1000000000 + nanoseconds)[1:]).rstrip("0").rstrip(".")
    seconds_end = len("2006-01-02T15:04:05")
    return text[:seconds_end] + fraction + text[seconds_end:]

def written_scalar(v):
    """Delve names any constant that has the value. One from outside the type's own package is most likely a coincidence."""
    text = without_paths(as_delve_writes(v))
    constant, _, number = text.rpartition(" (")
    return number.removesuffix(")") if "." in constant else text or "…"

def as_delve_writes(v):
    return str(v).removeprefix("Variable<").removesuffix(">")

def loaded(reader, v):
    return v.OnlyAddr and reloaded(reader, v) or v

def within(reader, v, address, write):
    """Writes what a pointer, a slice or a map leads to, unless that is being written already."""
    key = (v.Type, address, v.Len)
    if key in reader["path"]:
        return "<cycle>"
    reader["path"].append(key)
    text = write()
    reader["path"].pop()
    return text

def written_string(reader, v):
    if v.OnlyAddr:
        return "…"
    text = v.Value
    if len(text) < v.Len:
        start = max(len(text), v.Len - STRING_BYTES)
        tail = reloaded(reader, v, start)
        text += tail.Value if tail and start == len(text) else "…" + (tail.Value if tail else "")
    return repr(text)

def without_shapes(function):
    """Gives the name that all the copies of a generic function share."""
    return function.split("[")[0] + function.rpartition("]")[2] if "[" in function else function

def written_function(v):
    if not v.Unreadable:
        return without_paths(without_shapes(v.Value)) or "nil"
    if not int(v.Flags) & IN_REGISTERS:
        return UNPRINTABLE

    # Delve cannot follow one that is still in a register. It points to the address of its code.
    address = v.Addr
    for _ in range(2):
        word = eval({"GoroutineID": -1}, "*(*uintptr)(%d)" % address).Variable
        if word.Unreadable or word.Value == 0:
            return UNPRINTABLE if word.Unreadable else "nil"
        address = word.Value
    function = function_at(address)
    return without_paths(without_shapes(function.Name_)) if function else UNPRINTABLE

def written_interface(reader, v, room):
    if not v.Children or v.Children[0].Kind == "invalid":
        return "nil"
    held = loaded(reader, v.Children[0])
    if held.OnlyAddr:
        return "…"
    text = written(reader, held, room, True)
    if text == "nil":
        return "(%s)(nil)" % short_type(held)
    if held.Type == "runtime.boundsError" and len(held.Children) == 4 and held.Children[3].Value == 0:
        return "runtime error: index out of range [%d] with length %d" % (held.Children[0].Value, held.Children[1].Value)
    is_named = "." in held.Type and held.Kind != "ptr" and held.Kind not in CONTENTS
    return "%s(%s)" % (short_type(held), text) if is_named else text

def fields(reader, v, room):
    children = (len(v.Children) < v.Len and reloaded(reader, v) or v).Children
    if len(children) < v.Len:
        return "…"
    return joined(v.Len, lambda i, left: children[i].Name + ": " + written(reader, children[i], left - len(children[i].Name), True), room)

def elements(reader, v, room):
    known = dict(enumerate(v.Children))

    def element(index, left):
        if index not in known:
            # Those at the end are asked for backwards.
            start = index if index - 1 in known else max(0, index + 1 - later_load(v)["MaxArrayValues"])
            more = reloaded(reader, v, start)
            known.update(enumerate(more.Children if more else [], start))
        return written(reader, known[index], left, False) if index in known else None

    return joined(v.Len, element, room)

def entries(reader, v, room):
    children = (len(v.Children) < 2 * v.Len and reloaded(reader, v) or v).Children  # keys and values in turn
    keys = [(written(reader, children[i], room, False), i) for i in range(0, len(children) - 1, 2)]
    keys = sorted(keys, key = lambda key: (len(key[0]) if key[0].isdigit() else 0, key[0]))

    def entry(index, left):
        if index >= len(keys):
            return None
        text, i = keys[index]
        return text + ": " + written(reader, children[i + 1], left - len(text), False)

    return joined(v.Len, entry, room)

CONTENTS = {"struct": fields, "slice": elements, "array": elements, "map": entries}
