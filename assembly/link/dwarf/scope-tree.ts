// The inlined calls and blocks of one function. It learns where the code passes from one to another, and gives each its
// ranges of addresses.

import { RangeEntry } from "../../model/dwarf";
import { ByteWriter } from "../../support/byte-writer";
import { RecordList } from "../../support/record-list";

export type ScopeId = i32;
export const FUNCTION_SCOPE: ScopeId = 0;
/** Ends a list of scopes, ranges or variables. */
export const END: i32 = -1;

@unmanaged
export class OutputScope {
  parent!: ScopeId;
  depth!: i32;
  /** Only scopes that have code are linked. */
  firstChild!: ScopeId;
  nextSibling!: ScopeId;
  /** The latest comes first. */
  firstRange!: i32;
  /** The entry of an inlined routine, or 0 for a block. */
  routine!: i32;
  callFile!: i32;
  callLine!: u32;
  callColumn!: u32;
  firstVariable!: i32;
  endVariable!: i32;
}

@unmanaged
class Range {
  start!: u32;
  end!: u32;
  next!: i32;
}

export class ScopeTree {
  readonly scopes: RecordList<OutputScope> = new RecordList<OutputScope>();
  private readonly ranges: RecordList<Range> = new RecordList<Range>();
  private readonly reversed: i32[] = [];
  private current: ScopeId = FUNCTION_SCOPE;

  get size(): i32 {
    return this.ranges.length * (offsetof<Range>() as i32);
  }

  begin(): void {
    this.scopes.truncate(0);
    this.ranges.truncate(0);
    this.current = this.add(END);
  }

  add(parent: ScopeId): ScopeId {
    const depth = parent === END ? 0 : this.scopes.at(parent).depth + 1;
    const scope = this.scopes.add();
    scope.parent = parent;
    scope.depth = depth;
    scope.firstChild = END;
    scope.nextSibling = END;
    scope.firstRange = END;
    scope.routine = 0;
    scope.firstVariable = 0;
    scope.endVariable = 0;
    return this.scopes.length - 1;
  }

  /** The code from `offset` on belongs to `target`, and so to all around that. */
  moveTo(target: ScopeId, offset: u32): void {
    const scopes = this.scopes;
    for (let left = this.current, entered = target; left !== entered; ) {
      if (scopes.at(left).depth > scopes.at(entered).depth) {
        this.ranges.at(scopes.at(left).firstRange).end = offset;
        left = scopes.at(left).parent;
      } else {
        this.open(entered, offset);
        entered = scopes.at(entered).parent;
      }
    }
    this.current = target;
  }

  /** `base`: the function's distance from the start of its unit. */
  writeRanges(scope: OutputScope, base: u32, out: ByteWriter): void {
    // A debugger takes the first range for the place where an inlined call begins.
    for (let i = scope.firstRange; i !== END; i = this.ranges.at(i).next) this.reversed.push(i);
    while (this.reversed.length > 0) {
      const range = this.ranges.at(this.reversed.pop());
      out.byte(RangeEntry.OffsetPair);
      out.unsignedLeb(base + range.start);
      out.unsignedLeb(base + range.end);
    }
    out.byte(RangeEntry.End);
  }

  private open(id: ScopeId, offset: u32): void {
    const scope = this.scopes.at(id);
    if (scope.firstRange === END) {
      const parent = this.scopes.at(scope.parent);
      scope.nextSibling = parent.firstChild;
      parent.firstChild = id;
    }
    const range = this.ranges.add();
    range.start = offset;
    range.next = scope.firstRange;
    scope.firstRange = this.ranges.length - 1;
  }
}
