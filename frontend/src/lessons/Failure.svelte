<!-- A failing test, which is all that says what the code should do. -->
<script lang="ts">
  import { testName, type Test } from './course';

  let { test }: { test: Pick<Test, 'id' | 'assertion' | 'message'> } = $props();
</script>

<div class="card stack">
  <p><b class="danger">Fails:</b> <code>{testName(test.id)}</code></p>
  {#if test.assertion}<pre>{test.assertion}</pre>{/if}
  {#if test.message}<pre class="muted">{test.message}</pre>{/if}
</div>

<style>
  .card.stack {
    gap: 0.3em;
  }
</style>
