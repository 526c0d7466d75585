<script lang="ts">
  import { tick, untrack } from 'svelte';
  import type { Verdict } from '../service/types';
  import { store } from '../state/store.svelte';
  import { decisionKeys } from '../state/commands';
  import { drafts } from '../state/drafts.svelte';
  import type { PlacedFinding } from '../state/ranking';
  import { testing } from '../state/testing.svelte';
  import { triage } from '../state/triage.svelte';
  import { focusOn } from '../state/view.svelte';
  import { number, decisionNames } from '../words';

  let { finding }: { finding: PlacedFinding } = $props();

  /** The box loses the keyboard, and saves, after the next finding has taken this one's place. */
  const commented = untrack(() => finding);
  const decision = $derived(triage.of(finding));
  /** What is being typed is kept until it is saved or discarded. It starts with a mark, so that it is never empty. */
  const draftName = `comment: ${store.root} ${commented.key}`;
  const draft = $derived(drafts.get(draftName));

  async function save() {
    // The box also loses the keyboard while it is being removed, when no state may change.
    await tick();
    triage.commented = undefined;
    const typed = drafts.get(draftName);
    if (!typed) return;
    const isSaved = await triage.decide(commented, { comment: typed.slice(1) });
    if (isSaved && drafts.get(draftName) === typed) drafts.set(draftName, '');
  }

  function onkeydown(event: KeyboardEvent & { currentTarget: HTMLElement }) {
    if (event.isComposing || !(event.key === 'Escape' || (event.key === 'Enter' && !event.shiftKey))) return;
    event.preventDefault();
    if (event.key === 'Escape') drafts.set(draftName, '');
    event.currentTarget.blur(); // the source may not be there yet to take the keyboard
    void focusOn('main');
  }
</script>

<section aria-label="Triage">
  <div class="heading">
    <h3 class="caption spacer">Finding #{number(store.files.ranking.rankOf(finding.score))}, line {finding.line}</h3>
    <button class="quiet" aria-label="Previous finding" title="Previous finding" onclick={() => triage.step(-1)}>
      ↑<kbd>K</kbd>
    </button>
    <button class="quiet" aria-label="Next finding" title="Next finding" onclick={() => triage.step(1)}>
      ↓<kbd>J</kbd>
    </button>
  </div>
  <div class="verdicts">
    {#each Object.keys(decisionNames) as Verdict[] as verdict (verdict)}
      {const isGiven = $derived(decision.verdict === verdict)}
      <button
        aria-pressed={isGiven}
        aria-keyshortcuts={decisionKeys[verdict]}
        onclick={() => triage.decide(finding, { verdict: isGiven ? '' : verdict })}
      >
        {decisionNames[verdict]}<kbd aria-hidden="true">{decisionKeys[verdict]}</kbd>
      </button>
    {/each}
  </div>
  <textarea
    aria-label="Comment"
    placeholder="Comment (C). Enter saves it."
    data-focus="comment"
    rows="2"
    value={draft ? draft.slice(1) : decision.comment}
    oninput={(event) => drafts.set(draftName, `>${event.currentTarget.value}`)}
    onfocus={() => (triage.commented = commented)}
    onblur={save}
    {onkeydown}></textarea>
  <button class="quiet" onclick={() => testing.findLike(finding.path, finding.line)}>
    Where else is this mistake?
  </button>
</section>

<style>
  section {
    display: grid;
    grid-template-columns: 100%;
    gap: 6px;
    padding: 6px 12px 12px;
    border-top: 1px solid var(--border);
  }
  .heading,
  .verdicts {
    display: flex;
    align-items: center;
    gap: 4px;
  }
  .heading button {
    gap: 3px;
    padding-inline: 3px;
  }
  .verdicts button {
    flex: auto;
    height: 30px;
    padding-inline: 5px;
    font-size: 12px;
  }
  textarea {
    resize: none;
  }
</style>
