// Is preloaded into a type checker that Vitest starts. Vitest has it write its build info into Vitest's own package,
// which is read-only in the sandbox, and then takes the error for a failure.

const path = require("node:path");

const value = process.argv.indexOf("--tsBuildInfoFile") + 1;
if (value > 0 && /[\\/]vitest[\\/]dist[\\/]/.test(process.argv[value] ?? "")) {
  process.argv[value] = path.join(__dirname, "vitest.tsbuildinfo");
}
