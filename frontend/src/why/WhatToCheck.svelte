<!-- What to check on a line, in plain words. -->
<script lang="ts">
  import Prose from '../parts/Prose.svelte';
  import type { Heatmap, ScoredLine } from '../service/types';
  import { store } from '../state/store.svelte';
  import { percent, sentence } from '../words';
  import { tokenToCheck } from './surprises';

  let { line, heatmap }: { line: ScoredLine; heatmap: Heatmap | undefined } = $props();

  const tested = $derived(line.tests);
  /** The writer's explanation is quoted in a section of its own. */
  const why = $derived(
    tested?.verdict?.explanation ? tested.why.replace(`: ${tested.verdict.explanation}`, '') : tested?.why,
  );
  const token = $derived(heatmap && tokenToCheck(heatmap, line.line));
</script>

<section aria-labelledby="what-to-check">
  <h3 id="what-to-check" class="caption">What to check</h3>
  {#if tested}
    {#if why}<p><Prose text={sentence(why, { keepsCode: true })} /></p>{/if}
    <p class="muted">
      This line has {percent(line.score)} of all the suspicion.
      {store.run?.outdated ? 'The project has changed since this ranking was made.' : store.run?.confidence}
    </p>
  {:else if line.slip}
    <p>
      {#if line.slip.new}
        <code>{line.slip.old}</code> here; <code>{line.slip.new}</code> fits far better:
      {:else}
        The code fits far better without <code>{line.slip.old}</code>:
      {/if}
    </p>
    <p><code>{line.slip.preview}</code></p>
    <p class="muted">No test has checked this. In working code, most possible slips are false alarms.</p>
  {:else if line.unread}
    <p>The model has not read this line. Its heat is an estimate from the text alone.</p>
  {:else if token}
    <p>Is <code>{token.found.trim()}</code> right? The model expected <code>{token.expected.trim()}</code> there.</p>
    <p class="muted">Most such surprises are harmless.</p>
  {:else}
    <p>The heat here is the model’s alone, and in working code most hot lines are fine.</p>
  {/if}
</section>
