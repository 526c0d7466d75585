<!-- A file of a report, and what is known of the chosen line. -->
<script lang="ts">
  import Legend from '../heat/Legend.svelte';
  import Banner from '../parts/Banner.svelte';
  import Empty from '../parts/Empty.svelte';
  import Editor from '../source/Editor.svelte';
  import { atLeastMapHeat, heatmapOf, layerOf } from '../source/layer';
  import { store } from '../state/store.svelte';
  import { reading } from '../state/reading.svelte';
  import { view } from '../state/view.svelte';
  import Details from '../why/Details.svelte';
  import Shares from '../why/Shares.svelte';
  import { spanToCheck } from '../why/surprises';
  import WhatToCheck from '../why/WhatToCheck.svelte';
  import { sentence, decisionNames } from '../words';
  import type { Report, ReportedFinding } from './data';
  import Remarks from './Remarks.svelte';

  let { report, path }: { report: Report; path: string } = $props();

  /** A file's last newline starts no line. */
  const text = $derived(reading.text?.replace(/\n$/, ''));
  const heatmap = $derived(reading.main.value);
  const isByTests = $derived(heatmap?.lines[0]?.tests !== undefined);
  const fileLayer = $derived(heatmap && layerOf(isByTests ? heatmapOf(heatmap) : heatmap, 'line'));
  const layer = $derived(heatmap && fileLayer && atLeastMapHeat(fileLayer, heatmap.lines, store.files.ranking));
  const reported = $derived([...report.listed, ...report.suppressed].filter((finding) => finding.path === path));
  const current = $derived(reported.find(({ line }) => line === view.line));
  const marked = $derived(heatmap && !isByTests ? spanToCheck(heatmap, view.line) : undefined);
  let scrollTop = $derived((void path, 0));

  const labelOf = ({ rank, verdict }: Partial<ReportedFinding>) =>
    [rank ? `#${rank}` : 'Suppressed', verdict && decisionNames[verdict]].filter(Boolean).join(' · ');
  const labels = $derived(
    new Map([...(reading.file?.findings ?? []), ...reported].map((finding) => [finding.line, labelOf(finding)])),
  );
</script>

<div class="columns">
  <section class="pane" aria-label="Source" aria-busy={reading.main.isPending}>
    <div class="toolbar"><h2 class="clipped" title={path}>{path}</h2></div>
    {#each reading.file?.notes ?? [] as note, index (index)}<Banner text={sentence(note)} />{/each}
    {#if reading.content.error}
      <Empty title="This file cannot be shown">{reading.content.error}</Empty>
    {:else if text !== undefined}
      {#key path}<Editor
          {path}
          {text}
          {layer}
          {labels}
          {marked}
          label={path}
          bind:line={view.line}
          bind:scrollTop
        />{/key}
      <div class="footer"><span class="spacer"></span><Legend hottest="hottest here" {isByTests} /></div>
    {/if}
  </section>
  <section class="why" aria-label="Why">
    <div class="toolbar"><h2>Why line {view.line}</h2></div>
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (it may scroll) -->
    <div class="evidence" role="group" aria-label="Evidence" tabindex="0">
      {#if reading.chosen && (reading.chosen.tests ? !current : store.methods.length > 0)}
        <WhatToCheck line={reading.chosen} {heatmap} />
      {/if}
      {#if current}<Remarks finding={current} />{/if}
      {#if reading.chosen && !reading.chosen.tests && store.methods.length > 0}
        <Details><Shares line={reading.chosen} /></Details>
      {:else if heatmap && !reading.chosen}
        <Empty title="This line is unscored">Choose a line with a bar beside it.</Empty>
      {/if}
    </div>
  </section>
</div>

<style>
  .pane,
  .why,
  .evidence {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
  }
  .why {
    flex: none;
    width: clamp(260px, 23cqw, 320px);
    border-left: 1px solid var(--border);
    background: var(--panel);
  }
  .evidence {
    gap: 18px;
    padding: 14px 12px;
    overflow: auto;
    overflow-wrap: anywhere;
  }
  .evidence :global(section) {
    display: grid;
    grid-template-columns: 100%;
    gap: 6px;
  }
  @container (max-width: 1000px) {
    .columns {
      flex-direction: column;
    }
    .pane,
    .why {
      min-height: 0;
    }
    .why {
      width: auto;
      height: 36%;
      border-top: 1px solid var(--border);
      border-left: none;
    }
  }
</style>
