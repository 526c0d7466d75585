<script lang="ts">
  import ClipboardCopy from '@lucide/svelte/icons/clipboard-copy';
  import MessageSquareText from '@lucide/svelte/icons/message-square-text';
  import Play from '@lucide/svelte/icons/play';
  import SlidersHorizontal from '@lucide/svelte/icons/sliders-horizontal';
  import Undo2 from '@lucide/svelte/icons/undo-2';
  import Wrench from '@lucide/svelte/icons/wrench';
  import Segments from '../parts/Segments.svelte';
  import Patches from '../patches/Patches.svelte';
  import { store } from '../state/store.svelte';
  import { parts, testing } from '../state/testing.svelte';
  import { view } from '../state/view.svelte';
  import { baseName } from '../words';
  import Matches from './Matches.svelte';
  import Matrix from './Matrix.svelte';
  import Notes from './Notes.svelte';
  import Results from './Results.svelte';
  import RunState from './RunState.svelte';
  import Suites from './Suites.svelte';

  const views = $derived({
    suites: Suites,
    results: store.evidence.isSearch ? Matches : Results,
    matrix: Matrix,
    patches: Patches,
  });
  const Shown = $derived(views[testing.part]);
  const showsMatches = $derived(store.evidence.isSearch && testing.part === 'results');
  const undoable = $derived(store.project?.undoable);
  const hasOnlyTrace = $derived(testing.plan.value?.suites.length === 0 && testing.options.trace.trim() !== '');
</script>

<div class="toolbar">
  <h2 class="unseen">{store.evidence.isSearch ? 'Matches' : 'Tests'}</h2>
  {#if !showsMatches}
    <Segments label="Part" options={parts} bind:value={testing.part} />
  {/if}
  <span class="spacer"></span>
  {#if undoable}
    <button class="undo" title="Put {undoable} back as it was (Z)" onclick={testing.undo}>
      <Undo2 size={14} /><span class="clipped">Undo in {baseName(undoable)}</span>
    </button>
  {/if}
  {#if store.run?.ranked}
    <button aria-label="Copy for an assistant" title="Copy for an assistant" onclick={testing.copyBrief}>
      <ClipboardCopy size={14} /><span role="status">{testing.hasCopied ? 'Copied' : ''}</span>
    </button>
  {/if}
  <button title="Find the code of a stack trace or a bug report (Q)" onclick={() => (view.dialog = 'issue')}>
    <MessageSquareText size={14} />{testing.options.issue ? 'Edit the report' : 'Trace or report'}
  </button>
  {#if !showsMatches}
    <button title="Options (O)" onclick={() => (view.dialog = 'test options')}>
      <SlidersHorizontal size={14} />Options
    </button>
    <button title="Find a fix (I)" disabled={!testing.canFix} onclick={testing.fix}>
      <Wrench size={14} />Find a fix
    </button>
    <button class="primary" title="Run (X)" onclick={testing.run}>
      <Play size={13} />{hasOnlyTrace ? 'Rank by the trace' : 'Run tests'}
    </button>
  {/if}
</div>
{#if testing.failure}
  <p class="danger" role="alert">
    {testing.failure}
    {#if testing.hasUndoFailed && undoable}<button onclick={testing.keepChanges}>Keep my changes</button>{/if}
  </p>
{/if}
{#if store.run}<RunState run={store.run} />{/if}
<Shown />
{#if store.run?.notes.length}<Notes notes={store.run.notes} />{/if}

<style>
  .toolbar {
    flex-wrap: wrap;
    height: auto;
    min-height: 40px;
    padding-block: 5px;
  }
  button {
    font-size: 12px;
  }
  .undo {
    min-width: 80px;
  }
  p {
    padding: 9px 12px;
    border-bottom: 1px solid var(--border);
    background: color-mix(in srgb, var(--danger) 8%, transparent);
  }
</style>
