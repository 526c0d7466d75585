<!-- Why the chosen line is as hot as it is. Each kind of evidence is a section of its own. -->
<script lang="ts">
  import Empty from '../parts/Empty.svelte';
  import { reading } from '../state/reading.svelte';
  import { store } from '../state/store.svelte';
  import { triage } from '../state/triage.svelte';
  import { view } from '../state/view.svelte';
  import Copies from './Copies.svelte';
  import CoveringTests from './CoveringTests.svelte';
  import TestSignals from './TestSignals.svelte';
  import Details from './Details.svelte';
  import WhatToCheck from './WhatToCheck.svelte';
  import Expected from './Expected.svelte';
  import ProjectWeight from './ProjectWeight.svelte';
  import Shares from './Shares.svelte';
  import RankInFunction from './RankInFunction.svelte';
  import Triage from './Triage.svelte';
  import BlockJudgement from './BlockJudgement.svelte';

  const heatmap = $derived(reading.main.value);
  const finding = $derived(
    triage.commented && triage.commented.path === reading.path ? triage.commented : triage.current,
  );
  const copies = $derived(finding ? triage.copiesOf(finding) : []);
</script>

<aside aria-label="Why">
  <div class="toolbar">
    <h2>Why line {view.line}</h2>
    <span class="clipped muted">{reading.chosen?.function}</span>
  </div>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (it may scroll) -->
  <div class="evidence" role="group" aria-label="Evidence" tabindex="0">
    {#if reading.suspectLine?.tests}
      <WhatToCheck line={reading.suspectLine} {heatmap} />
      {#if reading.suspectLine.tests.verdict}<BlockJudgement verdict={reading.suspectLine.tests.verdict} />{/if}
      <CoveringTests />
      <Details>
        <TestSignals
          line={reading.suspectLine}
          tested={reading.suspectLine.tests}
          meanings={reading.suspects?.signals ?? {}}
        />
        {#if heatmap && reading.chosen}
          <Shares line={reading.chosen} title="Within the model" />
          <Expected {heatmap} line={view.line} />
        {/if}
      </Details>
    {:else if heatmap && reading.chosen}
      {#if reading.suspects}<p class="muted">
          {store.evidence.points} other lines. What follows is the model’s view.
        </p>{/if}
      <WhatToCheck line={reading.chosen} {heatmap} />
      <RankInFunction line={reading.chosen} />
      {#if copies.length > 0}<Copies {copies} />{/if}
      <Details>
        {#if reading.chosen.standing}<ProjectWeight {...reading.chosen.standing} />{/if}
        <Shares line={reading.chosen} />
        <Expected {heatmap} line={view.line} />
      </Details>
    {:else if reading.main.isPending}
      <Empty title="Reading…">The evidence comes when this text is scored.</Empty>
    {:else if heatmap}
      <Empty title="This line is unscored">
        Comments, docstrings and blank lines get no score. Choose a line of code.
      </Empty>
    {:else}
      <Empty title="Nothing to explain yet">
        Once there is scored code, choose a line to see what each method makes of it.
      </Empty>
    {/if}
  </div>
  {#if finding}{#key finding.key}<Triage {finding} />{/key}{/if}
</aside>

<style>
  aside {
    display: flex;
    flex: none;
    flex-direction: column;
    width: clamp(260px, 23cqw, 320px);
    border-left: 1px solid var(--border);
    background: var(--panel);
  }
  h2 {
    flex: none;
  }
  .evidence {
    display: flex;
    flex: 1;
    flex-direction: column;
    gap: 18px;
    padding: 14px 12px;
    overflow: auto;
  }
  .evidence :global(section) {
    display: grid;
    grid-template-columns: 100%;
    gap: 6px;
  }
</style>
