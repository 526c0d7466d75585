// What the lessons run on. app/internal/teach/lesson makes it, and says what each field means.

import type { LessonCase as Case, LessonComparison, LessonCourse, LessonLine as Line } from '../service/types';

export type {
  Estimate,
  LessonArm as Arm,
  LessonCase as Case,
  LessonLine as Line,
  LessonPatch as Patch,
  LessonPiece as Piece,
  LessonTest as Test,
  LessonToken as Token,
} from '../service/types';

/** A course that is written out always has its comparison. */
export type Course = LessonCourse & { comparison: LessonComparison };

/** A method of the model, a formula, or a ranking that only the lessons have. */
export type Ranker = string;

export const textOf = ({ pieces }: Line) => pieces.map(({ text }) => text).join('');

export const inFocus = ({ lines, focus }: Case) =>
  lines.filter(({ number }) => focus.first <= number && number <= focus.last);

/** A test's own name, without its file or class. */
export const testName = (id: string) => id.split(/::|\.(?=[Tt]est)| > /).at(-1) ?? id;

export const methodNames: Record<Ranker, string> = {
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
