import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { indentUnit } from '@codemirror/language';
import { search, searchKeymap } from '@codemirror/search';
import { EditorState, type Extension } from '@codemirror/state';
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from '@codemirror/view';
import './editor.css';
import { heat } from './heat';
import { syntaxFor } from './syntax';

const forReading = [
  EditorState.readOnly.of(true),
  // A stray carriage return ends no line in the server's count, so it must not here.
  EditorState.lineSeparator.of('\n'),
];

// Tab is left alone, so that it still leaves the editor.
const forTyping = [
  history(),
  keymap.of(historyKeymap),
  indentUnit.of('    '),
  placeholder('Paste or type some code. It is scored as you type.'),
  EditorView.contentAttributes.of({ 'data-typing': '' }),
  // The server drops a byte order mark, which would shift every token by one.
  EditorView.clipboardInputFilter.of((text) => text.replace(/^\ufeff/, '')),
];

const markedCharacters = highlightSpecialChars({ addSpecialChars: /[\u202a-\u202c\u2068]/ }); // the rest of those that reorder text

/** One side of a diff. Its lines wrap, so that no change is hidden. */
export const diffSetup = (path: string, label: string): Extension => [
  forReading,
  EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
  EditorView.lineWrapping,
  lineNumbers(),
  heat,
  syntaxFor(path),
  markedCharacters,
];

/** The text of a trace, which has no heat and no cursor of its own. */
export const traceSetup = (path: string): Extension => [
  forReading,
  EditorView.contentAttributes.of({ 'aria-label': path, tabindex: '0' }),
  lineNumbers(),
  syntaxFor(path),
  markedCharacters,
];

export function editorSetup(path: string, label: string, editable: boolean): Extension {
  return [
    editable ? forTyping : forReading,
    EditorView.contentAttributes.of({ 'aria-label': label, 'data-focus': 'main', tabindex: '0' }),
    lineNumbers(),
    heat,
    syntaxFor(path),
    markedCharacters,
    highlightActiveLine(),
    highlightActiveLineGutter(),
    drawSelection(),
    search({ top: true }),
    keymap.of([...searchKeymap, ...defaultKeymap]),
  ];
}
