<!-- The tests that ran the chosen line. -->
<script lang="ts">
  import { call } from '../service/client';
  import { Query } from '../state/query.svelte';
  import { store } from '../state/store.svelte';
  import { failingFirst, shortName } from '../state/results';
  import { testing } from '../state/testing.svelte';
  import { view } from '../state/view.svelte';
  import Outcome from '../testing/Outcome.svelte';
  import { number } from '../words';

  const atFirst = 5;
  const step = 100;
  const answer = Query.owned(
    () => [store.run?.id, view.path, view.line].join(),
    (_, signal) => (void store.ranked, call('coveringTests', { path: view.path ?? '', line: view.line }, signal)),
  );
  const tests = $derived(failingFirst(answer.value?.flatMap((index) => store.results[index] ?? []) ?? []));
  let shown = $derived((void view.line, atFirst));
</script>

{#if tests.length > 0 || answer.error}
  <section aria-labelledby="covering-tests">
    <h3 id="covering-tests" class="caption">Tests that ran it</h3>
    {#if answer.error}<p class="danger">{answer.error}</p>{/if}
    <ul>
      {#each tests.slice(0, shown) as result (result.index)}
        <li>
          <Outcome {result} />
          <button class="link" title={result.id} onclick={() => testing.showOutput(result)}>
            <span class="clipped">{shortName(result)}</span>
          </button>
        </li>
      {/each}
      {#if tests.length > shown}
        <li><button class="quiet" onclick={() => (shown += step)}>and {number(tests.length - shown)} more</button></li>
      {/if}
    </ul>
  </section>
{/if}

<style>
  li {
    display: flex;
    align-items: center;
    gap: 6px;
  }
</style>
