import { createContext, untrack } from 'svelte';
import { drafts } from '../state/drafts.svelte';
import type { Case, Course } from './course';

/** Where the student is. */
class Progress {
  /** A lesson's name, or undefined for the first page. */
  page = $state<string>();
  /** The name of the case that the student has chosen in each lesson. */
  readonly cases = $state<Record<string, string>>({});
  /** The block on screen, from 1, while a lesson steps through a run. */
  step = $state<number>();
}

export const progress = new Progress();

/** Gives the course, and the case of the lesson on screen if that is about one. */
export const [getSubject, setSubject] = createContext<() => { course: Course; bug?: Case }>();

/** The draft that is not empty once a lesson has been done. */
export const tickOf = (course: Course, lesson: string | undefined) => `lesson done: ${course.title}/${lesson}`;

/** State of the lesson on screen, which is kept for each case. It must be plain JSON. */
export function keptWork<T extends object>(part: string, initial: T): T {
  const { course, bug } = getSubject()();
  // A case that was exported anew has other tests and tokens, and almost surely another length.
  const name = `lesson ${part}: ${course.title}/${progress.page}/${bug?.name} ${JSON.stringify(bug ?? '').length}`;
  const work = $state({ ...initial, ...JSON.parse(drafts.get(name) || '{}') });
  $effect(() => {
    const text = JSON.stringify(work);
    untrack(() => drafts.set(name, text === JSON.stringify(initial) ? '' : text));
  });
  return work;
}
