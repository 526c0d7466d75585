// What follows from a trace's entries alone.

import type { Entry, Exit, Variable } from '../service/types';

export const thatRan = (entries: Entry[], line: number) =>
  entries.filter((entry) => entry.line <= line && line <= entry.end_line);

/** Finds the same moment in another trace of the same call: the same run of the same line. */
export function counterpart(entry: Entry, own: Entry[], others: Entry[]) {
  const run = thatRan(own, entry.line).indexOf(entry);
  return thatRan(others, entry.line)[run] ?? others[0];
}

export const changesOf = ({ variables }: Entry) => variables.filter(({ changed }) => changed);

export const exitWords = ({ how, value }: Exit) => `${how}s ${value ?? ''}`.trim();

/** Keeps both ends, as a list grows at its end. */
export function abridge(value: string, most = 36) {
  const characters = [...value];
  return characters.length <= most
    ? value
    : `${characters.slice(0, most / 2).join('')}…${characters.slice(1 - most / 2).join('')}`;
}

/** Of a long value, keeps what differs from another and a little on both sides. */
function excerpt(value: string, other: string) {
  const most = 28;
  const around = 7;
  if (Math.max(value.length, other.length) <= most) return value;
  const { start, differs, end } = difference(value, other);
  const before = [...start];
  const after = [...end];
  return [
    before.length > around ? `…${before.slice(-around).join('')}` : start,
    abridge(differs, most - 8),
    after.length > around ? `${after.slice(0, around).join('')}…` : end,
  ].join('');
}

export function inShort({ name, before = '', after = '', changed }: Variable) {
  if (!changed) return `${name} = ${abridge(before)}`;
  return before ? `${name}: ${excerpt(before, after)} → ${excerpt(after, before)}` : `${name} → ${abridge(after)}`;
}

/** Splits a value around the words in which it differs from another. */
export function difference(value: string, other: string) {
  const wordsOf = (text: string) => text.match(/[\p{L}\p{N}_.]+|./gu) ?? [];
  const own = wordsOf(value);
  const others = wordsOf(other);
  const shorter = Math.min(own.length, others.length);
  let start = 0;
  let end = 0;
  while (start < shorter && own[start] === others[start]) start++;
  while (start + end < shorter && own.at(-1 - end) === others.at(-1 - end)) end++;
  const part = (from: number, to?: number) => own.slice(from, to).join('');
  return { start: part(0, start), differs: part(start, own.length - end), end: part(own.length - end) };
}

/**
 * Chooses a line for each variable to stand beside: a change goes where it seems to be made, and a value where it is
 * first read. A trace has values only at the two ends of an entry, so each is shown once.
 */
export function placeVariables(variables: Variable[], lines: string[]): Variable[][] {
  const placed = lines.map((): Variable[] => []);
  for (const variable of variables) {
    const name = `(?<![\\p{L}\\p{N}_$.])${variable.name.replace(/[^\p{L}\p{N}_]/gu, '.')}(?![\\p{L}\\p{N}_$])`;
    const mention = new RegExp(name, 'u');
    const change = new RegExp(`${name}([^=(]*[^=!<>(]|\\s*)=(?!=)`, 'u');
    const mentioned = lines.findIndex((line) => mention.test(line));
    const assigned = lines.findLastIndex((line) => change.test(line));
    const index = variable.changed ? [assigned, mentioned, lines.length - 1].find((found) => found >= 0) : mentioned;
    placed[index ?? -1]?.push(variable);
  }
  return placed.map((beside) => beside.toSorted((a, b) => Number(b.changed ?? 0) - Number(a.changed ?? 0)));
}
