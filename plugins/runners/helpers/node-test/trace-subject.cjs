// The traced function as V8 has it, tied to the lines and names of its source.

const { firstFrom } = require("./places.cjs");
const { ask } = require("./trace-inspector.cjs");

/** @typedef {import("./places.cjs").Script} Script */
/** @typedef {import("./protocol").Focus} Focus */
/** @typedef {import("node:inspector").Debugger.CallFrame} Frame */
/** @typedef {import("node:inspector").Debugger.Location} Location */
/** @typedef {import("node:inspector").Debugger.BreakLocation} Stop */

const identifiers = /[\p{ID_Continue}$]+/gu;
/** These match what comes before a function's parameters. */
const asyncHead = /\basync\b\s*(function\b)?\s*\*?\s*(\[[^\]]*\]|[#\p{ID_Continue}$]*)\s*$/u;
const generatorHead = /\*\s*(\[[^\]]*\]|[#\p{ID_Continue}$]*)\s*$/u;

/** @param {Location} a @param {Location | undefined} b */
const coincide = (a, b) => a.lineNumber === b?.lineNumber && a.columnNumber === b.columnNumber;

/**
 * Gives the line of a file that some code was made from.
 * @param {Script} script @param {string} file @param {number} offset
 * @param {boolean} [opens] whether it belongs with what follows, as a bracket does that starts a statement
 */
function lineAt(script, file, offset, opens = "([{".includes(script.text[offset])) {
  const next = firstFrom(script.places, offset + 1);
  const near = [script.places[next - 1], script.places[next]];
  if (opens && near[0]?.offset !== offset) near.reverse();
  const place = near.find((found) => found && !script.text.slice(Math.min(offset, found.offset), Math.max(offset, found.offset)).includes("\n"));
  return place?.file === file ? place.line : undefined;
}

/** Gives the stops on the lines of the function's body, whichever function they belong to. @param {Script} script @param {Focus} focus @returns {Stop[]} */
function stopsOnLines(script, { file, statements, last }) {
  const within = (/** @type {number | undefined} */ line) => line !== undefined && statements[0] <= line && line <= last;
  const places = script.places.filter((place) => place.file === file && within(place.line));
  if (places.length === 0) return [];
  const rowOf = (/** @type {number} */ offset) => script.lineStarts.findLastIndex((start) => start <= offset) + script.parsed.startLine;
  const { scriptId } = script.parsed;
  const end = { scriptId, lineNumber: rowOf(places[places.length - 1].offset) + 1 };
  return listStops({ scriptId, lineNumber: rowOf(places[0].offset) }, { end }).filter((stop) => within(lineAt(script, file, script.offsetOf(stop))));
}

/** V8 lists at most a thousand at a time. @param {Location} start @param {object} bounds @returns {Stop[]} */
function listStops(start, bounds) {
  /** @type {Stop[]} */
  const stops = ask("Debugger.getPossibleBreakpoints", { start, ...bounds })?.locations ?? [];
  if (stops.length < 1000) return stops;
  const { scriptId, lineNumber, columnNumber = 0 } = stops[stops.length - 1];
  return [...stops, ...listStops({ scriptId, lineNumber, columnNumber: columnNumber + 1 }, bounds)];
}

/** Says whether a frame that stopped on the function's lines is of that function. @param {Script} script @param {Frame} frame @param {Focus} focus */
function isSubject(script, { functionLocation, functionName }, focus) {
  const start = functionLocation ? script.offsetOf(functionLocation) : 0;
  // A module is a function too, which starts before any of its code.
  if (!(start > script.places[0].offset)) return false;
  const line = lineAt(script, focus.file, start, false);
  // A compiler may move the body into a function of its own making, which is on no line.
  if (line === undefined) return true;
  if (focus.first < focus.statements[0]) return focus.first <= line && line < focus.statements[0];
  // Several functions may start on the line. A compiler may number a name, and V8 names a constructor after its class.
  const [known, wanted] = [functionName, focus.function === "constructor" ? focus.owner : focus.function].map((name) => name?.match(identifiers)?.at(-1) ?? "");
  if (line !== focus.first) return false;
  if (known === "" || wanted === "") return focus.kind === "lambda" && /^$|default|exports/.test(known);
  return known.startsWith(wanted) && /^\d*$/.test(known.slice(wanted.length));
}

class Subject {
  /** @type {Map<Stop, string>} The IDs of the breakpoints that are set. */
  breakpoints = new Map();
  catchesThrows = false;
  isRunningFree = false;

  /**
   * @param {Script} script @param {Frame} frame the first in which it stopped @param {Focus} focus
   * @param {string[]} source the lines of its file
   * @param {(scriptId: string) => string | undefined} hashOf tells the script's copies, which a test may load
   */
  constructor(script, frame, focus, source, hashOf) {
    this.script = script;
    this.focus = focus;
    this.hashOf = hashOf;
    this.location = /** @type {Location} */ (frame.functionLocation);
    this.start = script.offsetOf(this.location);
    const all = listStops(this.location, { restrictToFunction: true });
    this.end = script.offsetOf(all[all.length - 1]);
    this.stops = all.filter((stop) => stop.type === "return" || (this.lineOf(stop) ?? 0) >= focus.statements[0]);
    this.returns = this.stops.filter((stop) => stop.type === "return");
    // On the line of the parameters, the first stop may be in a default value, which not every call reaches.
    this.openings = this.stops.filter((stop) => (this.lineOf(frame.location) === focus.first ? this.lineOf(stop) === focus.first : coincide(stop, frame.location)));

    const head = script.text.slice(Math.max(0, this.start - 200), this.start);
    this.isAsync = asyncHead.test(head) || /^async\b/.test(script.text.slice(this.start, this.start + 6));
    this.isGenerator = generatorHead.test(head);
    this.source = source;
    this.sourceWords = new Set(source.slice(focus.first - 1, focus.last).join("\n").match(identifiers));
    /** @type {Map<string, number[]>} The offsets of each word of its code. */
    this.mentions = new Map();
    for (const { 0: word, index } of script.text.slice(this.start, this.end).matchAll(identifiers)) {
      if (!this.mentions.get(word)?.push(this.start + index)) this.mentions.set(word, [this.start + index]);
    }
  }

  /** @param {Location | undefined} location where a function starts */
  startsAt(location) {
    return location !== undefined && coincide(location, this.location) && this.hashOf(location.scriptId) === this.script.parsed.hash;
  }

  /** @param {Location} location */
  lineOf(location) {
    return lineAt(this.script, this.focus.file, this.script.offsetOf(location));
  }

  /** Finds a variable in its scope. That of a loop's variable may start after the header. @param {string} name @param {Location} scope where it starts */
  firstMention(name, scope) {
    const start = this.script.offsetOf(scope);
    const offset = this.mentions.get(name)?.find((mention) => mention >= start);
    if (offset === undefined) return { line: 0, declares: false };
    const declares = /\b(const|let|class)\b[^=;()]*$/.test(this.script.text.slice(Math.max(start, offset - 200), offset));
    return { line: lineAt(this.script, this.focus.file, offset) ?? 0, declares };
  }

  /** Gives the name that a variable has in the source, or none if a compiler added it. @param {string} name */
  sourceName(name) {
    if (this.sourceWords.has(name)) return name;
    const offset = this.mentions.get(name)?.[0] ?? -1;
    const place = this.script.places[firstFrom(this.script.places, offset)];
    if (place?.offset !== offset || place.column === undefined) return undefined;
    const written = this.source[place.line - 1]?.slice(place.column).match(identifiers)?.[0];
    // Compilers rename by adding to a name, and map their own variables to any code nearby.
    return written && name.includes(written) ? written : undefined;
  }

  /** Says whether a call may come back to the place where it first stopped. @param {Location} opening */
  opensInLoop(opening) {
    const before = this.script.text.slice(this.start, this.script.offsetOf(opening));
    // What a for loop starts with, or goes over, is worked out once.
    return /\b(do|for|while)\b/.test(before.replace(/\bfor\s*\([^;]*\b(of|in)\b[^;{]*$|\bfor\s*\([^;()]*=[^;]*$/, "")) || this.script.text.startsWith("while", this.start + before.length);
  }

  /** @param {Location} location */
  isInFinally(location) {
    const offset = this.script.offsetOf(location);
    return (this.mentions.get("finally") ?? []).some((start) => {
      let depth = 0;
      if (start > offset || !/^finally\s*\{/.test(this.script.text.slice(start, offset))) return false;
      return this.script.text.slice(start, offset).match(/[{}]/g)?.every((brace) => (depth += brace === "{" ? 1 : -1) > 0);
    });
  }

  /** Has the program stop at these places and no others. @param {Stop[]} stops @param {boolean} atThrows */
  stopAt(stops, atThrows) {
    const wanted = new Set(stops);
    for (const stop of wanted) if (!this.breakpoints.has(stop)) this.setBreakpoint(stop);
    for (const [stop, breakpointId] of this.breakpoints) {
      if (wanted.has(stop)) continue;
      ask("Debugger.removeBreakpoint", { breakpointId });
      this.breakpoints.delete(stop);
    }
    if (atThrows !== this.catchesThrows) ask("Debugger.setPauseOnExceptions", { state: atThrows ? "all" : "none" });
    this.catchesThrows = atThrows;
    if (this.isRunningFree) ask("Debugger.setBreakpointsActive", { active: true });
    this.isRunningFree = false;
  }

  /** Has it stop only after a step, until the next stopAt. Removing the last breakpoint would make V8 miss that step's end. */
  runWithoutStepping() {
    this.stopAt([...this.breakpoints.keys()], false);
    ask("Debugger.setBreakpointsActive", { active: false });
    this.isRunningFree = true;
  }

  /** @param {Stop} stop */
  setBreakpoint(stop) {
    const { lineNumber, columnNumber } = stop;
    const { breakpointId, locations = [] } = ask("Debugger.setBreakpointByUrl", { scriptHash: this.script.parsed.hash, lineNumber, columnNumber }) ?? {};
    // Where a statement starts with a function, V8 moves the breakpoint into that.
    if (coincide(stop, locations[0])) this.breakpoints.set(stop, breakpointId);
    else if (breakpointId) ask("Debugger.removeBreakpoint", { breakpointId });
  }
}

module.exports = { Subject, coincide, isSubject, stopsOnLines };
