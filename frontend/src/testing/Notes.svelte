<!-- What limited the evidence. -->
<script lang="ts">
  import Info from '@lucide/svelte/icons/info';
  import Prose from '../parts/Prose.svelte';

  let { notes }: { notes: string[] } = $props();
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (it may scroll) -->
<ul class="muted" aria-label="Notes" tabindex="0">
  {#each notes as note, index (index)}<li>
      <Info size={13} />
      <p><Prose text={note} /></p>
    </li>{/each}
</ul>

<style>
  ul {
    display: grid;
    flex: none;
    gap: 3px;
    max-height: 96px;
    padding: 7px 12px;
    overflow: auto;
    border-top: 1px solid var(--border);
    font-size: 12px;
  }
  li {
    display: flex;
    gap: 7px;
    overflow-wrap: anywhere;
  }
  li :global(svg) {
    margin-top: 2px;
  }
</style>
