<script lang="ts">
  import Segments from '../parts/Segments.svelte';
  import { view } from '../state/view.svelte';
  import FileTree from './FileTree.svelte';
  import FindingList from './FindingList.svelte';
  import SkippedList from './SkippedList.svelte';

  const lists = { findings: FindingList, files: FileTree, skipped: SkippedList };
  const Shown = $derived(lists[view.sidebar]);
</script>

<aside aria-label="Project">
  <div class="toolbar">
    <div class="spacer">
      <Segments label="List" options={['findings', 'files', 'skipped']} bind:value={view.sidebar} />
    </div>
  </div>
  <Shown />
</aside>

<style>
  aside {
    display: flex;
    flex: none;
    flex-direction: column;
    width: clamp(220px, 23vw, 290px);
    border-right: 1px solid var(--border);
    background: var(--panel);
  }
</style>
