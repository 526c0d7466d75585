<!-- A copy of a lesson's code, which the model reads again as it is typed in. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import ReaderCard from '../home/ReaderCard.svelte';
  import Segments from '../parts/Segments.svelte';
  import { call } from '../service/client';
  import type { Method, ReaderStatus } from '../service/types';
  import Editor from '../source/Editor.svelte';
  import { layerOf } from '../source/layer';
  import { Query } from '../state/query.svelte';
  import { store } from '../state/store.svelte';
  import { typingPause } from '../state/pad.svelte';
  import { methodNames } from '../words';
  import { keptWork } from './progress.svelte';

  let { path, start, reader }: { path: string; start: string; reader: ReaderStatus } = $props();

  const work = keptWork('code', { text: untrack(() => start) });
  const text = $derived(work.text);
  let settled = $state(work.text);
  let method = $state<Method>('surprisal');
  let line = $state(1);
  let scrollTop = $state(0);

  const isReady = $derived(reader.phase === 'ready');
  const heatmap = Query.owned(
    () => (isReady && settled.trim() ? method : undefined),
    (_, signal) => call('inspect', { path, text: settled, method }, signal),
  );
  const layer = $derived(heatmap.value && layerOf(heatmap.value, method === 'surprisal' ? 'token' : 'line'));

  $effect(() => {
    const typed = text;
    const timer = setTimeout(() => (settled = typed), typingPause);
    return () => clearTimeout(timer);
  });
</script>

{#if isReady}
  <div class="row">
    <Segments label="Method" options={store.methods} names={methodNames} bind:value={method} />
    <span class="small danger">{heatmap.error}</span>
  </div>
  <section class="pane" aria-label="Your copy" aria-busy={heatmap.isPending}>
    <Editor
      {path}
      {text}
      {layer}
      labels={new Map()}
      label="Your copy"
      edit={(typed) => (work.text = typed)}
      bind:line
      bind:scrollTop
    />
  </section>
{:else}
  <ReaderCard {reader} />
{/if}

<style>
  .pane {
    display: flex;
    height: 18em;
    overflow: hidden;
    border: 1px solid var(--accent);
    border-radius: 8px;
  }
</style>
