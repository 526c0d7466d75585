// Asking for tests and fixes, and what the Tests view shows of them.

import { call } from '../service/client';
import { keep, recall } from '../service/storage';
import type { Patch, TestOptions, TestPlan, TestRequest, TestResult } from '../service/types';
import { sentence } from '../words';
import { goTo } from './actions';
import { symptoms, symptomsOf, type Symptom } from './evidence';
import { toggled } from './lists';
import { Query } from './query.svelte';
import { store } from './store.svelte';
import { failingFirst } from './results';
import { view } from './view.svelte';

export const parts = ['suites', 'results', 'matrix', 'patches'] as const;
type Part = (typeof parts)[number];
type RunKind = Omit<TestRequest, 'options'>;

const defaults: TestOptions = {
  command: '',
  junit: '',
  lcov: '',
  each: '',
  since: '',
  trace: '',
  issue: '',
  like: '',
  budget: 60,
  testTimeout: 60,
  formula: 'ochiai',
  strategy: 'resample',
  loopback: false,
  variables: [],
  paths: [],
  editsWithoutSandbox: false,
};

const searching: RunKind = { fix: false, noTests: true };

/** Options may hold secrets and a command, so they are kept for this tab alone. */
const optionsKey = () => `options: ${store.root}`;
const offKey = () => `evidence off: ${store.root}`;

