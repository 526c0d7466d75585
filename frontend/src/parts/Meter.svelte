<script lang="ts">
  let {
    label,
    share,
    role = 'progressbar',
  }: { label: string; share: number; role?: 'progressbar' | 'meter' } = $props();
  const percentage = $derived(Math.round(100 * Math.min(share || 0, 1)));
</script>

<div class="track" {role} aria-label={label} aria-valuenow={percentage}>
  <div style:width="{percentage}%"></div>
</div>

<style>
  .track {
    min-width: 100px;
    height: 5px;
    overflow: hidden;
    border-radius: 3px;
    background: var(--border);
  }
  .track div {
    height: 100%;
    background: var(--accent);
    transition: width 0.15s;
  }
</style>
