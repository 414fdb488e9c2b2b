// The inlined calls and blocks of one function. It learns where the code passes from one to another, and gives each its
// ranges of addresses.

import { RangeEntry } from "../../model/dwarf";
import { ByteWriter } from "../../support/byte-writer";
import { MOST_LEB_BYTES, putByte, putUnsigned } from "../../support/leb";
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
  firstRange!: i32;
  lastRange!: i32;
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
        this.ranges.at(scopes.at(left).lastRange).end = offset;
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
    for (let i = scope.firstRange; i !== END; i = this.ranges.at(i).next) {
      const range = this.ranges.at(i);
      const at = putByte(out.room(1 + 2 * MOST_LEB_BYTES), RangeEntry.OffsetPair);
      out.endAt(putUnsigned(putUnsigned(at, base + range.start), base + range.end));
    }
    out.byte(RangeEntry.End);
  }

  private open(id: ScopeId, offset: u32): void {
    const scope = this.scopes.at(id);
    const index = this.ranges.length;
    if (scope.firstRange === END) {
      scope.firstRange = index;
      const parent = this.scopes.at(scope.parent);
      scope.nextSibling = parent.firstChild;
      parent.firstChild = id;
    } else {
      this.ranges.at(scope.lastRange).next = index;
    }
    const range = this.ranges.add();
    range.start = offset;
    range.next = END;
    scope.lastRange = index;
  }
}
