<script lang="ts">
  import MessageSquare from '@lucide/svelte/icons/message-square';
  import Rank from '../heat/Rank.svelte';
  import Empty from '../parts/Empty.svelte';
  import List from '../parts/List.svelte';
  import { bench } from '../state/bench.svelte';
  import { compareFindings, firstWhere } from '../state/ranking';
  import { triage } from '../state/triage.svelte';
  import { focusOn, view } from '../state/view.svelte';
  import { baseName, count, verdictNames } from '../words';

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
      <Rank score={finding.score} />
      <div class={['text', { dismissed: verdict === 'false alarm' }]} title="{finding.path}:{finding.line}">
        <div class="place">
          {#if finding.function}<span class="name clipped">{finding.function}</span>{/if}
          <span class="file clipped muted">{baseName(finding.path)}:{finding.line}</span>
        </div>
        <div class="place">
          <code class="clipped muted spacer">{finding.code}</code>
          {#if comment}<MessageSquare size={12} role="img" aria-label="has a comment" />{/if}
          {#if verdict}<span class={['verdict', { danger: verdict === 'bug' }]}>{verdictNames[verdict]}</span>{/if}
        </div>
      </div>
    {/snippet}
  </List>
{:else if bench.files.ranking.findings.length > 0}
  <Empty title="None of these">
    Mark a finding with <kbd>B</kbd>, <kbd>F</kbd> or <kbd>L</kbd>, or choose another filter below.
  </Empty>
{:else}
  <Empty title="No findings yet">Each function’s hottest line comes here as it is scored.</Empty>
{/if}
{#if triage.orphans > 0 && !bench.isBusy}
  <p class="muted">Kept in <code>.bugmap</code>, but on no finding now: {count(triage.orphans, 'decision')}.</p>
{/if}
<div class="footer">
  <span class="muted spacer">{count(triage.listed.length, 'finding')}{bench.testsRank ? ', by the tests' : ''}</span>
  <select aria-label="Filter by verdict" bind:value={triage.filter}>
    <option value="all">All</option>
    <option value="">Unmarked</option>
    {#each Object.entries(verdictNames) as [verdict, name] (verdict)}<option value={verdict}>{name}</option>{/each}
  </select>
</div>

<style>
  .text {
    display: grid;
    flex: 1;
    grid-template-columns: 100%;
    gap: 1px;
    min-width: 0;
  }
  .place {
    display: flex;
    align-items: center;
    gap: 6px;
  }
  .name {
    font-weight: 550;
  }
  .file {
    flex-shrink: 6;
    min-width: 48px;
    font-size: 12px;
  }
  code {
    font-size: 11px;
  }
  .dismissed .name {
    color: var(--muted);
    text-decoration: line-through;
  }
  .verdict {
    flex: none;
    padding: 0 6px;
    border: 1px solid;
    border-radius: 8px;
    font-size: 10.5px;
    line-height: 14px;
  }
  p {
    padding: 6px 12px;
    border-top: 1px solid var(--border);
    font-size: 12px;
  }
  select {
    min-height: 22px;
    padding-block: 0;
  }
</style>
