// Traces one function in the process of a test. It stops on the function's lines until a frame shows which of V8's
// functions is meant, and then leaves the stops to whatever follows that kind of function.

const { readFileSync, statSync } = require("node:fs");
const { emit, fromRoot, inRoot, settings } = require("./channel.cjs");
const { Script, ownPath } = require("./places.cjs");
const { ask, exposeSlot, session } = require("./trace-inspector.cjs");
const { PlainCalls } = require("./trace-plain.cjs");
const { Recorder } = require("./trace-recorder.cjs");
const { ResumableCalls } = require("./trace-resumable.cjs");
const { Subject, isSubject, stopsOnLines } = require("./trace-subject.cjs");

/** @param {string[]} ids */
function removeBreakpoints(ids) {
  for (const breakpointId of ids) ask("Debugger.removeBreakpoint", { breakpointId });
}

class Tracer {
  /** @type {"waiting" | "tracing" | "stopped"} */
  state = "waiting";
  /** @type {Map<string, string>} By the IDs of the project's scripts. */
  hashes = new Map();
  /** @type {Map<string, Script>} The scripts that have code of the function's lines. */
  candidates = new Map();
  /** @type {string[]} The breakpoints that are set to find the function. */
  snares = [];
  /** @type {ResumableCalls | undefined} */
  resumable;
  /** @type {PlainCalls | ResumableCalls | undefined} */
  calls;
  /** @type {Recorder | undefined} */
  recorder;

  /** @param {import("./protocol").Focus} focus */
  constructor(focus) {
    this.focus = focus;
    this.source = readFileSync(inRoot(focus.file), "utf8").split("\n");
  }

  /** Keeps a fault of the tracer's from the test, which runs on. @param {() => void} work */
  guard = (work) => {
    if (this.state !== "tracing") return;
    try {
      work();
    } catch (error) {
      emit({ kind: "note", text: `Tracing ended early: ${/** @type {Error} */ (error).message}.` });
      return this.stop();
    }
    if (this.recorder?.isFinished) this.stop();
  };

  /** Comes before a test file is loaded. @param {import("node:vm").Context} [context] where it runs, if not in the main one */
  useContext(context) {
    exposeSlot(context);
    if (this.state === "stopped" || this.recorder) return;
    this.resumable?.close();
    const mayResume = /\b(async|yield)\b/.test(this.source.slice(this.focus.first - 1, this.focus.last).join("\n"));
    this.resumable = mayResume ? new ResumableCalls(this.guard, context) : undefined;
  }

  start() {
    if (this.state !== "waiting") return;
    this.state = "tracing";
    session.removeAllListeners();
    session.on("Debugger.scriptParsed", ({ params }) => this.guard(() => this.scriptParsed(params)));
    session.on("Debugger.paused", ({ params }) => {
      let action = "resume";
      this.guard(() => (action = this.paused(params)));
      // A step with the debugger disabled aborts the process.
      ask(`Debugger.${this.state === "tracing" ? action : "resume"}`);
    });
    // This also reports the scripts that are loaded already.
    ask("Debugger.enable");
  }

  stop() {
    if (this.state === "stopped") return;
    this.state = "stopped";
    ask("Debugger.disable");
    (this.calls ?? this.resumable)?.close();
  }

  /** @param {import("node:inspector").Debugger.ScriptParsedEventDataType} parsed */
  scriptParsed(parsed) {
    const [file, { scriptId }] = [ownPath(parsed.url), parsed];
    if (!file) return;
    this.hashes.set(scriptId, parsed.hash);
    const isBuilt = fromRoot(file) !== this.focus.file;
    if (this.recorder || (isBuilt && !parsed.sourceMapURL)) return;
    const script = new Script(file, ask("Debugger.getScriptSource", { scriptId })?.scriptSource ?? "", parsed);
    if (!isBuilt && script.note) emit({ kind: "note", text: `${this.focus.file} is transformed without an inline source map, so it cannot be traced.` });
    const stops = stopsOnLines(script, this.focus);
    if (stops.length === 0) return;
    if (isBuilt && settings.builds.length === 0 && statSync(file).mtimeMs < statSync(inRoot(this.focus.file)).mtimeMs) {
      return emit({ kind: "broken", text: `the test runs ${fromRoot(file)}, which was built before ${this.focus.file} last changed` });
    }
    this.candidates.set(scriptId, script);
    for (const location of stops) this.snares.push(ask("Debugger.setBreakpoint", { location })?.breakpointId);
  }

  /** @param {import("node:inspector").Debugger.PausedEventDataType} pause @returns {string} how to go on */
  paused(pause) {
    if (!this.recorder) this.recognise(pause);
    const subject = this.recorder?.subject;
    if (!subject || !this.calls) return "resume";
    const frames = pause.callFrames.filter((frame) => subject.startsAt(frame.functionLocation)).reverse();
    const action = this.calls.paused(pause, frames, pause.reason === "exception" || pause.reason === "promiseRejection");
    // These go last: a paused frame whose function has been left with no breakpoint misses its next stops.
    removeBreakpoints(this.snares.splice(0));
    return action;
  }

  /** @param {import("node:inspector").Debugger.PausedEventDataType} pause */
  recognise({ callFrames: [frame], hitBreakpoints = [] }) {
    const script = this.candidates.get(frame.location.scriptId);
    if (!script || hitBreakpoints.length === 0 || !isSubject(script, frame, this.focus)) return removeBreakpoints(hitBreakpoints);
    const subject = new Subject(script, frame, this.focus, this.source, (scriptId) => this.hashes.get(scriptId));
    this.recorder = new Recorder(subject);
    if (this.resumable && (subject.isAsync || subject.isGenerator)) {
      this.calls = this.resumable;
      this.resumable.follow(this.recorder, frame);
    } else {
      this.resumable?.close();
      this.calls = new PlainCalls(this.recorder, this.guard);
    }
  }
}

module.exports = { Tracer };
