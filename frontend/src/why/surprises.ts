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

function startOf(text: string, line: number) {
  let start = 0;
  for (let before = 1; before < line; before++) start = text.indexOf('\n', start) + 1;
  return start;
}

/** The tokens of code on a line where the reader expected another, the most surprising first. */
export function surprisesOn({ text, tokens }: Heatmap, line: number): Surprise[] {
  const start = startOf(text, line);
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

/** Where a line’s slip is in the text, or else its token to check. */
export function spanToCheck(heatmap: Heatmap, line: number) {
  const { text, lines } = heatmap;
  const slip = lines.find((scored) => scored.line === line)?.slip;
  if (slip) {
    const start = startOf(text, line);
    const code = start + text.slice(start).search(/\S/);
    let same = 0;
    while (same < slip.preview.length && slip.preview[same] === text[code + same]) same++;
    const from = text.lastIndexOf(slip.old, code + same);
    return from >= code ? { from, to: from + slip.old.length } : undefined;
  }
  const token = tokenToCheck(heatmap, line);
  if (!token) return undefined;
  const to = token.from + token.found.length;
  return { from: to - token.found.trimStart().length, to };
}
