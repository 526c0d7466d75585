// V8's debugger, asked from the thread that it stops. That needs no port, answers at once, and lets the values
// behind its handles be had as they are.

const { Session } = require("node:inspector");
const { runInContext, runInThisContext } = require("node:vm");

/** @typedef {import("node:inspector").Runtime.RemoteObject} Handle */

const objectGroup = "bugmap";
/** Values pass through this, between the debugger and the tracer. Every realm that is traced has it as a global. */
const slot = { value: /** @type {any} */ (undefined) };
const slotName = 'globalThis[Symbol.for("bugmap.slot")]';

// It is never disconnected, which is not safe from within one of its events.
const session = new Session();
session.connect();

/** @param {string} method @param {object} [params] @returns {any} nothing, if V8 refuses */
function ask(method, params) {
  let answer;
  session.post(method, params, (_, result) => (answer = result));
  return answer;
}

/** @param {string} code @param {import("node:vm").Context} [context] */
const runIn = (code, context) => (context ? runInContext(code, context) : runInThisContext(code));

/** @param {import("node:vm").Context} [context] */
function exposeSlot(context) {
  Object.defineProperty(runIn("globalThis", context), Symbol.for("bugmap.slot"), { value: slot, configurable: true });
}

/** @param {Handle} handle @returns {any} */
function valueOf({ objectId, value, type, unserializableValue }) {
  if (unserializableValue) return type === "bigint" ? BigInt(unserializableValue.slice(0, -1)) : Number(unserializableValue);
  if (!objectId) return value;
  const functionDeclaration = `function () { "use strict"; ${slotName}.value = this; }`;
  const answer = ask("Runtime.callFunctionOn", { objectId, functionDeclaration, silent: true });
  if (!answer || answer.exceptionDetails) throw new Error("the function runs in a vm context of its own, whose values cannot be read");
  return slot.value;
}

/**
 * Gives what a program cannot read of an object, by names like #count and [[PromiseState]].
 * @param {object} object @returns {Map<string, Handle>} handles that last until releaseHandles
 */
function hiddenProperties(object) {
  slot.value = object;
  const { objectId } = ask("Runtime.evaluate", { expression: `${slotName}.value`, objectGroup }).result;
  const { internalProperties = [], privateProperties = [] } = ask("Runtime.getProperties", { objectId, ownProperties: true, nonIndexedPropertiesOnly: true });
  return new Map([...internalProperties, ...privateProperties].filter(({ value }) => value).map(({ name, value }) => [name, value]));
}

function releaseHandles() {
  slot.value = undefined;
  ask("Runtime.releaseObjectGroup", { objectGroup });
}

exposeSlot();

module.exports = { ask, hiddenProperties, exposeSlot, releaseHandles, runIn, session, valueOf };
