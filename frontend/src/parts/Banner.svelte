<!-- Something to know about what is below it. -->
<script lang="ts">
  import Info from '@lucide/svelte/icons/info';
  import type { Snippet } from 'svelte';
  import Prose from './Prose.svelte';

  let { text, children }: { text: string; children?: Snippet } = $props();
</script>

<div role="status">
  <Info size={14} />
  <p class="spacer"><Prose {text} /></p>
  {@render children?.()}
</div>

<style>
  div {
    display: flex;
    align-items: center;
    gap: 8px;
    min-height: 36px;
    padding: 4px 12px;
    border-bottom: 1px solid var(--border);
    background: var(--chosen);
    overflow-wrap: anywhere;
  }
</style>
