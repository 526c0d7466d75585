// Has `node --test` itself run a global setup and teardown. In between it runs one stand-in test file, which reports the
// variables that the setup left, and waits while the real tests run in processes of their own.

const { existsSync, writeFileSync } = require("node:fs");
const path = require("node:path");
const { emit, readJob, settings } = require("./channel.cjs");

const patienceMilliseconds = 300_000;

/** @param {import("./protocol").Job} job */
const releaseFile = (job) => `${job.events}.release`;

function standIn() {
  const job = readJob();
  emit({ kind: "set up", env: /** @type {Record<string, string>} */ (process.env) });
  setInterval(() => {
    if (existsSync(releaseFile(job))) process.exit(0);
  }, 5);
}

/** The timeout is for tests, and would end the stand-in. @param {string[]} flags */
function withoutTimeout(flags) {
  return flags.filter((flag, i) => !/^--test[-_]timeout(=|$)/.test(flag) && !/^--test[-_]timeout$/.test(flags[i - 1] ?? ""));
}

/** @returns {Promise<import("./protocol").Fixture>} */
async function setUp() {
  const { Worker } = require("./worker.cjs");
  // Node looks for no tests under node_modules, where this script is.
  const standInFile = path.join(settings.scratch, "stand-in.cjs");
  writeFileSync(standInFile, `require(${JSON.stringify(__filename)}).standIn();\n`);
  const worker = new Worker([...withoutTimeout(settings.nodeFlags), "--test", `--test-global-setup=${settings.globalSetup}`, standInFile], {});
  const job = { selected: false, files: {}, skip: [], changed: [], known: {}, events: worker.eventFile };
  worker.assign(job);
  const event = await worker.next(performance.now() + patienceMilliseconds);
  if (event.kind !== "set up") {
    worker.kill();
    throw new Error(`the global setup ${event.kind === "late" ? "did not finish" : "failed"}:\n${worker.tail}`);
  }
  const tearDown = async () => {
    writeFileSync(releaseFile(job), "");
    await worker.next(performance.now() + patienceMilliseconds);
    worker.kill();
    return worker.exit === "code 0" ? undefined : `the global teardown failed:\n${worker.tail}`;
  };
  return { env: event.env, tearDown };
}

module.exports = { setUp, standIn };
