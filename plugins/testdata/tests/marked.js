import check, { describe as group, mock } from "node:test";
import * as vitest from "vitest";
import { it } from "./italian.js";
const { test: tapTest } = require("tap");

export const add = (a, b) => a + b;
function suite(title, run) { return run(title); }

it("ciao", () => 1 + 1);
suite("rooms", () => 1 + 2);
/a/.test("b");
vitest.expect.extend({ even: (n) => n % 2 });
export function conformance(make) { check("makes", () => make(1 + 1)); }
if (!import.meta.vitest) { add(1, 2); }
if (import.meta.vitest || debug) { add(1, 3); }

«if (import.meta.vitest) {
  const { expect } = import.meta.vitest;
  expect(add(1, 2)).toBe(3);
}» else {
  add(3, 4);
}
«import.meta.vitest && add(1, 2);»
«check("adds", () => { assert(add(1, 2) === 3); });»
«await group.skip("more", () => {});»
«vitest.test.each([1, 2])("each", (n) => add(n, 1));»
«tapTest("taps", (t) => t.equal(add(1, 1), 2));»
«describe("a global", () => { add(1, 1); });»
for (const n of [1, 2]) «check(`case ${n}`, () => add(n, 1));»
