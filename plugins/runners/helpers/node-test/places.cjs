// Ties offsets in a running script to lines of the project's sources.

const { readFileSync } = require("node:fs");
const path = require("node:path");
const { fileURLToPath, pathToFileURL } = require("node:url");
const { fromRoot, settings } = require("./channel.cjs");

/** @typedef {{offset: number, file: string, line: number, column?: number}} Place Only a source map gives a column, from 0. */

/** Punctuation proves nothing: a closing brace lies outside the block that it closes. */
const words = /[^\s{}()[\];,]+/g;
/** Jest before version 30 puts this on the first line, and its source maps do not count it. */
const jestWrapper = /^\(\{"Object\.<anonymous>":function\([^)]*\)\{/;

/** Gives the path of a script's address, if it is the project's own code. @param {string} url */
function ownPath(url) {
  const file = url.startsWith("file://") ? fileURLToPath(url) : url.replace(/\?.*/, "");
  if (!path.isAbsolute(file) || /[\\/]node_modules[\\/]/.test(file)) return undefined;
  const name = fromRoot(file);
  return name.startsWith("../") || path.isAbsolute(name) ? undefined : file;
}

/** Gives each line without its comments. One that opens after code and spans lines is missed. @param {string} text */
function codeLines(text) {
  return text
    .replace(/^[ \t]*\/\*[^]*?\*\//gm, (comment) => comment.replace(/[^\n]/g, " "))
    .split("\n")
    .map((line) => line.replace(/^([\s{}()[\];,]*)\/\/.*/, "$1"));
}

/** @param {string} file */
function readOrNothing(file) {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return undefined;
  }
}

/** @param {string} file @param {string} mapURL @returns {{map: any, base: URL} | undefined} */
function loadMap(file, mapURL) {
  if (!mapURL) return undefined;
  try {
    if (mapURL.startsWith("data:")) {
      const data = mapURL.slice(mapURL.indexOf(",") + 1);
      const text = /^[^,]*;base64,/.test(mapURL) ? Buffer.from(data, "base64").toString() : decodeURIComponent(data);
      return { map: JSON.parse(text), base: pathToFileURL(file) };
    }
    const base = new URL(mapURL, pathToFileURL(file));
    return { map: JSON.parse(readFileSync(base, "utf8")), base };
  } catch {
    return undefined;
  }
}

/** Decodes one segment of base-64 variable-length numbers. @param {string} segment */
function decode(segment) {
  const numbers = [];
  let value = 0;
  let shift = 0;
  for (const letter of segment) {
    const digit = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/".indexOf(letter);
    value |= (digit & 31) << shift;
    shift += 5;
    if (digit < 32) {
      numbers.push(value & 1 ? -(value >>> 1) : value >>> 1);
      value = shift = 0;
    }
  }
  return numbers;
}

/** One script of the project, as V8 has it. */
class Script {
  /**
   * @param {string} file
   * @param {string} text
   * @param {import("node:inspector").Debugger.ScriptParsedEventDataType} parsed
   */
  constructor(file, text, parsed) {
    this.text = text;
    this.parsed = parsed;
    this.lineStarts = [0, ...Array.from(text.matchAll(/\n/g), (match) => match.index + 1)];
    /** @type {string | undefined} What the user should know about it. */
    this.note = undefined;
    const found = loadMap(file, parsed.sourceMapURL ?? "");
    /** @type {Place[]} In order of offset. */
    this.places = found?.map.mappings === undefined ? this.plainPlaces(file) : this.mappedPlaces(file, found.map, found.base);
  }

  /** @param {import("node:inspector").Debugger.Location} location */
  offsetOf({ lineNumber, columnNumber = 0 }) {
    const line = lineNumber - this.parsed.startLine;
    return this.lineStarts[line] + columnNumber - (line === 0 ? this.parsed.startColumn : 0);
  }

  /** @param {string} file */
  plainPlaces(file) {
    const original = readOrNothing(file);
    if (original === undefined || !/\.[cm]?[jt]sx?$/.test(file)) return [];
    const [name, lines] = [fromRoot(file), codeLines(this.text)];
    const written = codeLines(original.trimEnd());
    // Stripping types keeps every line as long as it was. A wrapper may lengthen the first and the last.
    if (lines.length < written.length || written.slice(1, -1).some((line, i) => line.length !== lines[i + 1].length)) {
      this.note = `${name} is transformed without an inline source map, so it has no coverage`;
      return [];
    }
    return lines.slice(0, written.length).flatMap((line, i) =>
      Array.from(line.matchAll(words), (word) => ({ offset: this.lineStarts[i] + word.index, file: name, line: i + 1 })),
    );
  }

  /** @param {string} file @param {{sources: (string | null)[], sourceRoot?: string, mappings: string}} map @param {URL} base */
  mappedPlaces(file, map, base) {
    const sources = map.sources.map((source) => {
      const name = source?.startsWith("file://") ? source : path.resolve(path.dirname(fileURLToPath(base)), map.sourceRoot ?? "", source ?? "");
      // Vite may name a module by its address on the server, and Babel by its base name alone.
      const own = [ownPath(name), path.basename(name) === path.basename(file) ? file : undefined].find((candidate) => candidate && readOrNothing(candidate) !== undefined);
      return own ? { name: fromRoot(own), lines: codeLines(readOrNothing(own) ?? "") } : undefined;
    });
    const wrapper = this.text.match(jestWrapper)?.[0].length ?? -Math.min(this.parsed.startColumn, 0);
    /** @type {Place[]} */
    const places = [];
    let source = 0;
    let line = 0;
    let column = 0;
    map.mappings.split(";").forEach((segments, row) => {
      let offset = this.lineStarts[row - this.parsed.startLine] + (row === 0 ? wrapper : 0);
      for (const segment of segments.split(",")) {
        const steps = decode(segment);
        offset += steps[0] ?? 0;
        if (steps.length < 4) continue;
        source += steps[1];
        line += steps[2];
        column += steps[3];
        const from = sources[source];
        if (from?.lines[line]?.match(words) && this.text[offset]?.match(words)) places.push({ offset, file: from.name, line: line + 1, column });
      }
    });
    if (places.length > 0 && !sources.some((from) => from?.name === fromRoot(file)) && !settings.builds.length) {
      this.note = "the tests run built files, which are not rebuilt: an edit to their sources has no effect on them";
    }
    return places.sort((a, b) => a.offset - b.offset);
  }
}

/** Gives the index of the first place at or after an offset. @param {{offset: number}[]} places @param {number} offset */
function firstFrom(places, offset) {
  let [low, high] = [0, places.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (places[middle].offset < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

module.exports = { Script, firstFrom, ownPath };
