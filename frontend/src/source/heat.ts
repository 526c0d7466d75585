// Paints a layer in CodeMirror. Only the lines on screen are decorated, so a file's length costs nothing.

import {
  ChangeSet,
  StateEffect,
  StateField,
  type ChangeDesc,
  type EditorState,
  type Line,
  type Range,
  type Text,
} from '@codemirror/state';
import { Decoration, EditorView, gutter, GutterMarker, ViewPlugin, type ViewUpdate } from '@codemirror/view';
import { heatColour, heatTint } from '../heat/ramp';
import { firstWhere } from '../state/ranking';
import type { Layer, LineHeat } from './layer';

export interface Overlay {
  layer?: Layer;
  /** Words to put at the end of a line, by its number. */
  labels: ReadonlyMap<number, string>;
  /** A token to point out, by its offsets in the layer's text. */
  marked?: { from: number; to: number };
}

/** Sets what is painted. The layer must be of the text that the editor has. */
export const setOverlay = StateEffect.define<Overlay>();

const painted = StateField.define<(Overlay & { scored: Text; edits: ChangeDesc }) | undefined>({
  create: () => undefined,
  update(value, { effects, newDoc, changes, docChanged }) {
    const overlay = effects.findLast((effect) => effect.is(setOverlay))?.value;
    if (overlay) return { ...overlay, scored: newDoc, edits: ChangeSet.empty(newDoc.length) };
    return value && docChanged ? { ...value, edits: value.edits.composeDesc(changes) } : value;
  },
});

/** Finds a line in the text that was scored. So while someone types, only the lines that they touch lose their heat. */
function asScored(state: EditorState, line: Line) {
  const overlay = state.field(painted);
  const former = overlay?.scored.lineAt(overlay.edits.invertedDesc.mapPos(line.from, 1));
  if (!overlay || former?.text !== line.text) return undefined;
  return {
    former,
    heat: overlay.layer?.lines[former.number],
    tokens: overlay.layer?.tokens,
    marked: overlay.marked,
    label: overlay.labels.get(former.number),
  };
}

function decorateLine(state: EditorState, line: Line): Range<Decoration>[] {
  const { former, heat, tokens, label, marked } = asScored(state, line) ?? {};
  if (!former || !heat) return [];
  const attributes = {
    ...(!tokens && { style: `background-color: ${heatTint(heat.heat)}` }),
    ...(label && { 'data-label': label }),
  };
  const ranges = [Decoration.line({ attributes }).range(line.from)];
  if (marked && marked.from >= former.from && marked.to <= former.to) {
    const shift = line.from - former.from;
    ranges.push(Decoration.mark({ class: 'cm-to-check' }).range(marked.from + shift, marked.to + shift));
  }
  if (!tokens) return ranges;

  for (let i = firstWhere(tokens.to, (to) => to > former.from); (tokens.from[i] ?? Infinity) < former.to; i++) {
    const end = Math.min(tokens.to[i] ?? 0, former.to) - former.from;
    const start = end - line.text.slice(Math.max((tokens.from[i] ?? 0) - former.from, 0), end).trimStart().length;
    const heat = tokens.heat[i] ?? 0;
    if (start === end || heat < 0.04) continue;
    const style = `background: ${heatTint(heat)}; box-shadow: 0 2px ${heatColour(heat)}`;
    ranges.push(
      Decoration.mark({ class: 'cm-token', attributes: { style } }).range(line.from + start, line.from + end),
    );
  }
  return ranges;
}

function decorate({ state, viewportLineBlocks }: EditorView) {
  return Decoration.set(
    viewportLineBlocks.flatMap(({ from }) => decorateLine(state, state.doc.lineAt(from))),
    true,
  );
}

const repainted = ({ state, startState }: ViewUpdate) => state.field(painted) !== startState.field(painted);

const tints = ViewPlugin.define(
  (view) => ({
    decorations: decorate(view),
    update(update: ViewUpdate) {
      if (update.viewportChanged || repainted(update)) this.decorations = decorate(update.view);
    },
  }),
  { decorations: (plugin) => plugin.decorations },
);

/** A line's rank and a bar of its colour. An unscored line is hatched, so that it never looks merely cold. */
class HeatMarker extends GutterMarker {
  constructor(readonly line?: LineHeat) {
    super();
  }

  eq(other: HeatMarker) {
    return other.line === this.line;
  }

  toDOM() {
    const marker = document.createElement('div');
    marker.className = this.line ? 'cm-scored' : 'cm-unscored';
    if (this.line) marker.style.setProperty('--bar', heatColour(this.line.heat));
    if (this.line?.rank) marker.dataset.rank = marker.textContent = String(this.line.rank);
    return marker;
  }
}

const ranks = gutter({
  class: 'cm-heat',
  lineMarker({ state }, { from }) {
    const line = state.doc.lineAt(from);
    return line.text.trim() ? new HeatMarker(asScored(state, line)?.heat) : null;
  },
  lineMarkerChange: repainted,
});

export const heat = [painted, tints, ranks];
