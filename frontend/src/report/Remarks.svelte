<!-- What a report says of one finding. -->
<script lang="ts">
  import Copies from '../why/Copies.svelte';
  import { functionName, number, decisionNames } from '../words';
  import type { ReportedFinding } from './data';

  let { finding }: { finding: ReportedFinding } = $props();
</script>

<section aria-label="Finding">
  <p>
    <strong>{finding.rank ? `#${number(finding.rank)}` : 'Suppressed'}</strong>
    <span class="muted">in {functionName(finding.function)}</span>
  </p>
  <p>{finding.why}</p>
  {#if finding.status}<p>{finding.status === 'new' ? 'It is new since' : 'It was in'} the baseline.</p>{/if}
</section>
{#if finding.verdict || finding.comment}
  <section>
    <h3 class="caption">Triage</h3>
    {#if finding.verdict}<b class={{ danger: finding.verdict === 'bug' }}>{decisionNames[finding.verdict]}</b>{/if}
    {#if finding.comment}<p class="comment">{finding.comment}</p>{/if}
  </section>
{/if}
{#if finding.suppression}
  <section>
    <h3 class="caption">Suppressed in the source</h3>
    <p>{finding.suppression}</p>
  </section>
{/if}
{#if finding.copies}<Copies copies={finding.copies} />{/if}

<style>
  strong {
    margin-right: 2px;
    font-size: 18px;
    font-weight: 650;
  }
  .comment {
    white-space: pre-wrap;
  }
</style>
