<script lang="ts">
  import Field from '../parts/Field.svelte';
  import Form from '../parts/Form.svelte';
  import { store } from '../state/store.svelte';
  import { tracing } from '../state/tracing.svelte';

  const writer = $derived(store.settings?.writer ?? '');
</script>

<Form title="Ask the writer to judge" verb="Ask" submit={() => tracing.judge()}>
  <p>
    The writer says which entries it thinks are wrong, and their lines get hotter. Of a long trace it sees only the
    first and the last few.
  </p>
  <Field
    label="What it should do"
    bind:value={tracing.spec}
    placeholder="Optional"
    hint="A sentence on {tracing.timeline?.trace.function}, if its code and the test do not say it."
  />
  <p class="muted">
    The function, its variables’ values and the test’s message {writer.includes('://') ? 'are sent to' : 'are read by'}
    <code>{writer}</code>.
  </p>
</Form>
