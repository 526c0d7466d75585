// Numbers and names as the user reads them.

import type { Formula, Progress, Strategy, Verdict, Method } from './service/types';

export const number = (n: number) => n.toLocaleString('en');
export const count = (n: number, noun: string) => `${number(n)} ${noun}${n === 1 ? '' : 's'}`;

export const baseName = (path: string) => path.split(/[/\\]/).findLast(Boolean) ?? path;
export const folderOf = (path: string) => path.slice(0, Math.max(path.lastIndexOf('/'), 0));

export function percent(share: number) {
  if (share > 0 && share < 0.005) return '<1%';
  return share >= 0.995 && share < 1 ? '>99%' : `${Math.round(100 * share)}%`;
}

export function size(bytes: number) {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${number(Math.round(bytes / 1e6))} MB`;
}

export const duration = (seconds: number) =>
  seconds < 1 ? `${Math.ceil(1000 * seconds)} ms` : `${seconds.toFixed(1)} s`;

export function timeLeft({ secondsLeft }: Progress) {
  if (secondsLeft === 0) return '';
  if (secondsLeft < 90) return `${Math.ceil(secondsLeft)} s left`;
  const minutes = Math.round(secondsLeft / 60);
  return minutes < 90 ? `${minutes} min left` : `${(minutes / 60).toFixed(1)} h left`;
}

/** An error as a sentence. The server writes them as the command line does. Prose needs the code kept. */
export function sentence(error: unknown, { keepsCode = false } = {}) {
  const text = error instanceof Error ? error.message : String(error);
  return text
    .replace(/^[a-z]+ /, (word) => word.charAt(0).toUpperCase() + word.slice(1))
    .replace(/`(.+?)`/g, keepsCode ? '$&' : '“$1”')
    .replace(/[^.:]$/, '$&.');
}

export const functionName = (name: string) => name || 'unnamed code';

export const methodNames: Record<Method, string> = {
  fused: 'All methods',
  head: 'Line head',
  bap: 'BAP',
  surprisal: 'Surprisal',
  prompt: 'Prompt',
};
export const decisionNames: Record<Verdict, string> = { bug: 'Bug', 'false alarm': 'False alarm', later: 'Later' };
export const formulaNames: Record<Formula, string> = { ochiai: 'Ochiai', tarantula: 'Tarantula', dstar: 'DStar' };

export const strategyNames: Record<Strategy, string> = { resample: 'Resample', infill: 'Infill', ldb: 'LDB' };

export const editsWithoutSandboxWarning =
  'With no sandbox, edited code can do what the tests never would, such as delete the wrong file. Without edits the ranking is weaker, and there are no patches.';

/** The languages with syntax colours, by a file name's usual ending. */
export const languageNames = {
  py: 'Python',
  java: 'Java',
  go: 'Go',
  js: 'JavaScript',
  ts: 'TypeScript',
  c: 'C',
  cpp: 'C++',
  rs: 'Rust',
};
