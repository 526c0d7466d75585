import type { Component } from 'svelte';
import Attention from './Attention.svelte';
import { inFocus, type Case, type Course } from './course';
import Fairness from './Fairness.svelte';
import Guess from './Guess.svelte';
import Overfit from './Overfit.svelte';
import Spectrum from './Spectrum.svelte';
import Stepping from './Stepping.svelte';
import Surprisal from './Surprisal.svelte';

export interface Lesson {
  name: string;
  title: string;
  View: Component<{ bug: Case; course: Course }>;
  /** Whether a case has what the lesson needs. Without it, the lesson is not about a case. */
  suits?: (bug: Case) => unknown;
  /** What makes its point in a case. The cases with the most of these come first. */
  favours?: (bug: Case) => unknown[];
}

const hasTokens = (bug: Case) => inFocus(bug).some(({ pieces }) => pieces.some(({ token }) => token));
const isWrong = ({ passes }: { passes: boolean[] }) => passes.includes(false);

const lessons: Lesson[] = [
  { name: 'Guess', title: 'Guess the faulty line', View: Guess, suits: () => true },
  {
    name: 'Spectrum',
    title: 'Build Ochiai from tests and lines',
    View: Spectrum,
    suits: ({ tests }) => tests?.some(({ fails, lines }) => fails && lines.length > 0),
  },
  { name: 'Surprisal', title: 'Surprisal, token by token', View: Surprisal, suits: hasTokens },
  { name: 'Attention', title: 'From “buggy or clean” to a line', View: Attention, suits: hasTokens },
  {
    name: 'Trace',
    title: 'Step to the first wrong block',
    View: Stepping,
    suits: ({ trace }) => trace?.entries.length,
    favours: ({ trace }) => [trace?.wrong && trace.wrong.number > 2 && trace.wrong.number < trace.entries.length],
  },
  {
    name: 'Patches',
    title: 'A patch that passes, and is wrong',
    View: Overfit,
    suits: ({ patches, tests }) => patches && tests?.some(({ heldBack }) => heldBack),
    favours: ({ patches }) => [patches?.some(isWrong), patches?.some(isWrong) && !patches.every(isWrong)],
  },
  { name: 'Placebo', title: 'A fair comparison', View: Fairness },
];

/** The lessons that a course has the results for, each with its cases. */
export function syllabusOf({ cases }: Course) {
  return lessons.flatMap((lesson) => {
    const merit = (bug: Case) => lesson.favours?.(bug).filter(Boolean).length ?? 0;
    const suited = cases.filter((bug) => lesson.suits?.(bug) ?? !lesson.suits).sort((a, b) => merit(b) - merit(a));
    return suited.length > 0 ? { ...lesson, cases: suited } : [];
  });
}
