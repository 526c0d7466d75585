<script lang="ts">
  import Empty from '../parts/Empty.svelte';
  import { testing } from '../state/testing.svelte';
</script>

<Empty title="The tests have not been run">
  Run them to see which fail, and which lines those failures point at.
  {#snippet actions()}<button onclick={testing.run}>Run them<kbd>X</kbd></button>{/snippet}
</Empty>
