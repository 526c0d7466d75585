<script lang="ts">
  import Empty from '../parts/Empty.svelte';
  import List from '../parts/List.svelte';
  import type { File } from '../service/types';
  import { store } from '../state/store.svelte';
  import { number } from '../words';

  let chosenPath = $state<string>();

  const files = $derived(
    [...store.files.byPath.values()].filter((file) => file.notes).sort((a, b) => (a.path < b.path ? -1 : 1)),
  );
  const skipped = $derived(store.files.counts.skipped);
  const chosen = $derived(files.findIndex(({ path }) => path === chosenPath));

  const why = ({ state, notes }: File) => `${state === 'scored' ? 'scored, but ' : ''}${notes?.join('; ')}`;
</script>

{#if files.length > 0}
  <List
    label="Skipped, or scored another way"
    items={files}
    rowHeight={44}
    {chosen}
    chosenKey={chosenPath}
    choose={({ path }) => (chosenPath = path)}
  >
    {#snippet row(file)}
      <div class="clipped">
        <div class="clipped">{file.path}</div>
        <div class="why clipped muted">{why(file)}</div>
      </div>
    {/snippet}
  </List>
  {#if files[chosen]}<p class="why"><b>{chosenPath}</b>: {why(files[chosen])}</p>{/if}
  <div class="footer muted">
    {number(skipped)} skipped{files.length > skipped ? `, ${number(files.length - skipped)} scored another way` : ''}
  </div>
{:else}
  <Empty title="Nothing was skipped">
    Ignored files, dependencies, data and binaries would be listed here, each with the reason.
  </Empty>
{/if}

<style>
  .why {
    font-size: 12px;
  }
  p {
    padding: 8px 12px;
    border-top: 1px solid var(--border);
    overflow-wrap: anywhere;
  }
</style>
