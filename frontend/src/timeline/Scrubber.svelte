<!-- The whole call at a glance, with time across and the function's lines down, so that a loop is a saw's edge. -->
<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import type { Entry, Trace } from '../service/types';
  import { tracing } from '../state/tracing.svelte';
  import { focusOn } from '../state/view.svelte';
  import { number } from '../words';

  let { trace, entry }: { trace: Trace; entry: Entry } = $props();

  const total = $derived(trace.entries.length);
  const boxes = (entries: Entry[]) =>
    entries.map((e) => `M${e.number - 0.96} ${e.line}h.92V${e.end_line + 1}h-.92z`).join('');
  const all = $derived(boxes(trace.entries));

  function scrub(event: PointerEvent & { currentTarget: Element }) {
    if (event.type === 'pointerdown') event.currentTarget.setPointerCapture(event.pointerId);
    if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    const { left, width } = event.currentTarget.getBoundingClientRect();
    tracing.choose(
      trace.entries[Math.min(Math.max(Math.floor((total * (event.clientX - left)) / width), 0), total - 1)],
    );
  }

  const step = (by: number) => (tracing.step(by), focusOn('main'));
</script>

<div class="scrubber">
  <button aria-label="Previous entry" title="Previous entry (↑)" onclick={() => step(-1)}>
    <ChevronLeft size={14} />
  </button>
  <button aria-label="Next entry" title="Next entry (↓)" onclick={() => step(1)}><ChevronRight size={14} /></button>
  <span class="place" style:width="{2 * number(total).length + 3}ch">
    {number(entry.number)} <span class="muted">of {number(total)}</span>
  </span>
  <!-- The list has the same for the keyboard and for screen readers. -->
  <div class="track" aria-hidden="true" onpointerdown={scrub} onpointermove={scrub} onclick={() => focusOn('main')}>
    <svg viewBox="0 {trace.line} {total} {trace.end_line - trace.line + 1}" preserveAspectRatio="none">
      <path d={all} />
      <path class="judged-wrong" d={boxes(tracing.judgedWrong)} />
    </svg>
    <div class="cursor" style:left="{(100 * (entry.number - 1)) / total}%" style:width="{100 / total}%"></div>
  </div>
</div>

<style>
  .scrubber {
    display: flex;
    flex: none;
    align-items: center;
    gap: 6px;
    padding: 6px 12px;
    border-bottom: 1px solid var(--border);
  }
  button {
    padding-inline: 6px;
  }
  .place {
    flex: none;
    font-variant-numeric: tabular-nums;
    font-weight: 550;
    text-align: center;
    white-space: nowrap;
  }
  .track {
    position: relative;
    flex: 1;
    height: 40px;
    border-radius: 4px;
    background: var(--panel);
    cursor: ew-resize;
    touch-action: none;
    user-select: none;
  }
  svg {
    position: absolute;
    inset: 3px 0;
    width: 100%;
    height: calc(100% - 6px);
    overflow: visible;
    fill: var(--faint);
    will-change: transform; /* its own layer, so that a step does not paint thousands of boxes again */
  }
  .judged-wrong {
    fill: var(--danger);
    stroke: var(--danger);
    stroke-width: 1.5px;
    vector-effect: non-scaling-stroke;
  }
  .cursor {
    position: absolute;
    inset-block: 0;
    min-width: 3px;
    border: 1.5px solid var(--accent);
    border-radius: 3px;
    background: color-mix(in srgb, var(--accent) 14%, transparent);
  }
</style>
