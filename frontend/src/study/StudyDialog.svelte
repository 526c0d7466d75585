<script lang="ts">
  import Field from '../parts/Field.svelte';
  import Form from '../parts/Form.svelte';
  import { study } from '../state/study.svelte';

  let log = $state('');
</script>

<Form title="Open a study log" verb="Open" submit={() => study.open(log)}>
  <Field
    label="Path"
    bind:value={log}
    placeholder="~/studies/study.jsonl"
    hint="The file that bugmap study was given as --log. It is only read, and the study may still be running."
  />
</Form>
