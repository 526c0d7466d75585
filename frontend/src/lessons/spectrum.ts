// The formulas of app/internal/score/spectrum, as the student changes their inputs. A test holds the two together.

import type { Formula } from '../service/types';
import type { Test } from './course';

export interface Counts {
  failing: number;
  passing: number;
  ofFailing: number;
  ofPassing: number;
}

export function countsOf(line: number, tests: Test[]): Counts {
  const failing = tests.filter(({ fails }) => fails);
  const passing = tests.filter(({ fails }) => !fails);
  const ran = (some: Test[]) => some.filter(({ lines }) => lines.includes(line)).length;
  return { failing: ran(failing), passing: ran(passing), ofFailing: failing.length, ofPassing: passing.length };
}

/** It is rounded, so that scores which are equal on paper tie. */
export function scoreOf(formula: Formula, { failing: f, passing: p, ofFailing, ofPassing }: Counts) {
  const scores = {
    ochiai: f / Math.sqrt(ofFailing * (f + p)),
    tarantula: f / ofFailing / (f / ofFailing + p / Math.max(ofPassing, 1)),
    dstar: f ** 2 / (f ** 2 + p + ofFailing - f),
  };
  return f === 0 ? 0 : Number(scores[formula].toPrecision(9));
}

/** The formula, in letters or with a line's counts. */
export function written(formula: Formula, counts?: Counts) {
  const { failing: f, passing: p, ofFailing: F, ofPassing: P } = counts ?? letters;
  return {
    ochiai: `${f} / √(${F} × (${f} + ${p}))`,
    tarantula: `(${f}/${F}) / (${f}/${F} + ${p}/${P})`,
    dstar: `${f}² / (${f}² + ${p} + ${F} − ${f})`,
  }[formula];
}

const letters = { failing: 'f', passing: 'p', ofFailing: 'F', ofPassing: 'P' };
