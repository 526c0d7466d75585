<!-- The writer's judgement of the block that holds the chosen line. -->
<script lang="ts">
  import type { Judgement } from '../service/types';
  import { goTo } from '../state/actions';
  import { tracing } from '../state/tracing.svelte';
  import { view } from '../state/view.svelte';
  import { thatRan } from '../timeline/entries';
  import Explanation from '../timeline/Explanation.svelte';

  let { verdict }: { verdict: Judgement } = $props();

  /** There is none if the judgement came from a search for a fix, or from an earlier trace. */
  const entry = $derived(
    thatRan(tracing.timeline?.trace.path === view.path ? tracing.entries : [], view.line).find(
      (entry) => entry.verdict?.correct === verdict.correct,
    ),
  );
</script>

<section aria-labelledby="verdict">
  <h3 id="verdict" class="caption">The writer’s judgement</h3>
  <Explanation {verdict} about="this line’s block" />
  <p class="muted">
    {verdict.correct
      ? 'A block that is judged right adds no weight.'
      : 'The first block that is judged wrong weighs the most. If every block is judged wrong, none gains weight.'}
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
