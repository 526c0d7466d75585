/** Clears a canvas, and gives it a size and a context in CSS pixels that is sharp on any screen. */
export function freshContext(canvas: HTMLCanvasElement, width: number, height: number) {
  [canvas.width, canvas.height] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}
