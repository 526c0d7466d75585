<!-- The whole text's heat beside the scrollbar. A click goes to the hottest line near it. -->
<script lang="ts">
  import { freshContext } from '../parts/canvas';
  import { theme } from '../state/theme.svelte';
  import type { Layer } from './layer';

  let {
    layer,
    lineCount,
    chosen,
    choose,
  }: { layer?: Layer; lineCount: number; chosen: number; choose: (line: number) => void } = $props();

  const width = 12;
  let canvas: HTMLCanvasElement;
  let height = $state(0);

  /** Bands are at least two pixels tall, and each stands for its hottest line. */
  const bands = $derived.by(() => {
    const hottest = Array<{ line: number; heat: number } | undefined>(Math.min(lineCount, Math.floor(height / 2)));
    layer?.lines.forEach((scored, line) => {
      const band = Math.floor(((line - 1) * hottest.length) / lineCount);
      if (scored && band < hottest.length && scored.heat > (hottest[band]?.heat ?? -1))
        hottest[band] = { line, heat: scored.heat };
    });
    return hottest;
  });
  /** A text that fits its pane has each band beside its line. */
  const span = $derived(Math.min(height, lineCount * 20));

  $effect(() => {
    const context = freshContext(canvas, width, height);
    const edge = (band: number) => Math.round((band * span) / bands.length);
    bands.forEach((hottest, band) => {
      context.fillStyle = theme.ramp.colour(hottest?.heat ?? 0);
      context.fillRect(0, edge(band), width, edge(band + 1) - edge(band));
    });
  });

  function onpointerdown({ offsetY }: PointerEvent) {
    const share = Math.min(offsetY / span, 1);
    choose(bands[Math.floor(share * bands.length)]?.line ?? Math.max(Math.ceil(share * lineCount), 1));
  }
</script>

<div class="strip" aria-hidden="true" bind:clientHeight={height} style:width="{width}px" {onpointerdown}>
  <canvas bind:this={canvas}></canvas>
  <div class="chosen" style:top="{((Math.min(chosen, lineCount) - 0.5) * span) / lineCount}px"></div>
</div>

<style>
  .strip {
    position: relative;
    flex: none;
    margin: 6px 4px 6px 2px;
    cursor: pointer;
  }
  canvas,
  .chosen {
    position: absolute;
    pointer-events: none;
  }
  canvas {
    width: 100%;
    height: 100%;
  }
  .chosen {
    inset-inline: -2px;
    height: 2px;
    margin-top: -1px;
    background: var(--text);
  }
</style>
