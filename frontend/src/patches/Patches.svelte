<!-- The fixes that were found, the best first, or why there are none. -->
<script lang="ts">
  import Empty from '../parts/Empty.svelte';
  import { store } from '../state/store.svelte';
  import { isEvidence } from '../state/results';
  import { testing } from '../state/testing.svelte';
  import { focusOn, view } from '../state/view.svelte';
  import PatchCard from './PatchCard.svelte';

  const cautions: Record<string, string> = {
    'passes all tests': 'Passing is not proof: read a patch before you keep it.',
    'passes some': 'No edit passed every test. These may still point at the fault.',
    unchecked:
      'No test has run these. They are only what the model finds more natural, and in working code most are wrong.',
  };
  const run = $derived(store.run);
  const best = $derived(run?.patches[0]);
  const hasPatches = $derived(best !== undefined);

  $effect(() => {
    if (hasPatches && document.activeElement === document.body) void focusOn('main');
  });
</script>

{#if run && best}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (it may scroll) -->
  <section aria-label="Patches" tabindex="0" data-focus="main">
    <p class="muted">{cautions[best.verdict]} {run.patches.length > 1 ? 'They are alternatives: apply one.' : ''}</p>
    {#each run.patches as patch, index (patch.id)}<PatchCard {patch} place={index + 1} />{/each}
  </section>
{:else if !run?.request.fix}
  <Empty title="No fix has been looked for">
    bugmap tries small edits at the hottest lines, on a copy, and shows those that the tests accept. It never edits a
    test.
    {#snippet actions()}<button onclick={testing.fix}>Look for one<kbd>I</kbd></button>{/snippet}
  </Empty>
{:else if run.phase === 'running'}
  <Empty title="Looking for a fix…">Each patch comes here as soon as it has been checked.</Empty>
{:else if run.phase !== 'done'}
  <Empty title="No patch was found">
    The search {run.phase === 'failed' ? 'failed' : 'was stopped'} before it had one.
    {#snippet actions()}<button onclick={testing.fix}>Try again</button>{/snippet}
  </Empty>
{:else if run.request.noTests && run.outOfTime}
  <Empty title="Time ran out">The model had found no slip by then. A larger budget lets it read more.</Empty>
{:else if run.request.noTests}
  <Empty title="The model found no slip">It is sure enough of no change. A failing test lets it try far more.</Empty>
{:else if !store.results.some(isEvidence) && run.unexplained}
  <Empty title="No fix was looked for">
    {run.unexplained}.
    {#snippet actions()}<button onclick={() => (view.dialog = 'test options')}>Options</button>{/snippet}
  </Empty>
{:else if store.results.length === 0}
  <Empty title="No fix was looked for">No test ran. The notes below say why.</Empty>
{:else if !store.results.some(isEvidence)}
  <Empty title="Nothing to fix">
    The tests that ran pass.
    {#snippet actions()}<button onclick={testing.guess}>Look for slips</button>{/snippet}
  </Empty>
{:else}
  <Empty title={run.outOfTime ? 'Time ran out' : run.edits > 0 ? 'No small edit helps' : 'No edit was run'}>
    The ranking still shows where to look. A larger budget, a passing commit, or a writer in the settings may find more.
    {#snippet actions()}
      <button onclick={() => testing.show('matrix')}>See the hottest lines</button>
      {#if store.settings?.writer && run.request.options.strategy !== 'ldb'}
        <button onclick={testing.fixByLDB}>Have the writer debug a trace (LDB)</button>
      {/if}
      <button onclick={() => (view.dialog = 'test options')}>Options</button>
    {/snippet}
  </Empty>
{/if}

<style>
  section {
    display: grid;
    flex: 1;
    grid-auto-rows: max-content;
    grid-template-columns: 100%;
    gap: 12px;
    padding: 12px;
    overflow: auto;
  }
</style>
