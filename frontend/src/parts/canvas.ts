import { theme } from '../state/theme.svelte';

/** Clears a canvas, and gives it a size and a context in CSS pixels that is sharp on any screen. */
export function freshContext(canvas: HTMLCanvasElement, width: number, height: number) {
  const ratio = devicePixelRatio * theme.scale;
  canvas.width = Math.round(width * ratio);
  canvas.height = Math.round(height * ratio);
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  context.scale(ratio, ratio);
  return context;
}
