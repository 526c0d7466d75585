// Line coverage from V8's block counters, which needs no package and no instrumented code.

const { Session } = require("node:inspector");
const { Script, firstFrom, ownPath } = require("./places.cjs");
const { findGaps, unwoundFrames } = require("./unwinding.cjs");

/** A pause costs about a millisecond. Past this many in one test, a throw's block counts as run to its end. */
const throwsWatched = 50;

class Coverage {
  session = new Session();
  /** @type {Map<string, {file: string, parsed: import("node:inspector").Debugger.ScriptParsedEventDataType, script?: Script}>} */
  scripts = new Map();
  /** @type {Map<Script, number[]>} The offsets at which calls were left by a throw. */
  exits = new Map();
  throws = 0;

  /** Code that is compiled before this has no counters. @param {(text: string) => void} note tells the user */
  constructor(note) {
    this.note = note;
    this.session.connect();
    this.session.on("Debugger.scriptParsed", ({ params }) => {
      const file = ownPath(params.url);
      if (file) this.scripts.set(params.scriptId, { file, parsed: params });
    });
    this.session.on("Debugger.paused", ({ params }) => {
      for (const { script, offset } of unwoundFrames(params, (id) => this.script(id))) {
        this.exits.set(script, [...(this.exits.get(script) ?? []), offset]);
      }
      if (++this.throws === throwsWatched) this.watchThrows(false);
      this.ask("Debugger.resume");
    });
    this.ask("Debugger.enable");
    this.ask("Profiler.enable");
    this.ask("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
  }

  /** A session on its own thread answers at once. @param {string} method @param {object} [params] @returns {any} */
  ask(method, params) {
    let answer;
    this.session.post(method, params, (_, result) => (answer = result));
    return answer;
  }

  /** @param {boolean} watch */
  watchThrows(watch) {
    this.throws = 0;
    this.ask("Debugger.setPauseOnExceptions", { state: watch ? "all" : "none" });
  }

  /** @param {string} scriptId */
  script(scriptId) {
    const entry = this.scripts.get(scriptId);
    if (entry && !entry.script) {
      entry.script = new Script(entry.file, this.ask("Debugger.getScriptSource", { scriptId })?.scriptSource ?? "", entry.parsed);
      if (entry.script.note) this.note(entry.script.note);
    }
    return entry?.script;
  }

  /** Gives the lines that ran since the last call. @returns {import("./protocol").Lines} */
  take() {
    this.watchThrows(false);
    /** @type {Map<string, Set<number>>} */
    const lines = new Map();
    /** @type {import("node:inspector").Profiler.ScriptCoverage[]} */
    const counted = this.ask("Profiler.takePreciseCoverage").result;
    for (const { scriptId, functions } of counted) {
      const script = this.script(scriptId);
      if (!script) continue;
      const ranges = functions.flatMap((f) => f.ranges);
      const gaps = findGaps(script.text, ranges, this.exits.get(script) ?? []);
      const ran = new Uint8Array(script.places.length);
      // Outer ranges come first, and inner ones paint over them.
      for (const range of ranges.sort((a, b) => a.startOffset - b.startOffset || b.endOffset - a.endOffset)) {
        for (const { startOffset, endOffset, count } of [range, ...(gaps.get(range) ?? [])]) {
          ran.fill(count > 0 ? 1 : 0, firstFrom(script.places, startOffset), firstFrom(script.places, endOffset));
        }
      }
      script.places.forEach(({ file, line }, i) => ran[i] && lines.set(file, (lines.get(file) ?? new Set()).add(line)));
    }
    this.exits.clear();
    return Object.fromEntries(Array.from(lines, ([file, numbers]) => [file, [...numbers]]));
  }
}

module.exports = { Coverage };
