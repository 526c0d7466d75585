// Draws the map on a canvas: ten thousand elements would be too slow to recolour as a scan runs.

import type { Ramp } from '../heat/ramp';
import type { Files } from '../state/files';
import { functionName } from '../words';
import {
  functionTiles,
  hasHeading,
  headingHeight,
  heightOf,
  showsFunctions,
  widthOf,
  type Box,
  type Tile,
} from './layout';

/** The system's, as a canvas cannot switch off the ligatures of ours. */
const codeFont = '10.5px ui-monospace, monospace';

function hatch(context: CanvasRenderingContext2D, colour: string) {
  const side = 6;
  const cell = Object.assign(document.createElement('canvas'), { width: side, height: side });
  const pen = cell.getContext('2d') as CanvasRenderingContext2D;
  pen.fillStyle = colour;
  for (let x = 0; x < side; x++) pen.fillRect(x, side - 1 - x, 1, 1);
  return context.createPattern(cell, 'repeat') as CanvasPattern;
}

export function paint(context: CanvasRenderingContext2D, top: Tile, files: Files, ramp: Ramp) {
  const style = getComputedStyle(context.canvas);
  const variable = (name: string) => style.getPropertyValue(`--${name}`);
  const panel = variable('panel');
  const border = variable('border');
  const text = variable('text');
  const sans = variable('sans');
  const isDetailed = showsFunctions(top);
  const unscored = hatch(context, variable('faint'));

  function fill(box: Box, colour: string | CanvasPattern) {
    const width = widthOf(box);
    const height = heightOf(box);
    context.fillStyle = colour;
    if (Math.min(width, height) < 24) return context.fillRect(box.x0, box.y0, width, height);
    context.beginPath();
    context.roundRect(box.x0, box.y0, width, height, 4);
    context.fill();
  }

  /** Writes one line, cut to the box, if the box is tall enough for its baseline. */
  function write(box: Box, baseline: number, line: string, font: string, colour: string) {
    const room = widthOf(box) - 14;
    if (room < 28 || heightOf(box) < baseline + 6) return;
    context.font = font;
    context.fillStyle = colour;
    const { width } = context.measureText(line);
    const shown = width <= room ? line : `${line.slice(0, Math.floor((line.length * room) / width) - 2)}…`;
    context.fillText(shown, box.x0 + 7, box.y0 + baseline, room);
  }

  function frame(tile: Tile) {
    fill(tile, border);
    fill({ x0: tile.x0 + 1, y0: tile.y0 + 1, x1: tile.x1 - 1, y1: tile.y1 - 1 }, panel);
    write(tile, 15, tile.data.name + (tile.children ? '/' : ''), `600 12px ${sans}`, text);
  }

  function paintFile(tile: Tile) {
    const heat = files.heatAt(tile.data.path);
    const functions = isDetailed ? functionTiles(tile, files.byPath.get(tile.data.path)?.findings) : [];
    if (heat === undefined && hasHeading(tile)) {
      frame(tile);
      fill({ x0: tile.x0 + 3, y0: tile.y0 + headingHeight, x1: tile.x1 - 3, y1: tile.y1 - 3 }, unscored);
    } else if (functions.length === 0) {
      fill(tile, heat === undefined ? unscored : ramp.colour(heat));
      write(tile, 15, tile.data.name, `500 11px ${sans}`, heat === undefined ? text : ramp.ink(heat));
    } else {
      frame(tile);
    }
    for (const box of functions) {
      const { score, function: name, code } = box.finding;
      const heat = files.ranking.heatOf(score);
      fill(box, ramp.colour(heat));
      write(box, 17, `#${files.ranking.rankOf(score)}  ${functionName(name)}`, `550 12px ${sans}`, ramp.ink(heat));
      if (widthOf(box) > 110) write(box, 34, code, codeFont, ramp.ink(heat));
    }
  }

  function paintTile(tile: Tile) {
    if (!tile.children) return paintFile(tile);
    if (hasHeading(tile)) frame(tile);
    else if (!files.best.has(tile.data.path)) return fill(tile, unscored);
    tile.children.forEach(paintTile);
  }

  top.children?.forEach(paintTile);
}
