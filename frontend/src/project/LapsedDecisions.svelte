<!-- The decisions whose lines are gone. Each can be read, put on the chosen line, or deleted. -->
<script lang="ts">
  import { triage } from '../state/triage.svelte';
  import { view } from '../state/view.svelte';
  import { count, decisionNames } from '../words';

  const target = $derived(view.screen === 'file' && view.path ? { path: view.path, line: view.line } : undefined);
</script>

<details>
  <summary>{count(triage.lapsed.length, 'lapsed decision')}</summary>
  <p class="muted">The line of each is no longer in its function. To move one, choose a line in the source first.</p>
  <ul aria-label="Lapsed decisions">
    {#each triage.lapsed as decision, index (`${index} ${decision.fingerprint}`)}
      <li>
        <b>{decision.verdict ? decisionNames[decision.verdict] : 'Comment'}</b>
        <span class="muted">{decision.path}{decision.function ? `, in ${decision.function}` : ''}</span>
        {#if decision.code}<code>{decision.code}</code>{/if}
        {#if decision.comment}<q>{decision.comment}</q>{/if}
        <div>
          <button disabled={!target} onclick={() => target && triage.move(decision, target)}>
            Move to {target ? `line ${target.line}` : 'a line'}
          </button>
          <button onclick={() => triage.delete(decision)}>Delete</button>
        </div>
      </li>
    {/each}
  </ul>
</details>

<style>
  details {
    flex: none;
    max-height: 50%;
    padding: 6px 12px;
    overflow: auto;
    border-top: 1px solid var(--border);
    font-size: 12px;
  }
  summary {
    cursor: pointer;
  }
  ul {
    margin: 0;
    padding: 0;
    list-style: none;
  }
  li {
    display: grid;
    gap: 4px;
    padding-block: 8px;
    overflow-wrap: anywhere;
  }
  q {
    white-space: pre-wrap;
  }
  div {
    display: flex;
    gap: 4px;
  }
</style>
