<script lang="ts">
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';
  import type { Study } from '../service/types';
  import { messages } from '../state/messages.svelte';
  import { study } from '../state/study.svelte';
  import { theme } from '../state/theme.svelte';

  let { report }: { report: Study } = $props();

  /** The report follows the system's theme, and the settings may name the other. */
  const page = $derived(
    report.page
      .replace('@media (prefers-color-scheme: dark)', theme.isDark ? '@media all' : '@media not all')
      .replace('color-scheme: light dark', `color-scheme: ${theme.isDark ? 'dark' : 'light'}`),
  );
</script>

<div class="toolbar">
  <h2>Study</h2>
  <span class="clipped spacer muted" title={report.path}>{report.path}</span>
  <button
    data-focus="main"
    title="For a study that has gone on since"
    onclick={() => messages.attempt(study.open(report.path))}
  >
    <RefreshCw size={14} />Read again
  </button>
  <button onclick={study.choose}><FolderOpen size={14} />Open another</button>
</div>
<!-- A log may be anyone's. The frame has no script and no origin, and the page's own policy holds in it too. -->
<iframe title="The study’s report" sandbox="" srcdoc={page}></iframe>

<style>
  button {
    font-size: 12px;
  }
  iframe {
    flex: 1;
    width: 100%;
    border: none;
  }
</style>
