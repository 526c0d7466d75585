import type { Heatmap } from '../service/types';
import { firstWhere } from '../state/ranking';

export interface Surprise {
  /** Where it starts in the text. */
  from: number;
  found: string;
  expected: string;
  /** How sure the reader was of what it expected. */
  chance: number;
  nats: number;
}

/** The tokens of code on a line where the reader expected another, the most surprising first. */
export function surprisesOn({ text, tokens }: Heatmap, line: number): Surprise[] {
  let start = 0;
  for (let before = 1; before < line; before++) start = text.indexOf('\n', start) + 1;
  const end = text.indexOf('\n', start);

  const surprises: Surprise[] = [];
  for (let i = firstWhere(tokens.to, (to) => to > start); (tokens.from[i] ?? end) < end; i++) {
    const found = text.slice(tokens.from[i], tokens.to[i]);
    const expected = tokens.expected[i] ?? '';
    // A token that is only a part of a character comes as U+FFFD, and may well be the part that was written.
    if (found.trim() && found.trim() !== expected.trim() && !expected.includes('\ufffd')) {
      surprises.push({
        from: tokens.from[i] ?? 0,
        found,
        expected,
        chance: tokens.expectedChance[i] ?? 0,
        nats: tokens.surprisal[i] ?? 0,
      });
    }
  }
  return surprises.sort((a, b) => b.nats - a.nats);
}

/** The most surprising token of a line, among those in whose place the reader was fairly sure of another. */
export const tokenToCheck = (heatmap: Heatmap, line: number) =>
  surprisesOn(heatmap, line).find(({ expected, chance }) => chance >= 0.5 && expected.trim() !== '');
