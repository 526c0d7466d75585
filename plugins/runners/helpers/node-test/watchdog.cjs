// A thread that, when the supervisor asks, interrupts the test's thread to have it say where it is stuck.

const { existsSync, rmSync } = require("node:fs");
const { Session } = require("node:inspector");
const { workerData: request } = require("node:worker_threads");

const timer = setInterval(() => {
  if (!existsSync(request)) return;
  rmSync(request);
  clearInterval(timer);
  const session = new Session();
  session.connectToMainThread();
  // A pending answer does not keep a thread alive.
  const alive = setInterval(() => {}, 1000);
  session.post("Runtime.evaluate", { expression: 'process[Symbol.for("bugmap.reportPosition")]()' }, () => clearInterval(alive));
}, 50);
