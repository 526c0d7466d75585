<!-- What the tests made of a patch. -->
<script lang="ts">
  import type { Patch } from '../service/types';
  import { count, number } from '../words';

  let { check }: { check: Patch['check'] } = $props();

  const exceptions = $derived(
    Object.entries({
      'Still failing': check?.failing,
      'Broken by it': check?.broken,
      'Failing without it too': check?.unrelated,
    }),
  );
</script>

<div>
  {#if check}
    <p>Fixes {count(check.fixed, 'failing test')}; {number(check.passed)} passed with it.</p>
  {:else}
    <p class="muted">No test has run it.</p>
  {/if}
  {#each exceptions as [title, tests] (title)}
    {#if tests}
      <details open={tests.length <= 3}>
        <summary>{title}: {number(tests.length)}</summary>
        <ul>
          {#each tests as test, index (index)}<li><code>{test}</code></li>{/each}
        </ul>
      </details>
    {/if}
  {/each}
</div>

<style>
  summary {
    padding-block: 4px;
    cursor: pointer;
  }
  ul {
    padding-left: 14px;
    overflow-wrap: anywhere;
  }
</style>
