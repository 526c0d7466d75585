<script lang="ts">
  import { toggled } from '../state/lists';
  import { count } from '../words';
  import { methodNames, type Arm, type Course, type Estimate, type Ranker } from './course';
  import { keptWork } from './progress.svelte';
  import Steps from './Steps.svelte';

  let { course }: { course: Course } = $props();

  const work = keptWork('work', {
    lines: 3,
    hasPlacebo: false,
    hasBaseline: false,
    isChecked: false,
    believed: [] as Ranker[],
  });
  const { lines, hasPlacebo, hasBaseline, isChecked, believed } = $derived(work);

  const { edits, bugs, arms } = $derived(course.comparison);
  const isControl = ({ witness: method }: Arm) => method === 'placebo' || method === 'longest';
  const shown = $derived(
    arms.filter(
      (arm) => arm.lines === lines && (!isControl(arm) || (arm.witness === 'placebo' ? hasPlacebo : hasBaseline)),
    ),
  );
  const isSupported = ({ overPlacebo, overLongest }: Arm) => overPlacebo.low > 0 && overLongest.low > 0;
  const isAllRight = $derived(
    shown.every((arm) => isControl(arm) || believed.includes(arm.witness) === isSupported(arm)),
  );

  const points = (share: number) => Math.round(100 * share);
  const signed = (share: number) =>
    `${points(share) > 0 ? '+' : points(share) < 0 ? '−' : ''}${Math.abs(points(share))}`;
</script>

{#snippet lead(arm: Arm, { mean, low, high }: Estimate)}
  <td class="figure">
    {#if !isControl(arm)}<b>{signed(mean)}</b> <span class="small muted">({signed(low)} to {signed(high)})</span>{/if}
  </td>
{/snippet}

<Steps
  steps={[
    ['Every method fixes some bugs. Add a placebo: as many lines, chosen at random.', hasPlacebo],
    ['Add a baseline that needs no model and no test: the longest lines.', hasBaseline],
    ['Tick the methods that clearly beat both, and check.', isChecked && isAllRight],
  ]}
>
  Repair fixes some bugs whichever lines it is given, and the more lines it gets, the less their choice matters. Only
  the lead over a placebo is due to the method, and only the lead over a cheap baseline is worth its cost. Planted bugs
  flatter every method here. <code>bugmap study</code> asks the same of a language model’s repairs.
</Steps>
<p>
  We planted {bugs.length} bugs in the examples. Each method points at {count(lines, 'line')} of the faulty function, and
  {edits} small edits are tried on each. A bug is fixed if one passes all the tests.
</p>
<div class="card row">
  <label>
    Lines
    <input type="range" min="1" max={Math.max(...arms.map((arm) => arm.lines))} bind:value={work.lines} />
    <b aria-hidden="true">{lines}</b>
  </label>
  <label><input type="checkbox" bind:checked={work.hasPlacebo} />Placebo</label>
  <label><input type="checkbox" bind:checked={work.hasBaseline} />Baseline</label>
</div>
<!-- svelte-ignore a11y_no_noninteractive_tabindex (it may scroll) -->
<div class="wide" role="group" aria-label="Results" tabindex="0">
  <table aria-label="Bugs fixed">
    <thead>
      <tr>
        <th>Method</th>
        <th>Fixed</th>
        {#if hasPlacebo}<th class="figure">Over the placebo</th>{/if}
        {#if hasBaseline}<th class="figure">Over the baseline</th>{/if}
      </tr>
    </thead>
    <tbody>
      {#each shown as arm (arm.witness)}
        <tr>
          <th scope="row">
            {#if hasPlacebo && hasBaseline && !isControl(arm)}
              <label>
                <input
                  type="checkbox"
                  bind:checked={
                    () => believed.includes(arm.witness),
                    (isOn) => (work.believed = toggled(believed, arm.witness, isOn))
                  }
                />
                {methodNames[arm.witness]}
              </label>
              {#if isChecked}
                {const isRight = $derived(believed.includes(arm.witness) === isSupported(arm))}
                <p class={['small', isRight ? 'good' : 'danger']}>
                  {isRight ? 'Right' : 'No'}: {isSupported(arm)
                    ? 'both intervals are above 0'
                    : 'an interval reaches 0'}
                </p>
              {/if}
            {:else}{methodNames[arm.witness]}{/if}
          </th>
          <td class="chart">
            <div>
              <b>{points(arm.mended.mean)}%</b>
              <span class="track">
                <span class={['bar', { control: isControl(arm) }]} style:width="{100 * arm.mended.mean}%"></span>
                <span class="whisker" style:left="{100 * arm.mended.low}%" style:right="{100 - 100 * arm.mended.high}%"
                ></span>
              </span>
            </div>
          </td>
          {#if hasPlacebo}{@render lead(arm, arm.overPlacebo)}{/if}
          {#if hasBaseline}{@render lead(arm, arm.overLongest)}{/if}
        </tr>
      {/each}
    </tbody>
  </table>
</div>
<div class="row">
  <p class="small muted spacer">
    Leads are in points, on the same bugs. Ranges are 95% bootstrap intervals, and ties are averaged.
  </p>
  {#if hasPlacebo && hasBaseline && !isChecked}<button class="primary" onclick={() => (work.isChecked = true)}>
      Check
    </button>{/if}
</div>

<style>
  .chart {
    width: 42%;
  }
  .chart div {
    display: flex;
    align-items: center;
    gap: 0.5em;
  }
  .chart b {
    min-width: 2.6em;
    text-align: right;
  }
  .track {
    position: relative;
    flex: 1;
    height: 1.5em;
    background: var(--raised);
  }
  .bar {
    position: absolute;
    inset-block: 0;
    background: color-mix(in srgb, var(--accent) 60%, var(--page));
  }
  .control {
    background: var(--faint);
  }
  .whisker {
    position: absolute;
    top: calc(50% - 1px);
    height: 2px;
    background: var(--text);
  }
  @container (max-width: 760px) {
    .chart {
      width: auto;
    }
    .track {
      display: none;
    }
    .figure span {
      display: block;
    }
    .wide thead .figure {
      white-space: normal;
    }
    .wide :is(th, td) {
      padding-inline: 0.25em;
    }
  }
</style>
