// The page's copy of the server's state.

import { call, enter, Unauthorized } from '../service/client';
import type { SuspectFile, Cursor, Example, File, TestResult, Update, Method } from '../service/types';
import { drafts } from './drafts.svelte';
import { evidenceOf } from './evidence';
import { Files } from './files';

const pause = (milliseconds: number) => new Promise((resume) => setTimeout(resume, milliseconds));

function withResults(results: readonly TestResult[], changes?: TestResult[]) {
  if (!changes) return results;
  const merged = [...results];
  for (const result of changes) merged[result.index] = result;
  return merged;
}

class Store {
  connection = $state<'opening' | 'open' | 'lost' | 'refused'>('opening');
  /** Those of the latest run, by their index. */
  results = $state.raw<readonly TestResult[]>([]);
  suspectFiles = $state.raw<readonly SuspectFile[]>([]);
  /** The ranking that the user wants, if there are two. */
  heatBy = $state<'tests' | 'model'>('tests');
  #scanned = $state.raw(new Files());
  examples = $state.raw<Example[]>([]);
  #update = $state.raw<Update>();
  #staticMethods = $state.raw<Method[]>([]);
  #awaitingUpdate: (() => void)[] = [];

  readonly settings = $derived(this.#update?.settings);
  readonly reader = $derived(this.#update?.reader);
  readonly project = $derived(this.#update?.project);
  readonly recent = $derived(this.#update?.recent ?? []);
  readonly notices = $derived(this.#update?.notices ?? []);
  readonly methods = $derived(this.reader?.methods ?? this.#staticMethods);
  readonly root = $derived(this.project?.root);
  readonly run = $derived(this.project?.run ?? undefined);
  /** Changes when the tests' ranking does, and is 0 with none. */
  readonly ranked = $derived(this.run?.ranked ?? 0);
  /** The files as the tests rank them, for as long as that holds for any. */
  readonly filesByTests = $derived.by(() => {
    const current = this.suspectFiles.filter((file) => !file.outdated);
    return current.length > 0 ? this.#scanned.rankedBy(current) : undefined;
  });
  readonly evidence = $derived(evidenceOf(this.run?.request));
  readonly isRankedByTests = $derived(this.heatBy === 'tests' && this.filesByTests !== undefined);
  readonly files = $derived((this.isRankedByTests && this.filesByTests) || this.#scanned);
  readonly isBusy = $derived(
    this.run?.phase === 'running' ||
      this.run?.trace?.phase === 'running' ||
      this.reader?.phase === 'downloading' ||
      this.project?.phase === 'listing' ||
      this.project?.phase === 'scanning',
  );

  /** Keeps the copy up to date for as long as the page is open. */
  async follow() {
    for (;;) {
      try {
        if (this.connection !== 'open') await this.#connect();
        await this.#catchUp();
        this.connection = 'open';
      } catch (error) {
        this.connection = error instanceof Unauthorized ? 'refused' : 'lost';
      }
      for (const resume of this.#awaitingUpdate.splice(0)) resume();
      await pause(this.connection === 'open' ? 100 : 1000); // a fast scan costs ten updates a second, not thousands
    }
  }

  /** Shows a scan that is over, with no server to follow. */
  showStatic(files: File[], methods: Method[]) {
    this.#scanned = new Files().with(files);
    this.#staticMethods = methods;
  }

  /** Waits until the copy shows a revision, and no longer, so that no key comes between that and what the caller does. */
  async waitFor(revision: number) {
    while (this.connection === 'open' && (this.#update?.cursor.revision ?? 0) < revision)
      await new Promise<void>((resume) => this.#awaitingUpdate.push(resume));
  }

  async #connect() {
    await enter();
    await drafts.load();
    this.examples = await call('examples', null);
    this.#update = undefined;
  }

  async #catchUp() {
    let cursor: Cursor = this.#update?.cursor ?? { revision: 0, project: -1, files: 0 };
    let [files, changes]: [Files, File[]] = [this.#scanned, []];
    let run = this.run?.id;
    let results = this.results;
    let suspects = this.suspectFiles;
    let update: Update;
    do {
      update = await call('watch', cursor);
      const isNewProject = update.cursor.project !== cursor.project;
      if (isNewProject) [files, changes] = [new Files(), []];
      if (isNewProject || update.project?.run?.id !== run) [run, results, suspects] = [update.project?.run?.id, [], []];
      results = withResults(results, update.results);
      suspects = update.suspectFiles ?? suspects;
      changes.push(...update.files);
      cursor = update.cursor;
    } while (update.more);
    this.#scanned = files.with(changes);
    this.results = results;
    this.suspectFiles = suspects;
    this.#update = update;
  }
}

export const store = new Store();
