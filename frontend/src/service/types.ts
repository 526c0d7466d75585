// The requests and replies of app/internal/ui/web, whose comments say what each field means.

import type { Course } from '../lessons/course';
import type {
  Matrix,
  RunStatus,
  Sides,
  Tested,
  TestOptions,
  TestOutput,
  TestPlan,
  TestRequest,
  TestResult,
} from './testing';
import type { Aim, Timeline } from './tracing';

export type Witness = 'fused' | 'head' | 'bap' | 'surprisal';
export type Verdict = 'bug' | 'false alarm' | 'later';

export interface Settings {
  device: string;
  reader: string;
  theme: 'system' | 'light' | 'dark';
  editor: string;
  writer: string;
  writerModel: string;
}

export interface Progress {
  done: number;
  total: number;
  secondsLeft: number;
}

export interface ReaderStatus {
  id: number;
  phase: 'opening' | 'absent' | 'downloading' | 'ready' | 'failed';
  error: string;
  file: string;
  download: Progress;
  device: string;
  deviceName: string;
  deviceTier: string;
  witnesses: Witness[] | null;
  rankRates: number[] | null;
}

export interface Decision {
  path: string;
  fingerprint: string;
  verdict: Verdict | '';
  comment: string;
}

/** A decision as the triage file has it, with its path from the top of the project. */
export interface StoredDecision extends DecisionKey {
  function?: string;
  code?: string;
  verdict?: Verdict;
  comment?: string;
}

export type DecisionKey = Pick<Decision, 'path' | 'fingerprint'>;

/** A field that is left out stays as the triage file has it. */
export type DecisionChange = DecisionKey & Partial<Decision>;

export interface ProjectStatus {
  root: string;
  name: string;
  phase: 'listing' | 'scanning' | 'done' | 'stopped' | 'failed';
  error: string;
  progress: Progress;
  decisions: Decision[];
  lapsed: StoredDecision[];
  run: RunStatus | null;
  undoable: string;
}

export interface Finding {
  line: number;
  function: string;
  score: number;
  code: string;
  fingerprint: string;
  suppression?: string;
  /** The line that the ranking chose, which a decision on another line replaces. A report has none. */
  hottest?: number;
  /** Only in a report, which may leave some findings out. It is 0 for one that is suppressed. */
  rank?: number;
}

export interface File {
  path: string;
  state: 'waiting' | 'scored' | 'skipped' | 'not reached' | 'gone';
  version: number;
  bytes: number;
  notes?: string[];
  findings?: Finding[];
}

export interface BlamedFile {
  path: string;
  findings: Finding[];
  lapsed: boolean;
}

export interface Cursor {
  revision: number;
  project: number;
  files: number;
}

export interface Update {
  cursor: Cursor;
  settings: Settings;
  recent: string[];
  reader: ReaderStatus;
  notices: string[];
  project: ProjectStatus | null;
  files: File[];
  results?: TestResult[];
  blamed?: BlamedFile[];
  more: boolean;
}

export type Measures = Partial<Record<Exclude<Witness, 'fused'>, number>>;

export interface ScoredLine {
  line: number;
  score: number;
  function: string;
  rank: number;
  among: number;
  hottest: number;
  evidence: Measures;
  shares: Measures;
  tests?: Tested;
}

export interface Blame {
  text: string;
  signals: Record<string, string>;
  lines: ScoredLine[];
}

export interface Unit {
  line: number;
  endLine: number;
  score: number;
}

export interface Tokens {
  from: number[];
  to: number[];
  heat: number[];
  surprisal: number[];
  expected: string[];
  expectedChance: number[];
  heads: number[][] | null;
}

export interface Heatmap {
  text: string;
  lines: ScoredLine[];
  units: Record<'statement' | 'block' | 'function', Unit[]>;
  tokens: Tokens;
}

export interface Choices {
  devices: { selector: string; name: string; usable: boolean; why: string }[];
  readers: string[];
}

export interface Example {
  path: string;
  about: string;
}

export interface Study {
  path: string;
  page: string;
}

/** Each call's request and reply. */
export interface Calls {
  watch: [Cursor, Update];
  examples: [null, Example[]];
  choices: [null, Choices];
  read: [path: string, text: string];
  inspect: [{ path: string; text?: string; witness?: Witness }, Heatmap];
  open: [folder: string, null];
  try: [example: string, null];
  resume: [null, null];
  cancel: [null, null];
  fetch: [null, null];
  decide: [DecisionChange, revision: number];
  moveDecision: [{ decision: DecisionKey; to: { path: string; line: number } }, revision: number];
  deleteDecision: [DecisionKey, revision: number];
  edit: [{ path: string; line: number }, null];
  configure: [Settings, revision: number];
  plan: [TestOptions, TestPlan];
  trust: [{ root: string; trusted: boolean }, null];
  test: [TestRequest, revision: number];
  stopTests: [null, null];
  output: [{ run: number; index: number }, TestOutput];
  blame: [path: string, Blame | null];
  behind: [{ path: string; line: number }, tests: number[]];
  matrix: [bySpectrum: boolean, Matrix];
  preview: [patch: number, Sides<string>];
  inspectPatch: [patch: number, Sides<ScoredLine[]>];
  apply: [patch: number, revision: number];
  undo: [null, revision: number];
  trace: [{ aim: Aim; options: TestOptions }, revision: number];
  timeline: [null, Timeline | null];
  judge: [spec: string, revision: number];
  stopTrace: [null, null];
  study: [log: string, Study];
  lessons: [null, Course];
  abandon: [call: string, null];
  /** Trades the token of the server's address for a key. Only in a browser. */
  enter: [null, key: string];
  /** Gives '' if the user chose none. Only in the window. */
  chooseFolder: [null, folder: string];
  chooseLog: [null, log: string];
  savePicture: [base64: string, null];
}
