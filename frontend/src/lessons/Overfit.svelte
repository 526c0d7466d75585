<script lang="ts">
  import { toggled } from '../state/lists';
  import { count } from '../words';
  import Code from './Code.svelte';
  import { inFocus, testName, type Case, type Patch } from './course';
  import { keptWork } from './progress.svelte';
  import Steps from './Steps.svelte';

  let { bug }: { bug: Case } = $props();

  const work = keptWork('work', { accepted: undefined as number | 'none' | undefined, added: [] as string[] });
  const { accepted, added } = $derived(work);

  const tests = $derived(bug.tests ?? []);
  const heldBack = $derived(tests.filter((test) => test.heldBack));
  /** In the order of the text, as bugmap's own would reveal its first choice. */
  const patches = $derived(bug.patches?.toSorted((a, b) => a.line - b.line || a.after.length - b.after.length) ?? []);
  const running = $derived(tests.filter((test) => !test.heldBack || added.includes(test.id)));
  const isComplete = $derived(running.length === tests.length);
  const failedBy = ({ passes }: Patch) => running.filter((test) => !passes[tests.indexOf(test)]);
  const marked = (sign: string, text: string) => text.replace(/^\s*/gm, `${sign} `);
</script>

<Steps
  steps={[
    [
      `With ${count(tests.length - heldBack.length, 'test')}, bugmap found these patches. Choose the one you would accept.`,
      accepted !== undefined,
    ],
    ['Run the tests that were held back.', isComplete],
  ]}
>
  Passing is not proof: a search finds whatever the tests let through.
  {#if patches.some((patch) => failedBy(patch).length > 0)}
    Here the tests that it never saw reject {patches.filter((patch) => failedBy(patch).length > 0).length} of {patches.length}.
  {:else}
    These all pass the other tests too, which still does not make them right.
  {/if}
  {#if bug.answer?.fixed}The real fix is <code>{bug.answer.fixed.trim()}</code>.{/if}
</Steps>
<div class="split">
  <div class="stack">
    {#each patches as patch, index (patch)}
      {const failed = $derived(failedBy(patch))}
      <section class="card stack" aria-label="Patch {index + 1}">
        <div class="row">
          <b>Line {patch.line}</b>
          <span class={['spacer', failed.length > 0 ? 'danger' : 'good']}>
            {failed.length > 0
              ? `✗ fails ${failed.map(({ id }) => testName(id)).join(', ')}`
              : `✓ passes ${count(running.length, 'test')}`}
            {#if isComplete && patch.line === bug.answer?.line && patch.after === bug.answer.fixed}and is the real fix{/if}
          </span>
          <button
            aria-pressed={accepted === index}
            disabled={added.length > 0 && accepted !== index}
            onclick={() => (work.accepted = index)}
          >
            Accept
          </button>
        </div>
        <div>
          {#if patch.before}<pre class="muted">{marked('−', patch.before)}</pre>{/if}
          {#if patch.after.trim()}<pre><b>{marked('+', patch.after)}</b></pre>{/if}
        </div>
      </section>
    {/each}
    <p>
      <button
        aria-pressed={accepted === 'none'}
        disabled={added.length > 0 && accepted !== 'none'}
        onclick={() => (work.accepted = 'none')}
      >
        None of them
      </button>
    </p>
  </div>
  <div class="stack">
    {#if accepted !== undefined}
      <fieldset class="card stack">
        <legend>Tests that were held back</legend>
        {#each heldBack as test (test)}
          <label>
            <input
              type="checkbox"
              bind:checked={() => added.includes(test.id), (isOn) => (work.added = toggled(added, test.id, isOn))}
            />
            <span class="small">{testName(test.id)}</span>
          </label>
        {/each}
        <p><button onclick={() => (work.added = heldBack.map(({ id }) => id))}>Run them all</button></p>
      </fieldset>
    {/if}
    <Code path={bug.path} lines={inFocus(bug)} />
  </div>
</div>

<style>
  fieldset {
    min-width: 0;
    margin: 0;
  }
  .card.stack {
    gap: 0.35em;
  }
</style>
