<!-- Lines as plain elements, which wrap on a phone and come out whole in a picture. -->
<script lang="ts">
  import { heatColour, heatInk, heatTint } from '../heat/ramp';
  import { coloursOf } from '../source/syntax';
  import { textOf, type Line, type Piece, type Token } from './course';
  import { rankLabel, type Ranking } from './ranks';

  interface Props {
    path: string;
    lines: Line[];
    /** Gives each line a bar, and the first few a rank. */
    ranking?: Ranking;
    /** Colours tokens, from 0 to 1, in place of the syntax. */
    heatOf?: (token: Token) => number;
    /** Words to put beside lines, by their numbers. */
    tags?: [number | undefined, string][];
    chosen?: { first: number; last: number };
    chosenPiece?: Piece;
    pickLine?: (line: number) => void;
    pickPiece?: (piece: Piece) => void;
  }
  let { path, lines, ranking, heatOf, tags = [], chosen, chosenPiece, pickLine, pickPiece }: Props = $props();

  const shownRanks = 5;
  const colours = $derived(coloursOf(path, lines.map(textOf).join('\n')));

  /** Arrows move among the lines, so that Tab need not go through them all. */
  function onkeydown(event: KeyboardEvent & { currentTarget: HTMLElement }) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const buttons = [...(event.currentTarget.parentElement?.querySelectorAll('button') ?? [])];
    if (!step) return;
    event.preventDefault();
    buttons[buttons.indexOf(event.currentTarget as HTMLButtonElement) + step]?.focus();
  }
</script>

{#snippet content(line: Line, index: number)}
  {const heat = $derived(ranking?.heatOf(line.number))}
  {const rank = $derived(heat ? ranking?.rankOf(line.number) : undefined)}
  <span class="number">{line.number}</span>
  {#if ranking}
    <span
      class="bar"
      style:background={heat === undefined ? undefined : heatColour(heat)}
      style:color={heatInk(heat ?? 0)}
    >
      {#if rank && rank.first <= shownRanks}<span class="unseen">rank</span>{rankLabel(rank)}{/if}
    </span>
  {/if}
  <code style:background={heat && !heatOf ? heatTint(heat) : undefined}>
    {#if heatOf}
      {#each line.pieces as piece (piece)}
        {#if piece.token}
          <!-- svelte-ignore a11y_click_events_have_key_events, a11y_no_static_element_interactions (a slider does the same) -->
          <span
            class={['token', { pickable: pickPiece, picked: piece === chosenPiece }]}
            style:background={heatColour(heatOf(piece.token))}
            style:color={heatInk(heatOf(piece.token))}
            onclick={() => pickPiece?.(piece)}
          >
            {piece.text}
          </span>
        {:else}<span class="muted">{piece.text}</span>{/if}
      {/each}
    {:else}
      {#each colours[index] ?? [] as { text, colour }, at (at)}<span style:color={colour}>{text}</span>{/each}
    {/if}
    {#each tags as [number, tag] (tag)}{#if number === line.number}<b class="label">{tag}</b>{/if}{/each}
  </code>
{/snippet}

<!-- svelte-ignore a11y_no_noninteractive_tabindex (it may scroll) -->
<div class="code" role="group" aria-label={path} tabindex={pickLine ? undefined : 0}>
  {#each lines as line, index (line.number)}
    {const isChosen = $derived(chosen && chosen.first <= line.number && line.number <= chosen.last)}
    {#if pickLine && line.scores}
      <button
        class="line"
        tabindex={line === lines.find(({ scores }) => scores) ? 0 : -1}
        onclick={() => pickLine(line.number)}
        {onkeydown}
      >
        {@render content(line, index)}
      </button>
    {:else}
      <div class={['line', { chosen: isChosen }]} data-line={line.number}>{@render content(line, index)}</div>
    {/if}
  {/each}
</div>

<style>
  .code {
    position: relative;
    max-height: var(--code-height, none);
    padding-block: 0.4em;
    overflow: hidden auto;
    border: 1px solid var(--border);
    border-radius: 8px;
    font: 0.86em/1.6 var(--mono);
    tab-size: 4;
  }
  .line {
    display: flex;
    align-items: stretch;
    justify-content: start;
    gap: 0;
    width: 100%;
    min-height: 1.6em;
    padding: 0;
    border: none;
    border-radius: 0;
    background: none;
    text-align: left;
  }
  .chosen {
    background: var(--chosen);
    box-shadow: inset 4px 0 var(--accent);
  }
  .number {
    flex: none;
    min-width: 2.8em;
    padding-right: 0.7em;
    color: var(--muted);
    text-align: right;
  }
  .bar {
    flex: none;
    width: 3.4em;
    font: 700 0.9em/1.78 var(--sans);
    text-align: center;
  }
  code {
    flex: 1;
    min-width: 0;
    padding-inline: 0.5em;
    font: inherit;
    font-variant-ligatures: none;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
  .token {
    padding-block: 0.08em;
    box-shadow: inset -1px 0 var(--page);
  }
  .pickable {
    cursor: pointer;
  }
  .picked {
    position: relative;
    outline: 3px solid var(--accent);
    outline-offset: 1px;
  }
  .label {
    margin-left: 0.8em;
    padding: 0.1em 0.6em;
    border-radius: 1em;
    background: var(--text);
    color: var(--page);
    font: 600 0.9em var(--sans);
    white-space: nowrap;
  }
</style>
