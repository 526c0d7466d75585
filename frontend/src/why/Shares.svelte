<script lang="ts">
  import Meter from '../parts/Meter.svelte';
  import type { ScoredLine } from '../service/types';
  import { bench } from '../state/bench.svelte';
  import { percent, witnessNames } from '../words';

  let { line, title = 'Each witness’s share' }: { line: ScoredLine; title?: string } = $props();

  const testimony = {
    head: (part: number) =>
      `A probe that learnt where fixes go puts ${percent(part)} of its suspicion of this function here.`,
    bap: (part: number) =>
      `A probe that tells buggy code from clean pays ${percent(part)} of its attention to this line.`,
    surprisal: (nats: number) => `The reader’s surprise at this line is ${nats.toFixed(1)} nats.`,
  };
</script>

<section aria-labelledby="shares">
  <h3 id="shares" class="caption">{title}</h3>
  {#each bench.witnesses.filter((witness) => witness !== 'fused' && witness !== 'prompt') as witness (witness)}
    {const share = $derived(line.shares[witness] ?? 0)}
    <div class="witness">
      <span>{witnessNames[witness]}</span>
      <Meter role="meter" label={witnessNames[witness]} {share} />
      <span class="share">{percent(share)}</span>
      <p class="muted">{testimony[witness](line.evidence[witness] ?? 0)}</p>
    </div>
  {/each}
</section>

<style>
  .witness {
    display: grid;
    grid-template-columns: 68px 1fr 40px;
    align-items: center;
    gap: 0 8px;
  }
  span {
    font-weight: 550;
  }
  .share {
    font-variant-numeric: tabular-nums;
    text-align: right;
  }
  p {
    grid-column: 1 / -1;
    font-size: 12px;
    line-height: 1.35;
  }
</style>
