<!-- CodeMirror, kept in step with the text, the heat and the chosen line. -->
<script lang="ts">
  import { diff } from '@codemirror/merge';
  import { Transaction } from '@codemirror/state';
  import { EditorView, type ViewUpdate } from '@codemirror/view';
  import { untrack } from 'svelte';
  import { editorSetup } from './editor';
  import { setOverlay, type Overlay } from './heat';
  import HeatStrip from './HeatStrip.svelte';

  interface Props extends Overlay {
    path: string;
    label: string;
    text: string;
    line: number;
    scrollTop: number;
    /** Without it, the text can only be read. */
    edit?: (text: string) => void;
  }
  let { path, label, text, layer, labels, marked, line = $bindable(), scrollTop = $bindable(), edit }: Props = $props();

  let editor = $state.raw<EditorView>();
  let lineCount = $state(1);

  const cursorLine = ({ state }: EditorView) => state.doc.lineAt(state.selection.main.head).number;

  function report({ view, state, docChanged, transactions }: ViewUpdate) {
    lineCount = state.doc.lines;
    if (!transactions.some((transaction) => transaction.selection || (docChanged && edit))) return;
    if (docChanged && !transactions.some((transaction) => transaction.annotation(Transaction.remote)))
      edit?.(state.doc.toString());
    line = cursorLine(view);
  }

  function mount(parent: HTMLElement) {
    const extensions = untrack(() => [
      editorSetup(path, label, edit !== undefined),
      EditorView.updateListener.of(report),
    ]);
    const created = new EditorView({ parent, doc: untrack(() => text), extensions });
    created.scrollDOM.addEventListener('scroll', () => (scrollTop = created.scrollDOM.scrollTop));
    editor = created;
    lineCount = created.state.doc.lines;
    return () => created.destroy();
  }

  $effect(() => {
    if (!editor || text === editor.state.doc.toString()) return;
    // With only the differences, the cursor and the scroll stay with their code.
    const differences = diff(editor.state.doc.toString(), text, { timeout: 200 });
    const changes = differences.map(({ fromA, toA, fromB, toB }) => ({
      from: fromA,
      to: toA,
      insert: text.slice(fromB, toB),
    }));
    const changeSet = editor.state.changes(changes);
    const selection = { anchor: changeSet.mapPos(editor.state.selection.main.head, 1) };
    editor.dispatch({ changes: changeSet, selection, annotations: Transaction.remote.of(true) });
  });

  // A layer of an older text is left as it is painted, until the one for this text comes.
  $effect(() => {
    if (!layer || layer.text === text || layer.text === `${text}\n`)
      editor?.dispatch({ effects: setOverlay.of({ layer, labels, marked }) });
  });

  $effect(() => {
    if (!editor || line === cursorLine(editor)) return;
    const { from, text: code } = editor.state.doc.line(Math.min(line, editor.state.doc.lines));
    const [{ top }, { scrollTop, clientHeight }] = [editor.lineBlockAt(from), editor.scrollDOM];
    const isShown = top > scrollTop && top < scrollTop + clientHeight - 60;
    const anchor = from + code.length - code.trimStart().length;
    editor.dispatch({
      selection: { anchor },
      effects: isShown ? [] : EditorView.scrollIntoView(from, { y: 'center' }),
    });
  });

  $effect(() => {
    if (editor && Math.abs(editor.scrollDOM.scrollTop - scrollTop) >= 1) editor.scrollDOM.scrollTop = scrollTop;
  });
</script>

<div class="editor">
  <div class="text" {@attach mount}></div>
  <HeatStrip {layer} {lineCount} chosen={line} choose={(chosen) => (line = chosen)} />
</div>

<style>
  .editor,
  .text {
    display: flex;
    flex: 1;
    min-width: 0;
    min-height: 0;
  }
</style>
