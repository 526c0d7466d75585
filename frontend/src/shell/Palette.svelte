<script lang="ts">
  import FileCode from '@lucide/svelte/icons/file-code';
  import fuzzysort from 'fuzzysort';
  import Dialog from '../parts/Dialog.svelte';
  import { store } from '../state/store.svelte';
  import { commands, keyLabel, type Command } from '../state/commands';
  import { isCode } from '../state/tree';
  import { focusOn, view } from '../state/view.svelte';
  import { number } from '../words';

  type Entry = Command & { isFile?: boolean };

  function fileEntry(path: string): Entry {
    return { title: path, isFile: true, run: () => (view.show(path), focusOn('main')) };
  }

  // What it offers is fixed when it opens, so that a scan does not move rows under the keyboard.
  const actions: Entry[] = commands();
  const entries = actions.concat([...store.files.byPath.values()].filter(isCode).map(({ path }) => fileEntry(path)));

  let dialog: Dialog;
  let query = $state('');
  let chosen = $state(0);

  const found = $derived(
    query.trim() ? fuzzysort.go(query, entries, { key: 'title', limit: 50, threshold: 0 }) : undefined,
  );
  const shown = $derived(found?.map((result) => result.obj) ?? actions);

  function run(entry: Entry | undefined) {
    if (!entry) return;
    dialog.close();
    entry.run();
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step || event.key === 'Enter') event.preventDefault();
    if (step) chosen = (chosen + step + shown.length) % shown.length;
    else if (event.key === 'Enter') run(shown[chosen]);
  }
</script>

<Dialog bind:this={dialog} label="Commands and files">
  <input
    role="combobox"
    aria-label="Command or file"
    aria-expanded={shown.length > 0}
    aria-controls="palette"
    aria-activedescendant={shown.length > 0 ? `palette-${chosen}` : undefined}
    placeholder="Type a command, or a file’s name"
    spellcheck="false"
    bind:value={query}
    oninput={() => (chosen = 0)}
    {onkeydown}
  />
  <ul id="palette" role="listbox" aria-label="Matches" hidden={shown.length === 0}>
    {#each shown as entry, index (entry)}
      <!-- svelte-ignore a11y_click_events_have_key_events (the keyboard stays in the box above) -->
      <li
        id="palette-{index}"
        role="option"
        aria-selected={index === chosen}
        onclick={() => run(entry)}
        {@attach (row) => void (index === chosen && row.scrollIntoView({ block: 'nearest' }))}
      >
        {#if entry.isFile}<FileCode size={14} />{/if}
        <span class="clipped spacer">{entry.title}</span>
        {#if entry.key}<kbd>{keyLabel(entry.key)}</kbd>{/if}
      </li>
    {/each}
  </ul>
  {#if found?.total === 0}
    <p class="muted">No command or file matches.</p>
  {:else if found && found.total > shown.length}
    <p class="muted">The best {shown.length} of {number(found.total)}. Type more to narrow them.</p>
  {/if}
</Dialog>

<style>
  input {
    width: 100%;
    height: 46px;
    padding: 0 16px;
    border-width: 0 0 1px;
    border-radius: 0;
    outline: none;
    background: none;
    font-size: 14px;
  }
  ul {
    max-height: 372px;
    padding: 6px;
    overflow: auto;
    scroll-padding: 6px;
  }
  li {
    display: flex;
    align-items: center;
    gap: 8px;
    height: 30px;
    padding: 0 10px;
    border-radius: 6px;
    cursor: pointer;
  }
  li:hover {
    background: var(--raised);
  }
  li[aria-selected='true'] {
    background: var(--chosen);
  }
  p {
    padding: 10px 16px;
  }
</style>
