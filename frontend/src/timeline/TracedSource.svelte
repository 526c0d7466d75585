<!-- The text that was traced, at the chosen entry. A click on a line goes to the next time that it ran. -->
<script lang="ts">
  import { EditorSelection } from '@codemirror/state';
  import { EditorView } from '@codemirror/view';
  import { untrack } from 'svelte';
  import type { Entry, Timeline } from '../service/types';
  import { traceSetup } from '../source/editor';
  import { tracing } from '../state/tracing.svelte';
  import { focusOn } from '../state/view.svelte';
  import { thatRan } from './entries';
  import { marks, setEntry } from './marks';

  let { timeline, entry }: { timeline: Timeline; entry: Entry } = $props();

  let editor = $state.raw<EditorView>();

  function click(_: MouseEvent, { state }: EditorView) {
    const { empty, head } = state.selection.main;
    if (!empty) return; // it is being copied
    tracing.chooseNext(thatRan(tracing.entries, state.doc.lineAt(head).number));
    void focusOn('main');
  }

  function mount(parent: HTMLElement) {
    const { text, trace } = untrack(() => timeline);
    const extensions = [traceSetup(trace.path), marks, EditorView.domEventHandlers({ click })];
    const created = new EditorView({ parent, doc: text.replace(/\n$/, ''), extensions });
    const start = created.state.doc.line(trace.line).from;
    created.dispatch({ effects: EditorView.scrollIntoView(start, { y: 'start', yMargin: 26 }) });
    editor = created;
    return () => created.destroy();
  }

  // The first frame puts the function at the top. After that the text moves only as far as it must.
  $effect(() => {
    if (!editor) return;
    const [view, { doc }] = [editor, editor.state];
    const ends = [doc.line(entry.end_line).from, doc.line(entry.line).from] as const;
    view.dispatch({ effects: setEntry.of(entry) });
    const frame = requestAnimationFrame(() =>
      view.dispatch({ effects: EditorView.scrollIntoView(EditorSelection.range(...ends), { yMargin: 26 }) }),
    );
    return () => cancelAnimationFrame(frame);
  });
</script>

<section class="pane" aria-label="Traced source" {@attach mount}></section>

<style>
  section {
    display: flex;
    flex: 1;
    min-height: 80px;
  }
  section :global {
    .cm-current {
      background: var(--chosen);
      box-shadow: inset 3px 0 var(--accent);
    }
    .cm-values {
      margin-left: 12px;
      font-size: 11.5px;
      user-select: none;
    }
    .cm-values span {
      margin-left: 6px;
      padding: 0 6px;
      border-radius: 4px;
    }
    .cm-read {
      color: var(--muted);
      font-style: italic;
    }
    .cm-changed {
      background: var(--page);
      box-shadow: 0 0 0 1px var(--accent);
      font-weight: 700;
    }
    .cm-exit {
      background: var(--text);
      color: var(--page);
      font-weight: 600;
    }
  }
</style>
