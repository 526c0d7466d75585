const assert = require("node:assert");
const { test } = require("node:test");
const shop = require("./shop.js");

test("another", () => void shop.total([9], 9));
test("totals", () => {
  shop.total([1, 7], 5);
  shop.total([1, 2], 5);
});
test("factorial", () => void shop.factorial(3));
test("fibonacci", () => void [20, 2, 1].map(shop.fibonacci));
test("finds", () => void [1, 1, 2].map((n) => shop.find([[n]], n)));
test("parse", () => assert.throws(() => shop.parse("x")));
test("halves", async () => {
  assert.throws(() => shop.halve(0));
  [1000, 4].map(shop.halve);
  await Promise.resolve(0).then(shop.halve).catch(() => {});
  shop.halve(2);
});
test("countdowns", () => {
  const [first, second] = [shop.countdown(9), shop.countdown(2)];
  first.next();
  for (const _ of second) first.next();
});
test("flatten", () => void [...shop.flatten([7])]);
test("fetches", () => Promise.allSettled([shop.fetchAll(0), shop.fetchAll(11), shop.fetchAll(12)]));
test("pages", async () => {
  for await (const _ of shop.pages(1));
});
test("till", () => new shop.Till().take(2));
test("doubled", () => void shop.doubled([1, 2]));
test("long", () => void [shop.count(1e6), shop.count(0)]);
test("often", () => void Array.from({ length: 1e5 }, shop.keep));
test("hangs", () => void shop.count(-1));
test("exits", () => void shop.total({ [Symbol.iterator]: () => process.exit(3) }, 1));
test("takes", () => {
  const queue = [1, 2];
  while (queue.length > 0) shop.takeFirst([queue]);
});
test("huge", () => void shop.keep({ numbers: Array.from({ length: 1e6 }, (_, i) => i), text: "x".repeat(1e6) + "end" }));
test("awkward", () => {
  const hang = () => {
    for (;;);
  };
  const value = { get late() { return hang(); }, proxy: new Proxy({}, { ownKeys: hang, get: hang }), toString: hang, seen: new Map([[1n, new Set([NaN])]]) };
  value.self = value;
  shop.keep(value);
});
test("hides", () => void shop.hide(1));
test("spends", () => void shop.spend(2));
test("drains", () => void shop.drain([1, 2]));
test("tags", () => void shop.tag([[5], new Error("e"), new Set([6]), new Map([[7, 8]])]));
