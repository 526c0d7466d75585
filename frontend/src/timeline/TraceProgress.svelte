<!-- How far a trace or its judgement has come, or else how the test and the call ended. -->
<script lang="ts">
  import Meter from '../parts/Meter.svelte';
  import type { Trace, TraceStatus } from '../service/types';
  import { store } from '../state/store.svelte';
  import { tracing } from '../state/tracing.svelte';
  import { focusOn } from '../state/view.svelte';
  import { number } from '../words';
  import { abridge, exitWords } from './entries';

  let { status, trace }: { status: TraceStatus; trace?: Trace } = $props();

  const isWaiting = $derived(status.stage === 'Waiting for the tests' && store.run?.phase === 'running');
  const judged = $derived(trace?.entries.filter(({ verdict }) => verdict).length ?? 0);
</script>

<div class="progress">
  <span class="clipped spacer" role="status" aria-label="Trace">
    {#if status.phase === 'running'}
      <strong>{status.stage}…</strong>
      {#if isWaiting}<span class="muted">{store.run?.stage}</span>{/if}
    {:else if trace}
      {#if status.phase === 'stopped'}<strong>Stopped.</strong>{/if}
      {#if trace.exit}
        <strong>The call <code>{abridge(exitWords(trace.exit), 60)}</code></strong> ·
      {/if}
      <span title={trace.test.message}>
        The test {trace.test.outcome}
        {#if trace.test.assertion}at <code>{trace.test.assertion}</code>{/if}
        <span class="muted">{trace.test.message?.split('\n')[0]}</span>
      </span>
    {/if}
  </span>
  {#if status.phase === 'running'}
    {#if status.total > 0}<Meter label={status.stage} share={status.done / status.total} />{/if}
    <button onclick={tracing.stop}>Stop</button>
  {:else if tracing.judgedWrong.length > 0}
    <button
      class="link"
      title="Go to the next (W)"
      onclick={() => (tracing.chooseNext(tracing.judgedWrong), focusOn('main'))}
    >
      Judged wrong: {number(tracing.judgedWrong.length)} of {number(judged)}
    </button>
  {:else if judged > 0}
    <span class="muted summary">Judged wrong: 0 of {number(judged)}</span>
  {/if}
</div>

<style>
  .progress {
    display: flex;
    flex: none;
    align-items: center;
    gap: 12px;
    height: 36px;
    padding: 0 12px;
    border-bottom: 1px solid var(--border);
    background: var(--panel);
  }
  strong,
  strong code {
    font-weight: 600;
  }
  button,
  .summary {
    flex: none;
    font-size: 12px;
  }
  span[title] .muted,
  strong + .muted {
    margin-left: 6px;
  }
</style>
