<!-- Follows the address from the time when the page knows its project. -->
<script lang="ts">
  import { followAddress } from '../state/address.svelte';

  followAddress();
</script>
