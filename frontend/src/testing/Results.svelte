<!-- Every test, the failing ones first, beside the output of the chosen one. -->
<script lang="ts">
  import Empty from '../parts/Empty.svelte';
  import List from '../parts/List.svelte';
  import { store } from '../state/store.svelte';
  import { labelOf, shortName } from '../state/results';
  import { testing } from '../state/testing.svelte';
  import { focusOn } from '../state/view.svelte';
  import { count, duration } from '../words';
  import NotRun from './NotRun.svelte';
  import Outcome from './Outcome.svelte';
  import Output from './Output.svelte';

  let filter = $state('');
  const items = $derived.by(() => {
    const wanted = filter.trim().toLowerCase();
    return testing.listed.filter((test) =>
      `${test.id} ${test.outcome} ${labelOf(test) ?? ''}`.toLowerCase().includes(wanted),
    );
  });
  const hasResults = $derived(store.results.length > 0);

  // The list is not there to take the keyboard until a test has ended.
  $effect(() => {
    if (hasResults && document.activeElement === document.body) void focusOn('main');
  });
</script>

{#if !store.run}
  <NotRun />
{:else if testing.chosen}
  <div class="results">
    <div class="tests">
      {#if items.length > 0}
        <List
          label="Tests, failing first"
          focus="main"
          {items}
          rowHeight={28}
          chosen={items.indexOf(testing.chosen)}
          chosenKey={testing.chosen.index}
          choose={(result) => testing.choose(result)}
        >
          {#snippet row(result)}
            <Outcome {result} />
            <span class="clipped spacer" title={result.id}>{shortName(result)}</span>
            {#if labelOf(result)}<span class="tag">{labelOf(result)}</span>{/if}
            <span class="time muted">{duration(result.seconds)}</span>
          {/snippet}
        </List>
      {:else}
        <Empty title="No test matches">Try part of a name, or an outcome such as “failed”.</Empty>
      {/if}
      <div class="footer">
        <span class="muted spacer">{count(items.length, 'test')}</span>
        <input aria-label="Filter the tests" placeholder="Filter" bind:value={filter} />
      </div>
    </div>
    <Output run={store.run.id} result={testing.chosen} />
  </div>
{:else if testing.isRunning}
  <Empty title="No test has ended yet">Each result comes here as its test ends.</Empty>
{:else if store.run.request.noTests}
  <Empty title="No test was run">This run went by {store.run.ranked ? 'the pasted trace and ' : ''}the model.</Empty>
{:else}
  <Empty title="No test ended">
    {#if store.run.phase === 'stopped'}The run was stopped before any did.
    {:else if store.run.error}The message above says why.
    {:else}The notes below say why. The options can give the suite another command, or what the sandbox keeps from it.{/if}
    {#snippet actions()}<button onclick={testing.run}>Try again</button>{/snippet}
  </Empty>
{/if}

<style>
  .results {
    display: flex;
    flex: 1;
    min-height: 0;
  }
  .tests {
    display: flex;
    flex: none;
    flex-direction: column;
    width: clamp(220px, 36%, 440px);
    border-right: 1px solid var(--border);
  }
  .time {
    flex: none;
    font-size: 11px;
    font-variant-numeric: tabular-nums;
  }
  input {
    width: 55%;
    min-height: 22px;
    padding-block: 0;
  }
</style>
