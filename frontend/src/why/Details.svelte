<!-- The figures behind an explanation. It stays open from line to line. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { view } from '../state/view.svelte';

  let { children }: { children: Snippet } = $props();
</script>

<details bind:open={view.showsDetails}>
  <summary class="muted">Details</summary>
  <div>{@render children()}</div>
</details>

<style>
  summary {
    min-height: 24px;
    cursor: pointer;
  }
  div {
    display: grid;
    grid-template-columns: 100%;
    gap: 18px;
    padding-top: 8px;
  }
</style>
