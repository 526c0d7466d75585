import type { File, Finding } from '../service/types';
import { heatOfRank } from '../heat/ramp';

export interface ListedFinding extends Finding {
  /** Only in a report, which may leave some findings out. It is 0 for one that is suppressed. */
  rank?: number;
}

export interface PlacedFinding extends ListedFinding {
  path: string;
  /** Names it within the project. */
  key: string;
}

export const keyOf = (path: string, fingerprint: string) => `${fingerprint} ${path}`;

export const findingsOf = (file: File | undefined): PlacedFinding[] =>
  file?.findings?.map((finding) => ({ ...finding, path: file.path, key: keyOf(file.path, finding.fingerprint) })) ?? [];

/** The order of the command line's reports. */
export const compareFindings = (a: PlacedFinding, b: PlacedFinding) =>
  b.score - a.score || (a.path < b.path ? -1 : a.path > b.path ? 1 : a.line - b.line);

/** The first index whose item passes a test that, once passed, stays so. */
export function firstWhere<T>(items: ArrayLike<T>, passes: (item: T) => boolean) {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(items[middle] as T)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Every finding of a project, best first. It is immutable. */
export class Ranking {
  constructor(readonly findings: readonly PlacedFinding[] = []) {}

  /** Replaces the findings of some files. The rest stay one sorted run, which the sort only has to merge. */
  with(changed: ReadonlyMap<string, File>) {
    const kept = this.findings.filter((finding) => !changed.has(finding.path));
    return new Ranking(kept.concat([...changed.values()].flatMap(findingsOf)).sort(compareFindings));
  }

  /** Equal scores share a rank. */
  rankOf(score: number) {
    const index = firstWhere(this.findings, (finding) => finding.score <= score);
    return this.findings[index]?.rank ?? index + 1;
  }

  heatOf(score: number) {
    return heatOfRank(this.rankOf(score), Math.max(this.findings.length, this.findings.at(-1)?.rank ?? 0));
  }
}
