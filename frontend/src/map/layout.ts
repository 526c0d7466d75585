// Where each folder, file and function lies on the map, in CSS pixels.

import { hierarchy, treemap, treemapSquarify, type HierarchyRectangularNode } from 'd3-hierarchy';
import type { Finding } from '../service/types';
import type { Node } from '../state/tree';

export interface Box {
  x0: number;
  y0: number;
  x1: number;
  y1: number;
}
export type Tile = HierarchyRectangularNode<Node>;
export type FunctionTile = Box & { finding: Finding };

export const headingHeight = 22;

export const widthOf = (box: Box) => box.x1 - box.x0;
export const heightOf = (box: Box) => box.y1 - box.y0;
export const holds = (box: Box, x: number, y: number) => x >= box.x0 && x < box.x1 && y >= box.y0 && y < box.y1;

/** Whether a tile has room for its name above what it holds. */
export const hasHeading = (tile: Tile) => tile.depth > 0 && widthOf(tile) >= 72 && heightOf(tile) >= 64;

/** A file's area follows its size. */
export function layOut(folder: Node, width: number, height: number): Tile {
  const sizes = hierarchy(folder)
    .sum((node) => (node.children ? 0 : Math.max(node.bytes, 1)))
    .sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
  const margin = (tile: Tile) => (hasHeading(tile) ? 3 : 0);
  const gap = (tile: Tile) => {
    const areaEach = (widthOf(tile) * heightOf(tile)) / (tile.children?.length ?? 1);
    return areaEach > 4000 ? 4 : areaEach > 30 ? 1 : 0;
  };
  return treemap<Node>()
    .size([width, height])
    .tile(treemapSquarify.ratio(1.3))
    .round(true)
    .paddingOuter(margin)
    .paddingTop((tile) => (hasHeading(tile) ? headingHeight : 0))
    .paddingInner(gap)(sizes);
}

/** Among whole files, which have their best finding's colour, a divided one would look too cold. So only a few are ever divided. */
export const showsFunctions = (top: Tile) => top.leaves().length <= 40;

/** Squarifies a squeezed space, so that tiles come out wide enough for names. */
function wideTiles<T>(parent: HierarchyRectangularNode<T>, x0: number, y0: number, x1: number, y1: number) {
  const stretch = 3;
  treemapSquarify.ratio(1)(parent, x0 / stretch, y0, x1 / stretch, y1);
  for (const child of parent.children ?? []) [child.x0, child.x1] = [child.x0 * stretch, child.x1 * stretch];
}

/** Shares out a roomy file among its functions, in their order in the file. */
export function functionTiles(file: Tile, findings: readonly Finding[] = []): FunctionTile[] {
  if (!hasHeading(file) || findings.length === 0 || (widthOf(file) * heightOf(file)) / findings.length < 60) return [];
  type Part = { finding?: Finding; children?: Part[] };
  const parts = hierarchy<Part>({
    children: findings.toSorted((a, b) => a.line - b.line).map((finding) => ({ finding })),
  });
  const x = file.x0 + 3;
  const y = file.y0 + headingHeight;
  return treemap<Part>()
    .size([widthOf(file) - 6, heightOf(file) - headingHeight - 3])
    .tile(wideTiles)
    .round(true)
    .paddingInner(findings.length < 100 ? 2 : 1)(parts.count())
    .leaves()
    .flatMap(({ x0, y0, x1, y1, data: { finding } }) =>
      finding ? [{ x0: x + x0, y0: y + y0, x1: x + x1, y1: y + y1, finding }] : [],
    );
}

/** The innermost tile at a point. */
export function tileAt(tile: Tile, x: number, y: number): Tile {
  const child = tile.children?.find((child) => holds(child, x, y));
  return child ? tileAt(child, x, y) : tile;
}

/** The nearest tile in a direction, which is one of (±1, 0) and (0, ±1). */
export function neighbour(from: Tile, [dx, dy]: readonly [number, number]): Tile {
  let nearest = from;
  let least = Infinity;
  for (const tile of from.parent?.children ?? []) {
    const ahead =
      dx > 0 ? tile.x0 - from.x1 : dx < 0 ? from.x0 - tile.x1 : dy > 0 ? tile.y0 - from.y1 : from.y0 - tile.y1;
    const aside = Math.abs(dx ? tile.y0 + tile.y1 - from.y0 - from.y1 : tile.x0 + tile.x1 - from.x0 - from.x1);
    if (tile !== from && ahead >= 0 && 8 * ahead + aside < least) [nearest, least] = [tile, 8 * ahead + aside];
  }
  return nearest;
}
