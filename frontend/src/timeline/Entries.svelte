<!-- The entries in the order in which they began, indented by the depth of their call. -->
<script lang="ts">
  import CornerDownLeft from '@lucide/svelte/icons/corner-down-left';
  import Scissors from '@lucide/svelte/icons/scissors';
  import Zap from '@lucide/svelte/icons/zap';
  import List from '../parts/List.svelte';
  import type { Entry, Timeline } from '../service/types';
  import { tracing } from '../state/tracing.svelte';
  import { number } from '../words';
  import { changesOf, exitWords, inShort } from './entries';
  import Judged from './Judged.svelte';

  let { timeline, entry }: { timeline: Timeline; entry: Entry } = $props();

  const mostRails = 8;
  const trace = $derived(timeline.trace);
  const text = $derived(timeline.text);
  const lines = $derived(text.split('\n'));

  function onkeydown(event: KeyboardEvent) {
    if ((event.key !== 'ArrowRight' && event.key !== 'ArrowLeft') || event.altKey) return;
    event.preventDefault();
    tracing.stepOver(event.key === 'ArrowRight' ? 1 : -1);
  }
</script>

<List
  label="Timeline"
  focus="main"
  items={trace.entries}
  rowHeight={42}
  chosen={entry.number - 1}
  chosenKey={`${timeline.recording} ${entry.number}`}
  choose={(chosen) => tracing.choose(chosen)}
  {onkeydown}
>
  {#snippet row(item)}
    {const changes = $derived(changesOf(item).map(inShort).join(', '))}
    <span class="number muted" style:width="{String(trace.entries.length).length}ch">{item.number}</span>
    {#if item.depth > 0}<span class="rails" style:width="{9 * Math.min(item.depth, mostRails)}px"></span>{/if}
    <div class="summary spacer">
      <code class="clipped">{lines[item.line - 1]?.trim()}</code>
      {#if item.end_line > item.line}<span class="more muted">+{item.end_line - item.line}</span>{/if}
      <span class={['outcome', item.exit?.how === 'throw' ? 'danger' : !item.exit && 'muted']}>
        {#if item.exit}
          {#if item.exit.how === 'throw'}<Zap size={11} />{:else}<CornerDownLeft size={11} />{/if}
          <b class="clipped">{exitWords(item.exit)}</b>
        {:else}
          <span class="clipped">{item.unfinished ? 'its end was not seen' : changes || 'no change'}</span>
        {/if}
      </span>
    </div>
    {#if item.depth > 0}<span class="more muted">depth {item.depth}</span>{/if}
    {#if item.verdict}<Judged verdict={item.verdict} />{/if}
  {/snippet}
</List>
{#if trace.cut}
  <div class="cut">
    <Scissors size={13} /><span class="spacer">Cut after entry {number(trace.entries.length)}</span>
    {#if tracing.moreSteps}
      <button title="Up to {number(tracing.moreSteps)} lines" onclick={tracing.followFurther}>Follow it further</button>
    {/if}
  </div>
{/if}

<style>
  .number {
    flex: none;
    min-width: 2ch;
    font: 11px var(--mono);
    text-align: right;
  }
  .rails {
    flex: none;
    align-self: stretch;
    background: repeating-linear-gradient(90deg, transparent 0 3px, var(--faint) 3px 4px, transparent 4px 9px);
  }
  .summary {
    display: grid;
    grid-template-columns: minmax(0, max-content) 1fr;
    align-items: baseline;
    gap: 1px 6px;
    min-width: 0;
  }
  .more {
    flex: none;
    font-size: 11px;
  }
  .outcome {
    display: flex;
    grid-column: 1 / -1;
    align-items: center;
    gap: 4px;
    min-width: 0;
    font: 11px var(--mono);
    font-variant-ligatures: none;
  }
  .cut {
    display: flex;
    flex: none;
    align-items: center;
    gap: 8px;
    height: 36px;
    padding: 0 12px;
    border-top: 1px dashed var(--muted);
    font-size: 12px;
  }
</style>
