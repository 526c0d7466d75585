<script lang="ts">
  import type { Heatmap } from '../service/types';
  import { percent } from '../words';
  import { surprisesOn } from './surprises';

  let { heatmap, line }: { heatmap: Heatmap; line: number } = $props();

  const surprises = $derived(surprisesOn(heatmap, line).slice(0, 3));

  const visible = (token: string) => token.trim() || (token.includes('\n') ? 'new line' : 'space');
</script>

<section aria-labelledby="expected">
  <h3 id="expected" class="caption">What the reader expected instead</h3>
  {#if surprises.length === 0}
    <p class="muted">The reader expected nothing else here.</p>
  {:else}
    <table>
      <thead class="muted"><tr><th>Written</th><th>Expected</th><th class="number">How sure</th></tr></thead>
      <tbody>
        {#each surprises as { found, expected, chance }, index (index)}
          <tr>
            <td class="clipped"><code>{visible(found)}</code></td>
            <td class="clipped">
              {#if expected.trim()}<code>{visible(expected)}</code>{:else}<i>{visible(expected)}</i>{/if}
            </td>
            <td class="number">{percent(chance)}</td>
          </tr>
        {/each}
      </tbody>
    </table>
  {/if}
</section>

<style>
  table {
    width: 100%;
    border-collapse: collapse;
    font-size: 12px;
    table-layout: fixed;
  }
  th,
  td {
    padding: 2px 0;
    font-weight: 400;
    text-align: left;
    white-space: nowrap;
  }
  .number {
    width: 58px;
    font-variant-numeric: tabular-nums;
    text-align: right;
  }
  code {
    padding: 1px 5px;
    border-radius: 4px;
    background: var(--raised);
  }
</style>
