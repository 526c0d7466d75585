<!-- The tests that were found, or why there are none. -->
<script lang="ts">
  import ShieldCheck from '@lucide/svelte/icons/shield-check';
  import ShieldQuestionMark from '@lucide/svelte/icons/shield-question-mark';
  import Empty from '../parts/Empty.svelte';
  import { testing } from '../state/testing.svelte';
  import { view } from '../state/view.svelte';
  import PlanFacts from './PlanFacts.svelte';

  const plan = $derived(testing.plan.value);
  const showOptions = () => (view.dialog = 'test options');
</script>

{#if testing.plan.error}
  <Empty title="The tests could not be looked for">
    {testing.plan.error}
    {#snippet actions()}
      <button onclick={() => testing.plan.retry()}>Try again</button>
      <button onclick={showOptions}>Options</button>
    {/snippet}
  </Empty>
{:else if !plan}
  <Empty title="Looking for tests…">Nothing of the project’s is run to find them.</Empty>
{:else if plan.suites.length === 0}
  <Empty title="No tests were found">
    No runner knows a test suite in {plan.root}. Give the command that runs the tests, or paste a stack trace or a bug
    report. Without tests, a patch is only the model’s guess.
    {#snippet actions()}
      <button onclick={showOptions}>Give a command or a trace</button>
      <button onclick={() => (view.dialog = 'issue')}>Paste a bug report</button>
      <button onclick={testing.guess}>Look for slips</button>
    {/snippet}
  </Empty>
{:else}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (it may scroll) -->
  <section aria-label="Suites" tabindex="0" data-focus="main">
    <div class="column">
      <header>
        <h3>Let a failing test say where to look</h3>
        <p class="muted">
          The tests run on a copy. Lines are ranked by which tests run them, by stack traces, and by the small edits
          that make the tests pass. Your files change only when you apply a patch.
        </p>
      </header>
      <div class="card">
        <PlanFacts {plan} />
        <div class="trust">
          {#if plan.trusted}
            <ShieldCheck size={16} />
            <p class="spacer">You trust this project, here and on the command line.</p>
            <button onclick={testing.distrust}>Stop trusting</button>
          {:else}
            <ShieldQuestionMark size={16} />
            <p>Not trusted yet. You are asked before any of its code runs.</p>
          {/if}
        </div>
      </div>
      <p class="muted"><kbd>X</kbd> runs the tests, <kbd>I</kbd> finds a fix, and <kbd>O</kbd> has the options.</p>
    </div>
  </section>
{/if}

<style>
  section {
    flex: 1;
    padding: 40px 24px;
    overflow: auto;
  }
  .column {
    display: grid;
    gap: 18px;
    max-width: 640px;
    margin-inline: auto;
  }
  h3 {
    margin-bottom: 4px;
    font-size: 18px;
    letter-spacing: -0.01em;
  }
  .card {
    padding: 16px 16px 10px;
    border: 1px solid var(--border);
    border-radius: 10px;
    background: var(--panel);
  }
  .trust {
    display: flex;
    align-items: center;
    gap: 8px;
    min-height: 37px;
    margin-top: 14px;
    padding-top: 10px;
    border-top: 1px solid var(--border);
  }
</style>
