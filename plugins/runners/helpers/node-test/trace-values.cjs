// Writes a value on one line. Unlike util.inspect, it runs none of the project's code, and it can start from either
// end, so the middle of a huge value is never written.

const { inspect, types } = require("node:util");
const { hiddenProperties, valueOf } = require("./trace-inspector.cjs");

/** @typedef {string | {value: unknown}} Part Text, or a value that is still to be written. */
/** @typedef {{open: string, close: string, count: number, entry: (index: number) => Part[]}} Container */

const unprintable = "<unprintable>";
const typedArrayLength = /** @type {() => number} */ (Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Int8Array.prototype), "length")?.get);

/** Gives an object and its prototypes, as far as no trap would run. @param {object | null} object @returns {object[]} */
const lineage = (object) => (object === null || types.isProxy(object) ? [] : [object, ...lineage(Object.getPrototypeOf(object))]);

/** Reads a property, unless that takes a getter. @param {object | null} object @param {string} key */
function stored(object, key) {
  return lineage(object).map((holder) => Object.getOwnPropertyDescriptor(holder, key)).find(Boolean)?.value;
}

/** @param {unknown} maker */
function nameOf(maker) {
  const name = typeof maker === "function" && stored(maker, "name");
  return typeof name === "string" ? name : "";
}

/** @param {object} object @param {string | number} key @returns {Part} */
function property(object, key) {
  const descriptor = Object.getOwnPropertyDescriptor(object, key);
  if (!descriptor) return "<empty>";
  return "value" in descriptor ? { value: descriptor.value } : "[Getter]";
}

/** Asking the debugger is slow, so it is asked only where a class may have some. @param {object} object @returns {Part[][]} */
function privateFields(object) {
  const classes = lineage(object).slice(1).map((prototype) => stored(prototype, "constructor"));
  if (!classes.some((maker) => typeof maker === "function" && Function.prototype.toString.call(maker).includes(".#"))) return [];
  return [...hiddenProperties(object)].filter(([name]) => name.startsWith("#")).map(([name, handle]) => [`${name}: `, { value: valueOf(handle) }]);
}

/** @param {string} label @param {number} count @param {Container["entry"]} entry @returns {Container | string} */
function braced(label, count, entry) {
  const open = `${label} {`.trimStart();
  return count === 0 ? `${open}}` : { open: `${open} `, close: " }", count, entry };
}

/** @param {string} text @param {number} limit */
const quoted = (text, limit) => JSON.stringify(text.length > 2 * limit ? text.slice(0, limit) + text.slice(-limit) : text);

/** @param {unknown} value */
const isList = (value) => Array.isArray(value) || types.isTypedArray(value);

/** @param {any} list */
const lengthOf = (list) => (Array.isArray(list) ? list.length : typedArrayLength.call(list));

/** Gives the names of an object's own fields. Listing those of a long list would take too long. @param {object} object */
function keysOf(object) {
  const longestList = 10_000;
  if (!isList(object)) return Object.keys(object).filter((key) => key !== "message" || !types.isNativeError(object));
  return lengthOf(object) > longestList ? [] : Object.keys(object).filter((key) => !/^\d+$/.test(key));
}

/** @param {object} object @param {number} limit @returns {Pick<Container, "count" | "entry">} */
function fieldsOf(object, limit) {
  const keys = keysOf(object);
  const hidden = privateFields(object);
  /** @param {string} key */
  const named = (key) => [`${/^[\w$]+$/.test(key) ? key : quoted(key, limit)}: `, property(object, key)];
  return { count: keys.length + hidden.length, entry: (i) => (i < keys.length ? named(keys[i]) : hidden[i - keys.length]) };
}

/** @param {any} value @param {number} limit @returns {Container | string} */
function shapeOf(value, limit) {
  if (typeof value === "string") return quoted(value, limit);
  if (Object(value) !== value) return inspect(value);
  if (types.isProxy(value)) return unprintable;
  if (typeof value === "function") return `[Function ${nameOf(value) || "(anonymous)"}]`;
  if (types.isDate(value) || types.isRegExp(value) || types.isBoxedPrimitive(value)) return inspect(value, { customInspect: false, depth: 0 });
  const label = nameOf(stored(Object.getPrototypeOf(value), "constructor"));
  const fields = fieldsOf(value, limit);
  /** Puts the fields after some members. @param {number} count @param {Container["entry"]} member @returns {[number, Container["entry"]]} */
  const withFields = (count, member) => [count + fields.count, (i) => (i < count ? member(i) : fields.entry(i - count))];
  if (types.isNativeError(value)) {
    const message = stored(value, "message");
    const [count, entry] = withFields(message && typeof message === "string" ? 1 : 0, () => [{ value: message }]);
    return { open: `${label}(`, close: ")", count, entry };
  }
  if (isList(value)) {
    const [count, entry] = withFields(lengthOf(value), (i) => [property(value, i)]);
    return { open: label === "Array" ? "[" : `${label} [`, close: "]", count, entry };
  }
  if (types.isSet(value)) {
    const members = Array.from(Set.prototype.values.call(value));
    return braced(label, ...withFields(members.length, (i) => [{ value: members[i] }]));
  }
  if (types.isMap(value)) {
    const [keys, values] = [Array.from(Map.prototype.keys.call(value)), Array.from(Map.prototype.values.call(value))];
    return braced(label, ...withFields(keys.length, (i) => [{ value: keys[i] }, " => ", { value: values[i] }]));
  }
  return braced(label === "Object" ? "" : label, fields.count, fields.entry);
}

/** Writes a value from one end, until the text is longer than a limit. @param {unknown} value @param {number} limit @param {boolean} backwards */
function writeEnd(value, limit, backwards) {
  let text = "";
  /** @param {Part} part @param {unknown[]} around */
  const write = (part, around) => {
    if (text.length > limit) return;
    const shape = typeof part === "string" ? part : around.includes(part.value) ? "[Circular]" : shapeOf(part.value, limit);
    if (typeof shape === "string") return void (text = backwards ? shape + text : text + shape);
    const inside = [...around, /** @type {{value: unknown}} */ (part).value];
    write(backwards ? shape.close : shape.open, inside);
    for (let i = 0; i < shape.count && text.length <= limit; i++) {
      if (i > 0) write(", ", inside);
      for (const inner of backwards ? shape.entry(shape.count - 1 - i).toReversed() : shape.entry(i)) write(inner, inside);
    }
    write(backwards ? shape.open : shape.close, inside);
  };
  write({ value }, []);
  return text.replace(/[\r\n]/g, " ");
}

/** @param {unknown} value @param {number} limit the most characters */
function show(value, limit) {
  try {
    const [start, half] = [writeEnd(value, limit, false), (limit - 1) >> 1];
    if (start.length <= limit) return start;
    const end = writeEnd(value, limit, true);
    return `${start.slice(0, half)}…${end.slice(end.length - half)}`.toWellFormed();
  } catch {
    return unprintable;
  }
}

module.exports = { show, unprintable };
