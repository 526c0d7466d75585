<!-- A test's outcome, by shape as well as by colour. -->
<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import CircleX from '@lucide/svelte/icons/circle-x';
  import Clock from '@lucide/svelte/icons/clock';
  import Minus from '@lucide/svelte/icons/minus';
  import Zap from '@lucide/svelte/icons/zap';
  import type { TestResult } from '../service/types';
  import { isEvidence } from '../state/results';

  let { result }: { result: TestResult } = $props();

  const icons = { passed: Check, failed: CircleX, skipped: Minus, 'timed out': Clock, crashed: Zap };
  const Icon = $derived(icons[result.outcome]);
  const tone = $derived(
    isEvidence(result) ? 'danger' : result.outcome === 'passed' && !result.aside ? 'good' : 'muted',
  );
</script>

<Icon size={14} class={tone} role="img" aria-label={result.outcome} />
