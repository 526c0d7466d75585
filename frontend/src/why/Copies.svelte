<!-- The other places that have nearly the same code as a finding. -->
<script lang="ts">
  import { view } from '../state/view.svelte';
  import { number } from '../words';

  let { copies }: { copies: readonly { path: string; line: number }[] } = $props();

  const mostShown = 50;
</script>

<section aria-label="Near-copies">
  <h3 class="caption">Near-copies</h3>
  <ul>
    {#each copies.slice(0, mostShown) as copy (copy)}
      <li>
        <button class="link" onclick={() => view.show(copy.path, copy.line)}>
          <span class="clipped">{copy.path}:{copy.line}</span>
        </button>
      </li>
    {/each}
  </ul>
  {#if copies.length > mostShown}<p class="muted">And {number(copies.length - mostShown)} more.</p>{/if}
</section>
