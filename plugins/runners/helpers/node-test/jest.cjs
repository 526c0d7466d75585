// A warm process that runs the project's own Jest, in band, again and again.

const { existsSync, readFileSync } = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");
const { emit, fromRoot, inRoot, serve, settings } = require("./channel.cjs");
const { positionIn } = require("./names.cjs");
const { Probe, failure } = require("./probe.cjs");

const selectors = [
  "changedSince", "findRelatedTests", "lastCommit", "onlyChanged", "onlyFailures", "runTestsByPath", "shard",
  "testNamePattern", "testPathPattern", "testPathPatterns", "t", "o", "f",
];
const overrides = {
  runInBand: true, maxWorkers: undefined, maxConcurrency: 1, workerIdleMemoryLimit: undefined, bail: 0,
  watch: false, watchAll: false, watchman: false, coverage: false, collectCoverage: false, detectOpenHandles: false,
  json: false, outputFile: undefined, passWithNoTests: true, randomize: false,
  // Only a verbose Jest prints what a test logs while it runs.
  verbose: true, reporters: [path.join(__dirname, "jest-quiet.cjs")],
  // Its entries are named by a hash of the code that they were made from.
  cacheDirectory: path.join(settings.cache, "jest"),
};

/** The longest delay of a timer, in milliseconds. Stepping is slow, and the supervisor ends a test that hangs. */
const tracingTimeout = 2 ** 31 - 1;

const probe = new Probe();
/** @type {Set<string>} The files that jest-circus has run in this job. */
const opened = new Set();

/** Resolves each package from the one before, as pnpm requires. @param {string[]} chain */
function resolveThrough(...chain) {
  return chain.reduce((from, name) => createRequire(from).resolve(name), path.resolve("package.json"));
}

/** Gives the names of the tests in a block. @param {any} block @param {string[]} names @returns {string[][]} */
function declaredIn(block, names) {
  return block.children?.flatMap((/** @type {any} */ child) => declaredIn(child, [...names, child.name])) ?? [names];
}

/** Makes a handler for the events of jest-circus in one file. @param {any} environment @param {string[]} project */
function followCircus(environment, project) {
  /** @type {Map<unknown, {id: string, suites: string[]}>} */
  const tests = new Map();
  /**
   * Skips what is not wanted, and says whether anything is.
   * @param {any} block @param {string[]} suites @param {string} position @param {() => string[][]} declared @returns {boolean}
   */
  const select = (block, suites, position, declared) => {
    const wanted = block.children.map((/** @type {any} */ child, /** @type {number} */ index) => {
      const names = [...suites, child.name];
      const place = positionIn(position, index, block.children.length);
      if (child.type === "test") tests.set(child, { id: probe.name(names, place, declared), suites });
      const wants = child.type === "test" ? probe.wants(tests.get(child)?.id ?? "") : select(child, names, place, declared);
      if (!wants) child.mode = "skip";
      return wants;
    });
    return wanted.includes(true);
  };
  return (/** @type {any} */ { name, test }, /** @type {any} */ state) => {
    if (name === "run_start") {
      probe.loaded();
      if (probe.tracer) state.testTimeout = tracingTimeout;
      const root = state.rootDescribeBlock;
      const wantsAny = select(root, project, project.join(), () => declaredIn(root, project));
      if (!wantsAny) root.mode = "skip";
    }
    const known = tests.get(test);
    if (!known) return;
    if (probe.tracer) test.timeout = tracingTimeout;
    if (!probe.wants(known.id)) test.mode = "skip";
    else if (name === "test_start") probe.begin(known.id, known.suites);
    else if (name === "test_skip" || name === "test_todo") probe.end(known.id, { outcome: "skipped" });
    else if (name === "test_done" && test.errors.length === 0) probe.end(known.id, { outcome: "passed" });
    else if (name === "test_done" && test.invocations > (Number(environment.global[Symbol.for("RETRY_TIMES")]) || 0)) {
      // A pair is what was thrown, and an error made where the test was declared.
      const [thrown, declared] = [test.errors[0]].flat();
      probe.end(known.id, failure(thrown?.stack || !declared ? thrown : { message: failure(thrown).message, stack: declared.stack }));
    }
  };
}

