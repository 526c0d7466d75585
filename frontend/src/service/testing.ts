// The requests and replies of app/internal/ui/web that are about tests and patches.

import type { TraceStatus } from './tracing';

export type Strategy = 'resample' | 'infill' | 'ldb';
export type Formula = 'ochiai' | 'tarantula' | 'dstar';

export interface TestOptions {
  command: string;
  junit: string;
  lcov: string;
  each: string;
  since: string;
  trace: string;
  budget: number;
  testTimeout: number;
  formula: Formula;
  strategy: Strategy;
  loopback: boolean;
  variables: string[];
  paths: string[];
  bareEdits: boolean;
}

export interface TestRequest {
  options: TestOptions;
  fix: boolean;
  noTests: boolean;
}

export interface TestPlan {
  root: string;
  trusted: boolean;
  suites: { name: string; command: string[] }[];
  sandbox: string;
  isolation: string;
  weaker: string[];
}

export interface RunStatus {
  id: number;
  request: TestRequest;
  phase: 'running' | 'done' | 'stopped' | 'failed';
  error: string;
  stage: string;
  done: number;
  total: number;
  formula: Formula | '';
  notes: string[];
  edits: number;
  untried: number;
  outOfTime: boolean;
  unexplained: string;
  ranked: number;
  patches: Patch[];
  trace: TraceStatus | null;
}

export interface TestResult {
  index: number;
  suite: string;
  id: string;
  outcome: 'passed' | 'failed' | 'skipped' | 'timed out' | 'crashed';
  seconds: number;
  aside: '' | 'flaky' | 'isolation' | 'not chosen' | 'lost' | 'not reproduced' | 'wrong command';
  advice: string;
}

export interface TestOutput {
  file: string;
  message: string;
  output: string;
  frames: { file: string; line: number; function?: string }[];
}

export interface Counts {
  failing: number;
  of_failing: number;
  passing: number;
  of_passing: number;
}

/** A writer's verdict on one run of some lines. */
export interface Opinion {
  correct: boolean;
  explanation: string;
}

export interface Tested extends Counts {
  verdict?: Opinion;
  spectrum: number;
  weights: Record<string, number>;
  why: string;
}

export interface MatrixRow extends Counts {
  path: string;
  line: number;
  code: string;
  rank: number;
  tied: number;
  spectrum: number;
  blame: number;
  tests: number[];
  lapsed: boolean;
}

export interface Matrix {
  rows: MatrixRow[];
  suspects: number;
}

export interface Patch {
  id: number;
  path: string;
  line: number;
  kind: string;
  verdict: 'passes all tests' | 'passes some' | 'unchecked';
  check: { passed: number; fixed: number; failing?: string[]; broken?: string[]; unrelated?: string[] } | null;
  state: 'ready' | 'applied' | 'stale';
}

export interface Sides<T> {
  before: T;
  after: T;
}
