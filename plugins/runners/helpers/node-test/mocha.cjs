// Starts the project's own Mocha for one job, with mocha-probe.cjs in it. Mocha cannot unload what it has imported.

const { closeSync, readFileSync, readSync } = require("node:fs");
const { createRequire, runMain } = require("node:module");
const path = require("node:path");
const { bell, settings } = require("./channel.cjs");

const overrides = ["--no-parallel", "--no-watch", "--no-bail", "--no-fail-zero"];

if (readSync(bell, Buffer.alloc(1)) === 0) process.exit();
closeSync(bell);
const manifest = createRequire(path.resolve("package.json")).resolve("mocha/package.json");
const program = path.join(manifest, "..", JSON.parse(readFileSync(manifest, "utf8")).bin.mocha);
// Mocha may start another Node, for flags in its configuration. Its own --require reaches that one too, and comes first.
process.argv = [process.execPath, program, "--require", path.join(__dirname, "mocha-probe.cjs"), ...settings.args, ...overrides];
runMain(program);
