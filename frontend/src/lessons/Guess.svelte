<script lang="ts">
  import { tick } from 'svelte';
  import Code from './Code.svelte';
  import { methodNames, type Case, type Course, type Ranker } from './course';
  import Failure from './Failure.svelte';
  import { linesLabel, rankLabel, Ranking } from './ranks';
  import { keptWork } from './progress.svelte';
  import Steps from './Steps.svelte';

  let { bug, course }: { bug: Case; course: Course } = $props();

  const work = keptWork('work', { guess: undefined as number | undefined, shown: undefined as Ranker | undefined });
  const { guess, shown } = $derived(work);
  let source: HTMLElement;

  const methods = $derived<Ranker[]>([
    ...(['longest', 'surprisal', 'bap', 'head', 'fused'] as const),
    ...(bug.tests ? (['ochiai', 'tests'] as const) : []),
  ]);
  const failing = $derived(bug.tests?.find(({ fails }) => fails));
  const answered = $derived(course.cases.filter(({ answer }) => answer));
  const firsts = (method: Ranker) =>
    answered.filter(({ lines, answer }) => Ranking.by(method, lines).rankOf(answer?.line ?? 0).last === 1).length;

  async function scrollTo(line = 0) {
    await tick();
    const row = source.querySelector<HTMLElement>(`[data-line="${line}"]`);
    row?.parentElement?.scrollTo({ top: row.offsetTop - row.parentElement.clientHeight / 2 });
  }

  function pick(line: number) {
    work.guess = line;
    void scrollTo(bug.answer?.line ?? line);
  }

  function show(method: Ranker) {
    work.shown = method;
    void scrollTo(Ranking.by(method, bug.lines).leaders[0]);
  }
</script>

<Steps
  steps={[
    [`${failing ? 'Read the failing test, and choose' : 'Choose'} the line that you would look at first.`, guess],
    ['Choose a method to see its heat.', shown],
  ]}
>
  Each method gives a ranking, not proof.
  {#if answered.length > 1}
    Of these {answered.length} bugs, the faulty line is alone in first place for {firsts('fused')} by the model,
    {firsts('ochiai')} by Ochiai, and {firsts('tests')} when edits are run against the tests too. Try another example, and
    find one that bugmap gets wrong.
  {/if}
</Steps>
<div class="split">
  <div class="source" bind:this={source}>
    <Code
      path={bug.path}
      lines={bug.lines}
      ranking={shown ? Ranking.by(shown, bug.lines) : undefined}
      pickLine={guess ? undefined : pick}
      tags={[
        [guess, 'your guess'],
        [guess && bug.answer?.line, 'faulty'],
      ]}
    />
  </div>
  <div class="stack side">
    {#if guess}
      {#if bug.answer}
        <p class="card">
          <b class={guess === bug.answer.line ? 'good' : 'danger'}>
            {guess === bug.answer.line ? 'Right' : 'No'}: it is line {bug.answer.line}.
          </b>
          {bug.answer.why}
        </p>
      {/if}
      <table aria-label="Each method’s guess">
        <thead>
          <tr>
            <th>Method</th>
            <th>Its guess</th>
            <th class="figure">Rank of {bug.answer ? 'the fault' : 'yours'}</th>
          </tr>
        </thead>
        <tbody>
          {#each methods as method (method)}
            {const ranking = $derived(Ranking.by(method, bug.lines))}
            {const rank = $derived(ranking.rankOf(bug.answer?.line ?? guess))}
            <tr>
              <th scope="row">
                <button aria-pressed={shown === method} onclick={() => show(method)}>{methodNames[method]}</button>
              </th>
              <td>{linesLabel(ranking.leaders)}</td>
              <td class={['figure', { good: bug.answer && rank.last === 1 }]}>
                <b>{rankLabel(rank)}</b> of {ranking.scores.size}
              </td>
            </tr>
          {/each}
        </tbody>
      </table>
    {:else if failing}
      <Failure test={failing} />
    {/if}
  </div>
</div>

<style>
  .source {
    --code-height: max(22em, 100cqh - 16em);
  }
  :global(.pictured) .source {
    --code-height: none;
  }
  button {
    min-height: 24px;
    padding: 0 0.5em;
    font-size: 0.92em;
  }
  table tbody :is(th, td) {
    padding: 0.1em 0.25em;
  }
  @container (max-width: 760px) {
    .side {
      order: -1;
    }
  }
</style>
