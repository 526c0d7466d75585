// Asking for tests and fixes, and what the Tests view shows of them.

import { call } from '../service/client';
import type { Patch, TestOptions, TestPlan, TestRequest, TestResult } from '../service/types';
import { sentence } from '../words';
import { goTo } from './actions';
import { Answer } from './answer.svelte';
import { bench } from './bench.svelte';
import { failingFirst } from './results';
import { view } from './view.svelte';

export const parts = ['suites', 'results', 'matrix', 'patches'] as const;
type Part = (typeof parts)[number];
type Wish = Omit<TestRequest, 'options'>;

const defaults: TestOptions = {
  command: '',
  junit: '',
  lcov: '',
  each: '',
  since: '',
  trace: '',
  budget: 60,
  testTimeout: 60,
  formula: 'ochiai',
  strategy: 'resample',
  loopback: false,
  variables: [],
  paths: [],
  bareEdits: false,
};

class Testing {
  options = $state.raw(defaults);
  part = $state<Part>('suites');
  /** Why the last thing that was asked for here did not happen. */
  failure = $state('');
  isAsking = $state(false);
  /** What waits for the user's consent. */
  awaiting = $state.raw<{ plan: TestPlan; wish: Wish }>();
  #picked = $state.raw<{ run?: number; index: number }>();
  #hasAnsweredAboutEdits = false;

  readonly plan = new Answer(
    () => (view.screen === 'tests' ? bench.root : undefined),
    (_, signal) => call('plan', this.options, signal),
  );
  readonly isRunning = $derived(bench.run?.phase === 'running');
  /** A fix can be asked of a run that has yet to end. */
  readonly canFix = $derived(!this.isAsking && !(this.isRunning && bench.run?.request.fix));
  readonly listed = $derived(failingFirst(bench.results));
  readonly chosen = $derived(
    (this.#picked && this.#picked.run === bench.run?.id && bench.results[this.#picked.index]) || this.listed[0],
  );

  enterProject() {
    [this.options, this.part] = [bench.run?.request.options ?? defaults, bench.run ? 'results' : 'suites'];
    [this.failure, this.#hasAnsweredAboutEdits] = ['', false];
  }

  show(part: Part) {
    this.part = part;
    goTo('tests');
  }

  choose({ index }: TestResult) {
    this.#picked = { run: bench.run?.id, index };
  }

  showOutput(result: TestResult) {
    this.choose(result);
    this.show('results');
  }

  /** Keeps options that the workbench accepts. */
  async configure(options: TestOptions) {
    await call('plan', options);
    [this.options, this.failure] = [options, ''];
  }

  run = () => this.#ask({ fix: false, noTests: false });
  fix = () => this.#ask({ fix: true, noTests: false });
  fixByLDB = () => ((this.options = { ...this.options, strategy: 'ldb' }), this.fix());
  guess = () => this.#ask({ fix: true, noTests: true });
  stop = () => this.#attempt(() => call('stopTests', null));
  apply = ({ id }: Patch) => this.#attempt(async () => bench.reach(await call('apply', id)));
  undo = () => this.#attempt(async () => bench.reach(await call('undo', null)));

  distrust = () =>
    this.#attempt(async () => {
      const { root } = await call('plan', this.options);
      await call('trust', { root, trusted: false });
      this.plan.retry();
      this.show('suites');
    });

  async consent(plan: TestPlan, wish: Wish, bareEdits: boolean) {
    await call('trust', { root: plan.root, trusted: true });
    [this.options, this.#hasAnsweredAboutEdits] = [{ ...this.options, bareEdits }, true];
    await this.#start(wish);
  }

  #ask(wish: Wish) {
    goTo('tests');
    return this.#attempt(async () => {
      const plan = await call('plan', this.options);
      const asksAboutEdits = plan.sandbox === 'none' && !this.options.bareEdits && !this.#hasAnsweredAboutEdits;
      if (wish.noTests || plan.suites.length === 0 || (plan.trusted && !asksAboutEdits)) return this.#start(wish);
      [this.awaiting, view.dialog] = [{ plan, wish }, 'trust'];
    });
  }

  async #start(wish: Wish) {
    await bench.reach(await call('test', { ...wish, options: this.options }));
    bench.heatBy = 'tests';
    this.show(wish.fix ? 'patches' : bench.run?.request.noTests ? 'matrix' : 'results');
  }

  async #attempt(action: () => Promise<unknown>) {
    if (this.isAsking) return;
    [this.failure, this.isAsking] = ['', true];
    try {
      await action();
    } catch (error) {
      this.failure = sentence(error);
      goTo('tests');
    }
    this.isAsking = false;
  }
}

export const testing = new Testing();
