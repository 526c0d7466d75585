<script lang="ts">
  import Check from '../parts/Check.svelte';
  import Field from '../parts/Field.svelte';
  import Form from '../parts/Form.svelte';
  import Segments from '../parts/Segments.svelte';
  import { store } from '../state/store.svelte';
  import { testing } from '../state/testing.svelte';
  import { editsWithoutSandboxWarning, formulaNames, strategyNames } from '../words';

  const { options } = testing;
  const draft = $state({
    ...options,
    budget: String(options.budget),
    testTimeout: String(options.testTimeout),
    variables: options.variables.join('\n'),
    paths: options.paths.join('\n'),
  });

  const strategyHints = {
    resample: 'When no small edit is probably the fix, the writer writes the suspect function again.',
    infill: 'When no small edit is probably the fix, the writer writes the suspect statement again.',
    ldb: 'When no small edit is probably the fix, the writer judges a trace and rewrites the function, for up to ten rounds.',
  };

  const linesOf = (text: string) =>
    text
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean);

  function seconds(what: string, text: string) {
    if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
    throw new Error(`the ${what} must be a number of seconds, above 0`);
  }

  const submit = async () =>
    testing.configure({
      ...draft,
      since: draft.since.trim(),
      budget: seconds('budget', draft.budget),
      testTimeout: seconds('timeout', draft.testTimeout),
      variables: linesOf(draft.variables),
      paths: linesOf(draft.paths),
    });
</script>

<Form title="Test options" verb="Save" {submit}>
  <Field
    label="Command"
    bind:value={draft.command}
    placeholder="pytest -k discount"
    hint="It runs in the open folder, with no shell. Leave it empty for the suites that were found."
  />
  <div class="row">
    <Field label="Passing commit" bind:value={draft.since} placeholder="HEAD~1" hint="Later changes are suspect." />
    <Field label="Budget" bind:value={draft.budget} hint="Seconds for refining." />
    <Field label="Timeout" bind:value={draft.testTimeout} hint="Seconds for one test." />
  </div>
  <Field
    label="Stack trace"
    rows={2}
    bind:value={draft.trace}
    hint="From a log, say. It ranks lines even with no tests."
  />
  <div class="choice">
    <span>Formula</span>
    <Segments
      label="Formula"
      options={['ochiai', 'tarantula', 'dstar']}
      names={formulaNames}
      bind:value={draft.formula}
    />
  </div>
  {#if store.settings?.writer}
    <div class="choice">
      <span>Strategy</span>
      <Segments
        label="Strategy"
        options={['resample', 'infill', 'ldb']}
        names={strategyNames}
        bind:value={draft.strategy}
      />
      <p class="muted">{strategyHints[draft.strategy]}</p>
    </div>
  {/if}
  {#if testing.plan.value?.sandbox === 'none'}
    <Check
      label="Run edits with no sandbox"
      hint={editsWithoutSandboxWarning}
      bind:checked={draft.editsWithoutSandbox}
    />
  {/if}
  <details open={options.loopback || options.variables.length + options.paths.length > 0}>
    <summary>What tests may reach</summary>
    <div class="group">
      <Check
        label="Servers on this machine"
        hint="As --allow-loopback. On Linux this opens the whole network."
        bind:checked={draft.loopback}
      />
      <div class="row">
        <Field
          label="Variables"
          rows={2}
          bind:value={draft.variables}
          hint="As --allow-env: NAME or NAME=VALUE, one a line."
        />
        <Field
          label="Paths"
          rows={2}
          bind:value={draft.paths}
          hint="As --allow-path: one a line, with :ro to only read."
        />
      </div>
    </div>
  </details>
  <details open={Boolean(options.junit || options.lcov || options.each)}>
    <summary>A tool that no runner knows</summary>
    <div class="group">
      <div class="row">
        <Field label="JUnit XML" bind:value={draft.junit} hint="A pattern for the results it writes." />
        <Field label="LCOV" bind:value={draft.lcov} hint="A pattern for the coverage it writes." />
      </div>
      <Field
        label="One test"
        bind:value={draft.each}
        hint={'The command for one, with {test}, or {class} and {name}.'}
      />
    </div>
  </details>
</Form>

<style>
  .row {
    display: grid;
    grid-auto-columns: minmax(0, 1fr);
    grid-auto-flow: column;
    align-items: start;
    gap: 12px;
  }
  .group {
    display: grid;
    gap: 12px;
    margin-top: 12px;
  }
  .choice {
    display: grid;
    grid-template-columns: 56px 1fr;
    align-items: center;
    gap: 5px 12px;
  }
  .choice p {
    grid-column: 1 / -1;
    font-size: 12px;
  }
  .choice span,
  summary {
    font-weight: 550;
  }
  summary {
    cursor: pointer;
    outline-offset: 2px;
  }
</style>
