<!-- A writer's judgement, by shape as well as by colour. -->
<script lang="ts">
  import ThumbsDown from '@lucide/svelte/icons/thumbs-down';
  import ThumbsUp from '@lucide/svelte/icons/thumbs-up';
  import type { Judgement } from '../service/types';

  let { verdict }: { verdict: Judgement } = $props();
</script>

{#if verdict.correct}
  <ThumbsUp size={14} class="muted" role="img" aria-label="judged right" />
{:else}
  <ThumbsDown size={14} class="danger" fill="currentColor" fill-opacity="0.25" role="img" aria-label="judged wrong" />
{/if}
