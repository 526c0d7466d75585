import type { TestResult } from '../service/types';
import { number } from '../words';

export const isFailure = ({ outcome }: TestResult) => outcome !== 'passed' && outcome !== 'skipped';
export const isEvidence = (result: TestResult) => isFailure(result) && !result.aside;

function urgencyOf(result: TestResult) {
  if (result.aside) return 1;
  return isFailure(result) ? 0 : result.outcome === 'passed' ? 2 : 3;
}

export const failingFirst = (results: readonly TestResult[]) => results.toSorted((a, b) => urgencyOf(a) - urgencyOf(b));

/** As in "2 failed, 9 passed", in the order of the results. */
export function tally(results: readonly TestResult[]) {
  const counts = new Map<string, number>();
  for (const { outcome } of results) counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
  return [...counts].map(([outcome, count]) => `${number(count)} ${outcome}`).join(', ');
}

/** The test's own name, without the file or the class that some tools put before it. */
export const shortName = ({ id }: { id: string }) => id.replace(/^[^[( ]*(::|#)/, '');

const outcomeLabels: Partial<Record<TestResult['outcome'], string>> = { 'timed out': 'hangs', crashed: 'crashes' };

/** What is unusual about a test, in a word. */
export const labelOf = ({ aside, outcome }: TestResult) => aside || outcomeLabels[outcome];

export function adviceOn({ aside, advice, outcome }: TestResult) {
  if (aside) return `Set aside: ${advice}.`;
  if (outcome === 'timed out') return 'It was ended at the timeout. If it is only slow, raise that in the options.';
  if (outcome === 'crashed') return 'It took its process down, so some of the lines that it ran may be missing.';
  return undefined;
}