/** Puts the probe between Jest and its test framework, whatever environment or setup the project has. */
function wrapCircus() {
  const file = resolveThrough("jest", "jest-cli", "jest-config", "jest-circus/runner");
  const circus = require(file).default ?? require(file);
  /** @type {NodeModule} */ (require.cache[file]).exports = async (/** @type {any[]} */ ...args) => {
    const [, config, environment, , testPath] = args;
    opened.add(testPath);
    probe.openFile(testPath, environment.getVmContext());
    const [own, follow] = [environment.handleTestEvent?.bind(environment), followCircus(environment, config.displayName ? [`[${config.displayName.name}]`] : [])];
    environment.handleTestEvent = (/** @type {unknown} */ event, /** @type {unknown} */ state) => (follow(event, state), own?.(event, state));
    try {
      const result = await circus(...args);
      if (result.testExecError) probe.failFile(result.testExecError);
      return result;
    } catch (error) {
      probe.failFile(error);
      throw error;
    }
  };
}

/** @returns {Promise<any>} */
function parseArguments() {
  const entry = resolveThrough("jest", "jest-cli");
  const parsers = [entry, ...["run.js", "cli/index.js"].map((name) => path.join(entry, "..", name))];
  return parsers.filter(existsSync).map((file) => require(file).buildArgv).find(Boolean)(settings.args);
}

/** @param {any} argv @returns {Promise<any>} */
function runJest(argv) {
  return require(resolveThrough("jest")).runCLI({ ...argv, ...overrides, json: Boolean(argv.listTests) }, argv.projects ?? [process.cwd()]);
}

/** Jest gives the list only by printing it. @param {any} argv @returns {Promise<string[]>} */
async function listFiles(argv) {
  const log = console.log;
  let printed = "[]";
  console.log = (text) => (printed = text);
  await runJest({ ...argv, listTests: true }).finally(() => (console.log = log));
  return JSON.parse(printed);
}

/** Transformers and configs stay loaded, and a const enum is inlined into files that have not changed. @param {string} file */
function outlivesEdit(file) {
  return file in require.cache || (/\.[cm]?tsx?$/.test(file) && /\bconst\s+enum\b/.test(readFileSync(file, "utf8")));
}

let jobs = 0;
process.env.NODE_ENV ??= "test";
process.on("exit", () => probe.file && probe.reportPosition());
serve(async (job) => {
  if (jobs++ > 0 && job.changed.map(inRoot).some(outlivesEdit)) {
    emit({ kind: "stale" });
    return false;
  }
  probe.take(job);
  if (jobs === 1) wrapCircus();
  const given = await parseArguments();
  const unselected = { ...given, _: [], ...Object.fromEntries(selectors.map((name) => [name, undefined])) };
  if (job.discover) {
    const files = await listFiles(job.selected ? given : unselected);
    emit({ kind: "files", files, narrowed: given._.length > 0 || selectors.some((name) => given[name]) });
    return true;
  }
  opened.clear();
  const { results, globalConfig } = await runJest({
    ...unselected, _: Object.keys(job.files).map(inRoot), runTestsByPath: true,
    testNamePattern: job.selected ? given.testNamePattern : undefined,
    // An edit under trial must not write the snapshots that later ones are held to.
    ci: job.failFast || given.ci,
  });
  for (const { testFilePath, testExecError } of results.testResults) {
    if (opened.has(testFilePath)) continue;
    if (!testExecError) throw new Error("bugmap needs Jest's default testRunner, jest-circus");
    emit({ kind: "file error", file: fromRoot(testFilePath), ending: failure(testExecError) });
  }
  // A global setup may import the project's code into this process.
  return !globalConfig.globalSetup && !globalConfig.globalTeardown;
});
