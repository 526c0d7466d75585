<script lang="ts">
  import { untrack } from 'svelte';
  import Field from '../parts/Field.svelte';
  import Form from '../parts/Form.svelte';
  import Segments from '../parts/Segments.svelte';
  import { call } from '../service/client';
  import type { Choices, Settings } from '../service/types';
  import { configure } from '../state/actions';
  import { store } from '../state/store.svelte';
  import { messages } from '../state/messages.svelte';
  import { sentence } from '../words';

  let { settings }: { settings: Settings } = $props();

  const editors = [
    'code --goto {file}:{line}',
    'zed {file}:{line}',
    'subl {file}:{line}',
    'idea --line {line} {file}',
    'emacsclient -n +{line} {file}',
    'gvim +{line} {file}',
  ];
  const draft = $state(untrack(() => ({ ...settings })));
  let choices = $state<Choices>();
  void messages.attempt(call('choices', null).then((reply) => (choices = reply)));

  const usable = $derived(choices?.devices.filter((device) => device.usable) ?? []);
  const selectors = $derived(new Set(['auto', ...usable.map((device) => device.selector), settings.device]));
  const nameOf = (selector: string) =>
    selector === 'auto' ? 'the best GPU, or else the CPU' : usable.find((device) => device.selector === selector)?.name;
  const isServer = $derived(draft.writer.includes('://'));
  const save = () => configure({ ...draft, writerModel: isServer ? draft.writerModel : '' });
</script>

<Form title="Settings" verb="Save" submit={save}>
  <div class="setting">
    <span class="label">Theme</span>
    <Segments label="Theme" options={['system', 'light', 'dark']} bind:value={draft.theme} />
  </div>
  <div class="setting">
    <label class="label" for="device">Device</label>
    <select id="device" bind:value={draft.device}>
      {#each selectors as selector (selector)}
        <option value={selector}>{[selector, nameOf(selector)].filter(Boolean).join(' – ')}</option>
      {/each}
    </select>
    <ul class="muted">
      {#each choices?.devices ?? [] as { selector, why }, index (index)}
        <li><code>{selector}</code>: {why}</li>
      {:else}
        <li>Checking the devices…</li>
      {/each}
    </ul>
  </div>
  <Field
    label="Reader"
    bind:value={draft.reader}
    suggestions={choices?.readers}
    hint="A model’s hub name, folder, GGUF file or name in ollama. One with no probe of its own gets the portable one. Leave it empty for the default."
  />
  {#if store.reader?.error}<p class="danger">{sentence(store.reader.error)}</p>{/if}
  <Field
    label="Writer"
    bind:value={draft.writer}
    suggestions={['http://localhost:11434', 'http://localhost:8080', ...(choices?.readers.slice(1) ?? [])]}
    placeholder="None"
    hint={isServer
      ? 'When no small edit is probably the fix, or you have a trace judged, suspect functions, the lines around them, traced values and the failing tests’ messages are sent to this server. Its key is read from BUGMAP_WRITER_KEY.'
      : 'A larger model, or the URL of an OpenAI-compatible server. It rewrites the suspect function when no small edit is probably the fix, and judges a trace.'}
  />
  {#if isServer}
    <Field label="Model on that server" bind:value={draft.writerModel} hint="Leave it empty if there is only one." />
  {/if}
  <Field
    label="Editor"
    bind:value={draft.editor}
    suggestions={editors}
    placeholder={editors[0]}
    hint={'The command behind “Open in my editor”, with {file} and {line} in it.'}
  />
</Form>

<style>
  .setting {
    display: grid;
    grid-template-columns: 100%;
    gap: 5px;
  }
  .label {
    font-weight: 550;
  }
  select {
    height: 30px;
  }
  ul {
    font-size: 12px;
  }
</style>
