// What the user is looking at.

import { EditorView } from '@codemirror/view';
import { tick } from 'svelte';
import type { Method } from '../service/types';
import { store } from './store.svelte';

export const screens = ['home', 'map', 'file', 'tests', 'timeline', 'pad', 'study', 'lessons'] as const;
export const heatUnits = ['token', 'line', 'statement', 'block', 'function'] as const;
export type HeatUnit = (typeof heatUnits)[number];

/** What one pane of source shows. */
export class PaneSettings {
  #wanted = $state<Method>();
  /** One of BAP's heads, or undefined for them all. */
  head = $state<number>();

  constructor(wanted?: Method) {
    this.#wanted = wanted;
  }

  /** One that the reader has, once that is known. */
  get method(): Method | undefined {
    return store.methods.find((method) => method === this.#wanted) ?? store.methods[0];
  }

  setMethod(method: Method | undefined) {
    this.#wanted = method;
    this.head = undefined;
  }

  /** A head attends to tokens, so it is seen by token. */
  setHead(head: number | undefined) {
    this.head = head;
    if (head !== undefined) view.heatUnit = 'token';
  }
}

class View {
  screen = $state<(typeof screens)[number]>('home');
  dialog = $state<'palette' | 'settings' | 'open' | 'trust' | 'test options' | 'issue' | 'judge' | 'study'>();
  sidebar = $state<'findings' | 'files' | 'skipped'>('findings');
  wantsSidebar = $state(true);
  showsDetails = $state(false);

  /** The folder that fills the map. */
  zoom = $state('');
  path = $state<string>();
  #lines = $state({ file: 1, pad: 1 });

  heatUnit = $state<HeatUnit>('line');
  sideBySide = $state(false);
  readonly panes = [new PaneSettings(), new PaneSettings('surprisal')] as const;

  readonly showsSource = $derived(this.screen === 'file' || this.screen === 'pad');
  readonly comparing = $derived(this.sideBySide && this.showsSource && store.methods.length > 1);
  readonly showsSidebar = $derived(
    this.wantsSidebar && !this.comparing && ['map', 'file', 'tests'].includes(this.screen),
  );

  /** The chosen line of the text on screen. */
  get line() {
    return this.#lines[this.screen === 'pad' ? 'pad' : 'file'];
  }

  set line(line) {
    this.#lines[this.screen === 'pad' ? 'pad' : 'file'] = line;
  }

  /** Shows a file, by default at its best finding. */
  show(path: string, line = store.files.byPath.get(path)?.findings?.[0]?.line ?? 1) {
    this.screen = 'file';
    this.path = path;
    this.line = line;
  }

  enterProject() {
    this.screen = 'map';
    this.path = undefined;
    this.zoom = '';
  }
}

export const view = new View();

/** Moves the keyboard to the element marked with data-focus, once it is there. */
export async function focusOn(part: 'main' | 'sidebar' | 'comment') {
  await tick();
  const element = document.querySelector<HTMLElement>(`[data-focus=${part}]`);
  // Left to itself, the browser puts the cursor at an editor's start, which a busy page takes for the user's choice.
  const editor = element?.matches('.cm-content') ? EditorView.findFromDOM(element) : null;
  (editor ?? element)?.focus();
}
