// A Jest reporter that prints nothing, so that a test's output is its own.
module.exports = class {};
