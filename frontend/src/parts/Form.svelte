<!-- A dialog with fields, which stays open and says why if what it asks for fails. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { sentence } from '../words';
  import Dialog from './Dialog.svelte';

  let {
    title,
    verb,
    submit,
    children,
  }: { title: string; verb: string; submit: () => Promise<unknown>; children: Snippet } = $props();
  let dialog: Dialog | undefined;
  let failure = $state('');
  let isSubmitting = $state(false);

  function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    if (isSubmitting) return;
    isSubmitting = true;
    submit()
      .then(
        () => dialog?.close(),
        (error) => (failure = sentence(error)),
      )
      .finally(() => (isSubmitting = false));
  }
</script>

<Dialog bind:this={dialog} label={title}>
  <form {onsubmit}>
    <h2>{title}</h2>
    {@render children()}
    <div class="foot">
      {#if failure}<p class="danger" role="alert">{failure}</p>{/if}
      <div class="buttons">
        <button type="button" onclick={() => dialog?.close()}>Cancel</button>
        <button class="primary" aria-disabled={isSubmitting}>{verb}</button>
      </div>
    </div>
  </form>
</Dialog>

<style>
  form {
    display: grid;
    grid-template-columns: 100%;
    gap: 16px;
    padding: 20px;
  }
  h2 {
    font-size: 15px;
  }
  /* It stays on screen under a form that scrolls. */
  .foot {
    position: sticky;
    bottom: 0;
    display: grid;
    gap: 12px;
    margin-block: -8px -20px;
    padding-block: 8px 20px;
    background: var(--panel);
  }
  .buttons {
    display: flex;
    justify-content: end;
    gap: 8px;
  }
  button {
    min-width: 76px;
    height: 30px;
  }
</style>
