// The ranges of addresses that entries claim, and from those the innermost claim on each address.

import { Attribute, Form, RangeEntry } from "../../model/dwarf";
import { RecordList } from "../../support/record-list";
import { Cursor } from "./cursor";
import { EntryReader } from "./entries";
import { DebugSection } from "./sections";

export const NO_SCOPE: i32 = -1;

@unmanaged
class Claim {
  start!: u32;
  end!: u32;
  scope!: i32;
}

/** It reaches to the next. */
@unmanaged
class Segment {
  start!: u32;
  scope!: i32;
}

export class RangeMap {
  private readonly claims: RecordList<Claim> = new RecordList<Claim>();
  private readonly segments: RecordList<Segment> = new RecordList<Segment>();
  private lastSegment: i32 = 0;
  private readonly cursor: Cursor;

  constructor(
    private readonly entries: EntryReader,
    private readonly codeSize: u32,
  ) {
    this.cursor = new Cursor(entries.sections);
  }

  /** Makes room for so many ranges. */
  expect(count: i32): void {
    this.claims.expect(count);
  }

  /** Gives a scope the addresses of the entry at hand, and returns whether it has any. Outer scopes come first. */
  claim(scope: i32): bool {
    const entries = this.entries;
    const count = this.claims.length;
    if (!entries.has(Attribute.Ranges)) {
      const start = entries.address(Attribute.LowPc);
      const size = entries.number(Attribute.HighPc);
      const end = entries.address(Attribute.HighPc);
      this.add(start, end !== u64.MAX_VALUE ? end : start + size, scope);
    } else if (entries.unit.version === 4) {
      this.readPairs(entries.number(Attribute.Ranges), scope);
    } else {
      this.readList(this.offsetOfList(), scope);
    }
    return this.claims.length > count;
  }

  /** Once all have claimed theirs. A range that starts inside another is cut where that ends. */
  settle(): void {
    const claims = this.claims;
    const order = claims.order();
    const open: i32[] = [];
    this.segments.expect(2 * order.length);
    for (let i = 0; i <= order.length; i++) {
      const start = i < order.length ? claims.at(order[i]).start : u32.MAX_VALUE;
      while (open.length > 0 && claims.at(open[open.length - 1]).end <= start) {
        const end = claims.at(open.pop()).end;
        this.addSegment(end, open.length > 0 ? claims.at(open[open.length - 1]).scope : NO_SCOPE);
      }
      if (i === order.length) break;
      const claim = claims.at(order[i]);
      if (open.length > 0) claim.end = min(claim.end, claims.at(open[open.length - 1]).end);
      open.push(order[i]);
      this.addSegment(start, claim.scope);
    }
  }

  scopeAt(address: u32): i32 {
    this.lastSegment = this.segments.search(address, this.lastSegment);
    return this.lastSegment < 0 ? NO_SCOPE : this.segments.at(this.lastSegment).scope;
  }

  private addSegment(start: u32, scope: i32): void {
    const segments = this.segments;
    const segment = segments.length > 0 && segments.last.start === start ? segments.last : segments.add();
    segment.start = start;
    segment.scope = scope;
  }

  /** A linker marks the code that it drops with an address of 0, or one past all code. */
  private add(start: u64, end: u64, scope: i32): void {
    if (start === 0 || start >= end || end > (this.codeSize as u64) || !this.entries.budget.admitsRecord()) return;
    const claim = this.claims.add();
    claim.start = start as u32;
    claim.end = end as u32;
    claim.scope = scope;
  }

  private addRelative(base: u64, start: u64, end: u64, scope: i32): void {
    if (base <= (this.codeSize as u64)) this.add(base + start, base + end, scope);
  }

  /** DWARF 4, section 2.17.3. */
  private readPairs(offset: u32, scope: i32): void {
    const cursor = this.cursor.open(DebugSection.Ranges, offset);
    const bytes = this.entries.unit.addressBytes;
    const selectsBase = u64.MAX_VALUE >> (64 - 8 * bytes);
    for (let base = this.entries.unit.baseAddress; this.entries.budget.spend(1); ) {
      const start = cursor.fixed(bytes);
      const end = cursor.fixed(bytes);
      if ((start | end) === 0) return;
      if (start === selectsBase) base = end;
      else this.addRelative(base, start, end, scope);
    }
  }

  private offsetOfList(): u64 {
    const entries = this.entries;
    const number = entries.number(Attribute.Ranges);
    if (entries.formOf(Attribute.Ranges) !== Form.RangeListIndex) return number;
    const base = entries.unit.rangeListsBase;
    return (
      min<u64>(entries.sections.itemAt(DebugSection.RangeLists, base, number, sizeof<u32>()), u32.MAX_VALUE) + base
    );
  }

  /** DWARF 5, section 2.17.3. */
  private readList(offset: u64, scope: i32): void {
    const entries = this.entries;
    const cursor = this.cursor.open(DebugSection.RangeLists, offset);
    const bytes = entries.unit.addressBytes;
    for (let base = entries.unit.baseAddress; entries.budget.spend(1); ) {
      const kind = cursor.byte() as RangeEntry;
      if (kind === RangeEntry.End || kind > RangeEntry.StartLength) return;
      let first = kind >= RangeEntry.Base ? cursor.fixed(bytes) : cursor.unsigned();
      if (kind < RangeEntry.OffsetPair) first = entries.addressAt(first);
      if (kind === RangeEntry.BaseIndex || kind === RangeEntry.Base) base = first;
      else if (kind === RangeEntry.OffsetPair) this.addRelative(base, first, cursor.unsigned(), scope);
      else if (kind === RangeEntry.StartIndexEndIndex) this.add(first, entries.addressAt(cursor.unsigned()), scope);
      else if (kind === RangeEntry.StartEnd) this.add(first, cursor.fixed(bytes), scope);
      else this.addRelative(first, 0, cursor.unsigned(), scope);
    }
  }
}
