<script lang="ts">
  import Segments from '../parts/Segments.svelte';
  import { percent } from '../words';
  import Code from './Code.svelte';
  import { inFocus, type Case, type Course, type Token } from './course';
  import { linesLabel, rankLabel, Ranking } from './ranks';
  import { keptWork } from './progress.svelte';
  import Steps from './Steps.svelte';

  let { bug, course }: { bug: Case; course: Course } = $props();

  const trainingNames = { untrained: 'Untrained', attention: 'Trained' };
  type Training = keyof typeof trainingNames;
  const work = keptWork('work', {
    stage: 'tokens' as 'tokens' | 'attention' | 'lines',
    training: 'untrained' as Training,
  });
  const { stage, training } = $derived(work);

  /** Each line's share of its function's attention. */
  function rankingOf(example: Case, training: Training) {
    const lines = inFocus(example).filter(({ scores }) => scores);
    const shares = lines.map(({ pieces }) => pieces.reduce((sum, { token }) => sum + (token?.[training] ?? 0), 0));
    return new Ranking(new Map(lines.map(({ number }, index) => [number, shares[index] ?? 0])));
  }

  const lines = $derived(inFocus(bug));
  const tokens = $derived(lines.flatMap(({ pieces }) => pieces.flatMap(({ token }) => token ?? [])));
  const ranking = $derived(rankingOf(bug, training));
  /** One scale serves the untrained and the trained probe, or the untrained probe's small differences would look large. */
  const most = $derived(Math.max(...tokens.flatMap(({ attention, untrained }) => [attention, untrained])));
  const heatOf = (token: Token) => (stage === 'tokens' ? 0 : Math.sqrt(token[training] / most));
  const answered = $derived(course.cases.filter(({ answer }) => answer));
  const firsts = (training: Training) =>
    answered.filter((example) => rankingOf(example, training).rankOf(example.answer?.line ?? 0).last === 1).length;
</script>

<Steps
  steps={[
    ['Go from the tokens to the probe’s attention on them.', stage === 'attention'],
    ['Add the attention up by line.', stage === 'lines'],
    ['Switch to the trained probe, and see where the attention goes.', training === 'attention'],
  ]}
>
  The probe was only ever told “buggy” or “clean”. To answer, it has to attend to what tells them apart, and we read
  that attention as a heatmap. Untrained attention is nearly even, so it picks a long line: a baseline that is hard to
  beat.
  {#if answered.length > 1}
    Here it finds {firsts('untrained')} of {answered.length} bugs before training, and {firsts('attention')} after, which
    is too few to conclude from.
  {/if}
</Steps>
<div class="row">
  <Segments label="Stage" options={['tokens', 'attention', 'lines']} bind:value={work.stage} />
  {#if stage !== 'tokens'}
    <Segments label="Probe" options={['untrained', 'attention']} names={trainingNames} bind:value={work.training} />
  {/if}
</div>
<div class="split">
  <Code
    path={bug.path}
    {lines}
    heatOf={stage === 'lines' ? undefined : heatOf}
    ranking={stage === 'lines' ? ranking : undefined}
    tags={[[stage === 'tokens' ? undefined : bug.answer?.line, 'faulty']]}
  />
  <div class="stack">
    <p class="card" aria-live="polite">
      {#if stage === 'tokens'}
        The model reads these {tokens.length} tokens, and gives a vector for each. The probe, BAP, takes one weighted mean
        of those vectors, and says from that alone whether the function is buggy.
      {:else if stage === 'attention'}
        The weights of that mean are its attention. An even share is {(100 / tokens.length).toFixed(1)}%, and the
        largest here is <b>{(100 * Math.max(...tokens.map((token) => token[training]))).toFixed(1)}%</b>.
      {:else}
        A line’s heat is the sum for its tokens. The hottest is <b>{linesLabel(ranking.leaders)}</b>, with
        {percent(Math.max(...ranking.scores.values()))} of the attention.
      {/if}
    </p>
    {#if stage === 'lines' && answered.length > 0}
      <table aria-label="The rank of the faulty line in its function">
        <thead>
          <tr>
            <th>Rank of the fault</th>
            {#each [...Object.values(trainingNames), 'Lines'] as name (name)}<th class="figure">{name}</th>{/each}
          </tr>
        </thead>
        <tbody>
          {#each answered as example (example.name)}
            <tr>
              <th scope="row">{example.name}</th>
              {#each Object.keys(trainingNames) as Training[] as column (column)}
                <td class="figure">{rankLabel(rankingOf(example, column).rankOf(example.answer?.line ?? 0))}</td>
              {/each}
              <td class="figure">{rankingOf(example, training).scores.size}</td>
            </tr>
          {/each}
        </tbody>
      </table>
    {/if}
  </div>
</div>
