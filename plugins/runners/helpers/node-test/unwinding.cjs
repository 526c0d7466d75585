// V8 counts a block when it is entered, so the lines after a call that threw look run. This finds them. In doubt it
// leaves a line counted: a suspect too many costs less than losing the faulty line.

/** @typedef {import("./places.cjs").Script} Script */
/** @typedef {import("node:inspector").Profiler.CoverageRange} Range */

const handler = /\b(catch|finally)\s*[({]/;

/**
 * Gives the calls that a throw is sure to leave.
 * @param {import("node:inspector").Debugger.PausedEventDataType} pause
 * @param {(id: string) => Script | undefined} scriptOf
 */
function* unwoundFrames({ reason, callFrames, data }, scriptOf) {
  const rejects = reason === "promiseRejection";
  if (!rejects && reason !== "exception") return;
  for (const [depth, { location, scopeChain }] of callFrames.entries()) {
    const script = scriptOf(location.scriptId);
    // A dependency may catch it.
    if (!script) return;
    const { text } = script;
    const offset = script.offsetOf(location);
    const statement = text.slice(offset, statementEnd(text, offset));
    if (rejects && (depth === 0 ? !isThrow(statement, data) : statement.includes("Promise"))) return;
    yield { script, offset };
    const { startLocation, endLocation } = scopeChain.find((scope) => scope.type === "local") ?? {};
    if (!startLocation || !endLocation || handler.test(text.slice(offset, script.offsetOf(endLocation)))) return;
    // An async function returns to its caller even when it throws.
    const head = text.slice(script.lineStarts[startLocation.lineNumber - script.parsed.startLine], script.offsetOf(startLocation) + "async".length);
    if (rejects && /async|function\s*\*/.test(head)) return;
  }
}

/** Calling a promise's reject pauses too, and goes on. @param {string} statement @param {any} thrown */
function isThrow(statement, thrown) {
  const byTheEngine = /^(Type|Syntax|Range|Reference|URI)Error$/.test(thrown?.className);
  return /^throw\b/.test(statement) || (byTheEngine && !/reject|reason|err|\be\b/i.test(statement));
}

/** Finds where the statement around an offset ends: arguments on its later lines did run. @param {string} text @param {number} offset */
function statementEnd(text, offset) {
  const tokens = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\[^]|[^`\\])*`|\/\/.*|\)(?=\r?\n)|[()[\]{};]/g;
  tokens.lastIndex = offset;
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(tokens)) {
    if ("([{".includes(token)) depth++;
    else if (")]}".includes(token)) depth--;
    if ((token === ";" && depth <= 0) || (token === ")" && depth === 0 && /[\r\n]/.test(text[index + 1]))) return index + 1;
  }
  return text.length;
}

/**
 * Gives, for each block that was left by a throw every time it was entered, the part that never ran.
 * @param {string} text @param {Range[]} ranges @param {number[]} exits
 */
function findGaps(text, ranges, exits) {
  /** @type {Map<Range, Range[]>} */
  const gaps = new Map();
  for (const offset of new Set(exits)) {
    const [block] = ranges.filter((r) => r.startOffset <= offset && offset < r.endOffset).sort((a, b) => b.startOffset - a.startOffset || a.endOffset - b.endOffset);
    if (!block || exits.filter((exit) => exit === offset).length < block.count) continue;
    const startOffset = statementEnd(text, offset);
    const caught = text.slice(offset, block.endOffset).search(handler);
    const endOffset = caught < 0 ? block.endOffset : offset + caught;
    gaps.set(block, [...(gaps.get(block) ?? []), { startOffset, endOffset, count: 0 }]);
  }
  return gaps;
}

module.exports = { findGaps, unwoundFrames };
