// What the lessons run on. app/internal/teach/lesson makes it, and says what each field means.

import type { Formula } from '../service/testing';
import type { Entry, Trace } from '../service/tracing';
import type { Witness as Method } from '../service/types';

export type Witness = Method | Formula | 'longest' | 'untrained' | 'tests' | 'placebo';

export interface Token {
  surprisal: number;
  expected: string;
  chance: number;
  attention: number;
  untrained: number;
}

export interface Piece {
  text: string;
  token?: Token;
}

export interface Line {
  number: number;
  pieces: Piece[];
  scores?: Partial<Record<Witness, number>>;
}

export interface Test {
  id: string;
  fails: boolean;
  assertion?: string;
  message?: string;
  lines: number[];
  heldBack: boolean;
}

export interface Patch {
  line: number;
  before: string;
  after: string;
  passes: boolean[];
}

export interface Case {
  name: string;
  path: string;
  lines: Line[];
  focus: { name: string; first: number; last: number };
  answer?: { line: number; fixed?: string; why?: string };
  tests?: Test[];
  trace?: { test: Trace['test']; entries: Entry[]; wrong?: { number: number; should: Entry; next?: number } };
  patches?: Patch[];
  remarks?: string[];
}

export interface Estimate {
  mean: number;
  low: number;
  high: number;
}

export interface Arm {
  witness: Witness;
  lines: number;
  mended: Estimate;
  overPlacebo: Estimate;
  overLongest: Estimate;
}

export interface Course {
  title: string;
  notes?: string;
  reader: string;
  cases: Case[];
  comparison: { edits: number; bugs: unknown[]; arms: Arm[] };
}

export const textOf = ({ pieces }: Line) => pieces.map(({ text }) => text).join('');

export const inFocus = ({ lines, focus }: Case) =>
  lines.filter(({ number }) => focus.first <= number && number <= focus.last);

/** A test's own name, without its file or class. */
export const testName = (id: string) => id.split(/::|\.(?=[Tt]est)| > /).at(-1) ?? id;

export const witnessNames: Record<Witness, string> = {
  longest: 'The longest line',
  surprisal: 'Surprisal',
  untrained: 'BAP, untrained',
  bap: 'BAP',
  head: 'Line head',
  fused: 'The model, fused',
  ochiai: 'Ochiai',
  tarantula: 'Tarantula',
  dstar: 'DStar',
  tests: 'Edits and all',
  placebo: 'Random lines',
};
