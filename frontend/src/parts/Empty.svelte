<!-- Says why there is nothing here, and what to do about it. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  let { title, children, actions }: { title: string; children: Snippet; actions?: Snippet } = $props();
</script>

<div class="empty">
  <h2>{title}</h2>
  <p class="muted">{@render children()}</p>
  {#if actions}<div class="actions">{@render actions()}</div>{/if}
</div>

<style>
  .empty {
    display: grid;
    flex: 1;
    place-content: center;
    justify-items: center;
    gap: 6px;
    padding: 24px;
    text-align: center;
  }
  p {
    max-width: 420px;
    overflow-wrap: anywhere;
  }
  .actions {
    display: flex;
    gap: 8px;
    margin-top: 8px;
  }
</style>
