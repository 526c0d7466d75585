// V8 does not stop at the end of a return statement that leaves a for-of loop or goes through a finally block, so no
// step ends there and its value is never shown. This works it out beforehand, in the mode in which V8 refuses any side effect.

const { Script } = require("node:vm");
const { ask, valueOf } = require("./trace-inspector.cjs");
const { show, unprintable } = require("./trace-values.cjs");

/** @typedef {{stop: import("./trace-subject.cjs").Stop, start: number, end: number, operand?: string}} UnseenReturn Offsets bound the statement. */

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

/** @param {import("./trace-subject.cjs").Subject} subject @returns {UnseenReturn[]} */
function findUnseenReturns({ script, mentions, stops, returns, end: functionEnd }) {
  if (!mentions.has("of") && !mentions.has("finally")) return [];
  return stops.flatMap((stop) => {
    const start = script.offsetOf(stop);
    if (stop.type === "return" || !mentions.get("return")?.includes(start)) return [];
    const operand = operandIn(script.text.slice(start + "return".length, functionEnd + 1));
    const end = start + "return;".length + (operand?.length ?? 0);
    return returns.some((seen) => start < script.offsetOf(seen) && script.offsetOf(seen) <= end) ? [] : [{ stop, start, end, operand }];
  });
}

/**
 * Works out what a frame is about to return. A finally block may yet change that object, so its text is made later.
 * @param {UnseenReturn} statement @param {string} callFrameId @param {number} limit @returns {() => string}
 */
function predictReturn({ operand }, callFrameId, limit) {
  if (!operand) return () => operand ?? unprintable;
  const answer = ask("Debugger.evaluateOnCallFrame", { callFrameId, expression: `(${operand}\n)`, throwOnSideEffect: true, silent: true, timeout: mostMilliseconds });
  if (!answer || answer.exceptionDetails) return () => unprintable;
  const value = valueOf(answer.result);
  return () => (value === undefined ? "" : show(value, limit));
}

module.exports = { findUnseenReturns, predictReturn };
