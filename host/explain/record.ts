// The JSON that the component's `explain` and `describe-source` give. It may change between releases.

/** Names a node through all passes and copies. Among values, a negative one is a temporary. */
export type Key = number;
/** A byte of the function's body or a node of its tree. Those of each inlined function are numbered on. */
export type Origin = number;
/** An instruction reads at an even position and writes at the next. Positions follow the schedule. */
export type Position = number;

export interface NodeRecord {
  key: Key;
  op: string;
  origin: Origin;
  type?: string;
  details?: string;
  /** Of the function that it calls, or whose address it is. */
  name?: string;
  inputs: Key[];
  /** The head of its block. Constants and the end have none. */
  block?: Key;
  effect?: Key;
  /** -1 in a peeled iteration, and from 1 on in those that unrolling added. */
  iteration?: number;
  /** The node that it repeats there. */
  original?: Key;
}

export interface BlockRecord {
  head: Key;
  depth: number;
  /** Expected executions per call. */
  frequency: number;
  isCold: boolean;
}

export interface PassRecord {
  name: string;
  /** Up to scheduling. */
  nodes?: NodeRecord[];
  /** For the schedule alone. */
  blocks?: BlockRecord[];
}

/** A stretch of a value's life in one place. */
export interface PieceRecord {
  value: Key;
  /** The live range that it belongs to. */
  range: number;
  start: Position;
  end: Position;
  area: "general" | "vector" | "stack";
  index: number;
  place: string;
  uses: Position[];
}

export type Verdict =
  | "evicted"
  | "outweighed"
  | "not-worth-saving"
  | "clobbered"
  | "unaffordable"
  | "split-at-frame"
  | "split-at-loops"
  | "split-around-calls"
  | "split-at-conflicts"
  | "split-at-uses";

export interface DecisionRecord {
  verdict: Verdict;
  range: number;
  /** The range's first value. */
  value: Key;
  start: Position;
  end: Position;
  /** Whether `worth` is what a register saves in all, or per position. Null is infinite. */
  byBenefit: boolean;
  worth: number | null;
  winner?: { value: Key; worth: number | null; register: string };
  /** The ranges that a split made. */
  parts: number[];
}

export interface AllocationRecord {
  /** The quick allocator makes no decisions. */
  isQuick: boolean;
  positionCount: number;
  /** By the schedule's blocks. */
  blockStarts: Position[];
  calls: Position[];
  pieces: PieceRecord[];
  /** In the order in which they were made. */
  decisions: DecisionRecord[];
}

/** Places are registers, `slot3`, and the words `incoming0` and `outgoing0` that pass arguments and results. */
export interface MoveRecord {
  from: string;
  to: string;
  /** What it moves, if that is a constant. */
  constant?: Key;
}

/** The code from `offset` up to the next stretch. */
export interface StretchRecord {
  offset: number;
  position: Position;
  purpose: "block" | "instruction" | "moves" | "edge" | "stubs";
  nodes: Key[];
  /** For moves: they, in their order, and whether they lead from a block's end to its successor. */
  moves?: MoveRecord[];
  isExit?: boolean;
  /** For a safepoint: the places whose references the collector reads and updates. */
  roots?: string[];
}

export interface CodeRecord {
  /** In hexadecimal, before linking. */
  bytes: string;
  /** Where literals and jump tables follow the instructions. */
  dataOffset: number;
  stretches: StretchRecord[];
  lines: { offset: number; text: string }[];
}

export interface FunctionRecord {
  passes: PassRecord[];
  inlinings: { function: number; firstOrigin: Origin }[];
  allocation: AllocationRecord;
  code: CodeRecord;
}

export interface SourceLine {
  origin: Origin;
  fileOffset: number;
  depth: number;
  text: string;
}

export interface BodyRecord {
  kind: "wasm";
  fileOffset: number;
  /** In hexadecimal. */
  bytes: string;
  /** Of each instruction. */
  starts: Origin[];
}

export type SourceRecord = BodyRecord | { kind: "tree"; lines: SourceLine[] } | { kind: "import" };
