<!-- The ways to start from a symptom, and then the evidence that is in force. -->
<script lang="ts">
  import { symptoms } from '../state/evidence';
  import { store } from '../state/store.svelte';
  import { testing } from '../state/testing.svelte';
  import { triage } from '../state/triage.svelte';
  import { view } from '../state/view.svelte';
  import Doubts from './Doubts.svelte';

  const names = { tests: 'Tests', trace: 'Stack trace', issue: 'Bug report', since: 'Changes since a commit' };
  const given = $derived(symptoms.filter((symptom) => testing.has(symptom)));
</script>

<section aria-label="Evidence in force">
  {#if store.run && given.length > 0 && !store.run.request.options.like}
    <strong>Evidence</strong>
    {#each given as symptom (symptom)}
      <label>
        <input
          type="checkbox"
          disabled={testing.isAsking || (symptom === 'since' && !given.some(testing.isOn))}
          bind:checked={() => testing.isOn(symptom), (isOn) => testing.switchEvidence(symptom, isOn)}
        />
        {names[symptom]}
      </label>
    {/each}
    <span class="spacer"></span>
  {:else}
    <strong>What is wrong?</strong>
  {/if}
  {#if !testing.has('tests')}<button onclick={testing.run}>A test fails</button>{/if}
  <button onclick={() => (view.dialog = 'issue')}>I have a trace or a report</button>
  <button aria-pressed={triage.filter === 'changed'} onclick={triage.toggleChanges}>Look at my changes</button>
  {#if !store.run}<span class="muted">With no symptom, this map is only a reading order.</span>{/if}
</section>
{#if store.isRankedByTests}<Doubts />{/if}

<style>
  section,
  label {
    display: flex;
    align-items: center;
    gap: 4px;
  }
  section {
    flex-wrap: wrap;
    gap: 6px 10px;
    padding: 6px 12px;
    border-bottom: 1px solid var(--border);
  }
  input {
    min-height: 0;
    accent-color: var(--accent);
  }
</style>
