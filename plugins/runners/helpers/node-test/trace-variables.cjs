// Reads the arguments and the locals of a call, and the variables outside it that it names.

const { hiddenProperties, valueOf } = require("./trace-inspector.cjs");

/** @typedef {Map<string, unknown>} Values By the names that the running code has for them, from the outermost scope in. */

/** Follows the name of a variable that hides another, once for each that it hides. */
const innerMark = " (inner)";
/** As sdk.OuterMark. */
const outerMark = " (outer)";

/** @param {string} name @param {Values} taken */
function unusedName(name, taken) {
  while (taken.has(name)) name += innerMark;
  return name;
}

/** Gives the variables of a scope. One that V8 knows to be unset throws when it is read. @param {Record<string, unknown>} scope */
function entriesOf(scope) {
  return Object.getOwnPropertyNames(scope).flatMap((name) => {
    try {
      return [{ name, value: scope[name] }];
    } catch {
      return [];
    }
  });
}

/**
 * @param {import("./trace-subject.cjs").Subject} subject @param {import("node:inspector").Debugger.CallFrame} frame
 * @param {number} line the one that it is on
 * @returns {Values}
 */
function readFrame(subject, frame, line) {
  /** @type {Values} */
  const values = new Map();
  /** @type {Map<string, number>} */
  const declaredAt = new Map();
  if (subject.sourceWords.has("this") && frame.this.type !== "undefined") values.set("this", valueOf(frame.this));
  const own = frame.scopeChain.slice(0, frame.scopeChain.findIndex((scope) => scope.type === "local") + 1);
  for (const { type, object, startLocation = subject.location } of own.reverse()) {
    if (type === "with") continue;
    for (const { name, value } of entriesOf(valueOf(object))) {
      // A function expression has its own name as a local.
      if (name === frame.functionName && typeof value === "function") continue;
      // Until its declaration has run, V8 shows a variable as undefined, or as it was in the loop's last round.
      const mention = subject.firstMention(name, startLocation);
      const isAhead = mention.line >= line && mention.line > subject.focus.first;
      if (isAhead && (value === undefined || (type === "block" && mention.declares && mention.line !== subject.lineOf(startLocation)))) continue;
      // V8 may keep a loop's variable in two scopes, which are of one declaration.
      const isOwn = mention.declares && mention.line !== declaredAt.get(name);
      declaredAt.set(name, mention.line);
      values.set(isOwn ? unusedName(name, values) : name, value);
    }
  }
  return new Map([...values, ...readOuter(subject, frame, values)]);
}

/**
 * Gives the variables of the function's closures and module that it names, but for functions.
 * @param {import("./trace-subject.cjs").Subject} subject @param {import("node:inspector").Debugger.CallFrame} frame
 * @param {Values} own which hide their namesakes @returns {Values}
 */
function readOuter(subject, frame, own) {
  /** @type {Values} */
  const values = new Map();
  const outer = frame.scopeChain.slice(frame.scopeChain.findIndex((scope) => scope.type === "local") + 1);
  for (const { object } of outer.filter(({ type }) => type !== "global" && type !== "with")) {
    for (const { name, value } of entriesOf(valueOf(object))) {
      const isNamed = subject.mentions.has(name) && !own.has(name) && !values.has(name + outerMark);
      if (isNamed && typeof value !== "function") values.set(name + outerMark, value);
    }
  }
  return values;
}

/** Brings values up to date from a generator that has yielded, and so has no frame. @param {Values} values @param {object} generator */
function rereadGenerator(values, generator) {
  const handle = hiddenProperties(generator).get("[[Scopes]]");
  /** @type {{description: string, object: Record<string, unknown>}[]} */
  const scopes = handle ? Array.from(valueOf(handle)) : [];
  /** @type {Values} */
  const reread = new Map();
  for (const { object } of scopes.slice(0, scopes.findIndex(({ description }) => description.startsWith("Local")) + 1).reverse()) {
    for (const { name, value } of entriesOf(object)) {
      const inner = unusedName(name, reread);
      reread.set(values.has(inner) ? inner : name, value);
    }
  }
  for (const [name, value] of reread) if (values.has(name)) values.set(name, value);
}

module.exports = { innerMark, outerMark, readFrame, rereadGenerator, unusedName };
