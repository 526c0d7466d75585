<!-- What one test said, and where it failed. -->
<script lang="ts">
  import Footprints from '@lucide/svelte/icons/footprints';
  import Banner from '../parts/Banner.svelte';
  import { call } from '../service/client';
  import type { TestResult } from '../service/types';
  import { Query } from '../state/query.svelte';
  import { adviceOn, isEvidence } from '../state/results';
  import { tracing } from '../state/tracing.svelte';
  import { view } from '../state/view.svelte';
  import Outcome from './Outcome.svelte';
  import Place from './Place.svelte';

  let { run, result }: { run: number; result: TestResult } = $props();

  const answer = Query.owned(
    () => `${run} ${result.index}`,
    (subject, signal) => {
      const [run = 0, index = 0] = subject.split(' ').map(Number);
      return call('output', { run, index }, signal);
    },
  );
  const output = $derived(answer.value);
  const advice = $derived(adviceOn(result));
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (it may scroll) -->
<section aria-label="Output" aria-busy={answer.isPending} tabindex="0">
  {#if advice}
    <Banner text={advice}>
      {#if result.aside === 'isolation' || result.outcome === 'timed out'}
        <button onclick={() => (view.dialog = 'test options')}>Options</button>
      {/if}
    </Banner>
  {/if}
  <div class="body">
    <header>
      <h3><Outcome {result} />{result.id}</h3>
      <p class="muted">
        {result.suite}
        {#if output?.file}· <Place path={output.file} />{/if}
      </p>
      {#if isEvidence(result)}
        <button title="Step through it, block by block (D)" onclick={() => tracing.trace({ test: result.id })}>
          <Footprints size={14} />Trace
        </button>
      {/if}
    </header>
    {#if answer.error}<p class="danger">{answer.error}</p>{/if}
    {#if output?.message}<pre class="message">{output.message}</pre>{/if}
    {#if output?.frames.length}
      <div>
        <h4 class="caption">Stack, innermost first</h4>
        <ul>
          {#each output.frames as frame, index (index)}
            <li><Place path={frame.file} line={frame.line} /><code class="muted">{frame.function}</code></li>
          {/each}
        </ul>
      </div>
    {/if}
    {#if output?.output}
      <div>
        <h4 class="caption">Output</h4>
        <pre>{output.output}</pre>
      </div>
    {:else if output}
      <p class="muted">No output was kept of this test.</p>
    {/if}
  </div>
</section>

<style>
  section {
    flex: 1;
    min-width: 0;
    overflow: auto;
  }
  .body {
    display: grid;
    grid-template-columns: 100%;
    gap: 16px;
    padding: 14px 16px;
  }
  header {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: start;
    gap: 0 12px;
  }
  header p {
    grid-column: 1;
  }
  header button {
    grid-area: 1 / 2 / 3;
    font-size: 12px;
  }
  h3,
  li {
    display: flex;
    align-items: center;
    gap: 8px;
    overflow-wrap: anywhere;
  }
  h4 {
    margin: 0 0 4px;
  }
  .message {
    padding: 8px 10px;
    border-left: 3px solid var(--danger);
    border-radius: 4px;
    background: var(--panel);
  }
</style>
