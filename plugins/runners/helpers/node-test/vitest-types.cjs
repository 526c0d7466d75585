// Runs Vitest's type tests. They are judged by a type checker and never executed, so no probe hears of them.

const path = require("node:path");
const { emit, fromRoot } = require("./channel.cjs");
const { Names } = require("./names.cjs");

/** @typedef {import("./protocol").Ending} Ending */

/** Vitest also fails for errors in files that are no tests. Those get a test with this name. */
const otherFiles = "other files have no type errors";

/** @param {any} specification */
const isTypeTest = (specification) => specification.pool === "typescript";

/** @param {any[]} errors @returns {Ending} */
function endingOf(errors) {
  if (errors.length === 0) return { outcome: "passed" };
  /** @param {any} frame */
  const describe = (frame) => `\n    at ${frame.file}:${frame.line}:${frame.column}`;
  const trace = errors.map((error) => `${error.name}: ${error.message}${(error.stacks ?? []).map(describe).join("")}`).join("\n");
  return { outcome: "failed", message: `${errors[0].name}: ${errors[0].message}`.slice(0, 2000), trace };
}

/**
 * Gives the tests under a file or a suite.
 * @param {any} task @param {string[]} names @returns {{names: string[], ending: Ending}[]}
 */
function testsOf(task, names) {
  const errors = task.result?.state === "fail" ? (task.result.errors ?? []) : [];
  if (!task.tasks) {
    const isSkipped = task.mode === "skip" || task.mode === "todo";
    return [{ names, ending: isSkipped ? { outcome: "skipped" } : endingOf(errors) }];
  }
  return task.tasks.flatMap((/** @type {any} */ child) => testsOf(child, [...names, child.name]));
}

/** Gives the errors of a file or a suite that lie in none of its tests. @param {any} task @returns {any[]} */
function errorsOutsideTests(task) {
  if (!task.tasks) return [];
  const own = task.result?.state === "fail" ? (task.result.errors ?? []) : [];
  return [...own, ...task.tasks.flatMap(errorsOutsideTests)];
}

/** @param {any} vitest @param {any[]} specifications @param {boolean} onlyList @returns {Promise<any[]>} the errors in other files */
async function runChecker(vitest, specifications, onlyList) {
  const options = process.env.NODE_OPTIONS ?? "";
  process.env.NODE_OPTIONS = `${options} --require ${JSON.stringify(path.join(__dirname, "build-info.cjs"))}`;
  // A project keeps its checker, which would give the results of the last run again.
  for (const { project } of specifications) project.typechecker = undefined;
  try {
    const { unhandledErrors } = await (onlyList ? vitest.collectTests(specifications) : vitest.runTestSpecifications(specifications));
    return vitest.config.dangerouslyIgnoreUnhandledErrors ? [] : unhandledErrors;
  } finally {
    process.env.NODE_OPTIONS = options;
  }
}

/** @param {any} vitest @param {any[]} specifications @param {import("./protocol").Job} job */
async function checkTypes(vitest, specifications, job) {
  emit({ kind: "checking types" });
  const elsewhere = await runChecker(vitest, specifications, Boolean(job.list));
  for (const [index, { project, moduleId }] of specifications.entries()) {
    const file = fromRoot(moduleId);
    const checked = project.typechecker?.getTestFiles().find((/** @type {any} */ task) => task.filepath === moduleId);
    if (!checked) throw new Error(`Vitest could not check the types of ${file}: ${elsewhere[0]?.message ?? "it gave no reason"}`);
    const prefix = project.name ? [`[${project.name}]`, "[types]"] : ["[types]"];
    const tests = testsOf(checked, prefix);
    tests.push({ names: [...prefix, "the rest of this file has no type errors"], ending: endingOf(errorsOutsideTests(checked)) });
    const wanted = job.files[file];
    // One file of a run speaks for the others, so that an error is not counted once for each.
    if (index === 0 || wanted) tests.push({ names: [...prefix, otherFiles], ending: endingOf(elsewhere) });

    emit({ kind: "file", file, pid: process.pid });
    const ids = new Names(file, {});
    for (const { names, ending } of tests) {
      const id = ids.byName(names);
      if (job.list) emit({ kind: "result", result: { id, file, outcome: "skipped" } });
      else if (!wanted || wanted.includes(id)) emit({ kind: "result", result: { id, file, ...ending } });
    }
  }
}

module.exports = { checkTypes, isTypeTest };
