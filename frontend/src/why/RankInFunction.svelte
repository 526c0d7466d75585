<!-- A line's rank in its function, and what such a rank is worth. -->
<script lang="ts">
  import type { ScoredLine } from '../service/types';
  import { store } from '../state/store.svelte';
  import { count, percent } from '../words';

  let { line }: { line: ScoredLine } = $props();

  const rates = $derived(store.reader?.rankRates ?? []);
  const rate = $derived(rates[line.rank - 1]);
</script>

<section aria-label="Rank">
  <p>
    <strong>Rank {line.rank}</strong>
    <span class="muted">
      of {count(line.among, 'line')} in {line.function ? 'its function' : 'this stretch of code'}
    </span>
  </p>
  {#if rates.length === 0}
    <p class="muted">No probe is in use, so how often this rank is the fault has not been measured.</p>
  {:else if rate === undefined}
    <p class="muted">How often a rank is the fault was measured down to rank {rates.length} only.</p>
  {:else}
    <p>
      When a function has a bug, a line of this rank is the fault
      <b>{percent(rate)}</b> of the time.
      <span class="muted">Most functions have no bug.</span>
    </p>
  {/if}
</section>

<style>
  strong {
    margin-right: 2px;
    font-size: 18px;
    font-weight: 650;
    letter-spacing: -0.01em;
  }
</style>
