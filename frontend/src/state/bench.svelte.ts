// The page's copy of the workbench's state.

import { call, enter, NotLetIn } from '../service/client';
import type { Cursor, Example, File, Update } from '../service/types';
import { Files } from './files';

const pause = (milliseconds: number) => new Promise((resume) => setTimeout(resume, milliseconds));

class Bench {
  connection = $state<'opening' | 'open' | 'lost' | 'refused'>('opening');
  files = $state.raw(new Files());
  examples = $state.raw<Example[]>([]);
  #update = $state.raw<Update>();

  readonly settings = $derived(this.#update?.settings);
  readonly reader = $derived(this.#update?.reader);
  readonly project = $derived(this.#update?.project);
  readonly recent = $derived(this.#update?.recent ?? []);
  readonly notices = $derived(this.#update?.notices ?? []);
  readonly witnesses = $derived(this.reader?.witnesses ?? []);
  readonly root = $derived(this.project?.root);
  readonly isBusy = $derived(
    this.reader?.phase === 'downloading' || this.project?.phase === 'listing' || this.project?.phase === 'scanning',
  );

  /** Keeps the copy up to date for as long as the page is open. */
  async follow() {
    for (;;) {
      try {
        if (this.connection !== 'open') await this.#connect();
        await this.#catchUp();
        this.connection = 'open';
        await pause(100); // a fast scan then costs the page ten updates a second, not thousands
      } catch (error) {
        this.connection = error instanceof NotLetIn ? 'refused' : 'lost';
        await pause(1000);
      }
    }
  }

  /** Waits until the copy shows a revision. */
  async reach(revision: number) {
    while (this.connection === 'open' && (this.#update?.cursor.revision ?? 0) < revision) await pause(50);
  }

  async #connect() {
    await enter();
    this.examples = await call('examples', null);
    this.#update = undefined;
  }

  async #catchUp() {
    let cursor: Cursor = this.#update?.cursor ?? { revision: 0, project: -1, files: 0 };
    let [files, changes]: [Files, File[]] = [this.files, []];
    let update: Update;
    do {
      update = await call('watch', cursor);
      if (update.cursor.project !== cursor.project) [files, changes] = [new Files(), []];
      changes.push(...update.files);
      cursor = update.cursor;
    } while (update.more);
    [this.files, this.#update] = [files.with(changes), update];
  }
}

export const bench = new Bench();
