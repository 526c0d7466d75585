<!-- The lessons as a file that needs no server. -->
<script lang="ts">
  import Messages from '../shell/Messages.svelte';
  import Presenting from '../shell/Presenting.svelte';
  import { followAddress } from '../state/address.svelte';
  import { theme } from '../state/theme.svelte';
  import { view } from '../state/view.svelte';
  import type { Course } from './course';
  import Lessons from './Lessons.svelte';

  let { course }: { course: Course } = $props();

  view.screen = 'lessons';
  followAddress(['lessons']);
  $effect.pre(() => theme.apply(document.documentElement));
</script>

<svelte:head><title>{course.title} – bugmap lessons</title></svelte:head>

<header class="toolbar">
  <h1 class="clipped spacer">{course.title}</h1>
  <Presenting />
</header>
<main><Lessons {course} /></main>
<Messages />

<style>
  header {
    background: var(--panel);
  }
  h1 {
    font-size: 14px;
    font-weight: 600;
  }
</style>
