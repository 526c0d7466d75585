<!-- The text as one witness sees it. -->
<script lang="ts">
  import Banner from '../parts/Banner.svelte';
  import Segments from '../parts/Segments.svelte';
  import type { Method } from '../service/types';
  import { bench } from '../state/bench.svelte';
  import { pad } from '../state/pad.svelte';
  import { reading } from '../state/reading.svelte';
  import { triage } from '../state/triage.svelte';
  import { grains, view, type Lens } from '../state/view.svelte';
  import { verdictNames, witnessNames } from '../words';
  import Editor from './Editor.svelte';
  import { atLeastMapHeat, heatmapOf, layerOf } from './layer';

  let {
    lens,
    path,
    text,
    scrollTop = $bindable(),
  }: { lens: Lens; path: string; text: string; scrollTop: number } = $props();

  const isFirst = $derived(lens === view.lenses[0]);
  const answer = $derived(reading.through(lens));
  const blame = $derived(answer === reading.main ? reading.blame : undefined);
  const heatmap = $derived(blame ? heatmapOf(blame, answer.value) : answer.value);
  const fileLayer = $derived(heatmap && layerOf(heatmap, view.grain, lens.head));
  const ranking = $derived(bench.files.ranking);
  /** The lines, if their scores are on the same scale as the map's. */
  const rankedLines = $derived.by(() => {
    if (reading.isPad || answer !== reading.main || view.grain !== 'line') return undefined;
    return bench.testsRank ? blame?.lines : answer.value?.lines;
  });
  const layer = $derived(fileLayer && rankedLines ? atLeastMapHeat(fileLayer, rankedLines, ranking) : fileLayer);
  const lacksUnits = $derived(
    heatmap &&
      answer.value &&
      view.grain !== 'token' &&
      view.grain !== 'line' &&
      heatmap.units[view.grain].length === 0,
  );

  /** The project's ranks are the main witness's. */
  const labels = $derived(
    new Map(
      (answer === reading.main ? triage.inFile : []).map((finding) => {
        const { verdict } = triage.of(finding);
        return [
          finding.line,
          `#${bench.files.ranking.rankOf(finding.score)}${verdict ? ` · ${verdictNames[verdict]}` : ''}`,
        ];
      }),
    ),
  );
</script>

<section
  class={['pane', { second: !isFirst }]}
  aria-label={isFirst ? 'Source' : 'Source, by the second witness'}
  aria-busy={answer.isPending}
>
  <div class="toolbar">
    {#if bench.witnesses.length > 0}
      <select
        aria-label="Witness"
        title="Witness (W)"
        value={lens.witness}
        onchange={(event) => lens.see(event.currentTarget.value as Method)}
      >
        {#each bench.witnesses as witness (witness)}<option value={witness}>
            {reading.blame && witness === bench.witnesses[0] ? 'Tests and model' : witnessNames[witness]}
          </option>{/each}
      </select>
    {/if}
    {#if heatmap?.tokens.heads}
      <select
        aria-label="Attention head"
        bind:value={() => (view.grain === 'token' ? lens.head : undefined), (head) => lens.attend(head)}
      >
        <option value={undefined}>All heads</option>
        {#each heatmap.tokens.heads.keys() as head (head)}<option value={head}>Head {head + 1}</option>{/each}
      </select>
    {/if}
    <span class="spacer muted clipped">{answer.isPending ? 'Reading…' : ''}</span>
    {#if !view.comparing}<Segments label="Heat by" options={grains} bind:value={view.grain} />{/if}
  </div>
  {#if answer.error}
    <Banner text="Not scored. {answer.error}"><button onclick={() => answer.retry()}>Try again</button></Banner>
  {:else if lacksUnits}
    <Banner text="No {view.grain} was found in this text. Choose heat by line to see its scores." />
  {/if}
  <Editor
    {path}
    {text}
    {layer}
    {labels}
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
    overflow: auto hidden;
  }
  select {
    font-size: 12px;
  }
</style>
