<script lang="ts">
  import Check from '../parts/Check.svelte';
  import Form from '../parts/Form.svelte';
  import { testing } from '../state/testing.svelte';
  import { baseName, editsWithoutSandboxWarning } from '../words';
  import PlanFacts from './PlanFacts.svelte';

  let { plan, kind }: NonNullable<typeof testing.awaiting> = $props();

  let editsWithoutSandbox = $state(false);
</script>

<Form
  title={plan.trusted ? 'Run without a sandbox?' : `Trust “${baseName(plan.root)}”?`}
  verb={plan.trusted ? 'Run' : 'Trust and run'}
  submit={() => testing.consent(plan, kind, editsWithoutSandbox)}
>
  <p>Running the tests runs this project’s code, on a copy.</p>
  <PlanFacts {plan} />
  {#if plan.sandbox === 'none'}<Check
      label="Run edits too"
      hint={editsWithoutSandboxWarning}
      bind:checked={editsWithoutSandbox}
    />{/if}
  {#if !plan.trusted}
    <p class="muted">Trust holds from now on, for the command line too. You can take it back under Suites.</p>
  {/if}
</Form>
