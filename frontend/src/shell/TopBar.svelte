<script lang="ts">
  import ChartLine from '@lucide/svelte/icons/chart-line';
  import Code from '@lucide/svelte/icons/code';
  import FlaskConical from '@lucide/svelte/icons/flask-conical';
  import Footprints from '@lucide/svelte/icons/footprints';
  import GraduationCap from '@lucide/svelte/icons/graduation-cap';
  import LayoutDashboard from '@lucide/svelte/icons/layout-dashboard';
  import PencilLine from '@lucide/svelte/icons/pencil-line';
  import Search from '@lucide/svelte/icons/search';
  import Settings from '@lucide/svelte/icons/settings';
  import icon from '../../../build/appicon.png';
  import Segments from '../parts/Segments.svelte';
  import { goTo } from '../state/actions';
  import { store } from '../state/store.svelte';
  import { keyLabel } from '../state/commands';
  import { study } from '../state/study.svelte';
  import { view } from '../state/view.svelte';
  import Presenting from './Presenting.svelte';
  import Views from './Views.svelte';

  const screens = $derived([
    { screen: 'map', name: 'Map', Icon: LayoutDashboard, isReady: store.project },
    { screen: 'file', name: 'Source', Icon: Code, isReady: view.path },
    {
      screen: 'tests',
      name: store.evidence.isSearch ? 'Matches' : 'Tests',
      Icon: FlaskConical,
      isReady: store.project,
    },
    { screen: 'timeline', name: 'Timeline', Icon: Footprints, isReady: store.project },
    { screen: 'pad', name: 'Scratch pad', Icon: PencilLine, isReady: true },
    { screen: 'lessons', name: 'Lessons', Icon: GraduationCap, isReady: true },
    ...(study.report ? [{ screen: 'study', name: 'Study', Icon: ChartLine, isReady: true } as const] : []),
  ] as const);
</script>

<header class="toolbar">
  <div class="brand">
    <button class="quiet" aria-label="Start page" title="Start page" onclick={() => goTo('home')}>
      <img src={icon} alt="" width="22" height="22" />
    </button>
    <h1 class="clipped" title={store.root}>{store.project?.name ?? 'bugmap'}</h1>
  </div>
  <Views {screens} />
  <span class="spacer"></span>
  {#if store.filesByTests}
    <div class="ranking" title="Whose ranking the map, the list and the source show (N)">
      <span class="muted clipped">Heat from</span>
      <Segments
        label="Heat from"
        options={['tests', 'model']}
        names={{ tests: store.evidence.label, model: 'model' }}
        bind:value={store.heatBy}
      />
    </div>
  {/if}
  <button class="search muted" onclick={() => (view.dialog = 'palette')}>
    <Search size={14} /><span class="clipped">Commands and files</span><span class="spacer"></span><kbd>
      {keyLabel('Mod+K')}
    </kbd>
  </button>
  <Presenting />
  <button class="quiet" aria-label="Settings" title="Settings" onclick={() => (view.dialog = 'settings')}>
    <Settings size={16} />
  </button>
</header>

<style>
  header {
    height: 44px;
    padding-left: 6px;
    background: var(--panel);
  }
  .brand {
    display: flex;
    align-items: center;
    gap: 2px;
    width: 282px;
    min-width: 100px;
  }
  h1 {
    font-size: 14px;
    font-weight: 600;
  }
  .ranking {
    display: flex;
    align-items: center;
    gap: 8px;
    margin-right: 8px;
    font-size: 12px;
  }
  .search {
    min-width: 90px;
    width: 240px;
    height: 28px;
    padding-right: 5px;
  }
  @container (max-width: 1200px) {
    header {
      gap: 4px;
    }
    .ranking > span {
      display: none;
    }
    .search {
      width: auto;
    }
    .search .clipped {
      width: 0;
    }
  }
</style>
