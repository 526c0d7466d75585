<script lang="ts">
  import Banner from '../parts/Banner.svelte';
  import Empty from '../parts/Empty.svelte';
  import type { ProjectStatus } from '../service/types';
  import { chooseFolder, resume } from '../state/actions';
  import { store } from '../state/store.svelte';
  import { testing } from '../state/testing.svelte';
  import { focusOn, view } from '../state/view.svelte';
  import { count, sentence } from '../words';
  import Trail from './Trail.svelte';
  import Treemap from './Treemap.svelte';

  let { project }: { project: ProjectStatus } = $props();

  const folder = $derived(store.files.tree.get(view.zoom) ?? store.files.tree.get(''));
  const hasCode = $derived(Boolean(folder?.children?.length));
  const notReached = $derived(store.files.counts['not reached']);

  // The map is not there to take the keyboard until the folder is listed.
  $effect(() => {
    if (hasCode && document.activeElement === document.body) void focusOn('main');
  });
</script>

<Trail name={project.name} path={folder?.path ?? ''} />

{#if project.phase === 'failed'}
  <Banner text={sentence(project.error)}>
    <button onclick={resume}>Try again</button>
    <button onclick={() => (view.dialog = 'settings')}>Settings</button>
  </Banner>
{:else if project.phase === 'stopped'}
  <Banner text="The scan was cancelled{notReached ? `, with ${count(notReached, 'file')} not reached` : ''}.">
    <button onclick={resume}>Resume</button>
  </Banner>
{/if}

{#if store.suspectFiles.length > 0 && store.heatBy === 'tests'}
  {const outdated = $derived(store.suspectFiles.filter((file) => file.outdated).length)}
  {#if outdated > 0}
    <Banner
      text="{store.evidence.isSearch ? 'The search' : 'The tests’ ranking'} is outdated for {count(
        outdated,
        'changed file',
      )}{store.isRankedByTests ? '' : ', so this is the model’s'}."
    >
      <button onclick={testing.again}>{store.evidence.isSearch ? 'Search again' : 'Run the tests again'}</button>
    </Banner>
  {/if}
{/if}

{#if folder && hasCode}
  <Treemap {folder} />
{:else if project.phase === 'done'}
  <Empty title="No source code here">
    {project.root} holds nothing that bugmap reads.
    {#snippet actions()}
      <button onclick={chooseFolder}>Open another folder</button>
      {#if store.files.counts.skipped > 0}<button onclick={() => (view.sidebar = 'skipped')}>
          See what was skipped
        </button>{/if}
    {/snippet}
  </Empty>
{:else if project.phase === 'listing'}
  <Empty title="Listing files…">{project.root}</Empty>
{/if}