/** A sentence has a run of plain words, which the lines of a trace but for its message lack. */
const countSentences = (text: string) => text.match(/^\s*(?:[\p{L}’',]+ ){5}/gmu)?.length ?? 0;

class Testing {
  #options = $state.raw(defaults);
  /** The evidence that the user has switched off, which this tab's next runs leave out. */
  #off: Symptom[] = [];
  /** The evidence that has been switched on, until its run is shown. */
  #switched = $state.raw<Symptom[]>();
  #hasRunTests = $state(false);
  hasUndoFailed = $state(false);
  part = $state<Part>('suites');
  /** Why the last thing that was asked for here did not happen. */
  failure = $state('');
  isAsking = $state(false);
  /** What waits for the user's consent. */
  awaiting = $state.raw<{ plan: TestPlan; kind: RunKind }>();
  /** Set for a moment after the brief is put on the clipboard. */
  hasCopied = $state(false);
  #picked = $state.raw<{ run?: number; index: number }>();
  #hasAnsweredAboutEdits = false;

  readonly plan = new Query(
    () => (view.screen === 'tests' ? store.root : undefined),
    (_, signal) => call('plan', this.options, signal),
  );
  readonly isRunning = $derived(store.run?.phase === 'running');
  /** A fix can be asked of a run that has yet to end. */
  readonly canFix = $derived(!this.isAsking && !(this.isRunning && store.run?.request.fix));
  readonly listed = $derived(failingFirst(store.results));
  readonly chosen = $derived(
    (this.#picked && this.#picked.run === store.run?.id && store.results[this.#picked.index]) || this.listed[0],
  );

  get options() {
    return this.#options;
  }

  set options(options) {
    this.#options = options;
    keep(optionsKey(), JSON.stringify(options), 'sessionStorage');
  }

  /** It goes by the run, which may be from another tab, or from before the options changed. */
  readonly #shownEvidence = $derived(
    this.#switched ?? (store.heatBy === 'tests' ? symptomsOf(store.run?.request) : []),
  );

  has = (symptom: Symptom) =>
    this.isOn(symptom) || (symptom === 'tests' ? this.#hasRunTests : this.options[symptom] !== '');
  isOn = (symptom: Symptom) => this.#shownEvidence.includes(symptom);

  /** Ranks again by the evidence that is left, or by the model if none is. */
  async switchEvidence(symptom: Symptom, isOn: boolean) {
    const wanted = toggled(this.#shownEvidence, symptom, isOn);
    this.#hasRunTests = this.has('tests');
    this.#leaveOut(symptoms.filter((other) => this.has(other) && !wanted.includes(other)));
    if (wanted.every((other) => other === 'since')) {
      store.heatBy = 'model';
      return;
    }
    for (const other of wanted) {
      if (other !== 'tests' && !this.options[other])
        this.options = { ...this.options, [other]: store.run?.request.options[other] };
    }
    this.#switched = wanted;
    await this.#attempt(() => this.#begin({ fix: false, noTests: !wanted.includes('tests') }, this.#inForce()));
    this.#switched = undefined;
  }

  #leaveOut(off: Symptom[]) {
    this.#off = off;
    keep(offKey(), JSON.stringify(off), 'sessionStorage');
  }

  #inForce() {
    const left = Object.fromEntries(this.#off.flatMap((symptom) => (symptom === 'tests' ? [] : [[symptom, '']])));
    return { ...this.options, ...left };
  }

  /** Whether one key may apply it. `bugmap fix --apply` takes no other unless it is picked. */
  isRecommended = (patch: Patch) =>
    patch.id === store.run?.patches[0]?.id && patch.state === 'ready' && patch.recommended && !store.run.outdated;

  enterProject() {
    const kept = JSON.parse(recall(optionsKey(), 'sessionStorage') ?? 'null');
    this.#options = { ...defaults, ...(kept ?? store.run?.request.options), like: '' };
    this.#off = JSON.parse(recall(offKey(), 'sessionStorage') ?? '[]');
    this.#hasRunTests = store.run?.request.noTests === false;
    this.part = store.run ? 'results' : 'suites';
    this.failure = '';
    this.#hasAnsweredAboutEdits = false;
  }

  show(part: Part) {
    this.part = part;
    goTo('tests');
  }

  choose({ index }: TestResult) {
    this.#picked = { run: store.run?.id, index };
  }

  showOutput(result: TestResult) {
    this.choose(result);
    this.show('results');
  }

  /** Keeps options that the server accepts. */
  async configure(options: TestOptions) {
    await call('plan', options);
    this.#leaveOut(this.#off.filter((symptom) => symptom === 'tests' || options[symptom] === this.options[symptom]));
    this.options = options;
    this.failure = '';
  }

  /** Searches by a stack trace or a bug report, and keeps it for later runs. An empty text removes both, and starts nothing. */
  async setIssue(text: string) {
    const given = text.trim();
    if (!given && !this.has('issue') && !this.has('trace'))
      throw new Error('say what goes wrong, and quote any message');
    const isTrace = await this.#isTrace(given);
    const options = {
      ...this.options,
      ...(given ? { [isTrace ? 'trace' : 'issue']: given } : { issue: '', trace: '' }),
    };
    if (given) await this.#start(searching, options);
    this.options = options;
    this.#leaveOut(this.#off.filter((symptom) => symptom === 'since'));
    if (!given && store.evidence.isSearch) store.heatBy = 'model';
    this.failure = '';
  }

  /** A report that holds a trace is still a report, whose frames count too. */
  async #isTrace(text: string) {
    if (!text || countSentences(text) > 0) return false;
    const [plan] = await Promise.allSettled([call('plan', { ...defaults, trace: text })]); // it fails with no frame
    return plan.status === 'fulfilled';
  }

  /** Searches for code that resembles a line or, if that has just been changed, what it was before. */
  findLike = (path: string, line: number) =>
    this.#attempt(() => this.#start(searching, { ...defaults, like: `${path}:${line}` }));

  /** Asks for the last ranking anew. */
  again = () =>
    store.evidence.isSearch ? this.#attempt(() => this.#start(searching, store.run?.request.options)) : this.run();

  run = () => this.#ask({ fix: false, noTests: false });
  fix = () => this.#ask({ fix: true, noTests: false });
  fixByLDB = () => ((this.options = { ...this.options, strategy: 'ldb' }), this.fix());
  guess = () => this.#ask({ fix: true, noTests: true });
  stop = () => this.#attempt(() => call('stopTests', null));
  apply = ({ id }: Patch) => this.#attempt(async () => store.waitFor(await call('apply', id)));
  undo = () =>
    this.#attempt(async () => {
      this.hasUndoFailed = true;
      await store.waitFor(await call('undo', null));
      this.hasUndoFailed = false;
    });
  keepChanges = () => this.#attempt(() => call('keepChanges', null));

  copyBrief = () =>
    this.#attempt(async () => {
      await navigator.clipboard.writeText(await call('brief', null));
      this.hasCopied = true;
      setTimeout(() => (this.hasCopied = false), 3000);
    });

  distrust = () =>
    this.#attempt(async () => {
      const { root } = await call('plan', this.options);
      await call('trust', { root, trusted: false });
      this.plan.retry();
      this.show('suites');
    });

  async consent(plan: TestPlan, kind: RunKind, editsWithoutSandbox: boolean) {
    await call('trust', { root: plan.root, trusted: true });
    this.options = { ...this.options, editsWithoutSandbox };
    this.#hasAnsweredAboutEdits = true;
    await this.#start(kind);
  }

  #ask(kind: RunKind) {
    goTo('tests');
    return this.#attempt(async () => {
      const plan = await call('plan', this.options);
      const asksAboutEdits =
        plan.sandbox === 'none' && !this.options.editsWithoutSandbox && !this.#hasAnsweredAboutEdits;
      if (kind.noTests || plan.suites.length === 0 || (plan.trusted && !asksAboutEdits)) return this.#start(kind);
      this.awaiting = { plan, kind };
      view.dialog = 'trust';
    });
  }

  async #begin(kind: RunKind, options: TestOptions) {
    await store.waitFor(await call('test', { ...kind, options }));
    store.heatBy = 'tests';
    if (store.run?.request.noTests === false) this.#hasRunTests = true;
  }

  async #start(kind: RunKind, options = this.#inForce()) {
    await this.#begin(kind, options);
    this.show(kind.fix ? 'patches' : store.run?.request.noTests && !store.evidence.isSearch ? 'matrix' : 'results');
  }

  async #attempt(action: () => Promise<unknown>) {
    if (this.isAsking) return;
    this.failure = '';
    this.hasUndoFailed = false;
    this.isAsking = true;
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
