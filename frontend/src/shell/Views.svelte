<!-- The buttons that choose the screen. -->
<script lang="ts">
  import type Code from '@lucide/svelte/icons/code';
  import { goTo } from '../state/actions';
  import { view } from '../state/view.svelte';

  interface Screen {
    screen: typeof view.screen;
    name: string;
    Icon: typeof Code;
    isReady: unknown;
  }

  let { screens }: { screens: readonly Screen[] } = $props();
</script>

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

<style>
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
  @container (max-width: 1050px) {
    nav button {
      padding-inline: 7px;
    }
    nav :global(svg) {
      display: none;
    }
  }
</style>
