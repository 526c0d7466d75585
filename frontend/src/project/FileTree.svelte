<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import FileCode from '@lucide/svelte/icons/file-code';
  import { untrack } from 'svelte';
  import { SvelteSet } from 'svelte/reactivity';
  import Rank from '../heat/Rank.svelte';
  import Empty from '../parts/Empty.svelte';
  import List from '../parts/List.svelte';
  import { store } from '../state/store.svelte';
  import { foldersAbove, type Node } from '../state/tree';
  import { view } from '../state/view.svelte';
  import { folderOf } from '../words';

  interface Row {
    node: Node;
    level: number;
    position: number;
    siblings: number;
  }

  const expanded = new SvelteSet<string>();
  let chosenPath = $derived(view.path);

  function rowsUnder({ children = [] }: Node, level: number): Row[] {
    return children.flatMap((node, index) => [
      { node, level, position: index + 1, siblings: children.length },
      ...(expanded.has(node.path) ? rowsUnder(node, level + 1) : []),
    ]);
  }

  const top = $derived(store.files.tree.get(''));
  const rows = $derived(top ? rowsUnder(top, 1) : []);
  const chosen = $derived(rows.findIndex(({ node }) => node.path === chosenPath));

  $effect.pre(() => {
    for (const folder of foldersAbove(view.path ?? '')) untrack(() => expanded.add(folder));
  });

  function activate({ node }: Row) {
    if (!node.children) view.show(node.path);
    else if (!expanded.delete(node.path)) expanded.add(node.path);
  }

  function onkeydown({ key }: KeyboardEvent) {
    const node = rows[chosen]?.node;
    if (key === 'ArrowRight' && node?.children) {
      if (expanded.has(node.path)) chosenPath = node.children[0]?.path;
      expanded.add(node.path);
    } else if (key === 'ArrowLeft' && node && !expanded.delete(node.path)) {
      chosenPath = folderOf(node.path) || node.path;
    }
  }
</script>

{#if rows.length > 0}
  <List
    label="Files"
    role="tree"
    items={rows}
    rowHeight={28}
    {chosen}
    chosenKey={chosenPath}
    choose={({ node }) => (chosenPath = node.path)}
    {activate}
    {onkeydown}
    attributesOf={({ node, level, position, siblings }) => ({
      'aria-level': level,
      'aria-posinset': position,
      'aria-setsize': siblings,
      'aria-expanded': node.children && expanded.has(node.path),
    })}
  >
    {#snippet row({ node, level })}
      {const Icon = $derived(!node.children ? FileCode : expanded.has(node.path) ? ChevronDown : ChevronRight)}
      {const score = $derived(store.files.best.get(node.path))}
      <Icon size={14} class="muted" style="margin-left: {14 * (level - 1)}px" />
      <span class="clipped spacer" title={node.path}>{node.name}</span>
      {#if score === undefined}<span class="unscored" role="img" aria-label="unscored"></span>{:else}<Rank
          {score}
        />{/if}
    {/snippet}
  </List>
  <div class="footer muted">Numbers: the best rank inside</div>
{:else}
  <Empty title="No source files">They come here once the folder is listed.</Empty>
{/if}

<style>
  .unscored {
    flex: none;
    width: 26px;
    height: 18px;
    border-radius: 5px;
  }
</style>
