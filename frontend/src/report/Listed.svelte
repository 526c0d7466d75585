<script lang="ts">
  import Empty from '../parts/Empty.svelte';
  import List from '../parts/List.svelte';
  import FindingRow from '../project/FindingRow.svelte';
  import { focusOn, view } from '../state/view.svelte';
  import { count, number } from '../words';
  import type { Report } from './data';

  let { report }: { report: Report } = $props();

  let which = $state<'listed' | 'suppressed'>('listed');
  const findings = $derived(report[which]);
  const chosen = $derived(findings.findIndex(({ path, line }) => path === view.path && line === view.line));
</script>

{#if findings.length > 0}
  <List
    label="Findings, best first"
    items={findings}
    rowHeight={48}
    {chosen}
    chosenKey={findings[chosen]}
    choose={({ path, line }) => view.show(path, line)}
    activate={() => focusOn('main')}
  >
    {#snippet row(finding)}<FindingRow {...finding} isNew={finding.status === 'new'} />{/snippet}
  </List>
{:else}
  <Empty title="None is listed">“About” says how the findings were chosen.</Empty>
{/if}
<div class="footer">
  <span class="muted spacer">{count(findings.length, 'finding')}</span>
  {#if report.suppressed.length > 0}
    <select aria-label="Which findings" bind:value={which}>
      <option value="listed">Listed</option>
      <option value="suppressed">Suppressed ({number(report.suppressed.length)})</option>
    </select>
  {/if}
</div>

<style>
  select {
    min-height: 22px;
    padding-block: 0;
  }
</style>
