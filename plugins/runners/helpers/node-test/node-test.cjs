// Is preloaded into the process of one node:test file, which is started as `node --test` would start it.
//
// Node's reporters hear of a test too late to take its coverage, and its name filter cannot tell namesakes apart. So
// this wraps three methods of the class behind test(), which it gets from the first instance.

const { createHook } = require("node:async_hooks");
const { closeSync, readSync } = require("node:fs");
const { isMainThread } = require("node:worker_threads");

/** @typedef {any} Test Node's own, which has no published type. */

/** @param {Test} test */
const isSuite = (test) => test.constructor.name === "Suite";
/** @param {Test} test @returns {string[]} */
const names = (test) => (test.parent ? [...names(test.parent), test.name] : []);
/** Subtests exist only while their parent runs, and count as part of it. @param {Test} test @returns {boolean} */
const standsAlone = (test) => Boolean(test.parent) && (!test.parent.parent || (isSuite(test.parent) && standsAlone(test.parent)));

/** Gives the names of the tests that are declared under one so far. @param {Test} test @returns {string[][]} */
const declaredIn = (test) => test.subtests.flatMap((/** @type {Test} */ child) => (isSuite(child) ? declaredIn(child) : [names(child)]));

/** Finds the error behind a failure, which may be a subtest's or that of a suite's hook. @param {Test} test @returns {any} */
function rootError(test) {
  const type = test.error?.failureType;
  if (type === "subtestsFailed") return rootError(test.subtests.find((/** @type {Test} */ t) => !t.passed && !t.isTodo));
  for (let above = test.parent; type === "cancelledByParent" && above; above = above.parent) {
    if (above.error && !["cancelledByParent", "subtestsFailed"].includes(above.error.failureType)) return above.error;
  }
  return test.error;
}

/** @param {any} error */
const unwrap = (error) => (error?.code === "ERR_TEST_FAILURE" ? (error.cause ?? error) : error);

/** @param {import("./probe.cjs").Probe} probe @param {Test} prototype */
function wrapTests(probe, prototype) {
  const { emit } = require("./channel.cjs");
  const { failure } = require("./probe.cjs");
  const { positionIn } = require("./names.cjs");
  const { start, run, addReadySubtest } = prototype;
  if (!start || !run || !addReadySubtest) emit({ kind: "broken", text: `bugmap cannot follow the tests of Node ${process.version}` });
  /** @type {Map<Test, string>} */
  const ids = new Map();
  const reportedErrors = new Set();
  /** @type {Map<Test, string>} A suite's is kept, as more tests may be declared beside it while it runs. */
  const positions = new Map();
  /** @param {Test} test @returns {string} */
  const positionOf = (test) => {
    if (!test.parent) return "";
    const siblings = test.parent.subtests;
    const position = positions.get(test) ?? positionIn(positionOf(test.parent), siblings.indexOf(test), siblings.length);
    positions.set(test, position);
    return position;
  };
  /** @param {Test} test */
  const idOf = (test) => {
    const id = ids.get(test) ?? probe.name(names(test), positionOf(test), () => declaredIn(test.root));
    ids.set(test, id);
    return id;
  };

  prototype.start = /** @this {Test} */ function () {
    if (standsAlone(this) && !isSuite(this)) idOf(this);
    else if (standsAlone(this)) {
      this.concurrency = 1;
      // Its tests skip themselves. Were the suite skipped, Node would cancel them and exit with 1.
      const isWanted = probe.wantsUnder(names(this), positionOf(this));
      if (!isWanted || this.skipped || probe.job.list) Object.assign(this.hooks, { before: [], after: [] });
      if (probe.tracer) this.timeout = null;
      const runSuite = this.run;
      this.run = () => (probe.loaded(), runSuite.call(this));
    }
    return start.call(this);
  };
  prototype.run = /** @this {Test} */ function (/** @type {unknown[]} */ ...args) {
    const id = ids.get(this);
    if (id !== undefined && !probe.wants(id)) Object.assign(this, { fn() {}, skipped: true, expectedAssertions: undefined });
    else if (id !== undefined && !this.skipped) probe.begin(id, names(this.parent));
    // Stepping is slow, and the supervisor ends a test that hangs.
    if (probe.tracer) this.timeout = null;
    return run.apply(this, args);
  };
  prototype.addReadySubtest = function (/** @type {Test} */ test) {
    if (standsAlone(test) && !test.filtered) {
      const error = test.passed || test.isTodo ? undefined : rootError(test);
      if (isSuite(test)) {
        if (error && !reportedErrors.has(error) && error === test.error) probe.failFile(unwrap(error));
      } else if (probe.wants(idOf(test))) {
        reportedErrors.add(error);
        probe.end(idOf(test), error ? failure(unwrap(error)) : { outcome: test.skipped || test.isTodo ? "skipped" : "passed" });
      }
    }
    return addReadySubtest.call(this, test);
  };
}

/** Drops the serialised events that a test file's process writes for `node --test`. */
function silenceReporter() {
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = (/** @type {any} */ chunk, /** @type {any[]} */ ...rest) =>
    write(Buffer.isBuffer(chunk) && chunk[0] === 0xff && chunk[1] < 0x20 ? "" : chunk, ...rest);
}

function main() {
  const { bell, readJob } = require("./channel.cjs");
  const probe = new (require("./probe.cjs").Probe)();
  // What the tests fork must not be probed.
  process.execArgv.splice(process.execArgv.indexOf(__filename) - 1, 2);
  silenceReporter();
  process.setSourceMapsEnabled(true);
  require("node:test");
  require("node:assert");

  // A spare process waits here, before it has read any of the project's code.
  if (readSync(bell, Buffer.alloc(1)) === 0) process.exit();
  closeSync(bell);
  const job = readJob();
  probe.take(job);
  delete process.env.BUGMAP_JOB;
  probe.openFile(process.argv[1]);

  const hook = createHook({
    init(_id, type, _trigger, resource) {
      if (type !== "Test") return;
      hook.disable();
      wrapTests(probe, Object.getPrototypeOf(resource));
    },
  }).enable();
  /** @type {unknown[]} */
  const uncaught = [];
  process.on("uncaughtExceptionMonitor", (error) => uncaught.push(error));
  process.on("exit", (code) => {
    if (code !== 0 && uncaught.length > 0 && probe.began === undefined && !probe.hasFailed) probe.failFile(uncaught[0]);
    else if (code !== 0 || probe.began !== undefined) probe.reportPosition();
  });
}

if (isMainThread && process.env.BUGMAP_JOB) main();
