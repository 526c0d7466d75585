<!-- What would run, and how far it could reach. -->
<script lang="ts">
  import type { TestPlan } from '../service/types';
  import { store } from '../state/store.svelte';
  import { testing } from '../state/testing.svelte';

  let { plan }: { plan: TestPlan } = $props();

  const quoted = (word: string) => (/^[^\s'"]+$/.test(word) ? word : JSON.stringify(word));
  const variables = $derived(testing.options.variables.map((variable) => variable.split('=')[0]).join(', '));
</script>

<dl>
  <dt class="caption">Project</dt>
  <dd>
    <code>{plan.root}</code>
    {#if plan.root !== store.root}<p class="muted">It holds the open folder, and all of it is copied.</p>{/if}
  </dd>
  <dt class="caption">{plan.suites.length === 1 ? 'Suite' : 'Suites'}</dt>
  <dd>
    <ul>
      {#each plan.suites as { name, command }, index (index)}
        <li><b>{name}</b><code>{command.map(quoted).join(' ')}</code></li>
      {/each}
    </ul>
  </dd>
  <dt class="caption">Sandbox</dt>
  <dd>
    <b class={{ danger: plan.sandbox === 'none' }}>{plan.sandbox}</b>
    <p class="muted">{plan.isolation}</p>
    {#if variables}<p class="muted">They are given {variables}.</p>{/if}
    {#each plan.weaker as why, index (index)}<p class="muted">Not available: {why}</p>{/each}
  </dd>
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: 72px minmax(0, 1fr);
    align-items: baseline;
    gap: 12px;
    margin: 0;
  }
  dd {
    margin: 0;
    overflow-wrap: anywhere;
  }
  ul {
    display: grid;
    gap: 4px;
  }
  b {
    margin-right: 10px;
    font-weight: 600;
  }
</style>
