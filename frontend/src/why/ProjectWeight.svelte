<!-- What the project's signals make of a line's function. It shows whichever signals are registered. -->
<script lang="ts">
  import Prose from '../parts/Prose.svelte';
  import type { ProjectWeight } from '../service/types';
  import { sentence } from '../words';

  let { weight, why }: ProjectWeight = $props();
</script>

<section aria-labelledby="project-weight">
  <h3 id="project-weight" class="caption">Weight in the project</h3>
  <p>
    The project’s signals multiply the heat of this code by
    <b>{weight.toLocaleString('en', { maximumSignificantDigits: 2 })}</b>.
    {#if why}<Prose text={sentence(why, { keepsCode: true })} />{/if}
  </p>
</section>
