import { SvelteSet } from 'svelte/reactivity';

/** Where the student is. It outlasts a visit to another view. */
class Progress {
  /** A lesson's title, or undefined for the first page. */
  page = $state<string>();
  /** The name of the case that the student has chosen in each lesson. */
  readonly cases = $state<Record<string, string>>({});
  readonly finished = new SvelteSet<string | undefined>();

  finish() {
    this.finished.add(this.page);
  }
}

export const progress = new Progress();
