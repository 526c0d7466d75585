import { call } from '../service/client';
import type { Decision, DecisionChange, DecisionKey, Verdict } from '../service/types';
import { store } from './store.svelte';
import { messages } from './messages.svelte';
import { compareFindings, findingsOf, firstWhere, keyOf, type PlacedFinding } from './ranking';
import { Query } from './query.svelte';
import { reading } from './reading.svelte';
import { view } from './view.svelte';

type Change = Partial<Pick<Decision, 'verdict' | 'comment'>>;

class Triage {
  /** A verdict, '' for the findings with none, 'changed' for those of uncommitted changes, or 'all'. */
  filter = $state<Verdict | '' | 'changed' | 'all'>('all');
  /** The finding whose comment has the keyboard. It stays on screen, whatever a save makes of the others. */
  commented = $state.raw<PlacedFinding>();
  readonly #isScanned = $derived(store.project?.phase === 'done');
  readonly changes = new Query(
    () => (this.filter === 'changed' ? store.root : undefined),
    (_, signal) => (void this.#isScanned, call('changes', null, signal)),
  );
  readonly #families = new Query(
    () => (store.isRankedByTests ? undefined : store.root),
    (_, signal) => (void this.#isScanned, call('families', null, signal)),
  );
  /** The near-copies of each finding that has any, itself among them and the best first. */
  readonly #familyByKey = $derived(
    new Map(
      this.#families.value?.flatMap((family) => family.map((copy) => [keyOf(copy.path, copy.fingerprint), family])),
    ),
  );
  /** Changes that the server has yet to show, oldest first, so that quick keys build on each other. */
  #unconfirmed = $state.raw<DecisionChange[]>([]);
  #saving = Promise.resolve(true);

  readonly #decisions = $derived.by(() => {
    const changes = [...(store.project?.decisions ?? []), ...this.#unconfirmed];
    const byKey: Record<string, Decision> = {};
    for (const change of changes) {
      const key = keyOf(change.path, change.fingerprint);
      byKey[key] = { verdict: '', comment: '', ...byKey[key], ...change };
    }
    return byKey;
  });
  /** The decisions whose lines are gone. */
  readonly lapsed = $derived(store.project?.lapsed ?? []);

  readonly listed = $derived.by(() => {
    const [{ findings }, filter, decisions] = [store.files.ranking, this.filter, this.#decisions];
    if (filter === 'changed') {
      const changed = (this.changes.value ?? []).map((place) => keyOf(place.path, place.function));
      return findings.filter((finding) => changed.includes(keyOf(finding.path, finding.function)));
    }
    return this.#withoutCopies(
      filter === 'all' ? findings : findings.filter(({ key }) => (decisions[key]?.verdict ?? '') === filter),
    );
  });

  /** A family takes one place in the list, as in a report. A copy with a decision of its own has one too. */
  #withoutCopies(findings: readonly PlacedFinding[]) {
    const firsts = new Map(findings.toReversed().map(({ key }) => [this.#familyByKey.get(key), key]));
    return findings.filter(({ key }) => {
      const family = this.#familyByKey.get(key);
      const decision = this.#decisions[key];
      return !family || firsts.get(family) === key || decision?.verdict || decision?.comment;
    });
  }

  copiesOf({ key }: PlacedFinding) {
    return this.#familyByKey.get(key)?.filter((copy) => keyOf(copy.path, copy.fingerprint) !== key) ?? [];
  }

  /** A file that was saved has the findings of its old text until it is scored again. */
  readonly inFile = $derived(
    reading.file?.state === 'waiting' && !store.isRankedByTests ? [] : findingsOf(reading.file),
  );
  /** The finding of the function that holds the chosen line. */
  readonly current = $derived(
    this.inFile.find(({ line }) => line === view.line) ??
      this.inFile.find((finding) =>
        store.isRankedByTests
          ? finding.function !== '' && finding.function === reading.chosen?.function
          : finding.hottest === reading.chosen?.hottest,
      ),
  );

  toggleChanges = () => {
    this.filter = this.filter === 'changed' ? 'all' : 'changed';
    view.sidebar = 'findings';
    view.wantsSidebar = true;
  };

  of({ key, path, fingerprint }: PlacedFinding): Decision {
    return this.#decisions[key] ?? { path, fingerprint, verdict: '', comment: '' };
  }

  /** Sends only what changed, so that a teammate’s other field stays. Gives whether it was saved. */
  decide(finding: PlacedFinding, change: Change) {
    const decision = { path: finding.path, fingerprint: finding.fingerprint, ...change };
    this.#unconfirmed = [...this.#unconfirmed, decision];
    this.#saving = this.#saving.then(async () => {
      const isSaved = await messages.attempt(call('decide', decision).then((revision) => store.waitFor(revision)));
      this.#unconfirmed = this.#unconfirmed.slice(1);
      return isSaved;
    });
    return this.#saving;
  }

  move({ path, fingerprint }: DecisionKey, to: { path: string; line: number }) {
    return messages.attempt(call('moveDecision', { decision: { path, fingerprint }, to }));
  }

  delete({ path, fingerprint }: DecisionKey) {
    return messages.attempt(call('deleteDecision', { path, fingerprint }));
  }

  /** Goes to the next or the previous finding of the list, even if a verdict has just taken this one off it. */
  step(direction: 1 | -1) {
    const { current, listed } = this;
    const next = current ? firstWhere(listed, (finding) => compareFindings(finding, current) > 0) : 0;
    const previous = current ? firstWhere(listed, (finding) => compareFindings(finding, current) >= 0) - 1 : 0;
    const finding = listed[direction === 1 ? next : previous];
    if (finding) view.show(finding.path, finding.line);
  }
}

export const triage = new Triage();
