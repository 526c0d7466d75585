import type { MatrixRow, TestResult } from '../service/types';
import { failingFirst, isFailure } from '../state/results';

/** One test, or several with the same outcome that ran the same rows. */
export interface Column {
  first: TestResult;
  tests: number;
  ran: Set<MatrixRow>;
}

/** Gives a column to each test that ran a row. If those would not fit, tests that are alike share one. */
export function columnsOf(rows: MatrixRow[], results: readonly TestResult[], room: number): Column[] {
  const rowsOf = new Map<number, number[]>();
  rows.forEach(({ tests }, row) => {
    for (const test of tests) rowsOf.set(test, [...(rowsOf.get(test) ?? []), row]);
  });
  const columns = new Map<string | number, Column>();
  for (const first of failingFirst(results.filter(({ index }) => rowsOf.has(index)))) {
    const ran = rowsOf.get(first.index) ?? [];
    const key = rowsOf.size > room ? `${isFailure(first)} ${ran}` : first.index;
    const column = columns.get(key) ?? { first, tests: 0, ran: new Set(ran.flatMap((row) => rows[row] ?? [])) };
    column.tests++;
    columns.set(key, column);
  }
  return [...columns.values()];
}
