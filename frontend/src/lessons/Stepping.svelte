<script lang="ts">
  import { untrack } from 'svelte';
  import type { Entry } from '../service/types';
  import Code from './Code.svelte';
  import { inFocus, type Case } from './course';
  import Failure from './Failure.svelte';
  import { keptWork, progress } from './progress.svelte';
  import Steps from './Steps.svelte';

  let { bug }: { bug: Case } = $props();

  const work = keptWork('work', { at: 0, outcome: undefined as 'found' | 'too early' | 'missed' | undefined });
  const { at, outcome } = $derived(work);

  const entries = $derived(bug.trace?.entries ?? []);
  const entry = $derived(entries[at]);
  const wrong = $derived(bug.trace?.wrong);
  const isFirstWrong = $derived(entry?.number === wrong?.number);
  const isOver = $derived(outcome === 'found' || outcome === 'missed');
  const should = $derived(isOver && isFirstWrong ? wrong?.should : undefined);
  const next = $derived(entries[at + 1]?.line);

  $effect(() => {
    const wanted = progress.step;
    untrack(() => {
      // A link cannot lead past the block that is to be found.
      const number = Math.min(Math.max(wanted ?? at + 1, 1), wrong?.number ?? entries.length);
      if (wanted && wanted !== at + 1) Object.assign(work, { at: number - 1, outcome: undefined });
    });
  });
  $effect(() => void (progress.step = at + 1));
  $effect(() => () => (progress.step = undefined));

  function pass() {
    if (isFirstWrong) work.outcome = 'missed';
    else Object.assign(work, { at: at + 1, outcome: undefined });
  }

  const afterIn = ({ variables }: Entry, name: string) => variables.find((variable) => variable.name === name)?.after;
  const exitOf = ({ exit }: Entry) => exit && `${exit.how}s ${exit.value ?? ''}`;
</script>

<Steps
  steps={[
    wrong
      ? ['Judge each block by its values, until you reach the first that goes wrong.', isOver]
      : ['Step through the call, and look for the first value that is wrong.', at === entries.length - 1],
  ]}
>
  A test fails at the end, but the run went wrong at one block, and all that follows only carries that along. LDB asks a
  language model the question that you were asked, block by block.
  {#if wrong}Here the truth comes from running the fixed code on the same test. {bug.answer?.why}{/if}
</Steps>
{#if bug.trace && entry}
  <div class="split">
    <Code path={bug.path} lines={inFocus(bug)} chosen={{ first: entry.line, last: entry.end_line }} />
    <div class="stack values">
      <div class="row">
        <h3 class="spacer">Block {entry.number} of {entries.length}</h3>
        {#if wrong && !isOver}
          <button onclick={pass}>It is right</button>
          <button onclick={() => (work.outcome = isFirstWrong ? 'found' : 'too early')}>It is wrong</button>
        {:else}
          <button disabled={at === 0} onclick={() => work.at--}>Back</button>
          <button disabled={next === undefined} onclick={() => work.at++}>Forward</button>
        {/if}
      </div>
      <p aria-live="polite">
        {#if outcome === 'too early'}<b class="danger">No:</b> the fixed code has the same values here. Go on.
        {:else if should}
          <b class={outcome === 'found' ? 'good' : 'danger'}>{outcome === 'found' ? 'Right' : 'Look again'}:</b> this is
          the first wrong block.
          {#if wrong?.next}It should have gone on to line {wrong.next}.{/if}
        {/if}
      </p>
      <table aria-label="Variables after this block">
        <tbody>
          {#each entry.variables as { name, before, after, changed }, index (index)}
            <tr>
              <th scope="row"><code>{name}</code></th>
              <td>
                {#if changed}
                  {#if before}<code class="muted">{before}</code> →{/if}
                  <code><mark>{after}</mark></code>
                {:else}<code class="muted">{after ?? before}</code>{/if}
                {#if should && afterIn(should, name) !== after}
                  <p class="danger">should be <code>{afterIn(should, name) ?? 'unset'}</code></p>
                {/if}
              </td>
            </tr>
          {/each}
          <tr>
            <th scope="row">Then it</th>
            <td>
              {#if entry.exit}<code><mark>{exitOf(entry)}</mark></code>
              {:else if next}goes to line {next}{:else}was not followed further{/if}
              {#if should && exitOf(should) !== exitOf(entry)}
                <p class="danger">should be: <code>{exitOf(should) ?? 'goes on'}</code></p>
              {/if}
            </td>
          </tr>
        </tbody>
      </table>
    </div>
    <Failure test={bug.trace.test} />
  </div>
{/if}

<style>
  .split {
    grid-template-rows: auto 1fr;
  }
  .values {
    grid-row: span 2;
  }
  th {
    vertical-align: top;
    white-space: nowrap;
  }
  td {
    width: 100%;
    overflow-wrap: anywhere;
  }
  mark {
    background: var(--chosen);
    color: inherit;
    font-weight: 650;
  }
</style>
