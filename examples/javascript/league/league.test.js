import assert from "node:assert/strict";
import { test } from "node:test";
import { parseResult, render, standings } from "./league.js";

/** @param {string[]} lines */
const table = (...lines) => standings(lines.map(parseResult));
/** @param {string[]} lines */
const order = (...lines) => table(...lines).map((row) => row.team);

test("parses names with spaces", () => {
  assert.deepEqual(parseResult("North End 2-10 Old Town"), {
    home: "North End",
    away: "Old Town",
    homeGoals: 2,
    awayGoals: 10,
  });
});

test("rejects a line without a score", () => {
  assert.throws(() => parseResult("Rovers v United"), SyntaxError);
});

test("adds up home and away matches", () => {
  const [leader] = table("Rovers 2-1 United", "United 1-1 Rovers");
  assert.deepEqual(leader, { team: "Rovers", played: 2, scored: 3, conceded: 2, points: 4 });
});

test("ranks by points", () => {
  assert.deepEqual(order("Rovers 0-1 United"), ["United", "Rovers"]);
});

test("goal difference breaks a tie", () => {
  assert.deepEqual(order("City 1-0 Rovers", "United 4-0 Rovers"), ["United", "City", "Rovers"]);
});

test("goals scored break a closer tie", () => {
  assert.deepEqual(order("City 2-0 Rovers", "United 3-1 Rovers"), ["United", "City", "Rovers"]);
});

test("equal teams are listed by name", () => {
  assert.deepEqual(order("United 1-1 City"), ["City", "United"]);
});

test("renders aligned rows", () => {
  assert.equal(render(table("City 2-0 Rovers")), "1. City   2:0 3\n2. Rovers 0:2 0");
});
