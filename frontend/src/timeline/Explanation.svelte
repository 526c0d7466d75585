<!-- A writer's judgement with its explanation, worded as the opinion that it is. -->
<script lang="ts">
  import Prose from '../parts/Prose.svelte';
  import type { Judgement } from '../service/types';
  import Judged from './Judged.svelte';

  let { verdict, about, writer }: { verdict: Judgement; about: string; writer?: string } = $props();
</script>

<div class={{ wrong: !verdict.correct }}>
  <Judged {verdict} />
  <p>
    <strong>The writer thinks that {about} is {verdict.correct ? 'right' : 'wrong'}.</strong>
    {#if verdict.explanation}<q><Prose text={verdict.explanation} /></q>{/if}
    <span class="muted">A model’s opinion{writer ? ` (${writer})` : ''}, which may well be mistaken.</span>
  </p>
</div>

<style>
  div {
    display: flex;
    gap: 8px;
    padding: 7px 10px;
    border-left: 3px solid var(--faint);
    border-radius: 4px;
    background: var(--raised);
    overflow-wrap: anywhere;
  }
  .wrong {
    border-color: var(--danger);
  }
  div :global(svg) {
    margin-top: 2px;
  }
  strong {
    font-weight: 600;
  }
  span {
    display: block;
    font-size: 12px;
  }
</style>
