<!-- A writer's verdict, by shape as well as by colour. -->
<script lang="ts">
  import ThumbsDown from '@lucide/svelte/icons/thumbs-down';
  import ThumbsUp from '@lucide/svelte/icons/thumbs-up';
  import type { Opinion } from '../service/testing';

  let { verdict }: { verdict: Opinion } = $props();
</script>

{#if verdict.correct}
  <ThumbsUp size={14} class="muted" role="img" aria-label="judged right" />
{:else}
  <ThumbsDown size={14} class="danger" fill="currentColor" fill-opacity="0.25" role="img" aria-label="judged wrong" />
{/if}
