<script lang="ts">
  import type { Snippet } from 'svelte';
  import { view } from '../state/view.svelte';

  let { label, children }: { label: string; children: Snippet } = $props();
  let dialog: HTMLDialogElement;

  /** Closes it, and gives the keyboard back to where it was. */
  export function close() {
    dialog.close();
    view.dialog = undefined;
  }
</script>

<dialog
  bind:this={dialog}
  aria-label={label}
  oncancel={close}
  onpointerdown={(event) => event.target === dialog && close()}
  {@attach (element) => element.showModal()}
>
  {@render children()}
</dialog>

<style>
  dialog {
    width: 560px;
    max-height: 84vh;
    margin-top: 9vh;
    padding: 0;
    scroll-padding-bottom: 90px;
    border: 1px solid var(--border);
    border-radius: 10px;
    background: var(--panel);
    color: inherit;
    box-shadow: var(--shadow);
  }
  dialog::backdrop {
    background: #0a0c1260;
  }
</style>
