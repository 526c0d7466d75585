<!-- One scan's report, as a file that needs no server. It can only be read. -->
<script lang="ts">
  import Code from '@lucide/svelte/icons/code';
  import Info from '@lucide/svelte/icons/info';
  import LayoutDashboard from '@lucide/svelte/icons/layout-dashboard';
  import Trail from '../map/Trail.svelte';
  import Treemap from '../map/Treemap.svelte';
  import Banner from '../parts/Banner.svelte';
  import Empty from '../parts/Empty.svelte';
  import Sidebar from '../project/Sidebar.svelte';
  import Messages from '../shell/Messages.svelte';
  import Presenting from '../shell/Presenting.svelte';
  import Views from '../shell/Views.svelte';
  import { followAddress } from '../state/address.svelte';
  import { store } from '../state/store.svelte';
  import { theme } from '../state/theme.svelte';
  import { view } from '../state/view.svelte';
  import About from './About.svelte';
  import type { Report } from './data';
  import Listed from './Listed.svelte';
  import Reading from './Reading.svelte';

  let { report }: { report: Report } = $props();

  const folder = $derived(store.files.tree.get(view.zoom) ?? store.files.tree.get(''));

  view.enterProject();
  followAddress(['home', 'map', 'file']);
  $effect.pre(() => theme.apply(document.documentElement));
</script>

<svelte:head><title>{report.project} – bugmap report</title></svelte:head>

<header class="toolbar">
  <h1 class="clipped">{report.project}</h1>
  <Views
    screens={[
      { screen: 'map', name: 'Map', Icon: LayoutDashboard, isReady: true },
      { screen: 'file', name: 'Source', Icon: Code, isReady: view.path },
      { screen: 'home', name: 'About', Icon: Info, isReady: true },
    ]}
  />
  <span class="spacer"></span>
  <span class="clipped muted">
    bugmap report{report.commit && ` of ${report.commit.slice(0, 12)}`} · a ranking, not proof
  </span>
  <Presenting />
</header>
<div class="columns">
  <Sidebar>{#snippet findings()}<Listed {report} />{/snippet}</Sidebar>
  <main>
    {#if !report.complete}<Banner
        text="This scan is incomplete: some code was not read. It is marked “Unread”, or listed in “Skipped”."
      />{/if}
    {#if view.screen === 'home'}
      <About {report} />
    {:else if view.screen === 'file' && view.path}
      <Reading {report} path={view.path} />
    {:else if folder?.children?.length}
      <Trail name={report.project} path={folder.path} />
      <Treemap {folder} />
    {:else}
      <Empty title="No code was scored">“About” says what this scan was of.</Empty>
    {/if}
  </main>
</div>
<Messages />

<style>
  header {
    height: 44px;
    background: var(--panel);
  }
  h1 {
    width: clamp(200px, 23cqw - 20px, 270px);
    font-size: 14px;
    font-weight: 600;
  }
  @container (max-width: 760px) {
    h1 {
      width: auto;
    }
    header > .muted {
      display: none;
    }
    .columns {
      flex-direction: column-reverse;
    }
    .columns > :global(aside) {
      width: auto;
      height: 26%;
      border-top: 1px solid var(--border);
    }
  }
</style>
