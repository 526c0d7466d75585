// Asking for a trace and for judgements, and which entry of the timeline is on screen.

import { call } from '../service/client';
import type { TraceTarget, Entry, Timeline } from '../service/types';
import { counterpart } from '../timeline/entries';
import { goTo } from './actions';
import { Query } from './query.svelte';
import { store } from './store.svelte';
import { messages } from './messages.svelte';
import { isEvidence } from './results';
import { testing } from './testing.svelte';
import { focusOn, view } from './view.svelte';

export const granularities = ['block', 'line', 'function'] as const;
/** core.DefaultSteps and core.MostSteps. */
const [defaultSteps, mostSteps] = [1000, 20000];

class Tracing {
  /** What the user has said that the function should do. */
  spec = $state('');
  #place = $state.raw<{ timeline: Timeline; entry: Entry }>();
  /** The entry that an address names, until the user chooses one or asks for another trace. */
  #linked = $state<number>();

  readonly status = $derived(store.run?.trace ?? undefined);
  readonly isWorking = $derived(this.status?.phase === 'running');
  readonly failing = $derived(store.results.filter(isEvidence));
  readonly #id = $derived(this.status?.timeline);
  readonly answer = new Query(
    () => (this.#id ? [store.root, store.run?.id].join() : undefined),
    (_, signal) => (void this.#id, call('timeline', null, signal)),
  );
  readonly timeline = $derived(this.answer.value ?? undefined);
  /** It lasts until the new timeline has come. */
  readonly isTracing = $derived(this.status?.task === 'trace' && (this.isWorking || this.answer.isPending));
  readonly isShown = $derived(view.screen === 'timeline' && this.timeline !== undefined);
  readonly entries = $derived(this.timeline?.trace.entries ?? []);

  /** It keeps its place when judgements come, and when the same call is traced in another way. */
  readonly entry = $derived.by(() => {
    const now = this.timeline;
    const then = this.#place;
    if (this.#linked) return this.entries[this.#linked - 1] ?? this.entries[0];
    if (!now || !then || callOf(now) !== callOf(then.timeline)) return this.entries[0];
    if (now.recording === then.timeline.recording) return this.entries[then.entry.number - 1];
    return counterpart(then.entry, then.timeline.trace.entries, this.entries);
  });
  readonly number = $derived(this.entry?.number ?? this.#linked);
  readonly judgedWrong = $derived(this.entries.filter(({ verdict }) => verdict?.correct === false));
  /** The next limit of steps, if the trace was cut and there is one. */
  readonly moreSteps = $derived.by(() => {
    const steps = this.timeline?.target.steps || defaultSteps;
    return this.timeline?.trace.cut && steps < mostSteps ? Math.min(5 * steps, mostSteps) : undefined;
  });

  choose(entry: Entry | undefined) {
    if (!entry || !this.timeline) return;
    this.#place = { timeline: this.timeline, entry };
    this.#linked = undefined;
  }

  goToNumber(number: number) {
    this.#linked = number;
  }

  step(by: number) {
    this.choose(this.entries[(this.entry?.number ?? 1) - 1 + by]);
  }

  /** Passes over the entries of deeper calls. */
  stepOver(direction: 1 | -1) {
    const { number = 1, depth = 0 } = this.entry ?? {};
    const ahead = direction > 0 ? this.entries.slice(number) : this.entries.slice(0, number - 1).reverse();
    this.choose(ahead.find((entry) => entry.depth <= depth));
  }

  /** Goes to the next of some entries, or round to the first. */
  chooseNext(among: Entry[]) {
    this.choose(among.find(({ number }) => number > (this.entry?.number ?? 0)) ?? among[0]);
  }

  async trace(target: TraceTarget) {
    this.choose(this.entry);
    this.#linked = undefined;
    const request = { target: { by: this.timeline?.target.by, ...target }, options: testing.options };
    if (await messages.attempt(call('trace', request).then((revision) => store.waitFor(revision)))) goTo('timeline');
  }

  /** Traces the same with a difference. In a file that has changed, the function's name outlasts its line. */
  vary(change: TraceTarget) {
    return this.trace({ ...this.timeline?.target, ...(this.status?.changed && { line: 0 }), ...change });
  }

  followFurther = () => this.vary({ steps: this.moreSteps });
  stop = () => messages.attempt(call('stopTrace', null));

  /** Stays in the function if the test runs it, and else goes to the most suspicious one that it does run. */
  async followTest(test: string) {
    const place = { path: this.timeline?.trace.path ?? '', line: this.entries[0]?.line ?? 0 };
    const ran = await call('coveringTests', place).catch(() => []); // the trace will meet the same trouble, and tell of it
    await (ran.some((index) => store.results[index]?.id === test)
      ? this.vary({ test, call: 0 })
      : this.trace({ test }));
  }

  followCall(wanted: number) {
    const { call = 0, calls = 0 } = this.timeline?.trace ?? {};
    const nearest = Math.min(Math.max(Math.round(wanted), 1), calls);
    if (nearest !== call && nearest > 0) void this.vary({ call: nearest });
  }

  askToJudge = async () => {
    await focusOn('main'); // which the dialog gives the keyboard back to
    view.dialog = store.settings?.writer ? 'judge' : 'settings';
  };

  async judge() {
    await store.waitFor(await call('judge', this.spec));
  }

  showHeat = () => {
    if (!this.timeline) return;
    store.heatBy = 'tests';
    view.show(this.timeline.trace.path, this.entry?.line);
    void focusOn('main');
  };
}

const callOf = ({ trace }: Timeline) => [trace.test.id, trace.path, trace.line, trace.call].join();

export const tracing = new Tracing();
