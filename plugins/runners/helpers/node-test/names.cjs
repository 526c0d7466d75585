// Gives the tests of one file their IDs. A test whose name differs from run to run, as one with a UUID or the time in
// it does, keeps the ID that it had first: it is known by its position.

const { emit } = require("./channel.cjs");

/**
 * Adds one level to a position. With the number of its siblings in it, no position holds once a test is added or lost,
 * and so a test is never taken for its neighbour.
 * @param {string} parent @param {number} index @param {number} count
 */
const positionIn = (parent, index, count) => `${parent}/${index + 1}of${count}`;

class Names {
  /** @type {Map<string, number>} How often each name has been given out. */
  namesakes = new Map();

  /** @param {string} file @param {import("./protocol").Places} known the tests that earlier runs met in it */
  constructor(file, known) {
    this.file = file;
    this.known = known;
    /** @type {Map<string, string[]>} */
    this.idsByPosition = new Map();
    for (const [id, { position }] of Object.entries(known)) {
      this.idsByPosition.set(position, [...(this.idsByPosition.get(position) ?? []), id]);
    }
  }

  /** @param {string[]} names */
  join(names) {
    return [this.file, ...names].join(" > ").toWellFormed();
  }

  /** Each test needs one call of this or of identify, in the order written. @param {string[]} names */
  byName(names) {
    const name = this.join(names);
    const count = (this.namesakes.get(name) ?? 0) + 1;
    this.namesakes.set(name, count);
    return count === 1 ? name : `${name} (#${count})`;
  }

  /** @param {string[]} names @param {string} position @param {() => string[][]} declared gives the names of all the file's tests */
  identify(names, position, declared) {
    const id = this.byName(names);
    if (id in this.known) return id;
    const earlier = this.idsByPosition.get(position);
    if (earlier) {
      const present = new Set(declared().map((other) => this.join(other)));
      const renamed = earlier.find((other) => !present.has(this.known[other].name));
      if (renamed !== undefined) return renamed;
    }
    emit({ kind: "named", file: this.file, id, place: { name: this.join(names), position } });
    return id;
  }

  /** Says whether a test was in a suite when it was first met. @param {string} id @param {string} suite its position */
  wasUnder(id, suite) {
    return this.known[id]?.position.startsWith(`${suite}/`) ?? false;
  }
}

module.exports = { Names, positionIn };
