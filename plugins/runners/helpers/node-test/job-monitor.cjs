// Follows one worker through one job, and ends what takes too long.

const { settings } = require("./channel.cjs");
const { union } = require("./lines.cjs");
const { tool } = require("./tools.cjs");
const { killTree } = require("./worker.cjs");

/** What starting a tool, or loading a file for the first time, may take. */
const patienceSeconds = 120;
/** What a type checker may take besides. */
const typeCheckSeconds = 600;
/** The most that one step, or the counting of one call, is not charged to a traced test, in milliseconds. */
const allowance = { step: 250, call: 20 };
/** @type {Map<string, number>} The longest that each file has spent outside its tests at a stretch, in seconds. */
const longestPause = new Map();
/** @type {Record<string, import("./protocol").Places>} The tests that have been met in each file. */
const known = {};

class JobMonitor {
  /** @type {string | undefined} */
  file;
  /** @type {string | undefined} */
  test;
  pid = 0;
  since = performance.now();
  lastTraced = 0;
  /** @type {{trace: string, output: string, lines?: import("./protocol").Lines} | undefined} */
  lastPosition;
  /** @type {Set<string>} */
  opened = new Set();
  /** @type {Set<string>} The files that ran to their end. Jest and Vitest may run one again, for another project. */
  closed = new Set();
  fileHasFailure = false;
  /** @type {import("./protocol").Ending | undefined} */
  runError;

  /**
   * @param {import("./results.cjs").ResultTracker} tracker
   * @param {Omit<import("./tools.cjs").Job, "known">} job
   * @param {import("./time-limit.cjs").TimeLimit} time
   * @param {(message: object) => void} say tells the runner
   */
  constructor(tracker, job, time, say) {
    this.tracker = tracker;
    this.job = job;
    this.time = time;
    this.say = say;
    const met = Object.keys(job.files).map((file) => [file, known[file] ?? {}]);
    this.worker = tool.acquire({ ...job, known: Object.fromEntries(met) });
  }

  deadline() {
    const { test_seconds: testSeconds } = this.tracker.request;
    const pause = longestPause.get(this.file ?? "");
    if (this.test !== undefined) return this.since + 1000 * testSeconds;
    return this.since + 1000 * (testSeconds + (pause === undefined ? patienceSeconds : tool.loadSeconds() + 3 * pause));
  }

  async follow() {
    const { tracker, worker } = this;
    for (;;) {
      const event = await worker.next(this.deadline());
      switch (event.kind) {
        case "file":
          this.closeFile();
          [this.file, this.pid, this.fileHasFailure] = [event.file, event.pid, false];
          this.opened.add(event.file);
          this.switchTo(undefined);
          break;
        case "checking types":
          this.since += 1000 * typeCheckSeconds;
          break;
        case "named":
          known[event.file] ??= {};
          known[event.file][event.id] ??= event.place;
          break;
        case "run error":
          this.runError ??= event.ending;
          break;
        case "start":
          if (this.time.isSpent()) return worker.kill();
          this.time.noteStart();
          this.notePause();
          this.switchTo(event.id);
          break;
        case "result":
          tracker.accept(event.result);
          this.fileHasFailure ||= event.result.outcome === "failed";
          if (this.test === undefined || this.test === event.result.id) this.switchTo(undefined);
          break;
        case "loaded":
          tracker.loaded = union(tracker.loaded, event.lines);
          break;
        case "file error":
          this.notePause();
          if (event.file in this.job.files) this.opened.add(event.file);
          tracker.failFile(event.file, event.ending);
          break;
        case "position":
          this.lastPosition = event;
          break;
        case "traced":
          this.say({ traced: event });
          this.allowForTracing(event.step ? allowance.step : allowance.call);
          break;
        case "note":
          tracker.notes.add(event.text);
          break;
        case "late":
          if (await this.endHang()) continue;
          return worker.kill();
        case "exit":
          this.explainExit();
          return worker.kill();
        case "done":
          return this.finish(event.reusable);
        case "stale":
          return worker.kill();
        case "broken":
          worker.kill();
          throw new Error(event.text);
      }
    }
  }

  /** @param {string | undefined} test */
  switchTo(test) {
    [this.test, this.since] = [test, performance.now()];
    this.say({ running: test ?? this.file ?? "" });
  }

