// V8 does not stop at the end of a return statement that leaves a for-of loop or goes through a finally block, so its
// value is never shown. This works it out beforehand, in the mode in which V8 refuses any side effect.

const { Script } = require("node:vm");
const { ask, valueOf } = require("./trace-inspector.cjs");
const { show, unprintable } = require("./trace-values.cjs");

const mostMilliseconds = 2000;
/** Where a statement may end. A line that starts with an operator goes on with the one before. */
const statementEnds = /[;}]|\n(?!\s*[-+*/%&|^?:.,<>=([`])/g;

/** @param {string} expression */
function parses(expression) {
  try {
    new Script(`(${expression}\n)`.replace(/\.#/g, "._"));
    return true;
  } catch {
    return false;
  }
}

/** Gives what stands between the word return and the end of its statement. @param {string} code that after the word */
function operandIn(code) {
  if (/^[ \t]*(\/\/|[;}\r\n])/.test(code)) return "";
  for (const { index } of code.matchAll(statementEnds)) {
    if (parses(code.slice(0, index))) return code.slice(0, index);
  }
  return undefined;
}

/**
 * Gives the text of what a frame is about to return, if it is at such a statement.
 * @param {import("./trace-subject.cjs").Subject} subject @param {import("node:inspector").Debugger.CallFrame} frame
 */
function foreseeReturn({ script, mentions, returns, end, focus }, { location, callFrameId }) {
  const offset = script.offsetOf(location);
  if (!mentions.get("return")?.includes(offset) || !["of", "finally"].some((word) => mentions.has(word))) return undefined;
  const start = offset + "return".length;
  const operand = operandIn(script.text.slice(start, end + 1));
  if (!operand) return operand ?? unprintable;
  if (returns.some((stop) => start < script.offsetOf(stop) && script.offsetOf(stop) <= start + operand.length + 1)) return undefined;
  const answer = ask("Debugger.evaluateOnCallFrame", { callFrameId, expression: `(${operand}\n)`, throwOnSideEffect: true, silent: true, timeout: mostMilliseconds });
  if (!answer || answer.exceptionDetails) return unprintable;
  return answer.result.type === "undefined" ? "" : show(valueOf(answer.result), focus.value_length);
}

module.exports = { foreseeReturn };
