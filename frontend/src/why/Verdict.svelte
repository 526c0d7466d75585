<!-- What the witness "verdicts" says of the chosen line. -->
<script lang="ts">
  import type { Judgement } from '../service/types';
  import { goTo } from '../state/actions';
  import { tracing } from '../state/tracing.svelte';
  import { view } from '../state/view.svelte';
  import { thatRan } from '../timeline/entries';
  import Opinion from '../timeline/Opinion.svelte';

  let { verdict, weight }: { verdict: Judgement; weight: number } = $props();

  /** There is none if the verdict came of a search for a fix, or of an earlier trace. */
  const entry = $derived(
    thatRan(tracing.timeline?.trace.path === view.path ? tracing.entries : [], view.line).find(
      (entry) => entry.verdict?.correct === verdict.correct,
    ),
  );
</script>

<section aria-labelledby="verdict">
  <h3 id="verdict" class="caption">The writer’s verdict</h3>
  <Opinion {verdict} about="this line’s block" />
  <p class="muted">
    {verdict.correct
      ? 'A block that is judged right adds no weight.'
      : weight !== 0
        ? 'The first block of a trace that is judged wrong weighs the most, as a wrong value spoils all that follows.'
        : 'The writer judged every block wrong, which tells none apart, so this adds no weight.'}
  </p>
  {#if entry}
    <button class="link" onclick={() => (tracing.choose(entry), goTo('timeline'))}>
      See entry {entry.number} of the timeline
    </button>
  {/if}
</section>

<style>
  p {
    font-size: 12px;
  }
  button {
    justify-self: start;
  }
</style>
