<!-- The lessons in the app, whose server holds the course. -->
<script lang="ts">
  import Empty from '../parts/Empty.svelte';
  import { call } from '../service/client';
  import { Query } from '../state/query.svelte';
  import Lessons from './Lessons.svelte';

  const course = Query.owned(
    () => 'course',
    (_, signal) => call('lessons', null, signal),
  );
</script>

{#if course.value}
  <Lessons course={course.value} />
{:else if course.error}
  <Empty title="The lessons cannot be shown">{course.error}</Empty>
{/if}
