<!-- The folders from the top of the project down to the one that fills the map. -->
<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import { foldersAbove } from '../state/tree';
  import { focusOn, view } from '../state/view.svelte';
  import { baseName } from '../words';

  let { name, path }: { name: string; path: string } = $props();

  const trail = $derived(path ? ['', ...foldersAbove(path), path] : ['']);
</script>

<nav class="toolbar" aria-label="Folders">
  {#each trail as folder (folder)}
    {#if folder}<ChevronRight size={13} class="muted" />{/if}
    <button
      class="quiet"
      aria-current={folder === path && 'location'}
      onclick={() => ((view.zoom = folder), focusOn('main'))}
    >
      <span class="clipped">{folder ? baseName(folder) : name}</span>
    </button>
  {/each}
</nav>

<style>
  nav {
    gap: 0;
    padding-left: 6px;
  }
  nav button {
    min-width: 0;
  }
  nav [aria-current='location'] {
    color: var(--text);
    font-weight: 550;
  }
</style>
