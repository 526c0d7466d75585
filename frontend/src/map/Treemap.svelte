<script lang="ts">
  import { prefersReducedMotion } from 'svelte/motion';
  import Legend from '../heat/Legend.svelte';
  import { freshContext } from '../parts/canvas';
  import type { Finding } from '../service/types';
  import { store } from '../state/store.svelte';
  import { theme } from '../state/theme.svelte';
  import type { Node } from '../state/tree';
  import { focusOn, view } from '../state/view.svelte';
  import { folderOf, functionName } from '../words';
  import {
    functionTiles,
    heightOf,
    holds,
    layOut,
    neighbour,
    showsFunctions,
    tileAt,
    widthOf,
    type Box,
    type Tile,
  } from './layout';
  import { paint } from './paint';

  /** What the pointer or the keyboard is on. */
  interface Target {
    tile: Tile;
    box: Box;
    finding?: Finding;
  }

  let { folder }: { folder: Node } = $props();

  let canvas: HTMLCanvasElement;
  let width = $state(0);
  let height = $state(0);
  let pointer = $state<[number, number]>();
  let keyboardPath = $state<string>();
  let hasFonts = $state(false);
  void document.fonts.load('12px Inter').finally(() => (hasFonts = true));

  const top = $derived(layOut(folder, width, height));
  const isDetailed = $derived(showsFunctions(top));
  const underKeyboard = $derived(top.children?.find(({ data }) => data.path === keyboardPath));
  const target = $derived(
    pointer ? targetAt(...pointer) : underKeyboard && { tile: underKeyboard, box: underKeyboard },
  );

  $effect(() => {
    if (hasFonts) paint(freshContext(canvas, width, height), top, store.files, theme.ramp);
  });

  function targetAt(x: number, y: number): Target | undefined {
    const tile = tileAt(top, x, y);
    const parts = isDetailed ? functionTiles(tile, store.files.byPath.get(tile.data.path)?.findings) : [];
    const part = parts.find((part) => holds(part, x, y));
    return tile === top ? undefined : { tile, box: part ?? tile, finding: part?.finding };
  }

  function describe({ tile: { data }, finding }: Target) {
    const score = finding?.score ?? store.files.best.get(data.path);
    if (score === undefined) return `${data.path} · ${store.isRankedByTests ? 'not suspected' : 'unscored'}`;
    const rank = `#${store.files.ranking.rankOf(score)}`;
    return finding
      ? `${rank} · ${functionName(finding.function)} · ${data.path}:${finding.line}`
      : `${data.path} · best finding ${rank}`;
  }

  function zoomInto(tile: Tile) {
    const from = `translate(${tile.x0}px, ${tile.y0}px) scale(${widthOf(tile) / width}, ${heightOf(tile) / height})`;
    if (!prefersReducedMotion.current)
      canvas.animate({ transform: [from, 'none'] }, { duration: 180, easing: 'ease-out' });
    view.zoom = tile.data.path;
    keyboardPath = undefined;
  }

  function enter({ tile, finding }: Target) {
    const isSpeck = Math.min(widthOf(tile), heightOf(tile)) < 20;
    if (tile.children) return zoomInto(tile);
    if (isSpeck && tile.parent && tile.parent !== top) return zoomInto(tile.parent);
    view.show(tile.data.path, finding?.line);
    void focusOn('main');
  }

  function onkeydown(event: KeyboardEvent) {
    const direction = ({ ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] } as const)[
      event.key
    ];
    if (direction) keyboardPath = (underKeyboard ? neighbour(underKeyboard, direction) : top.children?.[0])?.data.path;
    else if (event.key === 'Enter' && target) enter(target);
    else if (event.key === 'Backspace' && folder.path) [keyboardPath, view.zoom] = [folder.path, folderOf(folder.path)];
    else return;
    pointer = undefined;
    event.preventDefault();
  }

  function onclick({ offsetX, offsetY }: MouseEvent) {
    const clicked = targetAt(offsetX, offsetY);
    if (clicked) enter(clicked);
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions (an application takes its own keys) -->
<div
  class="map"
  role="application"
  tabindex="0"
  data-focus="main"
  aria-label="Map. Arrows move, Enter goes in, and Backspace goes out."
  bind:clientWidth={width}
  bind:clientHeight={height}
  onpointermove={({ offsetX, offsetY }) => (pointer = [offsetX, offsetY])}
  onpointerleave={() => (pointer = undefined)}
  {onclick}
  {onkeydown}
>
  <canvas bind:this={canvas}></canvas>
  {#if target}
    {const { box } = $derived(target)}
    <div
      class="outline"
      style:left="{box.x0}px"
      style:top="{box.y0}px"
      style:width="{widthOf(box)}px"
      style:height="{heightOf(box)}px"
    ></div>
  {/if}
</div>
<div class="footer">
  <span class={['clipped spacer', { muted: !target }]} role="status" aria-label="On the map">
    {target ? describe(target) : 'Click a folder to zoom in, or a file to read it. Arrows and Enter do the same.'}
  </span>
  <Legend isByTests={store.isRankedByTests} hottest="hottest in the project" />
</div>

<style>
  .map {
    position: relative;
    flex: 1;
    min-height: 0;
    margin: 10px;
    border-radius: 4px;
    outline-width: 1px;
    outline-color: var(--faint);
    outline-offset: 4px;
    cursor: pointer;
  }
  canvas,
  .outline {
    position: absolute;
    pointer-events: none;
  }
  canvas {
    width: 100%;
    height: 100%;
    transform-origin: 0 0;
  }
  .outline {
    border-radius: 4px;
    box-shadow:
      inset 0 0 0 1px var(--page),
      0 0 0 2px var(--text);
  }
</style>
