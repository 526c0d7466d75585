<!-- Which test, function and call the timeline is of, and how finely. A change traces again. -->
<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import Flame from '@lucide/svelte/icons/flame';
  import MessageSquareQuote from '@lucide/svelte/icons/message-square-quote';
  import Segments from '../parts/Segments.svelte';
  import type { TraceTarget, Timeline } from '../service/types';
  import { store } from '../state/store.svelte';
  import { shortName } from '../state/results';
  import { granularities, tracing } from '../state/tracing.svelte';
  import { baseName, number } from '../words';

  let { timeline }: { timeline: Timeline } = $props();

  const trace = $derived(timeline.trace);
  const tests = $derived([...new Set([...tracing.failing.map(({ id }) => id), trace.test.id])]);
  /** A function inside another is not listed. */
  const functions = $derived(
    timeline.functions.some(isTraced)
      ? timeline.functions
      : [{ path: trace.path, line: trace.line, name: trace.function }, ...timeline.functions],
  );
  /** The choices show what has been asked for, and go back if that fails. */
  let asked = $state.raw<TraceTarget>();
  const pending = $derived(asked ?? (tracing.isTracing ? tracing.status?.target : undefined));
  const wanted = $derived({ ...timeline.target, ...pending });
  const functionIndex = $derived.by(() => {
    const index = functions.findIndex(({ path, line }) => path === pending?.path && line === pending.line);
    return index >= 0 ? index : functions.findIndex(isTraced);
  });

  function isTraced({ path, line }: { path: string; line: number }) {
    return path === trace.path && line === trace.line;
  }

  async function ask(change: TraceTarget, answer: Promise<unknown> = tracing.vary(change)) {
    asked = change;
    await answer;
    asked = undefined;
  }

  function chooseFunction(index: number) {
    const { path, line, name } = functions[index] ?? {};
    void ask({ path, line: tracing.status?.changed ? 0 : line, function: name, call: 0, steps: 0 });
  }
</script>

<select
  aria-label="Test"
  title={trace.test.id}
  value={wanted.test}
  onchange={({ currentTarget: { value: test } }) => ask({ test }, tracing.followTest(test))}
>
  {#each tests as id (id)}<option value={id}>{shortName({ id })}</option>{/each}
</select>
<span class="muted">in</span>
<select
  aria-label="Function"
  title="The functions that this test runs, the most suspicious first"
  value={functionIndex}
  onchange={(event) => chooseFunction(Number(event.currentTarget.value))}
>
  {#each functions as { name, path, line }, index (index)}
    <option value={index}>{name} · {baseName(path)}:{line}</option>
  {/each}
</select>
{#if trace.calls > 1}
  <div class="calls" role="group" aria-label="Calls">
    <button
      class="quiet"
      aria-label="Previous call"
      title="Previous call ([)"
      disabled={trace.call === 1}
      onclick={() => tracing.followCall(trace.call - 1)}
    >
      <ChevronLeft size={14} />
    </button>
    <label>
      Call
      <input
        inputmode="numeric"
        style:width="calc({String(trace.calls).length}ch + 16px)"
        value={trace.call}
        onchange={({ currentTarget }) => {
          tracing.followCall(Number(currentTarget.value));
          currentTarget.value = String(trace.call);
        }}
      />
      of {number(trace.calls)}
    </label>
    <button
      class="quiet"
      aria-label="Next call"
      title="Next call (])"
      disabled={trace.call === trace.calls}
      onclick={() => tracing.followCall(trace.call + 1)}
    >
      <ChevronRight size={14} />
    </button>
  </div>
{/if}
<span class="spacer"></span>
<Segments label="Step by" options={granularities} bind:value={() => wanted.by || 'block', (by) => ask({ by })} />
<button title="These lines on the heatmap (S)" onclick={tracing.showHeat}><Flame size={14} />Heat</button>
<button
  title={store.settings?.writer ? 'Ask the writer which entries are wrong (V)' : 'Name a writer in the settings first'}
  disabled={tracing.isWorking || trace.entries.length === 0}
  onclick={tracing.askToJudge}
>
  <MessageSquareQuote size={14} />{store.settings?.writer ? 'Judge entries' : 'Set up a writer'}
</button>

<style>
  select {
    min-width: 90px;
    max-width: 260px;
    text-overflow: ellipsis;
  }
  select,
  button,
  label {
    font-size: 12px;
  }
  .calls {
    display: flex;
    align-items: center;
    white-space: nowrap;
  }
  input {
    padding-inline: 4px;
    font-variant-numeric: tabular-nums;
    text-align: center;
  }
</style>
