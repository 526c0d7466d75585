<!-- What to do in a lesson, ticked as it is done, and then what it has shown. -->
<script lang="ts">
  import Circle from '@lucide/svelte/icons/circle';
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import type { Snippet } from 'svelte';
  import { drafts } from '../state/drafts.svelte';
  import { getSubject, keptWork, progress, tickOf } from './progress.svelte';

  let { steps, children }: { steps: [task: string, isDone: unknown][]; children: Snippet } = $props();

  /** A step stays done when its control is put back. */
  const work = keptWork('steps', { done: [] as number[] });
  const next = $derived(steps.findIndex((_, index) => !work.done.includes(index)));
  const tick = tickOf(getSubject()().course, progress.page);

  $effect(() => {
    for (const [index, [, isDone]] of steps.entries()) if (isDone && !work.done.includes(index)) work.done.push(index);
  });
  $effect(() => {
    if (next < 0) drafts.set(tick, 'done');
  });
</script>

<!-- The conclusion takes the place of the steps, so that what the student is looking at hardly moves. -->
<ol class="steps" aria-label="To do" hidden={next < 0}>
  {#each steps as [task], index (index)}
    <li class={{ muted: index !== next }} aria-current={index === next && 'step'}>
      {#if work.done.includes(index)}<CircleCheck size="1.15em" role="img" aria-label="Done:" class="good" />
      {:else}<Circle size="1.15em" />{/if}
      {task}
    </li>
  {/each}
</ol>
<div class="live" role="status" aria-label="What this shows">
  {#if next < 0}<div class="conclusion">{@render children()}</div>{/if}
</div>

<style>
  .steps:not([hidden]) {
    display: grid;
    gap: 0.2em;
    margin: 0;
    padding: 0;
    list-style: none;
  }
  li {
    display: flex;
    gap: 0.5em;
  }
  li :global(svg) {
    margin-top: 0.15em;
  }
  [aria-current='step'] {
    font-weight: 600;
  }
  .live:not(:has(*)) {
    margin-top: -0.8em;
  }
  .conclusion {
    padding: 0.6em 0.9em;
    border-left: 4px solid var(--good);
    border-radius: 0 8px 8px 0;
    background: var(--panel);
  }
</style>
