<!-- How far the run has come, or how it ended. -->
<script lang="ts">
  import Meter from '../parts/Meter.svelte';
  import Prose from '../parts/Prose.svelte';
  import type { RunStatus } from '../service/types';
  import { store } from '../state/store.svelte';
  import { tally } from '../state/results';
  import { testing } from '../state/testing.svelte';
  import { view } from '../state/view.svelte';
  import { baseName, count, number } from '../words';
  import Doubts from './Doubts.svelte';

  let { run }: { run: RunStatus } = $props();

  const endings = { done: 'Done', stopped: 'Stopped', failed: 'The run failed' };
  const [headline = '', ...output] = $derived(run.error.split('\n'));
  const edits = $derived(
    run.edits > 0 &&
      `${count(run.edits, 'edit')} tried${run.untried > 0 ? `, ${number(run.untried)} not reached` : ''}`,
  );
  const isOutdated = $derived(run.outdated);
  // A changed file is left out of the ranking, and may have had the hottest line.
  const isWhole = $derived(!store.suspectFiles.some((file) => file.outdated));
  const leader = $derived(isWhole ? store.filesByTests?.ranking.findings[0] : undefined);
</script>

<div class="state">
  <strong class="clipped" role="status" aria-label="Run">
    {run.phase === 'running' ? `${run.stage}…` : endings[run.phase]}
  </strong>
  {#if run.phase === 'running' && run.total > 0}<Meter label={run.stage} share={run.done / run.total} />{/if}
  <span class="muted clipped spacer">
    {[
      isOutdated && testing.listed.length > 0 ? `Before the change: ${tally(testing.listed)}` : tally(testing.listed),
      edits,
    ]
      .filter(Boolean)
      .join(' · ')}
  </span>
  {#if isOutdated}<span class="muted clipped">The project has changed since.</span>{/if}
  {#if leader}
    <button class="link" onclick={() => ((store.heatBy = 'tests'), view.show(leader.path, leader.line))}>
      Hottest{run.phase === 'running' ? ' so far' : ''}: {baseName(leader.path)}:{leader.line}
    </button>
  {/if}
  {#if run.phase === 'running'}<button class="stop" onclick={testing.stop}>Stop</button>{/if}
</div>
{#if run.confidence && !isOutdated}<p class="confidence">{run.confidence}</p>{/if}
<Doubts />
{#if run.error}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (it may scroll) -->
  <div class="error" role="alert" tabindex="0">
    <p class="danger"><Prose text={headline} /></p>
    {#if output.length > 0}<pre>{output.join('\n')}</pre>{/if}
  </div>
{/if}

<style>
  .state {
    display: flex;
    flex: none;
    align-items: center;
    gap: 12px;
    height: 36px;
    padding: 0 12px;
    border-bottom: 1px solid var(--border);
    background: var(--panel);
    font-variant-numeric: tabular-nums;
  }
  strong {
    font-weight: 600;
  }
  .confidence {
    flex: none;
    padding: 7px 12px;
    border-bottom: 1px solid var(--border);
    overflow-wrap: anywhere;
  }
  .stop {
    font-size: 12px;
  }
  .error {
    display: grid;
    flex: none;
    gap: 8px;
    max-height: 45%;
    padding: 12px;
    overflow: auto;
    border-bottom: 1px solid var(--border);
  }
</style>
