<script lang="ts">
  import { toggled } from '../state/lists';
  import { heatColour, heatInk } from '../heat/ramp';
  import Segments from '../parts/Segments.svelte';
  import type { Formula } from '../service/types';
  import { count, formulaNames } from '../words';
  import { testName, textOf, type Case, type Test } from './course';
  import { rankLabel, Ranking } from './ranks';
  import { countsOf, scoreOf, written } from './spectrum';
  import { keptWork } from './progress.svelte';
  import Steps from './Steps.svelte';

  let { bug }: { bug: Case } = $props();

  const work = keptWork('work', {
    formula: 'ochiai' as Formula,
    typed: {} as { failing?: number | null; passing?: number | null },
    isBuilt: false,
    off: [] as string[],
  });
  const { formula, typed, isBuilt, off } = $derived(work);

  const all = $derived(bug.tests ?? []);
  const tests = $derived(all.filter((test) => !off.includes(test.id)));
  const rows = $derived(bug.lines.filter(({ number, scores }) => scores && countsOf(number, all).failing > 0));
  const rankingBy = (some: Test[]) =>
    new Ranking(new Map(rows.map(({ number }) => [number, scoreOf(formula, countsOf(number, some))])));
  const ranking = $derived(rankingBy(tests));

  /** The line whose score the student works out. It is the faulty one, if a test was seen to run that. */
  const worked = $derived(
    rows.find(({ number }) => number === bug.answer?.line)?.number ?? rankingBy(all).leaders[0] ?? 0,
  );
  const counts = $derived(countsOf(worked, tests));
  const rank = $derived(ranking.rankOf(worked));
  const isTyped = $derived(typeof typed.failing === 'number' && typeof typed.passing === 'number');
  const hasMoved = $derived(rankLabel(rank) !== rankLabel(rankingBy(all).rankOf(worked)));

  $effect(() => void (typed.failing === counts.failing && typed.passing === counts.passing && (work.isBuilt = true)));
</script>

<Steps
  steps={[
    [`Count the failing and the passing tests that ran line ${worked}.`, isBuilt],
    ['Change the formula, and watch the ranks.', formula !== 'ochiai'],
    [`Switch tests off until the rank of line ${worked} changes.`, hasMoved || tests.length === 0],
  ]}
>
  A line is suspect if failing tests run it and passing tests do not. Lines that the same tests run get the same score
  by any formula, so a tie is a range of ranks, and only another test can break it.
</Steps>
<div class="card row">
  {#if isBuilt}
    <Segments
      label="Formula"
      options={['ochiai', 'tarantula', 'dstar']}
      names={formulaNames}
      bind:value={work.formula}
    />
    <p aria-live="polite">
      Line {worked}: <code>{written(formula)}</code> = <code>{written(formula, counts)}</code> =
      <b>{scoreOf(formula, counts).toFixed(2)}</b>, rank <b>{rankLabel(rank)}</b>
    </p>
    {#if formula === 'dstar'}<p class="small muted">DStar is squeezed into 0 to 1 here. Its order is kept.</p>{/if}
    {#if formula === 'tarantula' && (counts.ofPassing === 0 || counts.failing === 0)}
      <p class="small muted">A share of no tests is 0/0, which counts as 0 here.</p>
    {/if}
  {:else}
    <label>Failing tests, <i>f</i><input type="number" min="0" bind:value={work.typed.failing} /></label>
    <label>Passing tests, <i>p</i><input type="number" min="0" bind:value={work.typed.passing} /></label>
    <p class={isTyped ? 'danger' : 'muted'} aria-live="polite">
      {isTyped ? 'Not yet: count the marks in its row.' : ''}
      In all, <i>F</i> = {count(counts.ofFailing, 'test')} fail{counts.ofFailing === 1 ? 's' : ''}, and <i>P</i> =
      {counts.ofPassing} pass.
    </p>
  {/if}
</div>
<!-- svelte-ignore a11y_no_noninteractive_tabindex (it may scroll) -->
<div class="wide" role="group" aria-label="Matrix" tabindex="0">
  <table aria-label="The lines that a failing test ran, by tests">
    <thead>
      <tr>
        <th class="line">Line</th>
        {#each all as test, index (test)}
          <th class={['mark', { danger: test.fails }]} title={test.id}>
            <label>
              {index + 1}<span class="unseen">{testName(test.id)}, {test.fails ? 'fails' : 'passes'}</span>
              <input
                type="checkbox"
                disabled={!isBuilt}
                bind:checked={() => !off.includes(test.id), (isOn) => (work.off = toggled(off, test.id, !isOn))}
              />
            </label>
          </th>
        {/each}
        {#if isBuilt}
          {#each ['f', 'p', 'Score', 'Rank'] as heading (heading)}<th class="figure">{heading}</th>{/each}
        {/if}
      </tr>
    </thead>
    <tbody>
      {#each rows as line (line.number)}
        {const own = $derived(countsOf(line.number, tests))}
        {const heat = $derived(scoreOf(formula, own) ** 2)}
        <tr class={{ worked: line.number === worked }}>
          <th scope="row" class="line">
            <div class="clipped"><b>{line.number}</b> <code>{textOf(line).trim()}</code></div>
          </th>
          {#each all as test (test)}
            <td class={['mark', off.includes(test.id) ? 'unscored' : test.fails ? 'danger' : 'good']}>
              {#if test.lines.includes(line.number) && !off.includes(test.id)}{test.fails ? '✗' : '✓'}{/if}
            </td>
          {/each}
          {#if isBuilt}
            <td class="figure">{own.failing}</td>
            <td class="figure">{own.passing}</td>
            <td class="figure" style:background={heatColour(heat)} style:color={heatInk(heat)}>
              {scoreOf(formula, own).toFixed(2)}
            </td>
            <td class="figure">{rankLabel(ranking.rankOf(line.number))}</td>
          {/if}
        </tr>
      {/each}
    </tbody>
  </table>
</div>
<p class="small muted">
  ✗ is a failing test that ran the line, and ✓ a passing one.
  {#each all as test, index (test)}<span class="test"><b>{index + 1}</b> {testName(test.id)}</span>{/each}
</p>

<style>
  input[type='number'] {
    width: 4em;
  }
  .wide :is(th, td) {
    padding-block: 0.05em;
  }
  .wide .line {
    width: 100%;
  }
  .line > div {
    min-width: 2.4em;
    contain: inline-size;
  }
  .wide .mark {
    min-width: 1.9em;
    padding-inline: 0;
    font-weight: 700;
    text-align: center;
  }
  .mark label {
    flex-direction: column;
    gap: 0;
    padding-bottom: 0.3em;
  }
  .worked {
    background: var(--chosen);
  }
  .test {
    display: inline-block;
    margin-left: 0.8em;
    overflow-wrap: anywhere;
  }
  @container (max-width: 760px) {
    .wide .mark {
      min-width: 1.45em;
    }
    .wide .figure {
      padding-inline: 0.25em;
    }
    .line code {
      display: none;
    }
  }
</style>
