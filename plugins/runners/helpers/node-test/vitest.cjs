// A warm process that holds the project's own Vitest. Each test file runs in a new fork, under vitest-runner.mjs.

const { createRequire } = require("node:module");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { emit, fromRoot, inRoot, serve, settings } = require("./channel.cjs");
const { failure } = require("./probe.cjs");
const { checkTypes, isTypeTest } = require("./vitest-types.cjs");

const resolve = createRequire(path.resolve("package.json")).resolve;
const selectors = ["changed", "related", "testNamePattern"];

/** @param {any} project */
function probeProject({ config }) {
  if (config.browser?.enabled) throw new Error("bugmap cannot run tests in Vitest's browser mode");
  if (config.runner) emit({ kind: "note", text: "the project's own Vitest runner is replaced by bugmap's" });
  if (config.pool !== "forks" || config.isolate === false) emit({ kind: "note", text: "each Vitest file runs in a process of its own, whatever pool is configured" });
  Object.assign(config, { runner: path.join(__dirname, "vitest-runner.mjs"), pool: "forks", isolate: true, maxConcurrency: 1, maxWorkers: 1, disableConsoleIntercept: true });
  // Vitest 3 keeps these apart.
  if (config.poolOptions) config.poolOptions.forks = { ...config.poolOptions.forks, isolate: true, singleFork: false, maxForks: 1, minForks: 1 };
}

/** Does to the options what Vitest's command does, and parseCLI does not. @param {any} options @param {string[]} filter */
function normalize({ exclude, ...options }, filter) {
  // As `exclude`, they would replace those of the configuration.
  if (exclude) options.cliExclude = [exclude].flat();
  if (filter.some((name) => name.includes(":"))) options.includeTaskLocation ??= true;
  if (typeof options.typecheck?.only === "boolean") options.typecheck.enabled ??= true;
  if (options.dom) options.environment ??= "happy-dom";
  return options;
}

/** Gives the files that the command selects. @param {any} vitest @param {string[]} filter @param {unknown} shard @returns {Promise<any[]>} */
async function select(vitest, filter, shard) {
  const relevant = await vitest.getRelevantTestSpecifications(filter);
  if (!shard) return relevant;
  vitest.config.shard = shard;
  const sharded = await new vitest.config.sequence.sequencer(vitest).shard(relevant);
  vitest.config.shard = undefined;
  return sharded;
}

async function start() {
  const manifest = resolve("vitest/package.json");
  const { version } = require(manifest);
  if (parseInt(version) < 3) throw new Error(`bugmap needs Vitest 3 or later, and the project has ${version}`);
  Object.assign(process.env, { TEST: "true", VITEST: "true", NODE_ENV: process.env.NODE_ENV ?? "test", BUGMAP_VITEST: path.dirname(manifest) });
  const { createVitest, parseCLI } = await import(pathToFileURL(resolve("vitest/node")).href);
  const { filter, options } = parseCLI(["vitest", ...settings.args]);
  const vitest = await createVitest("test", {
    ...normalize(options, filter), run: true, watch: false, ui: false, api: false, bail: 0, cache: false, reporter: undefined, reporters: [{}],
    coverage: { enabled: false }, fileParallelism: false, passWithNoTests: true, inspect: false, inspectBrk: false,
  }, { cacheDir: path.join(settings.scratch, "vite") });
  await (vitest.standalone ?? vitest.init).call(vitest);
  const projects = [...new Set([vitest.getRootProject(), ...vitest.projects])];
  projects.forEach(probeProject);
  // Vitest would take a shard of each job's files.
  const { shard, testNamePattern } = vitest.config;
  vitest.config.shard = undefined;
  const narrowed = filter.length > 0 || Boolean(shard) || selectors.some((name) => vitest.config[name]);
  return { vitest, filter, shard, projects, pattern: testNamePattern, narrowed };
}

/** @type {Awaited<ReturnType<typeof start>> | undefined} */
let started;
/** @type {any[] | undefined} */
let everySpecification;
/** @type {any[] | undefined} Those that the command selects. With a filter such as a.test.ts:7, they select tests too. */
let selectedSpecifications;

serve(async (job) => {
  const changed = job.changed.map((file) => inRoot(file).split(path.sep).join("/"));
  if (started?.projects.some(({ vite }) => changed.some((file) => vite.config.configFileDependencies.includes(file)))) {
    emit({ kind: "stale" });
    return false;
  }
  started ??= await start();
  const { vitest, filter, shard, projects, pattern, narrowed } = started;
  changed.forEach((file) => vitest.invalidateFile(file));
  const all = (everySpecification ??= /** @type {any[]} */ (await vitest.globTestSpecifications()));
  if (job.selected && (job.discover || !selectedSpecifications)) selectedSpecifications = await select(vitest, filter, shard);
  const found = (job.selected && selectedSpecifications) || all;
  if (job.discover) {
    emit({ kind: "files", files: found.map((/** @type {any} */ specification) => specification.moduleId), narrowed });
    return true;
  }
  for (const { config } of projects) {
    config.testNamePattern = job.selected ? pattern : undefined;
    // An edit under trial must not write the snapshots that later ones are held to.
    if (job.failFast && config.snapshotOptions.updateSnapshot === "new") config.snapshotOptions.updateSnapshot = "none";
  }
  const specifications = found.filter((specification) => fromRoot(specification.moduleId) in job.files);
  const typeTests = specifications.filter(isTypeTest).sort((a, b) => a.moduleId.localeCompare(b.moduleId));
  if (typeTests.length > 0) await checkTypes(vitest, typeTests, job);
  const executed = specifications.filter((specification) => !isTypeTest(specification));
  const { unhandledErrors } = executed.length > 0 ? await vitest.runTestSpecifications(executed) : { unhandledErrors: [] };
  for (const error of unhandledErrors) {
    if (!error.VITEST_TEST_PATH) emit({ kind: "run error", ending: failure(error) });
    else if (!vitest.config.dangerouslyIgnoreUnhandledErrors) emit({ kind: "file error", file: fromRoot(error.VITEST_TEST_PATH), ending: failure(error) });
  }
  // Vitest 3 does not outlive the death of a fork for long.
  if (unhandledErrors.some((/** @type {any} */ error) => !error.VITEST_TEST_PATH)) return false;
  // A global setup runs once, and may import the project's code.
  if (!projects.some(({ config }) => config.globalSetup?.length > 0)) return true;
  await vitest.close();
  return false;
});
