// How the supervisor gets workers for each tool.

const path = require("node:path");
const { inRoot, settings } = require("./channel.cjs");
const { setUp } = require("./global-setup.cjs");
const { findFiles } = require("./node-test-files.cjs");
const { Worker } = require("./worker.cjs");

/** @typedef {Omit<import("./protocol").Job, "events">} Job */

/** Each file gets a process. While edits are tried, the next one starts up beside the one that runs. */
class NodeTest {
  filesPerJob = 1;
  /** @type {{key: string, worker: Worker} | undefined} */
  spare;
  shard = settings.args.findLast((arg) => arg.startsWith("--test-shard="));
  filters = settings.args.filter((arg) => arg.startsWith("--") && !arg.startsWith("--test-shard="));
  patterns = settings.args.filter((arg) => !arg.startsWith("--"));
  /** @type {Record<string, string>} What the global setup left. */
  env = {};

  /** Comes before the jobs of each request, as a setup may hold code that has been edited since the last. */
  async setUp() {
    if (!settings.globalSetup) return undefined;
    const fixture = await setUp();
    this.env = fixture.env;
    return fixture;
  }

  /** @param {string[]} files in order */
  inShard(files) {
    if (!this.shard) return files;
    const [index, count] = this.shard.split("=")[1].split("/").map(Number);
    return files.filter((_, i) => i % count === index - 1);
  }

  /** @param {boolean} selected */
  async discover(selected) {
    const flags = [...settings.nodeFlags, settings.nodeOptions].join(" ");
    const typeScript = !/--no-(experimental-)?strip-types/.test(flags) && (/(strip|transform)-types|tsx|ts-node|swc/.test(flags) || Boolean(process.features.typescript));
    const given = findFiles(this.patterns, typeScript);
    if (selected) return { files: this.inShard(given), narrowed: settings.args.length > 0 };
    // Where built files are named, their sources are the same tests again, and the reverse.
    const kinds = new Set(given.map((file) => /ts$|tsx$/.test(file)));
    const others = findFiles([], typeScript).filter((file) => kinds.size === 0 || kinds.has(/ts$/.test(file)));
    return { files: [...new Set([...given, ...others])], narrowed: false };
  }

  /** @param {Job} job */
  acquire(job) {
    const file = inRoot(Object.keys(job.files)[0]);
    const args = ["--require", path.join(__dirname, "node-test.cjs"), ...settings.nodeFlags, ...(job.selected ? this.filters : []), file];
    const start = () => new Worker(args, { ...this.env, NODE_TEST_CONTEXT: "child-v8" });
    const key = JSON.stringify(args);
    const spare = this.spare;
    if (spare?.key !== key) spare?.worker.kill();
    const worker = spare?.key === key ? spare.worker : start();
    worker.assign(job);
    // What NODE_OPTIONS preloads comes before the probe, and a spare would hold it from before the next edit.
    const preloads = /(^|\s)(-r|--require)\b/.test(settings.nodeOptions);
    this.spare = job.failFast && !preloads && !settings.globalSetup ? { key, worker: start() } : undefined;
    return worker;
  }

  /** The least time that loading a file is given, in seconds. */
  loadSeconds() {
    return 2;
  }
}

/** One process serves job after job, for as long as it says that it is fit to, and is told what has changed. */
class WarmTool {
  filesPerJob = Infinity;
  /** @type {Worker | undefined} */
  worker;
  counting = false;

  /** @param {string} script @param {boolean} inBand whether tests run in the worker's own process */
  constructor(script, inBand) {
    this.script = script;
    this.inBand = inBand;
  }

  /** These tools run their own global setup. */
  async setUp() {
    return undefined;
  }

  /** @param {boolean} selected @param {string[]} changed @param {Set<string>} notes @returns {Promise<{files: string[], narrowed: boolean}>} */
  async discover(selected, changed, notes) {
    const worker = this.acquire({ discover: true, selected, files: {}, known: {}, skip: [], changed, failFast: true });
    /** @type {{files: string[], narrowed: boolean}} */
    let found = { files: [], narrowed: false };
    for (;;) {
      const event = await worker.next(performance.now() + 300_000);
      if (event.kind === "files") found = event;
      else if (event.kind === "note") notes.add(event.text);
      else if (event.kind === "done") {
        if (!event.reusable) worker.kill();
        return found;
      } else {
        worker.kill();
        if (event.kind === "stale") return this.discover(selected, changed, notes);
        throw new Error(event.kind === "broken" ? event.text : worker.tail || `${settings.tool} did not name its test files`);
      }
    }
  }

  /** @param {Job} job */
  acquire(job) {
    // V8 reuses code that it compiled without counters, and code with them is slow.
    if (this.inBand && this.counting !== Boolean(job.coverage)) this.worker?.kill();
    this.counting = Boolean(job.coverage);
    if (!this.worker || this.worker.exit) this.worker = new Worker([...settings.nodeFlags, path.join(__dirname, this.script)], {});
    this.worker.assign(job);
    return this.worker;
  }

  /** The first edit may start a compiler that the caches had spared until then. */
  loadSeconds() {
    return this.worker?.hasRecompiled ? 5 : 30;
  }
}

const tools = {
  "node:test": () => new NodeTest(),
  Jest: () => new WarmTool("jest.cjs", true),
  Vitest: () => new WarmTool("vitest.cjs", false),
  Mocha: () => new WarmTool("mocha.cjs", true),
};

module.exports = { tool: tools[settings.tool]() };
