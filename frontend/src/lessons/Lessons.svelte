<!-- The lessons of a course, in the app or in a page of their own. -->
<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import { drafts } from '../state/drafts.svelte';
  import { focusOn } from '../state/view.svelte';
  import type { Course } from './course';
  import './lessons.css';
  import { progress, setSubject, tickOf } from './progress.svelte';
  import { syllabusOf } from './syllabus';

  let { course }: { course: Course } = $props();

  const syllabus = $derived(syllabusOf(course));
  const pages = $derived([...(course.notes ? ['Notes'] : []), ...syllabus.map(({ name }) => name)]);
  const page = $derived(pages.find((name) => name === progress.page) ?? pages[0]);
  const lesson = $derived(syllabus.find(({ name }) => name === page));
  const bug = $derived(lesson?.cases.find(({ name }) => name === progress.cases[lesson.name]) ?? lesson?.cases[0]);
  const following = $derived(pages[pages.indexOf(page ?? '') + 1]);

  const isDone = (name: string | undefined) => drafts.get(tickOf(course, name)) !== '';

  setSubject(() => ({ course, bug: lesson?.suits && bug }));
  $effect.pre(() => {
    progress.page = page;
    if (lesson?.suits && bug) progress.cases[lesson.name] = bug.name;
  });

  function turnTo(name: string) {
    progress.page = name;
    void focusOn('main');
  }
</script>

<div class="lessons">
  <nav aria-label="Lessons">
    {#each pages as name, index (name)}
      <button class="quiet" aria-current={name === page && 'page'} onclick={() => turnTo(name)}>
        {#if isDone(name)}<Check size="1em" class="good" role="img" aria-label="Done:" />
        {:else if name !== 'Notes'}{course.notes ? index : index + 1}.{/if}
        {name}
      </button>
    {/each}
  </nav>
  {#key page}
    <section class="sheet" aria-label={lesson?.title ?? 'Notes'} tabindex="-1" data-focus="main">
      <div class="content" data-picture>
        {#if lesson && bug}
          <div class="row">
            <h2 class="spacer">{lesson.title}</h2>
            {#if lesson.suits && lesson.cases.length > 1}
              <select aria-label="Example" bind:value={() => bug.name, (name) => (progress.cases[lesson.name] = name)}>
                {#each lesson.cases as { name } (name)}<option>{name}</option>{/each}
              </select>
            {/if}
          </div>
          {#key bug}<lesson.View {bug} {course} />{/key}
          {#each (lesson.suits && bug.remarks) || [] as remark, index (index)}<p class="small muted">{remark}</p>{/each}
        {:else}
          <!-- eslint-disable-next-line svelte/no-at-html-tags -- made from Markdown, in which HTML stays text -->
          <div class="notes">{@html course.notes}</div>
        {/if}
      </div>
      <div class="row end">
        <span class="small muted spacer">
          {#if lesson}These are stored results of bugmap, with {course.reader}.{/if}
        </span>
        {#if following}
          <button class={{ primary: !lesson || isDone(page) }} onclick={() => turnTo(following)}>
            Next: {following}
          </button>
        {/if}
      </div>
    </section>
  {/key}
</div>

<style>
  nav {
    display: flex;
    flex: none;
    flex-wrap: wrap;
    justify-content: center;
    gap: 2px;
    padding: 4px 8px;
    border-bottom: 1px solid var(--border);
    font-size: 13px;
  }
  nav button {
    gap: 4px;
    padding-inline: 10px;
  }
  nav [aria-current='page'] {
    background: var(--chosen);
    color: var(--text);
  }
  .sheet {
    position: relative;
    flex: 1;
    overflow: hidden auto;
  }
  .content,
  .end {
    max-width: 78em;
    margin-inline: auto;
    padding: 0.9em clamp(0.7em, 2cqw, 1.6em);
  }
  .content {
    display: grid;
    grid-template-columns: 100%;
    gap: 0.8em;
  }
  h2 {
    min-width: 12em;
    font-size: 1.4em;
    font-weight: 650;
    letter-spacing: -0.015em;
  }
</style>
