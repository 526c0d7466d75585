<script lang="ts">
  import type { Snippet } from 'svelte';
  import Segments from '../parts/Segments.svelte';
  import { view } from '../state/view.svelte';
  import FileTree from './FileTree.svelte';
  import FindingList from './FindingList.svelte';
  import SkippedList from './SkippedList.svelte';

  /** Replaces the list of findings. */
  let { findings }: { findings?: Snippet } = $props();
</script>

<aside aria-label="Project">
  <div class="toolbar">
    <div class="spacer">
      <Segments label="List" options={['findings', 'files', 'skipped']} bind:value={view.sidebar} />
    </div>
  </div>
  {#if view.sidebar === 'files'}
    <FileTree />
  {:else if view.sidebar === 'skipped'}
    <SkippedList />
  {:else if findings}
    {@render findings()}
  {:else}
    <FindingList />
  {/if}
</aside>

<style>
  aside {
    display: flex;
    flex: none;
    flex-direction: column;
    width: clamp(220px, 23cqw, 290px);
    border-right: 1px solid var(--border);
    background: var(--panel);
  }
</style>
