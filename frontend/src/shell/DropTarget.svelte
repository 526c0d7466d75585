<!-- Opens a folder, or a study log, that is dropped anywhere on the page. -->
<script lang="ts">
  import { native } from '../service/native';
  import { openFolder } from '../state/actions';
  import { messages } from '../state/messages.svelte';
  import { study } from '../state/study.svelte';
  import { view } from '../state/view.svelte';

  let isOver = $state(false);

  const isLog = (name = '') => /\.jsonl$/i.test(name);

  native?.OnFileDrop((_x, _y, [folder, ...others]) => {
    isOver = false;
    if (others.length > 0) messages.failure = 'Drop one folder at a time.';
    else if (folder) void messages.attempt(isLog(folder) ? study.open(folder) : openFolder(folder));
  }, false);

  /** Takes the event from the editor and the browser, which would each open the file themselves. */
  function claim(event: DragEvent) {
    const hasFiles =
      event.dataTransfer?.types.some((type) => type === 'Files' || (native && type === 'text/uri-list')) ?? false;
    if (hasFiles) event.preventDefault();
    isOver = hasFiles && event.type === 'dragover';
    // A browser never tells a page where a dropped folder is.
    if (hasFiles && event.type === 'drop' && !native)
      view.dialog = isLog(event.dataTransfer?.files[0]?.name) ? 'study' : 'open';
  }
</script>

<svelte:window ondragovercapture={claim} ondropcapture={claim} ondragleave={() => (isOver = false)} />

{#if isOver}<div>{native ? 'Drop a folder to scan it' : 'A browser needs the folder’s path: drop to type it'}</div>{/if}

<style>
  div {
    position: fixed;
    inset: 10px;
    z-index: 500;
    display: grid;
    place-content: center;
    border: 2px dashed var(--accent);
    border-radius: 12px;
    background: color-mix(in srgb, var(--page) 88%, transparent);
    font-size: 16px;
    pointer-events: none;
  }
</style>
