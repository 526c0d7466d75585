<!-- What to read before the ranking. -->
<script lang="ts">
  import Banner from '../parts/Banner.svelte';
  import { store } from '../state/store.svelte';
</script>

{#each store.run?.doubts ?? [] as doubt, index (index)}<Banner text={doubt} />{/each}
