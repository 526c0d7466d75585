// The requests and replies of app/internal/ui/web that are about a trace of a failing test.

import type { Opinion, RunStatus, TestResult } from './testing';

export type Granularity = 'block' | 'line' | 'function';

export interface Aim {
  test?: string;
  path?: string;
  line?: number;
  function?: string;
  by?: Granularity;
  call?: number;
  steps?: number;
}

export interface TraceStatus extends Pick<RunStatus, 'phase' | 'error' | 'stage' | 'done' | 'total'> {
  aim: Aim;
  errand: 'trace' | 'verdicts';
  timeline: number;
  changed: boolean;
}

export interface Variable {
  name: string;
  before?: string;
  after?: string;
  changed?: boolean;
}

export interface Exit {
  how: 'return' | 'throw' | 'yield';
  value?: string;
}

export interface Entry {
  number: number;
  depth: number;
  line: number;
  end_line: number;
  variables: Variable[];
  exit?: Exit;
  unfinished?: boolean;
  verdict?: Opinion;
}

export interface Trace {
  path: string;
  function: string;
  line: number;
  end_line: number;
  test: { id: string; outcome: TestResult['outcome']; assertion?: string; message?: string };
  granularity: Granularity;
  call: number;
  calls: number;
  entries: Entry[];
  exit?: Exit;
  cut: boolean;
  writer?: string;
  notes: string[];
}

export interface Timeline {
  id: number;
  recording: number;
  aim: Aim;
  trace: Trace;
  text: string;
  functions: { path: string; line: number; name: string }[];
}
