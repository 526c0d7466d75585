<!-- A list of any length, which draws only the rows on screen. The keyboard stays on the list, not on a row. -->
<script lang="ts" generics="Item">
  import { untrack, type Snippet } from 'svelte';
  import type { HTMLAttributes } from 'svelte/elements';

  interface Props {
    label: string;
    role?: 'listbox' | 'tree';
    /** The part of the page that it takes the keyboard for. */
    focus?: 'sidebar' | 'main';
    items: readonly Item[];
    rowHeight: number;
    /** The index of the chosen item, or -1. */
    chosen: number;
    /** Changes when another item is chosen, but not when the same one moves. */
    chosenKey: unknown;
    choose: (item: Item) => void;
    /** On a click, or Enter. */
    activate?: (item: Item) => void;
    onkeydown?: (event: KeyboardEvent) => void;
    attributesOf?: (item: Item, index: number) => HTMLAttributes<HTMLElement>;
    row: Snippet<[Item]>;
  }
  let {
    label,
    role = 'listbox',
    focus = 'sidebar',
    items,
    rowHeight,
    chosen,
    chosenKey,
    choose,
    activate,
    onkeydown,
    attributesOf,
    row,
  }: Props = $props();

  const id = $props.id();
  const spareRows = 4;
  let list: HTMLElement;
  let scrollTop = $state(0);
  let height = $state(0);

  const page = $derived(Math.ceil(height / rowHeight));
  const first = $derived(Math.max(Math.min(Math.floor(scrollTop / rowHeight), items.length - page) - spareRows, 0));
  const drawn = $derived(items.slice(first, first + page + 2 * spareRows));

  $effect(() => {
    void chosenKey;
    const top = untrack(() => chosen * rowHeight);
    if (top >= 0) list.scrollTop = Math.min(Math.max(list.scrollTop, top + rowHeight - list.clientHeight), top);
  });

  function move(event: KeyboardEvent) {
    const steps: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      End: Infinity,
      Home: -Infinity,
      Enter: 0,
    };
    const step = steps[event.key];
    if (step === undefined) return onkeydown?.(event);
    event.preventDefault();
    const item = items[Math.max(Math.min(chosen + step, items.length - 1), 0)];
    if (item !== undefined) pick(item, step === 0);
  }

  function pick(item: Item, activating: boolean) {
    choose(item);
    if (activating) activate?.(item);
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (both roles are interactive) -->
<div
  bind:this={list}
  bind:clientHeight={height}
  class="list"
  {role}
  tabindex="0"
  data-focus={focus}
  aria-label={label}
  aria-activedescendant={chosen >= first && chosen < first + drawn.length ? `${id}-${chosen}` : undefined}
  onscroll={() => (scrollTop = list.scrollTop)}
  onkeydown={move}
>
  <div style:height="{items.length * rowHeight}px" style:padding-top="{first * rowHeight}px">
    {#each drawn as item, offset (first + offset)}
      {const index = $derived(first + offset)}
      <div
        id="{id}-{index}"
        class="row"
        role={role === 'tree' ? 'treeitem' : 'option'}
        aria-selected={index === chosen}
        aria-posinset={index + 1}
        aria-setsize={items.length}
        {...attributesOf?.(item, index)}
        style:height="{rowHeight}px"
        onclick={() => pick(item, true)}
      >
        {@render row(item)}
      </div>
    {/each}
  </div>
</div>

<style>
  .list {
    flex: 1;
    min-height: 0;
    overflow: hidden auto;
    overflow-anchor: none;
  }
  .row {
    display: flex;
    align-items: center;
    gap: 8px;
    padding: 0 12px;
    cursor: pointer;
  }
  .row:hover {
    background: var(--raised);
  }
  .row[aria-selected='true'] {
    background: var(--chosen);
  }
  .list:focus-visible:has([aria-selected='true']) {
    outline: none;
  }
  .list:focus-visible [aria-selected='true'] {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }
</style>
