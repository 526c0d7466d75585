// Tracks one request: what is still to run, and what is said of each test and file.

const { union } = require("./lines.cjs");

/** @typedef {import("./protocol").Ending} Ending */
/** @typedef {import("./protocol").Result} Result */

/** An ID is a file, and then the names of suites and of the test. A file alone stands for all that is in it. @param {string} id */
const fileOf = (id) => id.split(" > ", 1)[0];
/** @param {Ending} ending */
const isFailure = (ending) => ending.outcome !== "passed" && ending.outcome !== "skipped";
/** A SyntaxError from JSON.parse or another built-in is thrown by code that did compile. @param {Ending} ending */
const isSyntaxError = ({ message, trace = "" }) =>
  /SyntaxError|Transform failed|PARSE_ERROR|Parse failure|invalid JS syntax|error\W+TS\d+/.test(`${message} ${trace}`) &&
  !trace.match(/^\s+at .*/m)?.[0].endsWith("(<anonymous>)");

class ResultTracker {
  /** @type {Map<string, string[] | null>} The files still to run, with their wanted IDs, or null for all. */
  pending = new Map();
  /** @type {Map<string, Ending>} */
  fileErrors = new Map();
  /** @type {Map<string, Ending>} How the tests of each file that is wanted whole have gone so far. */
  wholes = new Map();
  /** @type {import("./protocol").Lines} */
  loaded = {};
  /** @type {Set<string>} */
  notes = new Set();
  failed = false;

  /** @param {import("./protocol").Request} request @param {string[]} files @param {(result: Result) => void} report */
  constructor(request, files, report) {
    this.request = request;
    this.report = report;
    this.wanted = request.tests?.length ? new Set(request.tests) : undefined;
    /** The tests that have ended. */
    this.ended = new Set(request.reported);
    for (const file of files) this.pending.set(file, null);
    for (const id of this.wanted ?? []) {
      const file = fileOf(id);
      if (!this.pending.has(file)) this.pending.set(file, this.wanted?.has(file) ? null : []);
      this.pending.get(file)?.push(id);
    }
    for (const [id, message] of Object.entries(request.crashed ?? {})) {
      if (id !== fileOf(id)) this.accept({ id, file: fileOf(id), outcome: "crashed", message });
      else this.failFile(id, { outcome: "crashed", message });
    }
    for (const file of this.fileErrors.keys()) this.pending.delete(file);
  }

  get stopped() {
    return Boolean(this.request.stop_at_failure) && (this.failed || this.fileErrors.size > 0);
  }

  /** Says whether a file has wanted tests that have not ended. @param {string} file */
  awaits(file) {
    const ids = this.pending.get(file);
    return ids === null || Boolean(ids?.some((id) => !this.ended.has(id)));
  }

  /** @param {Result} result */
  accept(result) {
    if (this.ended.has(result.id)) return;
    this.ended.add(result.id);
    this.failed ||= isFailure(result);
    if (!this.wanted || this.wanted.has(result.id)) this.report(result);
    if (this.wanted?.has(result.file)) {
      const sofar = this.wholes.get(result.file) ?? { outcome: "passed" };
      const telling = isFailure(result) && !isFailure(sofar) ? result : sofar;
      this.wholes.set(result.file, { ...telling, lines: union(sofar.lines, result.lines), seconds: (sofar.seconds ?? 0) + (result.seconds ?? 0) });
    }
  }

  /** @param {string} file @param {Ending} ending */
  failFile(file, ending) {
    if (!this.fileErrors.has(file)) this.fileErrors.set(file, ending);
  }

  /** @returns {import("./protocol").Summary} */
  close() {
    const summary = { loaded: this.loaded, notes: [...this.notes] };
    const errors = [...this.fileErrors];
    // A file that throws while it loads is a failing test of its own, unless tests in it were asked for by name.
    const unloadable = errors.every(([file, ending]) => ending.outcome === "failed" && (isSyntaxError(ending) || (this.wanted && !this.wanted.has(file))));
    if (errors.length > 0 && this.ended.size === 0 && unloadable) {
      return { ...summary, broken: errors.map(([file, ending]) => `${file}: ${ending.trace || ending.message}`).join("\n") };
    }
    for (const [file, ending] of errors) {
      const ids = this.wanted ? [...this.wanted].filter((id) => fileOf(id) === file) : [file];
      // An error that comes late, as a rejection that nothing handles does, may stem from any test of the file.
      const lines = union(ending.lines, this.wholes.get(file)?.lines);
      for (const id of ids) if (!this.ended.has(id)) this.report({ ...ending, id, file, lines });
    }
    for (const [file, ending] of this.wholes) {
      const cutShort = this.pending.has(file) && !isFailure(ending);
      if (!this.fileErrors.has(file) && !this.ended.has(file) && !cutShort) this.report({ ...ending, id: file, file });
    }
    return summary;
  }
}

module.exports = { ResultTracker };
