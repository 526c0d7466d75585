<script lang="ts">
  import Legend from '../heat/Legend.svelte';
  import Banner from '../parts/Banner.svelte';
  import { call } from '../service/client';
  import type { Patch } from '../service/types';
  import { Query } from '../state/query.svelte';
  import { store } from '../state/store.svelte';
  import { testing } from '../state/testing.svelte';
  import Place from '../testing/Place.svelte';
  import Diff from './Diff.svelte';
  import PatchTests from './PatchTests.svelte';

  let { patch, place }: { patch: Patch; place: number } = $props();

  const subject = () => String(patch.id);
  const texts = Query.owned(subject, (id, signal) => call('preview', Number(id), signal));
  const heat = Query.owned(subject, (id, signal) => call('inspectPatch', Number(id), signal));
  const tones: Record<string, string> = { 'passes all tests': 'good', 'passes some': 'danger', unchecked: 'muted' };
  const isCheckOutdated = $derived(patch.state === 'ready' && patch.check && store.run?.outdated);
  const hasAppliedRival = $derived(
    store.run?.patches.some(({ path, state }) => path === patch.path && state === 'applied'),
  );
</script>

<article aria-label="Patch {place}">
  <header class="toolbar">
    <h3>#{place}</h3>
    <Place path={patch.path} line={patch.line} />
    <span class={['tag', isCheckOutdated ? 'muted' : tones[patch.verdict]]}>{patch.verdict}</span>
    <span class="muted clipped spacer">
      {patch.origin === patch.kind ? '' : `${patch.origin}: `}{patch.kind.replaceAll('_', ' ')}
    </span>
    {#if patch.state === 'applied'}
      <span class="good" role="status">Applied</span>
      <button onclick={() => testing.findLike(patch.path, patch.line)}>Where else?</button>
    {/if}
    <!-- One button, so that the keyboard stays on it. -->
    <button
      class={{ primary: testing.isRecommended(patch) }}
      disabled={patch.state === 'stale' || (patch.state === 'applied' && store.project?.undoable !== patch.path)}
      onclick={() => (patch.state === 'applied' ? testing.undo() : testing.apply(patch))}
    >
      {patch.state === 'applied' ? 'Undo' : 'Apply'}
    </button>
  </header>
  {#if patch.state === 'stale' && hasAppliedRival}
    <Banner text="Another patch is applied to this file. Undo that to apply this one." />
  {:else if patch.state === 'stale'}
    <Banner text="{patch.path} has changed since this patch was made, so it cannot be applied.">
      <button disabled={!testing.canFix} onclick={testing.fix}>Look again</button>
    </Banner>
  {:else if isCheckOutdated}
    <Banner text="Other files have changed since this patch was tested, so its label may no longer hold.">
      <button disabled={!testing.canFix} onclick={testing.fix}>Look again</button>
    </Banner>
  {/if}
  {#if patch.unexplained}<Banner text="Even with this patch, {patch.unexplained}." />{/if}
  {#if patch.warning}
    <Banner text="Warning: {patch.warning}. Such a patch often passes the tests and is still wrong." />
  {/if}
  {#if patch.likelihood && patch.recommended}
    <p class="likelihood">{patch.likelihood}</p>
  {:else if patch.likelihood}
    <Banner text={patch.likelihood} />
  {/if}
  {#if texts.error || heat.error}
    <Banner text={texts.error || `Not scored. ${heat.error}`}>
      <button onclick={() => (texts.error ? texts : heat).retry()}>Try again</button>
    </Banner>
  {/if}
  <div class="sides caption" aria-busy={heat.isPending}>
    <span>Before</span>
    <span>After{heat.isPending ? ' · reading…' : ''}</span>
  </div>
  {#if texts.value}<Diff path={patch.path} name="Patch {place}" texts={texts.value} lines={heat.value} />{/if}
  {#if patch.example || patch.alike}
    <p class="behaviour">{patch.alike || patch.example}</p>
  {/if}
  <footer>
    <PatchTests check={patch.check} />
    <Legend hottest="hottest, by the model alone" />
  </footer>
</article>

<style>
  article {
    overflow: hidden;
    border: 1px solid var(--border);
    border-radius: 8px;
  }
  header,
  footer {
    background: var(--panel);
  }
  header button {
    min-width: 64px;
    font-size: 12px;
  }
  .sides {
    display: grid;
    grid-template-columns: 1fr 1fr;
  }
  .sides span {
    padding: 6px 12px 0;
  }
  .likelihood {
    padding: 7px 12px 0;
    font-size: 12px;
  }
  .behaviour {
    padding: 7px 12px;
    border-top: 1px solid var(--border);
    font-size: 12px;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  footer {
    display: flex;
    align-items: start;
    justify-content: space-between;
    gap: 16px;
    padding: 7px 12px;
    border-top: 1px solid var(--border);
    font-size: 12px;
  }
</style>
