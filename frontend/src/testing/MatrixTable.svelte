<script lang="ts">
  import { heatOfRank } from '../heat/ramp';
  import type { Matrix } from '../service/types';
  import { isFailure, shortName } from '../state/results';
  import { testing } from '../state/testing.svelte';
  import { theme } from '../state/theme.svelte';
  import { number, percent } from '../words';
  import type { Column } from './columns';
  import Outcome from './Outcome.svelte';
  import Place from './Place.svelte';

  let { matrix, columns, formula }: { matrix: Matrix; columns: Column[]; formula: string } = $props();

  const countNames = ['Failing, ran it', 'Failing, did not', 'Passing, ran it', 'Passing, did not'];
</script>

<table aria-label="Lines by tests">
  <thead>
    <tr>
      <th class="rank caption">Rank</th>
      <th class="place caption">Line</th>
      <th class="caption code">Code</th>
      {#each columns as { first, tests } (first.index)}
        <th class={['test', { failing: isFailure(first) }]}>
          <button
            title={tests > 1 ? `${first.id}, and ${number(tests - 1)} more that ran the same lines` : first.id}
            onclick={() => testing.showOutput(first)}
          >
            <span class="upright clipped">
              {#if tests > 1}<b>{number(tests)}</b> like{/if}
              {shortName(first)}
            </span>
            <Outcome result={first} />
          </button>
        </th>
      {/each}
      {#each countNames as name (name)}<th class="count"><span class="upright">{name}</span></th>{/each}
      <th class="score caption">{formula}</th>
      <th class="score caption" title="Suspiciousness, from all signals">Overall</th>
    </tr>
  </thead>
  <tbody>
    {#each matrix.rows as row (`${row.path}:${row.line}`)}
      {const heat = $derived(heatOfRank(row.rank, matrix.suspects))}
      <tr>
        <td class="rank">
          <span
            title={row.tied > 1 ? `${number(row.tied)} lines tie` : undefined}
            style:background={theme.ramp.colour(heat)}
            style:color={theme.ramp.ink(heat)}
          >
            {row.tied > 1 ? '=' : ''}{row.rank}
          </span>
        </td>
        <th scope="row" class="place"><Place path={row.path} line={row.line} isShort /></th>
        <td class="clipped" title={row.code}>
          {#if row.outdated}<span class="tag muted">file changed</span>{/if}
          <code>{row.code}</code>
        </td>
        {#each columns as { first, ran } (first.index)}
          <td class={['test', { failing: isFailure(first) }]}>
            {#if ran.has(row)}<span class="ran" role="img" aria-label="ran it"></span>{/if}
          </td>
        {/each}
        {#each [row.failing, row.of_failing - row.failing, row.passing, row.of_passing - row.passing] as tests, index (index)}
          <td class={['count', { muted: tests === 0 }]}>{tests}</td>
        {/each}
        <td class="score">{row.spectrum.toFixed(3)}</td>
        <td class="score">{percent(row.suspiciousness)}</td>
      </tr>
    {/each}
  </tbody>
</table>

<style>
  table {
    width: 100%;
    min-width: 700px;
    border-spacing: 0;
    table-layout: fixed;
    font-size: 12px;
    font-variant-numeric: tabular-nums;
  }
  th,
  td {
    height: 27px;
    padding: 0;
    border-bottom: 1px solid var(--border);
    text-align: left;
  }
  th:not(.caption) {
    font-weight: 400;
  }
  thead {
    position: sticky;
    top: 0;
    background: var(--page);
  }
  thead th {
    padding-bottom: 6px;
    border-color: var(--faint);
    vertical-align: bottom;
  }
  tbody tr:hover {
    background: var(--panel);
  }
  .rank {
    width: 54px;
    padding-left: 12px;
  }
  .rank span {
    display: inline-block;
    min-width: 30px;
    padding: 0 4px;
    border-radius: 5px;
    font-size: 11.5px;
    font-weight: 650;
    line-height: 20px;
    text-align: center;
  }
  .place {
    width: 118px;
    padding-right: 8px;
    overflow: hidden;
  }
  .test {
    width: 24px;
    text-align: center;
  }
  .test.failing {
    background: color-mix(in srgb, var(--danger) 8%, transparent);
  }
  .test button {
    display: flex;
    flex-direction: column;
    justify-content: end;
    width: 24px;
    padding: 6px 0 0;
    border: none;
    background-color: transparent;
  }
  .upright {
    display: inline-block;
    max-height: 132px;
    font-size: 11px;
    white-space: nowrap;
    vertical-align: bottom;
    writing-mode: vertical-rl;
    rotate: 180deg;
  }
  .ran {
    display: block;
    width: 8px;
    height: 8px;
    margin: auto;
    border-radius: 50%;
    background: var(--good);
  }
  .failing .ran {
    width: 10px;
    height: 10px;
    border-radius: 2px;
    background: var(--danger);
  }
  .count {
    width: 38px;
    text-align: center;
  }
  :not(.count) + .count,
  .count + .score {
    border-left: 1px solid var(--border);
  }
  .score {
    width: 58px;
    padding-right: 12px;
    text-align: right;
  }
  .count + .score {
    width: 84px;
  }
</style>
