// Asking for a trace and for verdicts, and which entry of the timeline is in sight.

import { call } from '../service/client';
import type { Aim, Entry, Timeline } from '../service/types';
import { counterpart } from '../timeline/entries';
import { goTo } from './actions';
import { Answer } from './answer.svelte';
import { bench } from './bench.svelte';
import { messages } from './messages.svelte';
import { isEvidence } from './results';
import { testing } from './testing.svelte';
import { focusOn, view } from './view.svelte';

export const granularities = ['block', 'line', 'function'] as const;
/** verify.DefaultSteps and verify.MostSteps. */
const [defaultSteps, mostSteps] = [1000, 20000];

class Tracing {
  /** What the user has said that the function should do. */
  spec = $state('');
  #place = $state.raw<{ timeline: Timeline; entry: Entry }>();

  readonly status = $derived(bench.run?.trace ?? undefined);
  readonly isWorking = $derived(this.status?.phase === 'running');
  readonly failing = $derived(bench.results.filter(isEvidence));
  readonly #id = $derived(this.status?.timeline);
  readonly answer = new Answer(
    () => (this.#id ? [bench.root, bench.run?.id].join() : undefined),
    (_, signal) => (void this.#id, call('timeline', null, signal)),
  );
  readonly timeline = $derived(this.answer.value ?? undefined);
  /** It lasts until the new timeline has come. */
  readonly isTracing = $derived(this.status?.errand === 'trace' && (this.isWorking || this.answer.isPending));
  readonly isInSight = $derived(view.screen === 'timeline' && this.timeline !== undefined);
  readonly entries = $derived(this.timeline?.trace.entries ?? []);

  /** It keeps its place when verdicts come, and when the same call is traced in another way. */
  readonly entry = $derived.by(() => {
    const [now, then] = [this.timeline, this.#place];
    if (!now || !then || callOf(now) !== callOf(then.timeline)) return this.entries[0];
    if (now.recording === then.timeline.recording) return this.entries[then.entry.number - 1];
    return counterpart(then.entry, then.timeline.trace.entries, this.entries);
  });
  readonly doubted = $derived(this.entries.filter(({ verdict }) => verdict?.correct === false));
  /** The next limit of steps, if the trace was cut and there is one. */
  readonly moreSteps = $derived.by(() => {
    const steps = this.timeline?.aim.steps || defaultSteps;
    return this.timeline?.trace.cut && steps < mostSteps ? Math.min(5 * steps, mostSteps) : undefined;
  });

  choose(entry: Entry | undefined) {
    if (entry && this.timeline) this.#place = { timeline: this.timeline, entry };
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

  async trace(aim: Aim) {
    const request = { aim: { by: this.timeline?.aim.by, ...aim }, options: testing.options };
    if (await messages.attempt(call('trace', request).then((revision) => bench.reach(revision)))) goTo('timeline');
  }

  /** Traces the same with a difference. In a file that has changed, the function's name outlasts its line. */
  vary(change: Aim) {
    return this.trace({ ...this.timeline?.aim, ...(this.status?.changed && { line: 0 }), ...change });
  }

  followFurther = () => this.vary({ steps: this.moreSteps });
  stop = () => messages.attempt(call('stopTrace', null));

  /** Stays in the function if the test runs it, and else goes to the most suspicious one that it does run. */
  async followTest(test: string) {
    const place = { path: this.timeline?.trace.path ?? '', line: this.entries[0]?.line ?? 0 };
    const ran = await call('behind', place).catch(() => []); // the trace will meet the same trouble, and tell of it
    await (ran.some((index) => bench.results[index]?.id === test)
      ? this.vary({ test, call: 0 })
      : this.trace({ test }));
  }

  followCall(wanted: number) {
    const { call = 0, calls = 0 } = this.timeline?.trace ?? {};
    const nearest = Math.min(Math.max(Math.round(wanted), 1), calls);
    if (nearest !== call && nearest > 0) void this.vary({ call: nearest });
  }

  askForVerdicts = async () => {
    await focusOn('main'); // which the dialog gives the keyboard back to
    view.dialog = bench.settings?.writer ? 'verdicts' : 'settings';
  };

  async judge() {
    await bench.reach(await call('judge', this.spec));
  }

  showHeat = () => {
    if (!this.timeline) return;
    bench.heatBy = 'tests';
    view.show(this.timeline.trace.path, this.entry?.line);
    void focusOn('main');
  };
}

const callOf = ({ trace }: Timeline) => [trace.test.id, trace.path, trace.line, trace.call].join();

export const tracing = new Tracing();
