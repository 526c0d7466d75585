import type { File } from '../service/types';
import { folderOf } from '../words';

/** A file, or a folder if it has children. The top has the path ''. */
export interface Node {
  path: string;
  name: string;
  bytes: number;
  children?: Node[];
}

export const isCode = (file: File | undefined): file is File =>
  file !== undefined && file.state !== 'skipped' && file.state !== 'gone';

const byName = new Intl.Collator('en', { numeric: true }).compare;

/** Gives every node by its path. Folders come first among their siblings. */
export function buildTree(files: Iterable<File>): ReadonlyMap<string, Node> {
  const nodes = new Map<string, Node>([['', { path: '', name: '', bytes: 0, children: [] }]]);
  function add(path: string, rest: Pick<Node, 'bytes' | 'children'>) {
    const node = { path, name: path.slice(path.lastIndexOf('/') + 1), ...rest };
    const parent = nodes.get(folderOf(path)) ?? add(folderOf(path), { bytes: 0, children: [] });
    parent.children?.push(node);
    nodes.set(path, node);
    return node as Node;
  }
  for (const file of files) if (isCode(file)) add(file.path, { bytes: file.bytes });
  for (const { children } of nodes.values()) {
    children?.sort((a, b) => Number(!a.children) - Number(!b.children) || byName(a.name, b.name));
  }
  return nodes;
}

/** Gives the best score in each file and folder that has one. */
export function bestScores(
  tree: ReadonlyMap<string, Node>,
  files: ReadonlyMap<string, File>,
): ReadonlyMap<string, number> {
  const scores = new Map<string, number>();
  function visit(node: Node): number {
    const best =
      node.children?.reduce((best, child) => Math.max(best, visit(child)), -1) ??
      files.get(node.path)?.findings?.[0]?.score ??
      -1;
    if (best >= 0) scores.set(node.path, best);
    return best;
  }
  const top = tree.get('');
  if (top) visit(top);
  return scores;
}

/** The folders above a path, outermost first, without the top. */
export function foldersAbove(path: string): string[] {
  const folder = folderOf(path);
  return folder ? [...foldersAbove(folder), folder] : [];
}
