<!-- The reader's download or error, if a first scan cannot start yet. -->
<script lang="ts">
  import Meter from '../parts/Meter.svelte';
  import type { ReaderStatus } from '../service/types';
  import { fetchReader } from '../state/actions';
  import { store } from '../state/store.svelte';
  import { view } from '../state/view.svelte';
  import { baseName, sentence, size } from '../words';

  let { reader }: { reader: ReaderStatus } = $props();

  const name = $derived(baseName(store.settings?.reader ?? ''));
</script>

{#if reader.phase !== 'ready' && reader.phase !== 'opening'}
  <section aria-label="Reader">
    {#if reader.phase === 'absent'}
      <p>The reader, {name}, is not on this machine yet. The first scan downloads it, once.</p>
      <div><button onclick={fetchReader}>Download it now</button></div>
    {:else if reader.phase === 'downloading'}
      <p>Downloading {name}</p>
      <Meter label="Download" share={reader.download.done / reader.download.total} />
      <p class="muted">{reader.file}: {size(reader.download.done)} of {size(reader.download.total)}</p>
    {:else}
      <p class="danger">{sentence(reader.error)}</p>
      <div>
        <button onclick={fetchReader}>Try again</button>
        <button onclick={() => (view.dialog = 'settings')}>Settings</button>
      </div>
    {/if}
  </section>
{/if}

<style>
  section {
    display: grid;
    gap: 8px;
    margin-top: 8px;
    padding: 12px;
    border: 1px solid var(--border);
    border-radius: 8px;
    background: var(--panel);
  }
</style>
