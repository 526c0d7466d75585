<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { messages } from '../state/messages.svelte';
  import { sentence } from '../words';
</script>

<section aria-label="Messages" aria-live="polite">
  {#if messages.failure || messages.notices.length > 0}
    <div class="card">
      <!-- svelte-ignore a11y_no_noninteractive_tabindex (it may scroll) -->
      <ul tabindex="0">
        {#if messages.failure}<li class="danger">{messages.failure}</li>{/if}
        {#each messages.notices as notice (notice)}<li>{sentence(notice)}</li>{/each}
      </ul>
      <button class="quiet" aria-label="Dismiss" title="Dismiss (Esc)" onclick={() => messages.dismiss()}>
        <X size={14} />
      </button>
    </div>
  {/if}
</section>

<style>
  .card {
    position: fixed;
    bottom: 72px;
    left: 50%;
    z-index: 400;
    display: flex;
    align-items: start;
    gap: 8px;
    width: min(480px, 94%);
    padding: 6px 6px 6px 14px;
    border: 1px solid var(--faint);
    border-radius: 8px;
    background: var(--panel);
    box-shadow: var(--shadow);
    translate: -50%;
  }
  ul {
    display: grid;
    flex: 1;
    gap: 8px;
    max-height: 40cqh;
    padding-block: 4px;
    overflow: auto;
    overflow-wrap: anywhere;
  }
</style>
