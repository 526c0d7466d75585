// Finds the files that `node --test` would run.

const { readdirSync, statSync } = require("node:fs");
const path = require("node:path");

/** @param {string} folder @returns {string[]} */
function walk(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if (entry.name === "node_modules" || entry.name.startsWith(".")) return [];
    return entry.isDirectory() ? walk(path.posix.join(folder, entry.name)) : [path.posix.join(folder, entry.name)];
  });
}

/** @param {string} glob @returns {string} */
function globSource(glob) {
  return glob.replace(/\*\*\/|\*\*|[?@+*]\([^)]*\)|\{[^}]*\}|\[[^\]]+\]|[^\w/]/g, (token) => {
    if (token === "**/") return "(?:.*/)?";
    if (token.length === 1) return { "*": "[^/]*", "?": "[^/]" }[token] ?? `\\${token}`;
    if (token === "**") return ".*";
    if (token[0] === "[") return token.replace(/^\[!/, "[^");
    if (token[0] === "{") return `(?:${token.slice(1, -1).split(",").map(globSource).join("|")})`;
    return `(?:${token.slice(2, -1).split("|").map(globSource).join("|")})${token[0] === "@" ? "" : token[0]}`;
  });
}

/**
 * Gives absolute paths.
 * @param {string[]} patterns files, folders or globs; with none, Node's own rules apply
 * @param {boolean} typeScript whether it can be run
 */
function findFiles(patterns, typeScript) {
  const extension = typeScript ? /(?<!\.d)\.[cm]?[jt]s$/ : /\.[cm]?js$/;
  /** @param {string} file */
  const isTest = (file) => extension.test(file) && /(^|\/)(test\/|test(-[^/]+)?\.\w+$)|[._-]test\.\w+$/.test(file);
  const found = (patterns.length > 0 ? patterns : ["."]).flatMap((given) => {
    const pattern = path.relative(".", given).split(path.sep).join("/") || ".";
    const info = statSync(pattern, { throwIfNoEntry: false });
    if (info) return info.isDirectory() ? walk(pattern).filter(isTest) : [pattern];
    const matches = new RegExp(`^${globSource(pattern)}$`);
    return walk(pattern.match(/^(\.\.\/)+/)?.[0] ?? ".").filter((file) => matches.test(file));
  });
  return [...new Set(found)].sort().map((file) => path.resolve(file));
}

module.exports = { findFiles };
