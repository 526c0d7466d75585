<!-- Which test ran which of the hottest lines, and the counts and scores that follow. -->
<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import Empty from '../parts/Empty.svelte';
  import Segments from '../parts/Segments.svelte';
  import { call } from '../service/client';
  import { Query } from '../state/query.svelte';
  import { store } from '../state/store.svelte';
  import { testing } from '../state/testing.svelte';
  import { count, formulaNames, number } from '../words';
  import { columnsOf } from './columns';
  import MatrixTable from './MatrixTable.svelte';
  import NotRun from './NotRun.svelte';

  /** In pixels: a test's column, and all the other columns at their narrowest. */
  const [columnWidth, otherColumns] = [24, 660];
  let order = $state<'overall' | 'spectrum'>('overall');
  let width = $state(0);
  let wantedPage = $state(0);

  const answer = Query.owned(
    () => (store.ranked ? String(store.run?.id) : undefined),
    (_, signal) => (void store.ranked, call('matrix', order === 'spectrum', signal)),
  );
  const matrix = $derived(answer.value);
  const room = $derived(Math.max(Math.floor((width - otherColumns) / columnWidth), 4));
  const columns = $derived(columnsOf(matrix?.rows ?? [], store.results, room));
  const pages = $derived(Math.max(Math.ceil(columns.length / room), 1));
  const page = $derived(Math.min(wantedPage, pages - 1));
  const tests = $derived(columns.reduce((sum, column) => sum + column.tests, 0));
</script>

{#if !store.run}
  <NotRun />
{:else if answer.error}
  <Empty title="The matrix cannot be shown">{answer.error}</Empty>
{:else if store.ranked}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (it may scroll) -->
  <section aria-label="Matrix" aria-busy={answer.isPending} tabindex="0" data-focus="main" bind:clientWidth={width}>
    {#if matrix}
      <MatrixTable
        {matrix}
        columns={columns.slice(page * room, (page + 1) * room)}
        formula={formulaNames[store.run.formula || 'ochiai']}
      />
    {/if}
  </section>
  <div class="footer">
    <span class="muted">Rank by</span>
    <Segments label="Rank by" options={['overall', 'spectrum']} bind:value={order} />
    <span class="muted clipped spacer">
      {#if matrix}
        {matrix.rows.length < matrix.suspects ? `The top ${matrix.rows.length} of ` : ''}{count(
          matrix.suspects,
          'suspect line',
        )}, and the {count(tests, 'test')} seen to run them.
        {tests > columns.length ? 'Tests that are alike share a column.' : ''}
      {/if}
    </span>
    {#if pages > 1}
      <button class="quiet" aria-label="Earlier tests" disabled={page === 0} onclick={() => (wantedPage = page - 1)}>
        <ChevronLeft size={14} />
      </button>
      <span class="muted">{page + 1} of {number(pages)}</span>
      <button
        class="quiet"
        aria-label="Later tests"
        disabled={page === pages - 1}
        onclick={() => (wantedPage = page + 1)}
      >
        <ChevronRight size={14} />
      </button>
    {/if}
  </div>
{:else if testing.isRunning}
  <Empty title="No ranking yet">The first one comes as soon as the failing tests have ended.</Empty>
{:else if store.run?.phase !== 'done'}
  <Empty title="There is no ranking">
    The run {store.run?.phase === 'stopped' ? 'was stopped' : 'failed'} before it had one.
  </Empty>
{:else}
  <Empty title="No line is suspected">
    It takes a failing test, or a pasted stack trace, that reaches this folder’s code.
  </Empty>
{/if}

<style>
  section {
    flex: 1;
    overflow: auto;
  }
  .footer {
    height: 36px;
    white-space: nowrap;
  }
</style>
