// Takes the runner's requests, one JSON line each, and answers with a line for each result and then a summary. It runs
// none of the project's code itself, so it outlives tests that hang or crash.

const { spawnSync } = require("node:child_process");
const { createRequire } = require("node:module");
const path = require("node:path");
const { createInterface } = require("node:readline");
const { fromRoot, settings } = require("./channel.cjs");
const { ResultTracker } = require("./results.cjs");
const { work } = require("./job-monitor.cjs");
const { TimeLimit } = require("./time-limit.cjs");
const { tool } = require("./tools.cjs");

/** @typedef {import("./protocol").Request} Request */

/** Jest and Vitest order a job's files as they like, so named tests go in small jobs to keep roughly to theirs. */
const namedFilesPerJob = 8;
/** @type {Set<string>} The files that the worker has not been told have changed. */
const changed = new Set();
let built = false;
/** @type {{id: string, file: string}[] | undefined} Known without loading every file again, after a run of them all. */
let everyTest;

/** @param {object} message */
function say(message) {
  process.stdout.write(JSON.stringify(message) + "\n");
}

function build() {
  for (const args of built ? [] : settings.builds) {
    const tsc = path.join(createRequire(path.resolve("package.json")).resolve("typescript/package.json"), "../bin/tsc");
    const { status, stdout, stderr } = spawnSync(process.execPath, [tsc, ...args], { encoding: "utf8", timeout: 600_000 });
    if (status !== 0) throw new Error(stdout + stderr || "tsc did not finish");
  }
  built = true;
}

/** @param {boolean} selected @param {Set<string>} notes */
async function discover(selected, notes) {
  const { files, narrowed } = await tool.discover(selected, [...changed], notes);
  const own = [...new Set(files.map(fromRoot))].filter((file) => !settings.exclude.some((folder) => file.startsWith(folder + "/")));
  if (own.length === 0) notes.add(`${settings.tool} found no test files`);
  return { files: own.sort(), complete: !selected || !narrowed };
}

/** @param {ResultTracker} tracker @param {boolean} selected @param {TimeLimit} time */
async function runPending(tracker, selected, time) {
  const { request } = tracker;
  const usual = request.stop_at_failure ? 1 : Math.min(tool.filesPerJob, request.tests?.length ? namedFilesPerJob : Infinity);
  // Mocha loads every file for each job.
  const size = settings.tool === "Mocha" ? Infinity : usual;
  while (tracker.pending.size > 0 && !tracker.stopped && !time.isSpent()) {
    const batch = Object.fromEntries([...tracker.pending].slice(0, size));
    const skip = [...tracker.ended].filter((id) => id.split(" > ", 1)[0] in batch);
    const job = { selected, files: batch, skip, changed: [...changed], list: request.list, coverage: request.coverage, failFast: request.stop_at_failure, focus: request.focus };
    await work(tracker, job, time, say);
    changed.clear();
  }
}

/** @param {Request} request @returns {Promise<import("./protocol").Summary>} */
async function answer(request) {
  const time = new TimeLimit(request.total_seconds || Infinity);
  for (const file of request.changed ?? []) {
    changed.add(file);
    [built, everyTest] = [false, undefined];
  }
  if (request.list && everyTest) {
    everyTest.forEach((test) => say({ result: test }));
    return { notes: [] };
  }
  build();
  const named = Boolean(request.tests?.length);
  const selected = !named && !request.everything && !request.list;
  /** @type {Set<string>} */
  const notes = new Set();
  const { files, complete } = named ? { files: [], complete: false } : await discover(selected, notes);
  /** @type {{id: string, file: string}[]} */
  const seen = [];
  const tracker = new ResultTracker(request, files, (result) => {
    seen.push({ id: result.id, file: result.file });
    say({ result });
  });
  tracker.notes = notes;
  const fixture = await tool.setUp();
  try {
    await runPending(tracker, selected, time);
  } finally {
    const trouble = await fixture?.tearDown();
    if (trouble) notes.add(trouble);
  }
  const summary = tracker.close();
  if (complete && tracker.pending.size === 0 && !summary.broken && !request.reported) everyTest = seen;
  return summary;
}

async function main() {
  for await (const line of createInterface({ input: process.stdin })) {
    say({ summary: await answer(JSON.parse(line)).catch((error) => ({ broken: error.message })) });
  }
  process.exit();
}

main();
