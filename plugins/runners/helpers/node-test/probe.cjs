// The part of a test process that all tools share: it names and selects tests, and says how each went.

const path = require("node:path");
const { inspect, stripVTControlCharacters } = require("node:util");
const { emit, fromRoot } = require("./channel.cjs");
const { union } = require("./lines.cjs");
const { Names } = require("./names.cjs");

/** @typedef {import("./protocol").Ending} Ending */

const now = process.hrtime.bigint;
const outputLimit = 32 << 10;

/** Describes what was thrown, which need not be an error. @param {any} thrown @returns {Ending} */
function failure(thrown) {
  const plain = typeof thrown === "string" ? thrown : inspect(thrown);
  const name = thrown?.name && thrown.name !== "Error" ? `${thrown.name}: ` : "";
  const message = stripVTControlCharacters(thrown?.message ? name + thrown.message : plain).trim();
  const stack = typeof thrown?.stack === "string" ? stripVTControlCharacters(thrown.stack) : "";
  const cause = typeof thrown?.cause?.stack === "string" ? `\nCaused by: ${stripVTControlCharacters(thrown.cause.stack)}` : "";
  const trace = (stack.includes(message.slice(name.length)) ? stack : `${message}\n${stack}`) + cause;
  return { outcome: "failed", message: message.split("\n").slice(0, 40).join("\n").slice(0, 2000) || "failed without a message", trace };
}

class Probe {
  /** @type {import("./coverage.cjs").Coverage | undefined} */
  coverage;
  /** @type {import("./children.cjs").Children | undefined} */
  children;
  /** @type {import("./tracer.cjs").Tracer | undefined} */
  tracer;
  /** @type {import("node:worker_threads").Worker | undefined} */
  watchdog;
  /** @type {import("./protocol").Job} */
  job = { selected: false, files: {}, known: {}, skip: [], changed: [], events: "" };
  file = "";
  /** @type {Set<string> | undefined} */
  wanted;
  /** @type {Set<string>} */
  skip = new Set();
  names = new Names("", {});
  /** @type {{suite: string, lines: import("./protocol").Lines | undefined}[]} The open suites, with what their hooks ran. */
  fixtures = [];
  /** @type {bigint | undefined} */
  began;
  output = "";
  hasLoaded = false;
  hasFailed = false;

  constructor() {
    for (const stream of [process.stdout, process.stderr]) {
      const write = stream.write.bind(stream);
      stream.write = (/** @type {any} */ chunk, /** @type {any[]} */ ...rest) => {
        if (this.began !== undefined && this.output.length < outputLimit) {
          this.output += Buffer.from(chunk).toString("utf8", 0, outputLimit);
          if (this.output.length >= outputLimit) this.output += "\n[… cut by bugmap …]\n";
        }
        return write(chunk, ...rest);
      };
    }
    Object.defineProperty(process, Symbol.for("bugmap.reportPosition"), { value: () => this.reportPosition() });
  }

  /** Comes before any of the project's code is loaded. @param {import("./protocol").Job} job */
  take(job) {
    this.job = job;
    this.skip = new Set(job.skip);
    if (job.coverage) this.coverage ??= new (require("./coverage.cjs").Coverage)((text) => emit({ kind: "note", text }));
    this.tracer?.stop();
    this.tracer = job.focus && new (require("./tracer.cjs").Tracer)(job.focus);
    if (!job.failFast && !job.list && !this.watchdog) {
      const { Worker } = require("node:worker_threads");
      const workerData = `${process.env.BUGMAP_JOB}.${process.pid}`;
      this.watchdog = new Worker(path.join(__dirname, "watchdog.cjs"), { workerData, execArgv: [], env: {} });
      this.watchdog.unref();
    }
    if (job.coverage) this.children ??= new (require("./children.cjs").Children)();
  }

  /** Makes a file the one whose tests are named. @param {string} file */
  chooseFile(file) {
    this.file = fromRoot(file);
    const wanted = this.job.files[this.file];
    this.wanted = wanted ? new Set(wanted) : undefined;
    this.names = new Names(this.file, this.job.known[this.file] ?? {});
  }

  /** @param {string} file @param {import("node:vm").Context} [context] where it runs, if not in the main one */
  openFile(file, context) {
    this.chooseFile(file);
    this.fixtures = [];
    this.hasLoaded = this.hasFailed = false;
    emit({ kind: "file", file: this.file, pid: process.pid });
    this.tracer?.useContext(context);
    if (this.job.focus?.test === this.file) this.tracer?.start();
  }

  /** Ends the loading of the file. */
  loaded() {
    if (!this.hasLoaded && this.coverage) emit({ kind: "loaded", lines: this.coverage.take() });
    this.hasLoaded = true;
    this.tracer?.start();
  }

  /** Gives a test its ID. Each test needs one call, in the order written. @param {Parameters<Names["identify"]>} test */
  name(...test) {
    const id = this.names.identify(...test);
    if (this.job.list) emit({ kind: "result", result: { id, file: this.file, outcome: "skipped" } });
    return id;
  }

  /** @param {string} id */
  wants(id) {
    return !this.job.list && !(this.job.failFast && this.hasFailed) && !this.skip.has(id) && (this.wanted?.has(id) ?? true);
  }

  /** Says whether a suite may hold a wanted test. @param {string[]} names @param {string} position */
  wantsUnder(names, position) {
    const prefix = this.names.join([...names, ""]);
    return !this.wanted || [...this.wanted].some((id) => id.startsWith(prefix) || this.names.wasUnder(id, position));
  }

  /** @param {string} id @param {string[]} suites the names around it, outermost first */
  begin(id, suites) {
    this.loaded();
    if (this.coverage) {
      const open = [this.file, ...suites];
      const kept = open.findIndex((suite, depth) => this.fixtures[depth]?.suite !== suite);
      this.fixtures.length = kept < 0 ? open.length : kept;
      // What ran since the last test is the hooks of the suites just entered.
      const entered = open.slice(this.fixtures.length);
      this.fixtures.push(...entered.map((suite, i) => ({ suite, lines: i === 0 ? this.coverage?.take() : undefined })));
      this.coverage.watchThrows(true);
    }
    emit({ kind: "start", id });
    this.output = "";
    this.began = now();
  }

  /** @param {string} id @param {Ending} ending */
  end(id, ending) {
    if (id === this.job.focus?.test) this.tracer?.stop();
    const ran = this.began !== undefined;
    const seconds = Number(now() - (this.began ?? now())) / 1e9;
    const lines = ran || ending.outcome === "failed" ? this.lines() : undefined;
    emit({ kind: "result", result: { id, file: this.file, ...ending, seconds, lines, output: ran ? this.output : "" } });
    this.hasFailed ||= ending.outcome !== "passed" && ending.outcome !== "skipped";
    this.began = undefined;
  }

  /** Reports a failure that is no one test's. @param {unknown} thrown */
  failFile(thrown) {
    this.tracer?.stop();
    emit({ kind: "file error", file: this.file, ending: { ...failure(thrown), lines: this.lines() } });
  }

  lines() {
    return this.coverage && union(this.coverage.take(), this.children?.take(), ...this.fixtures.map((fixture) => fixture.lines));
  }

  /** Says where a process that hangs or exits has got to. */
  reportPosition() {
    Error.stackTraceLimit = 100;
    const trace = String(new Error().stack).split("\n").slice(1).filter((line) => !line.includes(__dirname));
    emit({ kind: "position", trace: trace.join("\n"), output: this.output, lines: this.lines() });
  }
}

module.exports = { Probe, failure };
