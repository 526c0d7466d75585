// What a pane paints over a text: a heatmap, seen at one unit of heat.

import type { Suspects, Heatmap, ScoredLine, Tokens, Unit } from '../service/types';
import type { Ranking } from '../state/ranking';
import type { HeatUnit } from '../state/view.svelte';

export interface LineHeat {
  /** From 0 for the coldest in the text to 1 for the hottest. */
  heat: number;
  rank?: number;
}

export interface Layer {
  text: string;
  /** By line number, with holes where a line is unscored. */
  lines: (LineHeat | undefined)[];
  /** If there are any, they are tinted instead of their lines. */
  tokens?: { from: number[]; to: number[]; heat: number[] };
}

export const noTokens: Tokens = {
  from: [],
  to: [],
  heat: [],
  surprisal: [],
  expected: [],
  expectedChance: [],
};

/** How many ranks the gutter shows, of a function's lines and of a file's larger units or the tests' suspects. */
const [lineRanks, unitRanks] = [3, 9];

/** Spreads scores over the ramp, from the coldest to the hottest. */
function scaleOf(scored: { score: number }[]) {
  const scores = Float64Array.from(scored, ({ score }) => score).sort();
  const [coldest = 0, hottest = 0] = [scores[0], scores.at(-1)];
  return (score: number) => (hottest > coldest ? (score - coldest) / (hottest - coldest) : 1);
}

function byLine({ lines }: { lines: ScoredLine[] }, scaledTo = lines) {
  const heats: Layer['lines'] = [];
  const heatOf = scaleOf(scaledTo);
  for (const { line, score, rank, tests } of lines)
    heats[line] = { heat: heatOf(score), rank: rank <= (tests ? unitRanks : lineRanks) ? rank : undefined };
  return heats;
}

/** Each scored line takes the heat of the smallest unit that holds it. */
function byUnit(heatmap: Heatmap, units: Unit[]) {
  const heats: Layer['lines'] = [];
  const scored = byLine(heatmap);
  const heatOf = scaleOf(units);
  const best = units
    .map(({ score }) => score)
    .sort((a, b) => b - a)
    .slice(0, unitRanks);
  for (const unit of units.toSorted((a, b) => b.endLine - b.line - (a.endLine - a.line) || a.score - b.score)) {
    for (let line = unit.line; line <= unit.endLine; line++) {
      const rank = (line === unit.line && best.indexOf(unit.score) + 1) || undefined;
      if (scored[line]) heats[line] = { heat: heatOf(unit.score), rank };
    }
  }
  return heats;
}

/** Scales to the 99th percentile, as one outlier would otherwise leave all the others cold. */
function scaled(values: number[]) {
  const sorted = Float32Array.from(values).sort();
  const hot = sorted[Math.floor(0.99 * sorted.length)] || sorted.at(-1) || 1;
  return values.map((value) => Math.min(value / hot, 1));
}

/** Texts that are scaled to the same lines can be compared by colour. */
export const layerOfLines = (text: string, lines: ScoredLine[], scaledTo: ScoredLine[]): Layer => ({
  text,
  lines: byLine({ lines }, scaledTo),
});

/**
 * The tests' heat, with the model's tokens and the bounds of its units once those are known. One line often has
 * nearly all of the suspiciousness, so a root keeps the others visible.
 */
export function heatmapOf({ text, lines }: Pick<Suspects, 'text' | 'lines'>, model?: Heatmap): Heatmap {
  const known = model?.text === text ? model : undefined;
  const summed = (units: Unit[] = []) =>
    units.flatMap((unit) => {
      const held = lines.filter(({ line }) => line >= unit.line && line <= unit.endLine);
      return held.length > 0 ? { ...unit, score: Math.cbrt(held.reduce((sum, { score }) => sum + score, 0)) } : [];
    });
  return {
    text,
    lines: lines.map((line) => ({ ...line, score: Math.cbrt(line.score) })),
    units: {
      statement: summed(known?.units.statement),
      block: summed(known?.units.block),
      function: summed(known?.units.function),
    },
    tokens: known?.tokens ?? noTokens,
  };
}

/** Raises each line to the heat that its score has on the map, so that a hot finding is never pale in its source. */
export function atLeastMapHeat(layer: Layer, lines: ScoredLine[], ranking: Ranking): Layer {
  if (ranking.findings.length === 0) return layer;
  const raised = layer.lines.slice();
  for (const { line, score } of lines) {
    const own = raised[line];
    if (own) raised[line] = { ...own, heat: Math.max(own.heat, ranking.heatOf(score)) };
  }
  return { ...layer, lines: raised };
}

/** The head, one of BAP's, counts only by token. */
export function layerOf(heatmap: Heatmap, heatUnit: HeatUnit, head?: number): Layer {
  const { text, tokens, units } = heatmap;
  const attention = head === undefined ? undefined : tokens.heads?.[head];
  if (heatUnit === 'token') {
    return {
      text,
      lines: byLine(heatmap),
      tokens: { from: tokens.from, to: tokens.to, heat: scaled(attention ?? tokens.heat) },
    };
  }
  return { text, lines: heatUnit === 'line' ? byLine(heatmap) : byUnit(heatmap, units[heatUnit]) };
}
