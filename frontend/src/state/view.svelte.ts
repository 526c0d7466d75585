// What the user is looking at.

import { tick } from 'svelte';
import type { Method } from '../service/types';
import { bench } from './bench.svelte';

export const grains = ['token', 'line', 'statement', 'block', 'function'] as const;
export type Grain = (typeof grains)[number];

/** What one pane of source shows. */
export class Lens {
  #wanted = $state<Method>();
  /** One of BAP's heads, or undefined for them all. */
  head = $state<number>();

  constructor(wanted?: Method) {
    this.#wanted = wanted;
  }

  /** One that the reader has, once that is known. */
  get witness(): Method | undefined {
    return bench.witnesses.find((witness) => witness === this.#wanted) ?? bench.witnesses[0];
  }

  see(witness: Method | undefined) {
    [this.#wanted, this.head] = [witness, undefined];
  }

  /** A head attends to tokens, so it is seen by token. */
  attend(head: number | undefined) {
    this.head = head;
    if (head !== undefined) view.grain = 'token';
  }
}

class View {
  screen = $state<'home' | 'map' | 'file' | 'tests' | 'timeline' | 'pad' | 'study' | 'lessons'>('home');
  dialog = $state<'palette' | 'settings' | 'open' | 'trust' | 'test options' | 'verdicts' | 'study'>();
  sidebar = $state<'findings' | 'files' | 'skipped'>('findings');
  wantsSidebar = $state(true);

  /** The folder that fills the map. */
  zoom = $state('');
  path = $state<string>();
  #lines = $state({ file: 1, pad: 1 });

  grain = $state<Grain>('line');
  sideBySide = $state(false);
  readonly lenses = [new Lens(), new Lens('surprisal')] as const;

  readonly showsSource = $derived(this.screen === 'file' || this.screen === 'pad');
  readonly comparing = $derived(this.sideBySide && this.showsSource && bench.witnesses.length > 1);
  readonly showsSidebar = $derived(
    this.wantsSidebar && !this.comparing && ['map', 'file', 'tests'].includes(this.screen),
  );

  /** The chosen line of the text in sight. */
  get line() {
    return this.#lines[this.screen === 'pad' ? 'pad' : 'file'];
  }

  set line(line) {
    this.#lines[this.screen === 'pad' ? 'pad' : 'file'] = line;
  }

  /** Shows a file, by default at its best finding. */
  show(path: string, line = bench.files.byPath.get(path)?.findings?.[0]?.line ?? 1) {
    [this.screen, this.path] = ['file', path];
    this.line = line;
  }

  enterProject() {
    [this.screen, this.path, this.zoom] = ['map', undefined, ''];
  }
}

export const view = new View();

/** Moves the keyboard to the element marked with data-focus, once it is there. */
export async function focusOn(part: 'main' | 'sidebar' | 'comment') {
  await tick();
  document.querySelector<HTMLElement>(`[data-focus=${part}]`)?.focus();
}
