// Marks one entry of a trace in CodeMirror: its lines, and the values beside them.

import { StateEffect, StateField, type Text } from '@codemirror/state';
import { Decoration, EditorView, WidgetType, type DecorationSet } from '@codemirror/view';
import type { Entry } from '../service/types';
import { abridge, exitWords, inShort, placeVariables } from './entries';

interface Chip {
  kind: 'read' | 'changed' | 'exit';
  text: string;
}

class Values extends WidgetType {
  constructor(readonly chips: Chip[]) {
    super();
  }

  toDOM() {
    const values = Object.assign(document.createElement('span'), { className: 'cm-values' });
    for (const { kind, text } of this.chips)
      values.append(Object.assign(document.createElement('span'), { className: `cm-${kind}`, textContent: text }));
    return values;
  }

  ignoreEvent() {
    return false;
  }
}

function decorate(text: Text, entry: Entry) {
  const lines = Array.from({ length: entry.end_line - entry.line + 1 }, (_, i) => text.line(entry.line + i));
  const placed = placeVariables(
    entry.variables,
    lines.map((line) => line.text),
  );
  return Decoration.set(
    lines.flatMap((line, i) => {
      const chips = (placed[i] ?? []).map((variable): Chip => ({
        kind: variable.changed ? 'changed' : 'read',
        text: inShort(variable),
      }));
      if (entry.exit && i === lines.length - 1)
        chips.unshift({ kind: 'exit', text: abridge(exitWords(entry.exit), 60) });
      return [
        Decoration.line({ class: 'cm-current' }).range(line.from),
        Decoration.widget({ widget: new Values(chips), side: 1 }).range(line.to),
      ];
    }),
  );
}

/** The entry must be of the text that the editor has. */
export const setEntry = StateEffect.define<Entry>();

export const marks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(decorations, { effects, newDoc }) {
    const entry = effects.findLast((effect) => effect.is(setEntry))?.value;
    return entry ? decorate(newDoc, entry) : decorations;
  },
  provide: (field) => EditorView.decorations.from(field),
});
