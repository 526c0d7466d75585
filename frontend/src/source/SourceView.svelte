<script lang="ts">
  import Columns2 from '@lucide/svelte/icons/columns-2';
  import ExternalLink from '@lucide/svelte/icons/external-link';
  import Footprints from '@lucide/svelte/icons/footprints';
  import Legend from '../heat/Legend.svelte';
  import Banner from '../parts/Banner.svelte';
  import Empty from '../parts/Empty.svelte';
  import Segments from '../parts/Segments.svelte';
  import { goTo, openInEditor } from '../state/actions';
  import { store } from '../state/store.svelte';
  import { pad } from '../state/pad.svelte';
  import { reading } from '../state/reading.svelte';
  import { testing } from '../state/testing.svelte';
  import { tracing } from '../state/tracing.svelte';
  import { focusOn, heatUnits, view } from '../state/view.svelte';
  import { baseName, folderOf, languageNames, sentence } from '../words';
  import Pane from './Pane.svelte';

  const path = $derived(reading.path ?? '');
  /** A file's last newline starts no line. */
  const text = $derived(reading.isPad ? reading.text : reading.text?.replace(/\n$/, ''));
  const shown = $derived(text === undefined ? undefined : `${view.screen} ${path}`);
  let scrollTop = $derived((void shown, 0));

  // Each text gets a new editor, which takes over the keyboard if that went with the last one.
  $effect(() => {
    if (shown && document.activeElement === document.body) void focusOn('main');
  });
</script>

<div class="toolbar">
  {#if reading.isPad}
    <h2>Scratch pad</h2>
    <select aria-label="Language" bind:value={pad.ending}>
      {#each Object.entries(languageNames) as [ending, name] (ending)}<option value={ending}>{name}</option>{/each}
    </select>
  {:else}
    <h2 class="clipped" title={path}>
      <span class="folder muted">{folderOf(path)}{folderOf(path) && '/'}</span>{baseName(path)}
    </h2>
  {/if}
  <span class="spacer"></span>
  <!-- Half a pane has no room for it. -->
  {#if view.comparing}<Segments label="Heat by" options={heatUnits} bind:value={view.heatUnit} />{/if}
  {#if !reading.isPad && reading.suspect && tracing.failing.length > 0}
    <button
      title="Step through a failing test in the function at line {view.line} (D)"
      onclick={() => tracing.trace({ path, line: view.line })}
    >
      <Footprints size={14} />Trace
    </button>
  {/if}
  {#if store.methods.length > 1}
    <button
      aria-pressed={view.sideBySide}
      title="Two methods side by side (V)"
      onclick={() => (view.sideBySide = !view.sideBySide)}
    >
      <Columns2 size={14} />Compare
    </button>
  {/if}
  {#if !reading.isPad}
    <button title="Open in my editor (E)" onclick={openInEditor}><ExternalLink size={14} />Open in my editor</button>
  {/if}
</div>

{#if reading.content.error}
  <Empty title="This file cannot be shown">
    {reading.content.error}
    {#snippet actions()}<button onclick={() => goTo('map')}>Back to the map</button>{/snippet}
  </Empty>
{:else}
  {#each reading.file?.notes ?? [] as note, index (index)}<Banner text={sentence(note)} />{/each}
  {#if store.heatBy === 'tests' && reading.suspect?.outdated}
    <Banner
      text="This file has changed since {store.evidence.isSearch
        ? 'the search'
        : 'the tests ran'}, so its heat is the model’s."
    >
      <button onclick={testing.again}>{store.evidence.isSearch ? 'Search again' : 'Run the tests again'}</button>
    </Banner>
  {:else if store.isRankedByTests && !reading.isPad && !reading.suspect}
    <Banner text="{store.evidence.points} no line of this file, so its heat is the model’s." />
  {/if}
  <div class="panes">
    {#if text !== undefined}
      {#key shown}
        {#each view.panes.slice(0, view.comparing ? 2 : 1) as pane (pane)}<Pane
            {pane}
            {path}
            {text}
            bind:scrollTop
          />{/each}
      {/key}
    {/if}
  </div>
  <div class="footer">
    <span class="clipped spacer muted">
      Gutter: {view.heatUnit === 'token' || view.heatUnit === 'line'
        ? `a line’s rank ${reading.suspects ? 'among all suspects' : 'in its function'}`
        : `a ${view.heatUnit}’s rank in this text`}
    </span>
    <Legend hottest="hottest here" isByTests={reading.suspects !== undefined} />
  </div>
{/if}

<style>
  .panes {
    display: flex;
    flex: 1;
    min-height: 0;
  }
  .folder {
    font-weight: 400;
  }
  button,
  select {
    font-size: 12px;
  }
</style>
