// A set of functions that may call each other: what a file of trees declares, or a JIT's session so far.

import { Signature, Type } from "../../ir/graph/type";
import { NO_OFFSET } from "../../model/trees/format";

export const NONE: i32 = -1;
export const NO_REFERENCES: string = "references need a JIT, since nothing could find them ahead of time";

export class Declaration {
  isExported: bool = false;
  /** Null unless it is imported. */
  importModule: string | null = null;
  /** The one to compile and to inline. */
  body: Body | null = null;
  /** How it is called, once its linkage has been asked. */
  signature: Signature | null = null;

  constructor(
    readonly index: i32,
    readonly name: string,
    readonly parameters: StaticArray<Type>,
    readonly results: StaticArray<Type>,
  ) {}

  /** The first, which is returned as by any function. The others wait in words of the unit's. */
  get result(): Type {
    return this.results.length > 0 ? this.results[0] : Type.None;
  }
}

/** A function's tree, not yet validated. */
export class Body {
  /** The parameters come first. */
  localTypes: StaticArray<Type> = [];
  nodes: ArrayBuffer = new ArrayBuffer(0);
  /** Of the first node, in the input. */
  fileOffset: i32 = 0;
  /** An i32 in the memory that is not zero once this code is invalid. */
  watchOffset: i32 = NO_OFFSET;
  /** An i64 in the memory that each guard counts down, and fails if that makes it zero. */
  countdownOffset: i32 = NO_OFFSET;
  /** The node of the loop where the code is entered, in place of the function's start. */
  entryLoop: i32 = NONE;
  /** What its positions lie in. */
  file: string = "";

  constructor(readonly owner: Declaration) {}

  get isEntry(): bool {
    return this.entryLoop !== NONE;
  }
}

export class Data {
  constructor(
    readonly offset: u32,
    readonly bytes: ArrayBuffer,
  ) {}
}

export class Unit {
  readonly functions: Declaration[] = [];
  readonly data: Data[] = [];
  memoryPages: u32 = 0;
  /** The function that takes failed guards. */
  deoptimizer: i32 = NONE;
  /** Each is `I64` or `External`. Closures have the type of contexts. */
  contextType: Type = Type.I64;
  exceptionType: Type = Type.I64;

  /** Only a JIT can show references to a collector. */
  constructor(readonly hasReferences: bool) {}
}
