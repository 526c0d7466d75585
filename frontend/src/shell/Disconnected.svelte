<script lang="ts">
  import Empty from '../parts/Empty.svelte';
  import { store } from '../state/store.svelte';
</script>

<main>
  <h1 class="unseen">bugmap</h1>
  {#if store.connection === 'refused'}
    <Empty title="This browser is not authorized">
      The address that <code>bugmap serve</code> prints works once. Go back to the browser that used it, or start the server
      again for a new one.
    </Empty>
  {:else}
    <Empty title="bugmap is not answering">
      If <code>bugmap serve</code> has stopped, start it again and open the address that it prints. Scores and triage are
      kept.
    </Empty>
  {/if}
</main>

<style>
  main {
    display: flex;
    flex: 1;
  }
</style>
