// The supervisor's handle on one process that runs tests.

const { spawn, spawnSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");
const { bell, settings } = require("./channel.cjs");

const pollMilliseconds = 3;
const tailLength = 16 << 10;
let serial = 0;

/** @param {number} pid @returns {number[]} */
function childrenOf(pid) {
  try {
    const listed = process.platform === "linux"
      ? fs.readdirSync(`/proc/${pid}/task`).map((task) => fs.readFileSync(`/proc/${pid}/task/${task}/children`, "utf8")).join(" ")
      : spawnSync("pgrep", ["-P", String(pid)], { encoding: "utf8" }).stdout;
    return listed.split(/\s+/).filter(Boolean).map(Number);
  } catch {
    return [];
  }
}

/** Workers stay in the supervisor's process group, so that the host can end them all. @param {number} pid */
function killTree(pid) {
  if (process.platform === "win32") return void spawnSync("taskkill", ["/F", "/T", "/PID", String(pid)]);
  const children = childrenOf(pid);
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It has ended already.
  }
  children.forEach(killTree);
}

class Worker {
  jobFile = path.join(settings.scratch, `job-${++serial}`);
  eventFile = `${this.jobFile}.events`;
  /** The end of what it printed in this job. */
  tail = "";
  /** @type {string | undefined} How it ended. */
  exit;
  /** Whether it has compiled an edit, after which its transformers are warm. */
  hasRecompiled = false;
  jobs = 0;
  /** @type {import("./protocol").Event[]} */
  queue = [];
  unread = Buffer.alloc(0);
  /** @type {number | undefined} */
  events;

  /** @param {string[]} args Node's @param {Record<string, string>} env */
  constructor(args, env) {
    this.child = spawn(process.execPath, args, { env: { ...process.env, ...env, NODE_OPTIONS: settings.nodeOptions, BUGMAP_JOB: this.jobFile }, stdio: ["ignore", "pipe", "pipe", "pipe"] });
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream?.setEncoding("utf8").on("data", (text) => (this.tail = (this.tail + text).slice(-tailLength)));
    }
    // Writing to a process that died is found out by its exit.
    this.child.stdio[bell]?.on("error", () => {});
    this.child.on("error", (error) => (this.exit = error.message));
    this.child.on("exit", (code, signal) => {
      const end = () => (this.exit = signal ? `signal ${signal}` : `code ${code}`);
      // What it started may hold its pipes open.
      this.child.on("close", end);
      setTimeout(end, 100);
    });
  }

  /** @param {Omit<import("./protocol").Job, "events">} job */
  assign(job) {
    this.jobs++;
    if (this.events !== undefined) fs.closeSync(this.events);
    fs.writeFileSync(this.eventFile, "");
    this.events = fs.openSync(this.eventFile, "r");
    [this.queue, this.unread] = [[], Buffer.alloc(0)];
    if (!this.exit) this.tail = "";
    fs.writeFileSync(this.jobFile, JSON.stringify({ ...job, events: this.eventFile }));
    /** @type {import("node:stream").Writable} */ (this.child.stdio[bell]).write("\n");
  }

  /** @param {number} deadline as performance.now() @returns {Promise<import("./protocol").Event | {kind: "exit"} | {kind: "late"}>} */
  async next(deadline) {
    for (;;) {
      if (this.queue.length === 0) this.read();
      const event = this.queue.shift();
      if (event) return event;
      if (this.exit) return { kind: "exit" };
      if (performance.now() > deadline) return { kind: "late" };
      await sleep(pollMilliseconds);
    }
  }

  read() {
    const bytes = Buffer.concat([this.unread, fs.readFileSync(/** @type {number} */ (this.events))]);
    const end = bytes.lastIndexOf("\n") + 1;
    this.queue = bytes.toString("utf8", 0, end).split("\n").filter(Boolean).map((line) => JSON.parse(line));
    this.unread = bytes.subarray(end);
  }

  /** Asks the watchdog of a test process where it is stuck. @param {number} pid */
  async askPosition(pid) {
    fs.writeFileSync(`${this.jobFile}.${pid}`, "");
    const event = await this.next(performance.now() + 5000);
    return event.kind === "position" ? event : undefined;
  }

  kill() {
    if (this.child.pid && this.child.exitCode === null && !this.child.signalCode) killTree(this.child.pid);
    this.exit ??= "signal SIGKILL";
    if (this.events !== undefined) fs.closeSync(this.events);
    this.events = undefined;
    for (const file of [this.jobFile, this.eventFile]) fs.rmSync(file, { force: true });
  }
}

module.exports = { Worker, killTree };
