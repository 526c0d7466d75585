<!-- The buttons for showing the page to a room. -->
<script lang="ts">
  import Camera from '@lucide/svelte/icons/camera';
  import Presentation from '@lucide/svelte/icons/presentation';
  import { savePicture } from '../state/picture';
  import { theme } from '../state/theme.svelte';
</script>

<button
  class="quiet"
  aria-label="Projector mode"
  title="Projector mode"
  aria-pressed={theme.isProjected}
  onclick={() => (theme.isProjected = !theme.isProjected)}
>
  <Presentation size={16} />
</button>
<button class="quiet" aria-label="Save a picture" title="Save this view as a picture" onclick={savePicture}>
  <Camera size={16} />
</button>
