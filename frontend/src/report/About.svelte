<!-- How a report was made, and what is gone since the last. -->
<script lang="ts">
  import { functionName, decisionNames } from '../words';
  import type { Gone, Report } from './data';

  let { report }: { report: Report } = $props();
</script>

{#snippet list(title: string, items: Gone[])}
  {#if items.length > 0}
    <h2>{title}</h2>
    <ul>
      {#each items as item (item)}
        <li>
          <p><b>{functionName(item.function ?? '')}</b> <span class="muted">in {item.path}</span></p>
          <pre class="muted">{item.code}</pre>
          <p>{[item.verdict && decisionNames[item.verdict], item.comment].filter(Boolean).join(': ')}</p>
        </li>
      {/each}
    </ul>
  {/if}
{/snippet}

<!-- svelte-ignore a11y_no_noninteractive_tabindex (it may scroll) -->
<section aria-label="About" tabindex="0" data-focus="main">
  <h2>About this report</h2>
  <p>{report.caption}</p>
  <dl>
    {#each report.facts as fact (fact)}
      <dt class="muted">{fact.name}</dt>
      <dd>{fact.value}</dd>
    {/each}
  </dl>
  {@render list('Fixed since the baseline', report.fixed)}
  {@render list('Triaged, and gone since', report.lapsed)}
</section>

<style>
  section {
    display: grid;
    flex: 1;
    grid-template-columns: minmax(0, 760px);
    align-content: start;
    gap: 10px;
    padding: 8px 28px 28px;
    overflow: auto;
    overflow-wrap: anywhere;
  }
  h2 {
    margin-top: 16px;
    font-size: 16px;
  }
  dl {
    display: grid;
    grid-template-columns: max-content 1fr;
    gap: 6px 20px;
    margin: 4px 0 0;
  }
  dd {
    margin: 0;
  }
  li + li {
    margin-top: 10px;
  }
</style>
