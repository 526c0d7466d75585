<!-- A file without a patch and with it, side by side, each under the model's heat. -->
<script lang="ts">
  import { MergeView } from '@codemirror/merge';
  import type { PatchScores, PatchTexts } from '../service/types';
  import { diffSetup } from '../source/editor';
  import { setOverlay } from '../source/heat';
  import { layerOfLines } from '../source/layer';

  interface Props {
    path: string;
    name: string;
    texts: PatchTexts;
    lines?: PatchScores;
  }
  let props: Props = $props();
  // Every update from the server brings a new patch object, which must not bring a new editor.
  const { path, name, texts, lines } = $derived(props);

  let merged = $state.raw<MergeView>();

  function mount(parent: HTMLElement) {
    const side = (which: keyof typeof texts) => ({
      doc: texts[which].replace(/\n$/, ''),
      extensions: diffSetup(path, `${name}, ${which}`),
    });
    const created = new MergeView({ parent, a: side('before'), b: side('after'), collapseUnchanged: { margin: 3 } });
    merged = created;
    return () => created.destroy();
  }

  $effect(() => {
    if (!merged || !lines) return;
    for (const [editor, which] of [
      [merged.a, 'before'],
      [merged.b, 'after'],
    ] as const) {
      const layer = layerOfLines(texts[which], lines[which], [...lines.before, ...lines.after]);
      editor.dispatch({ effects: setOverlay.of({ layer, labels: new Map() }) });
    }
  });
</script>

<div class="pane" {@attach mount}></div>

<style>
  :global(:root) .pane :global {
    /* Half a view is narrow, and a line that wraps is harder to compare. */
    .cm-mergeView .cm-editor .cm-scroller {
      font-size: 11.5px;

      .cm-line {
        padding-right: 0;
      }
      .cm-lineNumbers .cm-gutterElement {
        min-width: 28px;
      }
    }
    .cm-merge-a {
      --change: var(--danger);
    }
    .cm-merge-b {
      --change: var(--good);
    }
    .cm-mergeViewEditor + .cm-mergeViewEditor {
      border-left: 1px solid var(--border);
    }
    .cm-changedLine {
      background-color: transparent;
      box-shadow:
        inset 0 1px var(--change),
        inset 0 -1px var(--change);
    }
    .cm-changedText {
      border-radius: 2px;
      background: var(--page);
      font-weight: 700;
      outline: 1.5px solid var(--change);
    }
    .cm-changeGutter {
      width: 16px;
      padding: 0;
    }
    .cm-changedLineGutter {
      background: var(--change);
      color: var(--page);
      font-weight: 700;
      text-align: center;
    }
    .cm-merge-a .cm-changedLineGutter::before {
      content: '−';
    }
    .cm-merge-b .cm-changedLineGutter::before {
      content: '+';
    }
    .cm-collapsedLines {
      padding: 0 8px;
      background: none;
      color: var(--muted);
      font: 11px/20px var(--sans);
    }
    .cm-collapsedLines::before,
    .cm-collapsedLines::after {
      content: none;
    }
    .cm-mergeViewEditor:focus-within {
      outline: 2px solid var(--accent);
      outline-offset: -2px;
    }
  }
</style>
