<script lang="ts">
  import Meter from '../parts/Meter.svelte';
  import type { ScoredLine } from '../service/types';
  import { store } from '../state/store.svelte';
  import { percent, methodNames } from '../words';

  let { line, title = 'Each method’s share' }: { line: ScoredLine; title?: string } = $props();

  const descriptions = {
    head: (part: number) =>
      `A probe that learnt where fixes go puts ${percent(part)} of its suspicion of this function here.`,
    bap: (part: number) =>
      `A probe that tells buggy code from clean pays ${percent(part)} of its attention to this line.`,
    surprisal: (nats: number) =>
      `The reader’s surprise at this line is ${nats.toFixed(1)} nats. Each nat makes it 2.7 times less likely.`,
  };
</script>

<section aria-labelledby="shares">
  <h3 id="shares" class="caption">{title}</h3>
  {#each store.methods.filter((method) => method !== 'fused' && method !== 'prompt') as method (method)}
    {const share = $derived(line.shares[method] ?? 0)}
    <div class="method">
      <span>{methodNames[method]}</span>
      <Meter role="meter" label={methodNames[method]} {share} />
      <span class="share">{percent(share)}</span>
      <p class="muted">{descriptions[method](line.evidence[method] ?? 0)}</p>
    </div>
  {/each}
</section>

<style>
  .method {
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
