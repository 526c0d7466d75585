import type { Line, Ranker } from './course';

/** Lines with equal scores share the places from first to last. */
export interface Rank {
  first: number;
  last: number;
}

export class Ranking {
  readonly #hottest: number;
  readonly #coldest: number;

  /** It takes a score for each line's number. */
  constructor(readonly scores: Map<number, number>) {
    this.#hottest = Math.max(...scores.values());
    this.#coldest = Math.min(...scores.values());
  }

  static by(method: Ranker, lines: Line[]) {
    return new Ranking(new Map(lines.flatMap(({ number, scores }) => (scores ? [[number, scores[method] ?? 0]] : []))));
  }

  rankOf(line: number): Rank {
    const own = this.scores.get(line) ?? 0;
    const all = [...this.scores.values()];
    return { first: all.filter((score) => score > own).length + 1, last: all.filter((score) => score >= own).length };
  }

  /** From 0 to 1, or undefined for a line with no score. */
  heatOf(line: number) {
    const score = this.scores.get(line);
    return score === undefined ? undefined : (score - this.#coldest) / (this.#hottest - this.#coldest || 1);
  }

  /** The lines that tie for first. */
  get leaders() {
    return [...this.scores.keys()].filter((line) => this.scores.get(line) === this.#hottest);
  }
}

export const rankLabel = ({ first, last }: Rank) => (last > first ? `${first}–${last}` : String(first));

export function linesLabel(lines: number[]) {
  if (lines.length === 1) return `line ${lines[0]}`;
  return lines.length <= 3 ? `lines ${lines.join(', ')}` : `${lines.length} lines, tied`;
}
