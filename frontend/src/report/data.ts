// What a report's page holds. app/internal/report/html.go writes it.

import type { File, ScoredLine, Verdict, Method } from '../service/types';
import type { ListedFinding } from '../state/ranking';

export interface Place {
  path: string;
  line: number;
  function?: string;
}

export interface ReportedFinding extends Omit<ListedFinding, 'hottest'>, Omit<Place, 'function'> {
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
  /** Those that have a share in the scores. */
  methods: Method[];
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
  lines: Pick<ScoredLine, 'line' | 'score' | 'evidence' | 'shares' | 'tests' | 'slip' | 'unread'>[];
  /** The token to check on each finding’s line that has one. */
  surprises: { start: number; end: number; expected: string; chance: number }[];
}
