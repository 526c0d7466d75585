// What the runner, the supervisor, its workers and the probes in their test processes say to each other.

export type Lines = Record<string, number[]>;

/** The same for every process of a suite. Paths are absolute. */
export interface Settings {
  tool: "node:test" | "Jest" | "Vitest" | "Mocha";
  root: string;
  scratch: string;
  cache: string;
  nodeFlags: string[];
  nodeOptions: string;
  /** The value of --test-global-setup, or "". */
  globalSetup: string;
  /** The tool's own arguments. */
  args: string[];
  /** Folders whose tests belong to other suites. */
  exclude: string[];
  /** The arguments of each tsc that must run before the tests. */
  builds: string[][];
}

/** A plan of the contract, and what an earlier supervisor got through before it died. */
export interface Request {
  list?: boolean;
  tests?: string[];
  everything?: boolean;
  coverage?: boolean;
  stop_at_failure?: boolean;
  test_seconds: number;
  total_seconds?: number;
  changed?: string[];
  reported?: string[];
  /** Why each of these tests or files took the supervisor down. */
  crashed?: Record<string, string>;
  focus?: Focus;
}

/** What a tracer needs of the contract's Focus. */
export interface Focus {
  test: string;
  file: string;
  function?: string;
  owner?: string;
  kind: "function" | "method" | "lambda";
  first: number;
  last: number;
  statements: number[];
  call: number;
  most_steps: number;
  value_length: number;
}

export interface Step {
  depth: number;
  event: "line" | "return" | "throw" | "yield";
  line: number;
  variables: { name: string; value: string }[];
  value?: string;
}

export interface Ending {
  outcome: "passed" | "failed" | "skipped" | "timed out" | "crashed";
  message?: string;
  output?: string;
  /** The text that frames are read from. */
  trace?: string;
  seconds?: number;
  lines?: Lines;
}

export interface Result extends Ending {
  id: string;
  file: string;
}

/** Where a test was when it got its ID. The name is the ID without any number that tells namesakes apart. */
export interface Place {
  name: string;
  position: string;
}

/** By ID. */
export type Places = Record<string, Place>;

/** What a global setup has prepared. */
export interface Fixture {
  env: Record<string, string>;
  /** Gives what went wrong, if anything did. */
  tearDown(): Promise<string | undefined>;
}

/** A worker's task. Files are named from the project's root. */
export interface Job {
  /** Asks only which files there are. */
  discover?: boolean;
  /** Whether the selection in the user's command applies. */
  selected: boolean;
  /** The IDs to run in each file, or null for all. */
  files: Record<string, string[] | null>;
  /** The tests that earlier jobs met in each file. */
  known: Record<string, Places>;
  skip: string[];
  changed: string[];
  list?: boolean;
  coverage?: boolean;
  /** Set while edits are tried: stop at a failure, and spend nothing on explaining a hang. */
  failFast?: boolean;
  focus?: Focus;
  /** The file that events are appended to. It reaches test processes that inherit no pipe. */
  events: string;
}

export type Event =
  | { kind: "files"; files: string[]; narrowed: boolean }
  | { kind: "file"; file: string; pid: number }
  | { kind: "loaded"; lines: Lines }
  | { kind: "set up"; env: Record<string, string> }
  | { kind: "checking types" }
  | { kind: "named"; file: string; id: string; place: Place }
  | { kind: "start"; id: string }
  | { kind: "result"; result: Result }
  | { kind: "file error"; file: string; ending: Ending }
  /** An error that the tool puts down to no file. */
  | { kind: "run error"; ending: Ending }
  | { kind: "position"; trace: string; output: string; lines?: Lines }
  | { kind: "traced"; calls: number; step?: Step; cut?: boolean }
  | { kind: "note"; text: string }
  | { kind: "broken"; text: string }
  /** The worker holds code of a changed file, and must be replaced. */
  | { kind: "stale" }
  | { kind: "done"; reusable: boolean };

export interface Summary {
  broken?: string;
  loaded?: Lines;
  notes: string[];
}