  /** @param {number} most in milliseconds */
  allowForTracing(most) {
    const now = performance.now();
    this.since += Math.min(most, now - Math.max(this.since, this.lastTraced));
    this.lastTraced = now;
  }

  notePause() {
    if (this.file === undefined || this.test !== undefined) return;
    longestPause.set(this.file, Math.max(longestPause.get(this.file) ?? 0, (performance.now() - this.since) / 1000));
  }

  /** Fails the running test, whose file then goes on in a new process, or else the file. @param {import("./protocol").Ending} ending */
  interrupt(ending) {
    const { tracker, file, test } = this;
    this.closed.delete(file ?? "");
    if (file === undefined) throw new Error(`${settings.tool}: ${ending.message}\n${this.worker.tail}`);
    const { trace, lines, output = this.worker.tail } = this.lastPosition ?? {};
    const told = { ...ending, trace, lines, output, seconds: (performance.now() - this.since) / 1000 };
    if (test !== undefined) tracker.accept({ ...told, id: test, file });
    else if (tracker.awaits(file)) tracker.failFile(file, told);
    if (test === undefined || !tracker.awaits(file)) tracker.pending.delete(file);
    this.file = this.test = this.lastPosition = undefined;
    this.since = performance.now();
  }

  /** Says whether the worker lives on, as it does when the test had a process of its own. */
  async endHang() {
    const alone = this.file !== undefined && this.pid !== this.worker.child.pid;
    if (this.file !== undefined && !this.job.failFast && !this.job.list) this.lastPosition = await this.worker.askPosition(this.pid);
    this.interrupt({ outcome: "timed out", message: this.test === undefined ? "did not finish loading, running hooks or exiting" : "did not finish in time" });
    if (!alone || Object.keys(this.job.files).length > 1) return false;
    killTree(this.pid);
    const event = await this.worker.next(performance.now() + 2000);
    if (event.kind !== "done" || !event.reusable) return false;
    this.worker.queue.unshift(event);
    return true;
  }

  explainExit() {
    const { tracker, worker, file } = this;
    // What an earlier file left behind has ended it, and a new worker may do better.
    if (file === undefined && (worker.jobs > 1 || this.opened.size > 0)) return;
    const error = tracker.fileErrors.get(file ?? "");
    // Node says where a syntax error is only as it exits.
    if (error && settings.tool === "node:test" && isPrintedIn(worker.tail, error)) error.trace = worker.tail;
    const expected = settings.tool === "node:test" && (worker.exit === "code 0" || (worker.exit === "code 1" && (this.fileHasFailure || error)));
    if (file !== undefined && this.test === undefined && expected) this.closeFile();
    else this.interrupt({ outcome: "crashed", message: `the process ended with ${worker.exit}` });
  }

  closeFile() {
    if (this.test !== undefined) this.interrupt({ outcome: "crashed", message: "the process ended" });
    else if (this.file !== undefined) this.closed.add(this.file);
  }

  /** A file that the tool passes over has failed only if the tool says that something did. @param {string} file */
  giveUp(file) {
    if (this.runError) this.tracker.failFile(file, { ...this.runError, output: this.worker.tail });
    else this.tracker.notes.add(`${settings.tool} did not run ${file}, so it has no results`);
    this.closed.add(file);
  }

  /** @param {boolean} reusable */
  finish(reusable) {
    this.closeFile();
    for (const file of Object.keys(this.job.files)) {
      // A crash may cut a job short. Files left over get another, unless this one began none.
      if (this.opened.size === 0) this.giveUp(file);
      if (this.tracker.fileErrors.has(file)) this.closed.add(file);
    }
    this.worker.hasRecompiled ||= this.job.changed.length > 0;
    if (!reusable) this.worker.kill();
  }
}

/** @param {string} printed @param {import("./protocol").Ending} error */
function isPrintedIn(printed, error) {
  return printed.includes(error.trace?.split("\n")[0] ?? "");
}

/** @param {ConstructorParameters<typeof JobMonitor>} args */
async function work(...args) {
  const monitor = new JobMonitor(...args);
  await monitor.follow();
  for (const file of monitor.closed) monitor.tracker.pending.delete(file);
}

module.exports = { work };
