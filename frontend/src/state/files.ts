import type { SuspectFile, File } from '../service/types';
import { Ranking } from './ranking';
import { bestScores, buildTree, isCode, type Node } from './tree';

/** The files of a project at one moment, and what follows from them. It is immutable. */
export class Files {
  readonly best: ReadonlyMap<string, number>;
  readonly counts = { waiting: 0, scored: 0, skipped: 0, 'not reached': 0, gone: 0 };

  constructor(
    readonly byPath: ReadonlyMap<string, File> = new Map(),
    readonly ranking = new Ranking(),
    /** The same object for as long as the same files have the same sizes, so the map is not laid out again. */
    readonly tree: ReadonlyMap<string, Node> = buildTree([]),
  ) {
    this.best = bestScores(tree, byPath);
    for (const file of byPath.values()) this.counts[file.state]++;
  }

  with(changes: File[]) {
    if (changes.length === 0) return this;
    const changed = new Map(changes.map((file) => [file.path, file]));
    const byPath = new Map(this.byPath);
    let reshaped = false;
    for (const [path, file] of changed) {
      reshaped ||= this.tree.get(path)?.bytes !== (isCode(file) ? file.bytes : undefined);
      if (file.state === 'gone') byPath.delete(path);
      else byPath.set(path, file);
    }
    return new Files(byPath, this.ranking.with(changed), reshaped ? buildTree(byPath.values()) : this.tree);
  }

  /** The same files with only the tests' findings, as those and the model's are not on one scale. */
  rankedBy(suspects: readonly SuspectFile[]) {
    const findings = new Map(suspects.map((file) => [file.path, file.findings]));
    const byPath = new Map([...this.byPath].map(([path, file]) => [path, { ...file, findings: findings.get(path) }]));
    return new Files(byPath, new Ranking().with(byPath), this.tree);
  }

  /** The heat of a file's or a folder's best finding, if it has any. */
  heatAt(path: string) {
    const score = this.best.get(path);
    return score === undefined ? undefined : this.ranking.heatOf(score);
  }
}
