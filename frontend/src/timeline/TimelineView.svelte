<script lang="ts">
  import Banner from '../parts/Banner.svelte';
  import Empty from '../parts/Empty.svelte';
  import Prose from '../parts/Prose.svelte';
  import { store } from '../state/store.svelte';
  import { testing } from '../state/testing.svelte';
  import { tracing } from '../state/tracing.svelte';
  import { focusOn, view } from '../state/view.svelte';
  import Notes from '../testing/Notes.svelte';
  import { sentence } from '../words';
  import TargetBar from './TargetBar.svelte';
  import Entries from './Entries.svelte';
  import TraceProgress from './TraceProgress.svelte';
  import Scrubber from './Scrubber.svelte';
  import TracedSource from './TracedSource.svelte';
  import Variables from './Variables.svelte';

  const { status, timeline, entry } = $derived(tracing);
  const [headline = '', ...output] = $derived((status?.error ?? '').split('\n'));
  const hasEntries = $derived(entry !== undefined);
  const shownText = $derived(timeline && [timeline.trace.path, timeline.trace.line, timeline.text].join());

  $effect(() => {
    if (hasEntries && !view.dialog && document.activeElement === document.body) void focusOn('main');
  });
</script>

<h2 class="unseen">Timeline</h2>
{#if timeline}<div class="toolbar"><TargetBar {timeline} /></div>{/if}
{#if status && (timeline || tracing.isWorking)}<TraceProgress {status} trace={timeline?.trace} />{/if}
{#if headline}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (it may scroll) -->
  <div class="error" role="alert" tabindex="0">
    <p class="danger"><Prose text={sentence(headline, { keepsCode: true })} /></p>
    {#if output.length > 0}<pre>{output.join('\n')}</pre>{/if}
  </div>
{/if}
{#if timeline && status?.changed}
  <Banner text="{timeline.trace.path} has changed since it was traced. This is the text as it was then.">
    <button onclick={() => tracing.vary({ call: 0 })}>Trace it again</button>
  </Banner>
{:else if timeline && store.run?.outdated}
  <Banner text="The project has changed since the tests ran, so this trace may no longer hold." />
{/if}

{#if timeline && entry}
  <Scrubber trace={timeline.trace} {entry} />
  <div class="columns" aria-busy={tracing.isTracing}>
    <div class="entries"><Entries {timeline} {entry} /></div>
    <div class="moment">
      {#key shownText}<TracedSource {timeline} {entry} />{/key}
      <Variables trace={timeline.trace} {entry} />
    </div>
  </div>
{:else if timeline}
  <Empty title="No line of this call was seen">The test called the function, but it reached no statement.</Empty>
{:else if tracing.answer.error}
  <Empty title="The timeline cannot be shown">
    {tracing.answer.error}
    {#snippet actions()}<button onclick={() => tracing.answer.retry()}>Try again</button>{/snippet}
  </Empty>
{:else if tracing.isWorking || status?.phase === 'done'}
  <Empty title="Tracing…">The test runs on a copy, and the variables are noted at each line.</Empty>
{:else if tracing.failing.length > 0 || status?.phase === 'stopped'}
  <Empty title={!status ? 'Step through a failing test' : status.error ? 'There is no trace' : 'The trace was stopped'}>
    A trace shows each block that a failing test ran in one function, with the variables before and after it.
    {#snippet actions()}
      {#if status}<button onclick={() => tracing.trace(status.target)}>Try again</button>{/if}
      <button data-focus="main" onclick={() => tracing.trace({})}>
        Trace the most suspicious function<kbd>D</kbd>
      </button>
    {/snippet}
  </Empty>
{:else if testing.isRunning}
  <Empty title="No test has failed yet">A test can be traced once it has failed.</Empty>
{:else}
  <Empty title={store.run ? 'There is no failing test to trace' : 'The tests have not been run'}>
    Once a test fails, you can step through it here, block by block, with the variables before and after each.
    {#snippet actions()}
      {#if store.run}<button onclick={() => testing.show('results')}>See the results</button>{/if}
      <button onclick={testing.run}>Run the tests<kbd>X</kbd></button>
    {/snippet}
  </Empty>
{/if}
{#if timeline?.trace.notes.length}<Notes notes={timeline.trace.notes} />{/if}

<style>
  .toolbar {
    overflow: auto hidden;
  }
  .error {
    display: grid;
    flex: none;
    gap: 8px;
    max-height: 35%;
    padding: 9px 12px;
    overflow: auto;
    border-bottom: 1px solid var(--border);
    background: color-mix(in srgb, var(--danger) 8%, transparent);
  }
  .columns[aria-busy='true'] {
    opacity: 0.45;
    transition: opacity 0.2s 0.15s;
  }
  .entries,
  .moment {
    display: flex;
    flex-direction: column;
    min-width: 0;
  }
  .entries {
    width: clamp(260px, 30%, 440px);
    border-right: 1px solid var(--border);
  }
  .moment {
    flex: 1;
  }
</style>
