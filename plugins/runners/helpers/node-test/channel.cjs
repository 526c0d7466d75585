// A worker's or a probe's line to the supervisor.

// Taken now, since tests may mock the module.
const { appendFileSync, readFileSync } = require("node:fs");
const path = require("node:path");

const jobFile = String(process.env.BUGMAP_JOB);
/** @type {import("./protocol").Settings} */
const settings = JSON.parse(readFileSync(path.join(__dirname, "settings.json"), "utf8"));
/** The descriptor on which a worker hears that its job is written. */
const bell = 3;
let events = "";

/** @returns {import("./protocol").Job} */
function readJob() {
  const job = JSON.parse(readFileSync(jobFile, "utf8"));
  events = job.events;
  return job;
}

/** @param {import("./protocol").Event} event */
function emit(event) {
  appendFileSync(events, JSON.stringify(event) + "\n");
}

/** @param {string} file */
function fromRoot(file) {
  return path.relative(settings.root, file).split(path.sep).join("/");
}

/** @param {string} file */
function inRoot(file) {
  return path.join(settings.root, file);
}

/**
 * Does one job after another in this process.
 * @param {(job: import("./protocol").Job) => Promise<boolean>} work says whether the process is fit for another
 */
function serve(work) {
  const { Socket } = require("node:net");
  const leakLimit = 768 << 20;
  const socket = new Socket({ fd: bell, writable: false });
  socket.on("end", () => process.exit());
  socket.on("data", async () => {
    try {
      const reusable = await work(readJob());
      emit({ kind: "done", reusable: reusable && process.memoryUsage.rss() < leakLimit });
    } catch (error) {
      emit({ kind: "broken", text: String(/** @type {Error} */ (error)?.stack || error) });
    }
  });
}

module.exports = { bell, emit, fromRoot, inRoot, readJob, serve, settings };
