// The page's data, as report/html_*.go writes it.

type Severity = 'P0' | 'P1' | 'P2';

interface Place {
  file: string;
  line: number;
  note?: string;
}

interface Finding extends Place {
  id: string;
  severity: Severity;
  candidate?: boolean;
  status?: 'introduced' | 'worsened' | 'pre-existing' | 'baseline';
  message?: string;
  question?: string;
  justification?: string;
  model?: string;
  fix?: string;
  /** Its first line: before, in and after its span. */
  source: [string, string, string];
  /** Lines that start with - or +. */
  repair?: string[];
  safeRepair?: boolean;
  evidence?: Place[];
  affects?: number;
}

interface Step extends Place {
  kind: string;
  depth?: number;
  code: string;
  notes?: string[];
  flaw?: Severity;
  skipped?: boolean;
}

interface Listing {
  suites: string[];
  remark?: string;
  endLine: number;
  parts: { title: string; steps: Step[]; more?: number }[];
}

/** A test, or with line 0, the hooks and helpers of a file. */
interface Entry extends Place {
  title: string;
  /** Whether it is false-green: 1 by a finding that is not counted, 2 suspected, 3 confirmed. */
  standing?: number;
  /** Indexes into the page's findings. */
  findings: number[];
  listing?: Listing;
  verified?: Verification[];
}

interface Verification {
  title: string;
  verdict: string;
  remarks: string[];
  /** An index into the run's screenshots, from 1. */
  screenshot?: number;
  checks: Check[];
  attempts?: { text: string; screenshot?: number }[];
  suggestions?: { message: string; hunks: Hunk[] }[];
}

interface Hunk extends Place {
  /** Each starts with -, + or a space. */
  lines: string[];
}

interface Check extends Place {
  id: string;
  outcome: string;
  message: string;
  runs: { fault: string; result: string; screenshot?: number }[];
}

interface Tally {
  tests: number;
  falseGreen: number;
  suspect: number;
  leftOut: number;
  findings: number;
}

interface Mend {
  finding: Finding;
  places: number;
  tests: number;
  falseGreen: number;
}

interface Runtime {
  tried: number;
  noticed: number;
  verdicts: Record<string, number>;
  screenshots: string[];
  /** The run was one of `heal`. */
  healing?: boolean;
  repairs?: Hunk[];
  written?: boolean;
}

interface Page {
  project: string;
  version: string;
  diff?: string;
  summary: {
    total: number;
    p0: number;
    p1: number;
    p2: number;
    candidates: number;
    baselined: number;
    files: number;
    tests: number;
    falseGreenTests: number;
    falseGreenCandidateTests: number;
    falseGreenBaselinedTests: number;
    falseGreenPreExistingTests: number;
    incomplete: boolean;
  };
  notes: string[];
  titles: Record<string, string>;
  findings: Finding[];
  entries: Entry[];
  mends: Mend[];
  /** How many false-green tests need no other mend than the first ten. */
  restored: number;
  files: (Tally & { file: string; owners?: string[] })[];
  mended: Finding[];
  systemic: { title: string; message: string; evidence: Place[] }[];
  limitations: { file?: string; line?: number; message: string; incomplete?: boolean }[];
  /** Lines of source, by file and number. */
  code: Record<string, Record<number, string>>;
  runtime?: Runtime;
}

type Child = Node | string | false | 0 | undefined | Child[];

type FilterName = 'q' | 'severity' | 'pattern' | 'file' | 'owner' | 'show' | 'at';
type Filters = Partial<Record<FilterName, string>>;
