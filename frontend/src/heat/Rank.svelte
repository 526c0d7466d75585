<!-- A finding's rank in the project, on its colour. -->
<script lang="ts">
  import { store } from '../state/store.svelte';
  import { theme } from '../state/theme.svelte';

  let { score }: { score: number } = $props();

  const heat = $derived(store.files.ranking.heatOf(score));
</script>

<span style:background={theme.ramp.colour(heat)} style:color={theme.ramp.ink(heat)}>
  {store.files.ranking.rankOf(score)}
</span>

<style>
  span {
    flex: none;
    min-width: 26px;
    padding: 0 5px;
    border-radius: 5px;
    font-size: 11.5px;
    font-weight: 650;
    font-variant-numeric: tabular-nums;
    line-height: 22px;
    text-align: center;
  }
</style>
