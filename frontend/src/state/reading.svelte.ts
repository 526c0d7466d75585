// The text on screen, which is a file or the scratch pad, and its heatmaps.

import { call } from '../service/client';
import type { Method } from '../service/types';
import { Query } from './query.svelte';
import { store } from './store.svelte';
import { pad } from './pad.svelte';
import { view, type PaneSettings } from './view.svelte';

class Reading {
  readonly isPad = $derived(view.screen === 'pad');
  readonly path = $derived(this.isPad ? `scratch.${pad.ending}` : view.screen === 'file' ? view.path : undefined);
  readonly file = $derived(this.isPad ? undefined : store.files.byPath.get(this.path ?? ''));

  /** Changes whenever the answers would: with the project, the reader, or a save. */
  readonly #revision = $derived([store.root, store.reader?.id, this.file?.version].join());

  readonly content = new Query(
    () => (this.isPad ? undefined : this.path),
    (path, signal) => (void this.#revision, call('read', path, signal)),
  );
  readonly text = $derived(this.isPad ? pad.text : this.content.value);

  /** The heatmap that ranks the project, and that Why explains. */
  readonly main = this.#inspect(() => 'main');
  readonly chosen = $derived(this.main.value?.lines.find(({ line }) => line === view.line));

  /** The file's place in the tests' ranking, which it may have lost by changing. */
  readonly suspect = $derived(this.isPad ? undefined : store.suspectFiles.find(({ path }) => path === this.path));
  readonly #suspects = new Query(
    () => (store.isRankedByTests && this.suspect?.outdated === false ? [store.run?.id, this.path].join() : undefined),
    (_, signal) => (void store.ranked, call('suspects', this.path ?? '', signal)),
  );
  /** It replaces the main heatmap while the tests' ranking holds for this exact text. */
  readonly suspects = $derived((this.#suspects.value?.text === this.text && this.#suspects.value) || undefined);
  readonly suspectLine = $derived(this.suspects?.lines.find(({ line }) => line === view.line));

  readonly #others = view.panes.map((pane, index) =>
    this.#inspect(() =>
      pane.method !== store.methods[0] && (index === 0 || view.comparing) ? pane.method : undefined,
    ),
  );

  heatmapFor(pane: PaneSettings) {
    return (pane.method !== store.methods[0] && this.#others[view.panes.indexOf(pane)]) || this.main;
  }

  #inspect(wanted: () => Method | 'main' | undefined) {
    const method = $derived(wanted());
    const hasText = $derived(this.isPad ? pad.settled.trim() !== '' : this.path !== undefined);
    return new Query(
      () => (method && hasText ? [method, view.screen, this.path].join() : undefined),
      (_, signal) => {
        void this.#revision;
        const text = this.isPad ? pad.settled : undefined;
        return call('inspect', { path: this.path ?? '', text, method: method === 'main' ? undefined : method }, signal);
      },
    );
  }
}

export const reading = new Reading();
