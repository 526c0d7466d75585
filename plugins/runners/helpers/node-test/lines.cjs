/** @typedef {import("./protocol").Lines} Lines */

/** @param {(Lines | undefined)[]} parts @returns {Lines} */
function union(...parts) {
  /** @type {Lines} */
  const all = {};
  for (const part of parts) {
    for (const [file, lines] of Object.entries(part ?? {})) {
      all[file] = all[file] ? [...new Set([...all[file], ...lines])] : lines;
    }
  }
  return all;
}

module.exports = { union };
