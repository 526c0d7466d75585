// Follows one run of Mocha, through its public API. Every file is loaded, as one may have hooks or set-up for all.

const { createRequire } = require("node:module");
const path = require("node:path");
const { emit, fromRoot, inRoot, readJob } = require("./channel.cjs");
const { positionIn } = require("./names.cjs");
const { Probe, failure } = require("./probe.cjs");

/** @typedef {any} Runnable A test or a suite of Mocha's. */

const job = readJob();
const probe = new Probe();
if (!job.discover) probe.take(job);
delete process.env.BUGMAP_JOB;
const exported = createRequire(path.resolve("package.json"))("mocha");
const Mocha = exported.default ?? exported;
/** @type {Map<Runnable, string>} The IDs of the tests that are still to end. */
const awaited = new Map();
/** @type {Set<string>} */
const opened = new Set();
let current = "";

/** @param {string} file */
function open(file) {
  if (file === current) return;
  current = file;
  opened.add(fromRoot(file));
  probe.openFile(file);
}

/** @param {Runnable} suite @returns {Runnable[]} */
const testsIn = (suite) => [...suite.tests, ...suite.suites.flatMap(testsIn)];
/** @param {Runnable} runnable @returns {string[]} */
const namesOf = (runnable) => (runnable.root ? [] : [...namesOf(runnable.parent), runnable.title]);

/** @param {Runnable} runnable @returns {string} */
function positionOf(runnable) {
  if (runnable.root) return "";
  const siblings = [...runnable.parent.tests, ...runnable.parent.suites].filter((sibling) => sibling.file === runnable.file);
  return positionIn(positionOf(runnable.parent), siblings.indexOf(runnable), siblings.length);
}

/** Mocha passes over a suite with no tests, and its hooks. @param {Runnable} suite */
function dropUnwanted(suite) {
  suite.tests = suite.tests.filter((/** @type {Runnable} */ test) => awaited.has(test));
  suite.suites.forEach(dropUnwanted);
}

/** @param {Runnable} root @param {(test: Runnable) => boolean} isSelected */
function select(root, isSelected) {
  const all = testsIn(root);
  for (const file of Object.keys(job.files)) {
    const tests = all.filter((test) => test.file && fromRoot(test.file) === file);
    probe.chooseFile(inRoot(file));
    for (const test of tests) {
      const id = probe.name(namesOf(test), positionOf(test), () => tests.map(namesOf));
      if (probe.wants(id) && isSelected(test)) awaited.set(test, id);
    }
  }
  probe.chooseFile(current);
  dropUnwanted(root);
}

/** A test that is tried again is a copy. @param {Runnable} test */
const original = (test) => test.retriedTest?.() ?? test;

/** @param {Runnable} test @param {import("./protocol").Ending} ending */
function end(test, ending) {
  const id = awaited.get(original(test));
  if (id === undefined) return false;
  open(test.file);
  awaited.delete(original(test));
  probe.end(id, ending);
  return true;
}

/** After a hook has failed, Mocha runs no more tests of its suite. @param {Runnable} failed @param {unknown} error */
function fail(failed, error) {
  const tests = failed.type === "hook" ? testsIn(failed.parent) : [failed];
  const ended = tests.filter((test) => end(test, failure(error)));
  if (ended.length === 0) probe.failFile(error);
}

/** @param {any} runner @param {{grep?: RegExp, invert?: boolean}} filter */
function follow(runner, { grep, invert }) {
  runner.on("start", () => {
    probe.loaded();
    select(runner.suite, (test) => !job.selected || !grep || (test.fullTitle().search(grep) >= 0) !== Boolean(invert));
  });
  runner.on("suite", (/** @type {Runnable} */ suite) => suite.file && open(suite.file));
  runner.on("test", (/** @type {Runnable} */ test) => {
    const id = awaited.get(original(test));
    if (id === undefined) return;
    open(test.file);
    // Stepping is slow, and the supervisor ends a test that hangs.
    if (probe.tracer) test.timeout(0);
    probe.begin(id, namesOf(test.parent));
  });
  runner.on("pass", (/** @type {Runnable} */ test) => end(test, { outcome: "passed" }));
  runner.on("pending", (/** @type {Runnable} */ test) => end(test, { outcome: "skipped" }));
  runner.on("fail", (/** @type {Runnable} */ failed, /** @type {unknown} */ error) => {
    fail(failed, error);
    if (job.failFast) runner.abort();
  });
}

const { loadFilesAsync, run } = Mocha.prototype;

Mocha.prototype.loadFilesAsync = async function (/** @type {unknown[]} */ ...args) {
  /** @type {string[]} */
  const files = this.files.map((/** @type {string} */ file) => path.resolve(file));
  if (job.discover) {
    emit({ kind: "files", files, narrowed: Boolean(this.options.grep) });
    emit({ kind: "done", reusable: false });
    return new Promise(() => setInterval(() => {}, 1000));
  }
  const isOfJob = (/** @type {string} */ file) => fromRoot(file) in job.files;
  open(files.find(isOfJob) ?? inRoot(Object.keys(job.files)[0]));
  for (const file of files) {
    this.files = [file];
    try {
      await loadFilesAsync.apply(this, args);
    } catch (error) {
      if (isOfJob(file)) emit({ kind: "file error", file: fromRoot(file), ending: { ...failure(error), lines: probe.lines() } });
    }
  }
  this.files = files;
};

Mocha.prototype.run = function () {
  const filter = { grep: this.options.grep, invert: this.options.invert };
  Object.assign(this.options, { grep: undefined, invert: false });
  this.reporter(function (/** @type {unknown} */ runner) {
    follow(runner, filter);
  });
  return run.call(this, () => {
    for (const file of Object.keys(job.files)) if (!opened.has(file)) open(inRoot(file));
    emit({ kind: "done", reusable: false });
  });
};

process.on("exit", () => probe.file && probe.reportPosition());
