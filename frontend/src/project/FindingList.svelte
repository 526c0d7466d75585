<script lang="ts">
  import Empty from '../parts/Empty.svelte';
  import List from '../parts/List.svelte';
  import { store } from '../state/store.svelte';
  import { compareFindings, firstWhere } from '../state/ranking';
  import { triage } from '../state/triage.svelte';
  import { focusOn, view } from '../state/view.svelte';
  import { count, decisionNames } from '../words';
  import FindingRow from './FindingRow.svelte';
  import LapsedDecisions from './LapsedDecisions.svelte';

  const chosen = $derived.by(() => {
    const { current, listed } = triage;
    const index = current ? firstWhere(listed, (finding) => compareFindings(finding, current) >= 0) : -1;
    return current && listed[index]?.key === current.key ? index : -1;
  });
</script>

{#if triage.listed.length > 0}
  <List
    label="Findings, best first"
    items={triage.listed}
    rowHeight={48}
    {chosen}
    chosenKey={triage.current?.key}
    choose={({ path, line }) => view.show(path, line)}
    activate={() => focusOn('main')}
  >
    {#snippet row(finding)}
      {const { verdict, comment } = $derived(triage.of(finding))}
      <FindingRow {...finding} {verdict} {comment} copies={triage.copiesOf(finding)} />
    {/snippet}
  </List>
{:else if triage.filter === 'changed' && triage.changes.error}
  <Empty title="Your changes cannot be told">{triage.changes.error}</Empty>
{:else if triage.filter === 'changed'}
  <Empty title={triage.changes.isPending ? 'Comparing…' : 'None in your changes'}>
    This lists the functions that differ from the last commit.
  </Empty>
{:else if store.files.ranking.findings.length > 0}
  <Empty title="None of these">
    Mark a finding with <kbd>B</kbd>, <kbd>F</kbd> or <kbd>L</kbd>, or choose another filter below.
  </Empty>
{:else}
  <Empty title="No findings yet">Each function’s hottest line comes here as it is scored.</Empty>
{/if}
{#if triage.lapsed.length > 0}<LapsedDecisions />{/if}
<div class="footer">
  <span class="muted spacer clipped">
    {count(triage.listed.length, 'finding')}{store.isRankedByTests ? `, by ${store.evidence.name}` : ''}
  </span>
  <select aria-label="Filter by decision" bind:value={triage.filter}>
    <option value="all">All</option>
    <option value="changed">Changed</option>
    <option value="">Unmarked</option>
    {#each Object.entries(decisionNames) as [verdict, name] (verdict)}<option value={verdict}>{name}</option>{/each}
  </select>
</div>

<style>
  select {
    min-height: 22px;
    padding-block: 0;
  }
</style>
