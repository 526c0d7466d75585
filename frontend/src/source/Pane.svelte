<!-- The text as one method sees it. -->
<script lang="ts">
  import Banner from '../parts/Banner.svelte';
  import Segments from '../parts/Segments.svelte';
  import type { Method } from '../service/types';
  import { store } from '../state/store.svelte';
  import { pad } from '../state/pad.svelte';
  import { reading } from '../state/reading.svelte';
  import { triage } from '../state/triage.svelte';
  import { heatUnits, view, type PaneSettings } from '../state/view.svelte';
  import { spanToCheck } from '../why/surprises';
  import { decisionNames, methodNames } from '../words';
  import Editor from './Editor.svelte';
  import { atLeastMapHeat, heatmapOf, layerOf } from './layer';

  let {
    pane,
    path,
    text,
    scrollTop = $bindable(),
  }: { pane: PaneSettings; path: string; text: string; scrollTop: number } = $props();

  const isFirst = $derived(pane === view.panes[0]);
  const answer = $derived(reading.heatmapFor(pane));
  const suspects = $derived(answer === reading.main ? reading.suspects : undefined);
  const heatmap = $derived(suspects ? heatmapOf(suspects, answer.value) : answer.value);
  const fileLayer = $derived(heatmap && layerOf(heatmap, view.heatUnit, pane.head));
  const ranking = $derived(store.files.ranking);
  /** The lines, if their scores are on the same scale as the map's. */
  const rankedLines = $derived.by(() => {
    if (reading.isPad || answer !== reading.main || view.heatUnit !== 'line') return undefined;
    return store.isRankedByTests ? suspects?.lines : answer.value?.lines;
  });
  const layer = $derived(fileLayer && rankedLines ? atLeastMapHeat(fileLayer, rankedLines, ranking) : fileLayer);
  const lacksUnits = $derived(
    heatmap &&
      answer.value &&
      view.heatUnit !== 'token' &&
      view.heatUnit !== 'line' &&
      heatmap.units[view.heatUnit].length === 0,
  );

  const marked = $derived(
    !suspects && answer === reading.main && answer.value ? spanToCheck(answer.value, view.line) : undefined,
  );

  /** The project's ranks are the main method's. */
  const labels = $derived(
    new Map(
      (answer === reading.main ? triage.inFile : []).map((finding) => {
        const { verdict } = triage.of(finding);
        return [
          finding.line,
          `#${store.files.ranking.rankOf(finding.score)}${verdict ? ` · ${decisionNames[verdict]}` : ''}`,
        ];
      }),
    ),
  );
</script>

<section
  class={['pane', { second: !isFirst }]}
  aria-label={isFirst ? 'Source' : 'Source, by the second method'}
  aria-busy={answer.isPending}
>
  <div class="toolbar">
    {#if store.methods.length > 0}
      <select
        aria-label="Method"
        title="Method (W)"
        value={pane.method}
        onchange={(event) => pane.setMethod(event.currentTarget.value as Method)}
      >
        {#each store.methods as method (method)}<option value={method}>
            {reading.suspects && method === store.methods[0] ? 'All the evidence' : methodNames[method]}
          </option>{/each}
      </select>
    {/if}
    {#if heatmap?.tokens.heads}
      <select
        aria-label="Attention head"
        bind:value={() => (view.heatUnit === 'token' ? pane.head : undefined), (head) => pane.setHead(head)}
      >
        <option value={undefined}>All heads</option>
        {#each heatmap.tokens.heads.keys() as head (head)}<option value={head}>Head {head + 1}</option>{/each}
      </select>
    {/if}
    <span class="spacer muted clipped">{answer.isPending ? 'Reading…' : ''}</span>
    {#if !view.comparing}<Segments label="Heat by" options={heatUnits} bind:value={view.heatUnit} />{/if}
  </div>
  {#if answer.error}
    <Banner text="Not scored. {answer.error}"><button onclick={() => answer.retry()}>Try again</button></Banner>
  {:else if lacksUnits}
    <Banner text="No {view.heatUnit} was found in this text. Choose heat by line to see its scores." />
  {/if}
  <Editor
    {path}
    {text}
    {layer}
    {labels}
    {marked}
    label={reading.isPad ? 'Scratch pad' : path}
    edit={reading.isPad && isFirst ? (text) => pad.edit(text) : undefined}
    bind:line={view.line}
    bind:scrollTop
  />
</section>

<style>
  .pane {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
  }
  .second {
    border-left: 1px solid var(--border);
  }
  .toolbar {
    flex-wrap: wrap;
    height: auto;
    min-height: 40px;
    padding-block: 5px;
  }
  select {
    font-size: 12px;
  }
</style>
