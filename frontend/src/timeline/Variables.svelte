<!-- All that is known of one entry: every variable before and after it, how it left, and the writer's judgement. -->
<script lang="ts">
  import type { Entry, Trace } from '../service/types';
  import { count } from '../words';
  import { difference, exitWords } from './entries';
  import Explanation from './Explanation.svelte';

  let { trace, entry }: { trace: Trace; entry: Entry } = $props();
</script>

{#snippet marked(value: string, other: string)}
  {const parts = $derived(difference(value, other))}
  {parts.start}{#if parts.differs}<mark>{parts.differs}</mark>{/if}{parts.end}
{/snippet}

<!-- svelte-ignore a11y_no_noninteractive_tabindex (it may scroll) -->
<section aria-label="Entry" tabindex="0">
  <header>
    <h3>Entry {entry.number}</h3>
    <span class="muted">
      {entry.end_line > entry.line ? `lines ${entry.line}–${entry.end_line}` : `line ${entry.line}`}
      {entry.depth > 0 ? `· ${count(entry.depth, 'call')} deep` : ''}
      {entry.unfinished ? '· its end was not seen' : ''}
    </span>
    {#if entry.exit}<code class={{ danger: entry.exit.how === 'throw' }}>{exitWords(entry.exit)}</code>{/if}
  </header>
  {#if entry.verdict}
    <Explanation verdict={entry.verdict} about="this {trace.granularity}" writer={trace.writer} />
  {/if}
  {#if entry.variables.length > 0}
    <table aria-label="Variables">
      <thead class="caption"><tr><th>Variable</th><th>Before</th><th>After</th></tr></thead>
      <tbody>
        {#each entry.variables as { name, before, after, changed }, index (index)}
          <tr class={{ changed }}>
            <th scope="row">
              {name}
              {#if changed}<span class="tag">{before ? 'changed' : 'new'}</span>{/if}
            </th>
            <td>
              {#if !before}<i>no value</i>{:else if changed}{@render marked(before, after ?? '')}{:else}{before}{/if}
            </td>
            <td>
              {#if !after}
                <i>{entry.unfinished ? 'not seen' : 'out of scope'}</i>
              {:else if changed}{@render marked(after, before ?? '')}{:else}{after}{/if}
            </td>
          </tr>
        {/each}
      </tbody>
    </table>
  {:else}
    <p class="muted">No variable has a value here.</p>
  {/if}
</section>

<style>
  section {
    display: grid;
    flex: none;
    grid-template-columns: 100%;
    align-content: start;
    gap: 8px;
    height: 44%;
    padding: 9px 12px;
    overflow: auto;
    border-top: 1px solid var(--border);
    background: var(--panel);
    overflow-wrap: anywhere;
  }
  header {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0 10px;
  }
  code {
    font-weight: 600;
  }
  table {
    width: 100%;
    border-collapse: collapse;
    table-layout: fixed;
  }
  th,
  td {
    padding: 2px 12px 2px 0;
    font-weight: inherit;
    text-align: left;
    vertical-align: top;
  }
  thead th:first-child {
    width: 24%;
  }
  tbody tr {
    border-top: 1px solid var(--border);
    color: var(--muted);
    font: 12px/18px var(--mono);
    font-variant-ligatures: none;
  }
  tbody .changed {
    color: var(--text);
  }
  .changed th {
    font-weight: 700;
  }
  .tag {
    color: var(--accent);
    font: 10.5px var(--sans);
  }
  i {
    color: var(--muted);
    font-family: var(--sans);
  }
  mark {
    background: none;
    color: inherit;
    font-weight: 700;
    text-decoration: underline var(--accent) 1.5px;
    text-underline-offset: 3px;
  }
</style>
