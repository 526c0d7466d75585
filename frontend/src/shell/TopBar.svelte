<script lang="ts">
  import Code from '@lucide/svelte/icons/code';
  import LayoutDashboard from '@lucide/svelte/icons/layout-dashboard';
  import PencilLine from '@lucide/svelte/icons/pencil-line';
  import Search from '@lucide/svelte/icons/search';
  import Settings from '@lucide/svelte/icons/settings';
  import icon from '../../../build/appicon.png';
  import { goTo } from '../state/actions';
  import { bench } from '../state/bench.svelte';
  import { keyLabel } from '../state/commands';
  import { view } from '../state/view.svelte';

  const screens = $derived([
    { screen: 'map', name: 'Map', Icon: LayoutDashboard, isReady: bench.project },
    { screen: 'file', name: 'Source', Icon: Code, isReady: view.path },
    { screen: 'pad', name: 'Scratch pad', Icon: PencilLine, isReady: true },
  ] as const);
</script>

<header class="toolbar">
  <div class="brand">
    <button class="quiet" aria-label="Start page" title="Start page" onclick={() => goTo('home')}>
      <img src={icon} alt="" width="22" height="22" />
    </button>
    <h1 class="clipped" title={bench.root}>{bench.project?.name ?? 'bugmap'}</h1>
  </div>
  <nav aria-label="Views">
    {#each screens as { screen, name, Icon, isReady } (screen)}
      <button
        class="quiet"
        disabled={!isReady}
        aria-current={view.screen === screen && 'page'}
        onclick={() => goTo(screen)}
      >
        <Icon size={14} />{name}
      </button>
    {/each}
  </nav>
  <span class="spacer"></span>
  <button class="search muted" onclick={() => (view.dialog = 'palette')}>
    <Search size={14} />Commands and files<span class="spacer"></span><kbd>{keyLabel('Mod+K')}</kbd>
  </button>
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
  }
  h1 {
    font-size: 14px;
    font-weight: 600;
  }
  nav {
    display: flex;
    gap: 2px;
  }
  nav button {
    height: 28px;
    padding-inline: 10px;
  }
  nav [aria-current='page'] {
    background: var(--raised);
    color: var(--text);
  }
  .search {
    width: 240px;
    height: 28px;
    padding-right: 5px;
  }
</style>
