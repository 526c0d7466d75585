<script lang="ts">
  import { store } from '../state/store.svelte';
  import { percent } from '../words';
  import Code from './Code.svelte';
  import { inFocus, textOf, type Case, type Line } from './course';
  import { wrongPieces } from './fault';
  import LiveCode from './LiveCode.svelte';
  import { keptWork } from './progress.svelte';
  import Steps from './Steps.svelte';

  let { bug }: { bug: Case } = $props();

  const work = keptWork('work', { at: 0, hasMoved: false, isEditing: false });
  const { at, hasMoved, isEditing } = $derived(work);

  const lines = $derived(inFocus(bug));
  const tokens = $derived(
    lines.flatMap((line) => line.pieces.flatMap((piece) => (piece.token ? { line, piece, ...piece.token } : []))),
  );
  const chosen = $derived(tokens[at]);
  const most = $derived(Math.max(...tokens.map(({ surprisal }) => surprisal)));
  const placeOf = (nats: number) => tokens.filter(({ surprisal }) => surprisal > nats).length + 1;
  const totalOf = ({ pieces }: Line) => pieces.reduce((sum, { token }) => sum + (token?.surprisal ?? 0), 0);

  const wrong = $derived.by(() => {
    const line = lines.find(({ number }) => number === bug.answer?.line);
    const pieces = line && bug.answer?.fixed ? wrongPieces(line, bug.answer.fixed) : [];
    return tokens.filter(({ piece }) => pieces.includes(piece));
  });
  const isWrongChosen = $derived(chosen !== undefined && wrong.includes(chosen));
  const faulty = $derived(isWrongChosen ? chosen : wrong[0]);

  function moveTo(index: number) {
    work.at = index;
    work.hasMoved = true;
  }

  function chance(nats: number) {
    const odds = Number(Math.exp(nats).toPrecision(2));
    return odds < 100 ? percent(Math.exp(-nats)) : `1 in ${odds.toLocaleString('en')}`;
  }
</script>

<Steps
  steps={[
    ['Move along the tokens, and see what the model expected in each place.', hasMoved],
    ['Find the most surprising token.', hasMoved && chosen?.surprisal === most],
    ...(faulty
      ? [[`Find the token that is wrong, on line ${faulty.line.number}.`, isWrongChosen] as [string, boolean]]
      : []),
  ]}
>
  Surprisal is −ln of the chance that the model gave a token, from the text before it alone. New names surprise it more
  than most slips do.
  {#if faulty}Here the wrong token is number {placeOf(faulty.surprisal)} of {tokens.length} by surprisal.{/if}
</Steps>
<div class="split">
  <div class="stack">
    <Code
      path={bug.path}
      {lines}
      heatOf={({ surprisal }) => surprisal / most}
      chosenPiece={chosen?.piece}
      pickPiece={(picked) => moveTo(tokens.findIndex(({ piece }) => piece === picked))}
    />
    <label>
      Token
      <input
        class="spacer"
        type="range"
        min="0"
        max={tokens.length - 1}
        aria-valuetext={chosen?.piece.text}
        bind:value={() => at, moveTo}
      />
    </label>
  </div>
  {#if chosen}
    <table aria-label="This token" aria-live="polite">
      <tbody>
        <tr><th scope="row">The code has</th><td><code>{chosen.piece.text}</code></td></tr>
        <tr><th scope="row">Its chance</th><td>{chance(chosen.surprisal)}</td></tr>
        <tr>
          <th scope="row">Surprisal</th>
          <td><b>{chosen.surprisal.toFixed(1)} nats</b>, number {placeOf(chosen.surprisal)} of {tokens.length}</td>
        </tr>
        <tr>
          <th scope="row">The model expected</th><td><code>{chosen.expected}</code> at {percent(chosen.chance)}</td>
        </tr>
        <tr><th scope="row">Line {chosen.line.number} in all</th><td>{totalOf(chosen.line).toFixed(1)} nats</td></tr>
        {#if isWrongChosen}
          <tr><th scope="row" class="danger">It should be</th><td><code>{bug.answer?.fixed?.trim()}</code></td></tr>
        {/if}
      </tbody>
    </table>
  {/if}
</div>
{#if !store.reader}
  <p class="small muted">In bugmap’s app, you can edit this code and watch the heat move.</p>
{:else if isEditing}
  <LiveCode path={bug.path} start={lines.map(textOf).join('\n')} reader={store.reader} />
{:else}
  <p><button onclick={() => (work.isEditing = true)}>Edit the code, and watch the heat move</button></p>
{/if}

<style>
  td {
    overflow-wrap: anywhere;
  }
  td code {
    padding: 0.1em 0.3em;
    border-radius: 4px;
    background: var(--raised);
  }
  input {
    min-width: 0;
  }
</style>
