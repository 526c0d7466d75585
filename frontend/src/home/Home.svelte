<script lang="ts">
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import PencilLine from '@lucide/svelte/icons/pencil-line';
  import icon from '../../../build/appicon.png';
  import { native } from '../service/native';
  import { chooseFolder, goTo, openFolder, tryExample } from '../state/actions';
  import { store } from '../state/store.svelte';
  import { messages } from '../state/messages.svelte';
  import { study } from '../state/study.svelte';
  import { baseName, folderOf } from '../words';
  import ReaderCard from './ReaderCard.svelte';

  const languages: Record<string, string> = {
    python: 'Python',
    java: 'Java',
    go: 'Go',
    javascript: 'JavaScript',
    cpp: 'C++',
  };
</script>

<div class="home">
  <div class="start">
    <img src={icon} alt="" width="56" height="56" />
    <h2>See where the bug probably is</h2>
    <p class="muted">
      A small language model reads your code, on this machine, and ranks the lines most worth a second look.
    </p>
    <div class="buttons">
      <button class="primary" data-focus="main" onclick={chooseFolder}><FolderOpen size={15} />Open a folder</button>
      <button onclick={() => goTo('pad')}><PencilLine size={15} />Paste code</button>
    </div>
    {#if native}<p class="muted">Or drop a folder on this window.</p>{/if}
    <p>
      <button class="link" onclick={() => goTo('lessons')}>Learn fault localization</button> ·
      <button class="link" onclick={study.choose}>Read a study’s report</button>
    </p>
    {#if store.reader}<ReaderCard reader={store.reader} />{/if}
    {#if store.recent.length > 0}
      <section aria-labelledby="recent">
        <h3 id="recent" class="caption">Recent</h3>
        <ul>
          {#each store.recent as folder, index (index)}
            <li>
              <button class="quiet recent" title={folder} onclick={() => messages.attempt(openFolder(folder))}>
                <b>{baseName(folder)}</b><span class="clipped">{folder}</span>
              </button>
            </li>
          {/each}
        </ul>
      </section>
    {/if}
  </div>

  <section aria-labelledby="examples">
    <h3 id="examples" class="caption">Try an example: each has one bug</h3>
    <ul class="examples">
      {#each store.examples as { path, about } (path)}
        <li>
          <button onclick={() => tryExample(path)}>
            <b>{baseName(path)}</b>
            <span class="language muted">{languages[folderOf(path)] ?? folderOf(path)}</span>
            <span class="about muted">{about}</span>
          </button>
        </li>
      {/each}
    </ul>
  </section>
</div>

<style>
  .home {
    display: grid;
    flex: 1;
    grid-template-columns: minmax(0, 380px) minmax(0, 560px);
    align-content: safe center;
    justify-content: center;
    gap: 72px;
    padding: 24px 32px;
    overflow: auto;
  }
  .start {
    display: grid;
    grid-template-columns: 100%;
    align-content: start;
    gap: 12px;
  }
  h2 {
    font-size: 24px;
    font-weight: 650;
    letter-spacing: -0.02em;
    line-height: 1.2;
  }
  h2 + p {
    font-size: 14px;
  }
  h3 {
    margin: 14px 0 8px;
  }
  b {
    color: var(--text);
    font-weight: 550;
  }
  .buttons {
    display: flex;
    gap: 8px;
    margin-top: 8px;
  }
  .buttons button {
    height: 34px;
    padding-inline: 14px;
  }
  .recent {
    justify-content: start;
    gap: 10px;
    width: 100%;
    margin-left: -7px;
  }
  .examples {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 8px;
  }
  .examples button {
    display: grid;
    grid-template-columns: 1fr auto;
    align-content: start;
    gap: 2px;
    width: 100%;
    height: 100%;

    padding: 9px 12px;
    border-radius: 8px;
    background-color: var(--panel);
    text-align: left;
    white-space: normal;
  }
  .language {
    font-size: 11px;
  }
  .about {
    grid-column: span 2;
    font-size: 12px;
  }
</style>
