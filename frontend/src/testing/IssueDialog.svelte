<script lang="ts">
  import Field from '../parts/Field.svelte';
  import Form from '../parts/Form.svelte';
  import { testing } from '../state/testing.svelte';

  const earlier = testing.options.issue || testing.options.trace;
  let issue = $state(earlier);
  const isRemoval = $derived(earlier !== '' && issue.trim() === '');
</script>

<Form
  title="From a trace or a bug report"
  verb={isRemoval ? 'Remove it' : 'Find the code'}
  submit={() => testing.setIssue(issue)}
>
  <Field
    label="What goes wrong?"
    rows={10}
    bind:value={issue}
    hint="A stack trace, a sentence, or a whole issue with its title first. Nothing is run. It also counts when you run the tests."
  />
</Form>
