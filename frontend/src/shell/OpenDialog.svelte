<script lang="ts">
  import Field from '../parts/Field.svelte';
  import Form from '../parts/Form.svelte';
  import { openFolder } from '../state/actions';
  import { store } from '../state/store.svelte';

  let folder = $state('');
</script>

<Form title="Open a folder" verb="Open" submit={() => openFolder(folder)}>
  <Field
    label="Path"
    bind:value={folder}
    placeholder="~/code/my-project"
    suggestions={store.recent}
    hint="A browser cannot tell where a folder is, so type or paste its path. Nothing in it is run."
  />
</Form>
