<!-- A file and perhaps a line, which is a link if the source view can show it. -->
<script lang="ts">
  import { store } from '../state/store.svelte';
  import { isCode } from '../state/tree';
  import { focusOn, view } from '../state/view.svelte';
  import { baseName } from '../words';

  let { path, line, isShort = false }: { path: string; line?: number; isShort?: boolean } = $props();

  const text = $derived((isShort ? baseName(path) : path) + (line ? `:${line}` : ''));
</script>

{#if isCode(store.files.byPath.get(path))}
  <button class="link" title={path} onclick={() => (view.show(path, line), focusOn('main'))}>
    <span class="clipped">{text}</span>
  </button>
{:else}
  <span title="{path} is not among the source files of the open folder">{text}</span>
{/if}
