<!-- A finding in a list. -->
<script lang="ts">
  import MessageSquare from '@lucide/svelte/icons/message-square';
  import Rank from '../heat/Rank.svelte';
  import type { Decision } from '../service/types';
  import type { ListedFinding } from '../state/ranking';
  import { baseName, count, decisionNames } from '../words';

  type Props = Omit<ListedFinding, 'hottest'> &
    Pick<Decision, 'path'> &
    Partial<Decision> & { isNew?: boolean; copies?: unknown[] };
  let {
    path,
    line,
    function: name,
    code,
    score,
    rank,
    suppression,
    verdict,
    comment,
    isNew,
    isSlip,
    unread,
    copies,
  }: Props = $props();

  const isDismissed = $derived(verdict === 'false alarm' || (suppression && verdict !== 'bug'));
  const tag = $derived(verdict ? decisionNames[verdict] : suppression ? 'Suppressed' : isNew ? 'New' : '');
</script>

{#if rank !== 0}<Rank {score} />{/if}
<div class={['text', { dismissed: isDismissed }]} title="{path}:{line}">
  <div class="place">
    {#if name}<span class="name clipped">{name}</span>{/if}
    <span class="file muted"><span class="clipped">{baseName(path)}</span>:{line}</span>
    {#if copies?.length}<span class="copies muted" title={count(copies.length, 'more place')}>
        +{copies.length}
      </span>{/if}
  </div>
  <div class="place">
    <code class="clipped muted spacer">{code}</code>
    {#if comment}<MessageSquare size={12} role="img" aria-label="has a comment" />{/if}
    {#if isSlip}<span class="verdict">Slip?</span>{/if}
    {#if unread}<span class="verdict muted" title="An estimate from the text alone">Unread</span>{/if}
    {#if tag}<span class={['verdict', { danger: verdict === 'bug' }]} title={suppression}>{tag}</span>{/if}
  </div>
</div>

<style>
  .text {
    display: grid;
    flex: 1;
    grid-template-columns: 100%;
    gap: 1px;
    min-width: 0;
  }
  .place {
    display: flex;
    align-items: center;
    gap: 6px;
  }
  .name {
    font-weight: 550;
  }
  .file {
    display: flex;
    flex-shrink: 6;
    min-width: 64px;
  }
  .file,
  .copies {
    font-size: 12px;
  }
  code {
    font-size: 11px;
  }
  .dismissed .name {
    color: var(--muted);
    text-decoration: line-through;
  }
  .verdict {
    flex: none;
    padding: 0 6px;
    border: 1px solid;
    border-radius: 8px;
    font-size: 10.5px;
    line-height: 14px;
  }
</style>
