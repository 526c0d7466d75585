// What a report's page holds. app/internal/report/html.go writes it.

import type { File, Finding, ScoredLine, Verdict, Witness } from '../service/types';

export interface Place {
  path: string;
  line: number;
  function?: string;
}

export interface ReportedFinding extends Finding, Omit<Place, 'function'> {
  status?: 'new' | 'still there';
  verdict?: Verdict;
  comment?: string;
  why: string;
  copies?: Place[];
}

/** A finding of the baseline, or a decision, whose code is gone. */
export interface Gone {
  path: string;
  function?: string;
  code?: string;
  verdict?: Verdict;
  comment?: string;
}

export interface Report {
  project: string;
  commit: string;
  complete: boolean;
  caption: string;
  method: Witness | 'prompt';
  facts: { name: string; value: string }[];
  listed: ReportedFinding[];
  suppressed: ReportedFinding[];
  fixed: Gone[];
  lapsed: Gone[];
  /** A file's source is the id of the element that has it, if the page had room. */
  files: (Omit<File, 'version'> & { source?: string })[];
}

export interface Source {
  text: string;
  lines: Pick<ScoredLine, 'line' | 'score' | 'evidence' | 'shares' | 'tests'>[];
}

export const isReport = () => document.getElementById('report') !== null;

/** Reads an element of JSON, under gzip and base64. */
export async function unpack<T>(id: string): Promise<T> {
  const bytes = Uint8Array.from(atob(document.getElementById(id)?.textContent ?? ''), (byte) => byte.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
}
