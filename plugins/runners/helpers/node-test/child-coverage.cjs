// Is preloaded into a process or a thread that a test has started. That may be killed as soon as it has answered, so it
// reports its lines before each answer.

const { appendFileSync } = require("node:fs");
const { Socket } = require("node:net");
const { parentPort } = require("node:worker_threads");
const { linesFile, passOnPreload } = require("./children.cjs");
const { Coverage } = require("./coverage.cjs");

/** A report takes a few milliseconds. A child that answers faster than the timer forgives gets no more than this many at a stretch. */
const mostReports = 50;
const coverage = new Coverage(() => {});
let reports = 0;

function report() {
  const lines = coverage.take();
  if (Object.keys(lines).length > 0) appendFileSync(linesFile, JSON.stringify(lines) + "\n");
}

/** @param {any} owner @param {string} method */
function reportBefore(owner, method) {
  if (!owner?.[method]) return;
  owner[method] = new Proxy(owner[method], {
    apply(answer, self, args) {
      if (++reports <= mostReports) report();
      return answer.apply(self, args);
    },
  });
}

reportBefore(Socket.prototype, "write");
reportBefore(process, "send");
reportBefore(parentPort && Object.getPrototypeOf(parentPort), "postMessage");
process.on("exit", report);
setInterval(() => {
  reports = Math.max(reports - 5, 0);
  report();
}, 200).unref();
passOnPreload();
