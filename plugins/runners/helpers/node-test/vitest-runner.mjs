// Vitest's own test runner, with the probe in its hooks. It lies under node_modules, so Vite leaves it to Node.

import { createRequire } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { readJob } from "./channel.cjs";
import { positionIn } from "./names.cjs";
import { Probe, failure } from "./probe.cjs";

const folder = String(process.env.BUGMAP_VITEST);
const { exports } = createRequire(import.meta.url)(path.join(folder, "package.json"));
/** @param {any} entry */
const load = (entry) => import(pathToFileURL(path.join(folder, entry.default)).href);
/** @type {any} */
const Base = (await load(exports["."].import)).TestRunner ?? (await load(exports["./runners"])).VitestTestRunner;

const probe = new Probe();
probe.take(readJob());

/** @type {Map<any, {id: string, suites: string[]}>} The tests that are still to be reported. */
const waiting = new Map();

/** Gives the names of the tests in a file or a suite. @param {any} task @param {string[]} names @returns {string[][]} */
function declaredIn(task, names) {
  return task.tasks?.flatMap((/** @type {any} */ child) => declaredIn(child, [...names, child.name])) ?? [names];
}

/** @param {any} file */
const projectOf = (file) => (file.projectName ? [`[${file.projectName}]`] : []);

/**
 * Skips what is not wanted, and says whether anything is.
 * @param {any} task @param {string[]} names @param {string} position @returns {boolean}
 */
function select(task, names, position) {
  let wanted = false;
  if (task.tasks) {
    for (const [index, child] of task.tasks.entries()) {
      const holdsWanted = select(child, [...names, child.name], positionIn(position, index, task.tasks.length));
      wanted ||= holdsWanted;
    }
  } else {
    const id = probe.name(names, position, () => declaredIn(task.file, projectOf(task.file)));
    wanted = probe.wants(id);
    if (wanted) waiting.set(task, { id, suites: names.slice(0, -1) });
  }
  if (!wanted) task.mode = "skip";
  return wanted;
}

/** @param {any} error @returns {import("./protocol").Ending} */
function endingOf(error) {
  const ending = failure(error);
  // Vitest turns the call into an error.
  if (ending.message?.startsWith("process.exit unexpectedly called")) ending.outcome = "crashed";
  return ending;
}

/** @param {any} test @param {any} [error] that of a suite around it */
function report(test, error = test.result?.errors?.[0]) {
  const id = waiting.get(test)?.id;
  waiting.delete(test);
  if (id === undefined || !probe.wants(id)) return;
  if (test.result?.state === "pass") probe.end(id, { outcome: "passed" });
  else probe.end(id, error ? endingOf(error) : { outcome: "skipped" });
}

/** Reports the tests that never began, and errors of a suite's own. @param {any} suite */
function sweep(suite) {
  const error = suite.result?.errors?.[0];
  const left = [...waiting.keys()].filter((test) => isUnder(test, suite));
  if (error && left.length === 0) probe.failFile(error);
  else if (error) left.forEach((test) => report(test, error));
  for (const task of suite.tasks) {
    if (task.tasks && !error) sweep(task);
    else report(task);
  }
}

/** @param {any} task @param {any} suite @returns {boolean} */
const isUnder = (task, suite) => Boolean(task) && (task === suite || task.file === suite || isUnder(task.suite, suite));

export default class extends Base {
  /** @param {string[]} paths */
  onBeforeCollect(paths) {
    probe.openFile(paths[0]);
    // Vitest 5 puts source maps in the code only when it expects a debugger. This opens none.
    if (probe.coverage || probe.tracer) this.config.inspector.openInMainProcess = true;
    // Stepping is slow, and the supervisor ends a test that hangs.
    if (probe.tracer) Object.assign(this.config, { testTimeout: 0, hookTimeout: 0 });
    return super.onBeforeCollect?.(paths);
  }

  /** @param {any[]} files */
  onBeforeRunFiles(files) {
    const [file] = files;
    if (file.result?.state !== "fail") {
      probe.loaded();
      select(file, projectOf(file), projectOf(file).join());
    }
    return super.onBeforeRunFiles?.(files);
  }

  /** @param {any} test */
  async onBeforeRunTask(test) {
    // A test that skips itself has no hook at its end.
    for (const earlier of waiting.keys()) {
      if (probe.began === undefined) break;
      if (earlier.result?.pending) report(earlier);
    }
    await super.onBeforeRunTask(test);
    const known = waiting.get(test);
    if (!known || !probe.wants(known.id)) test.mode = "skip";
    else if (test.mode === "run" || test.mode === "queued") probe.begin(known.id, known.suites);
  }

  /** @param {any} test */
  async onAfterRunTask(test) {
    await super.onAfterRunTask(test);
    report(test);
  }

  /** @param {any[]} files */
  onAfterRunFiles(files) {
    files.forEach(sweep);
    return super.onAfterRunFiles?.(files);
  }
}
