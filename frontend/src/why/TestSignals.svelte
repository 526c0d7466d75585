<!-- A line's place in the tests' ranking, and what each signal adds to it. -->
<script lang="ts">
  import type { ScoredLine, Tested } from '../service/types';
  import { count, percent } from '../words';

  let { line, tested, meanings }: { line: ScoredLine; tested: Tested; meanings: Record<string, string> } = $props();

  const weights = $derived(Object.entries(tested.weights).sort(([, a], [, b]) => b - a));
  const widest = $derived(Math.max(...weights.map(([, weight]) => Math.abs(weight)), 2));
  const signed = (weight: number) =>
    Math.abs(weight) < 0.05 ? '0' : `${weight < 0 ? '−' : '+'}${Math.abs(weight).toFixed(1)}`;
</script>

<section aria-label="Rank among the suspects">
  <p>
    <strong>Rank {line.rank}</strong>
    <span class="muted">of {count(line.among, 'suspect line')}</span>
  </p>
</section>

<section aria-labelledby="weights">
  <h3 id="weights" class="caption">Each signal’s weight</h3>
  <ul>
    {#each weights as [signal, weight] (signal)}
      <li title={meanings[signal]}>
        <span class="name clipped">{signal}</span>
        <span class="track">
          <span class={{ against: weight < 0 }} style:width="{(50 * Math.abs(weight)) / widest}%"></span>
        </span>
        <span class="weight">{signed(weight)}</span>
      </li>
    {/each}
  </ul>
  <p class="muted unit">
    In log-odds, against the mean suspect. Together they give this line a suspiciousness of {percent(line.score)}.
  </p>
</section>

<style>
  strong {
    margin-right: 2px;
    font-size: 18px;
    font-weight: 650;
    letter-spacing: -0.01em;
  }
  li {
    display: grid;
    grid-template-columns: 68px 1fr 40px;
    align-items: center;
    gap: 8px;
    font-weight: 550;
  }
  .name {
    text-transform: capitalize;
  }
  .track {
    position: relative;
    height: 11px;
    background: linear-gradient(var(--faint) 0 0) center / 1px 100% no-repeat;
  }
  .track span {
    position: absolute;
    top: 3px;
    left: 50%;
    height: 5px;
    background: var(--accent);
  }
  .track .against {
    background: var(--muted);
    translate: -100%;
  }
  .weight {
    font-variant-numeric: tabular-nums;
    text-align: right;
  }
  .unit {
    font-size: 12px;
  }
</style>
