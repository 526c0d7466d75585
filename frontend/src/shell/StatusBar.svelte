<script lang="ts">
  import Cpu from '@lucide/svelte/icons/cpu';
  import FlaskConical from '@lucide/svelte/icons/flask-conical';
  import Footprints from '@lucide/svelte/icons/footprints';
  import Meter from '../parts/Meter.svelte';
  import type { ReaderStatus, Settings } from '../service/types';
  import { cancel, goTo } from '../state/actions';
  import { store } from '../state/store.svelte';
  import { view } from '../state/view.svelte';
  import { baseName, count, number, size, timeLeft } from '../words';

  let { reader, settings }: { reader: ReaderStatus; settings: Settings } = $props();

  const apiNames: Record<string, string> = { cpu: 'CPU', vulkan: 'Vulkan', gl: 'OpenGL' };
  const phases = {
    listing: 'Listing files',
    scanning: 'Scanning',
    done: 'Scanned',
    stopped: 'Cancelled',
    failed: 'The scan failed',
  };

  const isDownloading = $derived(reader.phase === 'downloading');
  const isScanning = $derived(
    isDownloading || store.project?.phase === 'listing' || store.project?.phase === 'scanning',
  );
  const progress = $derived(isDownloading ? reader.download : store.project?.progress);
  const activity = $derived(
    isDownloading ? 'Downloading the reader' : store.project ? phases[store.project.phase] : 'No folder is open',
  );

  const amount = $derived.by(() => {
    if (isDownloading) return `${size(reader.download.done)} of ${size(reader.download.total)}`;
    const { scored, waiting, 'not reached': notReached } = store.files.counts;
    const all = scored + waiting + notReached;
    return all === 0 ? '' : `${scored < all ? `${number(scored)} of ` : ''}${count(all, 'file')}`;
  });

  const device = $derived(
    reader.phase === 'ready'
      ? [apiNames[reader.device] ?? reader.device, reader.deviceName, reader.deviceTier].filter(Boolean).join(' · ')
      : reader.phase === 'opening'
        ? 'Checking the device…'
        : 'No device in use yet',
  );
</script>

<footer class="footer">
  <span role="status" aria-label="Activity">{activity}</span>
  <span class="muted">{amount}</span>
  {#if isScanning && progress}
    <Meter label={activity} share={progress.done / progress.total} />
    <button onclick={cancel}>Cancel</button>
    <span class="muted">{timeLeft(progress)}</span>
  {/if}
  {#if store.run?.phase === 'running' && view.screen !== 'tests'}
    <button class="quiet" title="Go to the tests (G)" onclick={() => goTo('tests')}>
      <FlaskConical size={13} /><span class="clipped">{store.run.stage}…</span>
    </button>
  {/if}
  {#if store.run?.trace?.phase === 'running' && view.screen !== 'timeline'}
    <button class="quiet" title="Go to the timeline (Y)" onclick={() => goTo('timeline')}>
      <Footprints size={13} /><span class="clipped">{store.run.trace.stage}…</span>
    </button>
  {/if}
  <span class="spacer"></span>
  <button class="quiet" title="Reader: {settings.reader}" onclick={() => (view.dialog = 'settings')}>
    <span class={['clipped', { danger: reader.phase === 'failed' }]}>
      {baseName(settings.reader)}{reader.phase === 'failed' ? ' did not open' : ''}
    </span>
  </button>
  <button class="quiet" title="Device: {device}" onclick={() => (view.dialog = 'settings')}>
    <Cpu size={13} /><span class="clipped">{device}</span>
  </button>
</footer>

<style>
  footer {
    padding-right: 6px;
    background: var(--panel);
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }
  button {
    min-height: 22px;
    padding-block: 0;
  }
  .quiet {
    min-width: 0;
  }
</style>
