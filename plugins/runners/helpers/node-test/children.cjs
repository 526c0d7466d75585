// Has the Node processes and worker threads that tests start load child-coverage.cjs, and collects their lines.

const childProcess = require("node:child_process");
const { readFileSync, writeFileSync } = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");
const path = require("node:path");
const threads = require("node:worker_threads");
const { settings } = require("./channel.cjs");
const { union } = require("./lines.cjs");

/** Each line of it is JSON, with the lines of the project that some child has run. */
const linesFile = path.join(settings.scratch, "lines-of-children");
const preload = `--require ${JSON.stringify(path.join(__dirname, "child-coverage.cjs"))}`;

/** @param {NodeJS.ProcessEnv} env */
const withPreload = (env) => (env.NODE_OPTIONS?.includes(preload) ? { ...env } : { ...env, NODE_OPTIONS: `${preload} ${env.NODE_OPTIONS ?? ""}` });

/** Reaches the children that are given an environment of their own, too. */
function passOnPreload() {
  Object.assign(process.env, withPreload(process.env));
  /** @type {ProxyHandler<any>} */
  const starter = {
    apply: (start, self, args) => start.apply(self, args.map((arg) => (arg?.env ? { ...arg, env: withPreload(arg.env) } : arg))),
  };
  for (const name of /** @type {const} */ (["spawn", "spawnSync", "exec", "execSync", "execFile", "execFileSync", "fork"])) {
    childProcess[name] = new Proxy(childProcess[name], starter);
  }
  // A thread reads NODE_OPTIONS only from an environment that it is given.
  threads.Worker = new Proxy(threads.Worker, {
    construct(Worker, [file, options], subclass) {
      const env = options?.env === threads.SHARE_ENV ? options.env : withPreload(options?.env ?? process.env);
      return Reflect.construct(Worker, [file, { ...options, env }], subclass);
    },
  });
  syncBuiltinESMExports();
}

class Children {
  read = 0;

  constructor() {
    writeFileSync(linesFile, "");
    passOnPreload();
  }

  /** Gives the lines that they have reported since the last call. */
  take() {
    const written = readFileSync(linesFile);
    const end = written.lastIndexOf("\n") + 1;
    const reports = written.toString("utf8", Math.min(this.read, end), end).split("\n").filter(Boolean);
    this.read = end;
    return union(...reports.map((report) => JSON.parse(report)));
  }
}

module.exports = { Children, linesFile, passOnPreload };
