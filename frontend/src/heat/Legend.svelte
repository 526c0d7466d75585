<script lang="ts">
  import { heatColour } from './ramp';

  let { hottest, isByTests = false }: { hottest: string; isByTests?: boolean } = $props();

  const stops = [0, 0.2, 0.4, 0.6, 0.8, 1].map(heatColour).join();
</script>

<div class="legend muted">
  <span class="swatch unscored"></span>
  <span>{isByTests ? 'not suspected' : 'unscored'}</span>
  <span class="cold">cold</span>
  <span class="swatch ramp" style:background="linear-gradient(to right, {stops})"></span>
  <span>{hottest}</span>
</div>

<style>
  .legend {
    display: flex;
    flex: none;
    align-items: center;
    gap: 6px;
    font-size: 12px;
  }
  .swatch {
    width: 14px;
    height: 10px;
    border-radius: 2px;
  }
  .ramp {
    width: 72px;
  }
  .cold {
    margin-left: 10px;
  }
</style>
