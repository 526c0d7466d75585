import { expect, test } from "vitest";

export function add(a: number, b: number): number { return a + b; }

«if ((import.meta as any).vitest !== undefined && ready) {
  expect(add(1, 2)).toBe(3);
}»
«test<Context>("adds", () => { expect(add(1, 2)).toBe(3); });»
