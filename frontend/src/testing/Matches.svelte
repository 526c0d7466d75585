<!-- The best functions of a search by a stack trace, a bug report or a known fault, with their reasons. -->
<script lang="ts">
  import Banner from '../parts/Banner.svelte';
  import Empty from '../parts/Empty.svelte';
  import Prose from '../parts/Prose.svelte';
  import { store } from '../state/store.svelte';
  import { testing } from '../state/testing.svelte';
  import { count, sentence } from '../words';
  import Place from './Place.svelte';

  const mostShown = 10;
  const findings = $derived(store.filesByTests?.ranking.findings.slice(0, mostShown) ?? []);
  const outdated = $derived(store.suspectFiles.filter((file) => file.outdated).length);
</script>

{#if outdated > 0}
  <Banner text="The matches in {count(outdated, 'changed file')} are outdated, and are left out.">
    <button onclick={testing.again}>Search again</button>
  </Banner>
{/if}
{#if findings.length > 0}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (it may scroll) -->
  <section aria-label="Matches" tabindex="0" data-focus="main">
    <ol>
      {#each findings as finding (finding.key)}
        <li>
          <div class="place">
            <Place path={finding.path} line={finding.line} />
            <span class="muted clipped">{finding.function}</span>
          </div>
          <code class="clipped">{finding.code}</code>
          {#if finding.why}<p class="muted"><Prose text={sentence(finding.why, { keepsCode: true })} /></p>{/if}
        </li>
      {/each}
    </ol>
    <p class="muted">A match does not show that code is wrong, and no change here has been checked.</p>
  </section>
{:else if testing.isRunning}
  <Empty title="Searching…">Nothing of the project’s is run.</Empty>
{:else if outdated > 0}
  <Empty title="No match is up to date">All the code that matched has changed since the search.</Empty>
{:else if store.run?.phase !== 'done'}
  <Empty title="There are no matches">
    The search {store.run?.phase === 'stopped' ? 'was stopped' : 'failed'} before it had any.
  </Empty>
{:else}
  <Empty title="Nothing was found">No code of this folder matches {store.evidence.name}.</Empty>
{/if}

<style>
  section {
    flex: 1;
    padding: 4px 16px 16px;
    overflow: auto;
  }
  ol {
    margin: 0 0 12px;
    padding: 0;
    list-style: none;
  }
  li {
    display: grid;
    grid-template-columns: 100%;
    gap: 4px;
    padding-block: 12px;
    border-bottom: 1px solid var(--border);
    overflow-wrap: anywhere;
  }
  .place {
    display: flex;
    align-items: center;
    gap: 10px;
  }
  li > code {
    font: 12px var(--mono);
  }
</style>
