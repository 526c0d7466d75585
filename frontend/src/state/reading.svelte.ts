// The text in sight, which is a file or the scratch pad, and its heatmaps.

import { call } from '../service/client';
import type { Method } from '../service/types';
import { Answer } from './answer.svelte';
import { bench } from './bench.svelte';
import { pad } from './pad.svelte';
import { view, type Lens } from './view.svelte';

class Reading {
  readonly isPad = $derived(view.screen === 'pad');
  readonly path = $derived(this.isPad ? `scratch.${pad.ending}` : view.screen === 'file' ? view.path : undefined);
  readonly file = $derived(this.isPad ? undefined : bench.files.byPath.get(this.path ?? ''));

  /** Changes whenever the answers would: with the project, the reader, or a save. */
  readonly #edition = $derived([bench.root, bench.reader?.id, this.file?.version].join());

  readonly content = new Answer(
    () => (this.isPad ? undefined : this.path),
    (path, signal) => (void this.#edition, call('read', path, signal)),
  );
  readonly text = $derived(this.isPad ? pad.text : this.content.value);

  /** The heatmap that ranks the project, and that Why explains. */
  readonly main = this.#inspect(() => 'main');
  readonly chosen = $derived(this.main.value?.lines.find(({ line }) => line === view.line));

  /** The file's place in the tests' ranking, which it may have lost by changing. */
  readonly suspect = $derived(this.isPad ? undefined : bench.blamedFiles.find(({ path }) => path === this.path));
  readonly #blame = new Answer(
    () => (bench.testsRank && this.suspect?.lapsed === false ? [bench.run?.id, this.path].join() : undefined),
    (_, signal) => (void bench.ranked, call('blame', this.path ?? '', signal)),
  );
  /** It stands in for the main heatmap while the tests' ranking holds for this very text. */
  readonly blame = $derived((this.#blame.value?.text === this.text && this.#blame.value) || undefined);
  readonly blamed = $derived(this.blame?.lines.find(({ line }) => line === view.line));

  readonly #others = view.lenses.map((lens, index) =>
    this.#inspect(() =>
      lens.witness !== bench.witnesses[0] && (index === 0 || view.comparing) ? lens.witness : undefined,
    ),
  );

  through(lens: Lens) {
    return (lens.witness !== bench.witnesses[0] && this.#others[view.lenses.indexOf(lens)]) || this.main;
  }

  #inspect(wanted: () => Method | 'main' | undefined) {
    const witness = $derived(wanted());
    const hasText = $derived(this.isPad ? pad.settled.trim() !== '' : this.path !== undefined);
    return new Answer(
      () => (witness && hasText ? [witness, view.screen, this.path].join() : undefined),
      (_, signal) => {
        void this.#edition;
        const text = this.isPad ? pad.settled : undefined;
        return call(
          'inspect',
          { path: this.path ?? '', text, witness: witness === 'main' ? undefined : witness },
          signal,
        );
      },
    );
  }
}

export const reading = new Reading();
