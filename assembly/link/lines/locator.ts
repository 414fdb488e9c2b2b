// Turns the origins of one compiled function into positions in the source, each inside a tree of frames: the function,
// the bodies that Gyre has inlined, and within each of those the calls that the producer has.

import { OriginReader, OWN_CODE } from "../../backend/machine/origin-table";
import { DebugInfo } from "../../frontend/dwarf/debug-info";
import { NO_ENTRY } from "../../frontend/dwarf/entries";
import { NO_SCOPE } from "../../frontend/dwarf/ranges";
import { Module } from "../../frontend/wasm/module/module";
import { Origin } from "../../ir/graph/node";
import { Routine, SourceUnit } from "../../model/source";
import { allocate, resetArena, unset } from "../../support/arena";
import { NO_TEXT, Utf8Text } from "../../support/utf8-text";
import { Slice } from "../../support/vector";
import { Placement } from "../code-layout";

/** Spreads scopes, whose numbers are dense, from one body to the next. */
const BODY_MULTIPLIER: u32 = 0x9e37;

export const enum FrameKind {
  /** A function of the module, the outermost or one that Gyre has inlined. */
  Body,
  InlinedByProducer,
  /** Only a debugger cares for it. */
  Block,
}

/** It lies in the arena. What it refers to is kept alive by the module. */
@unmanaged
export class Frame {
  kind: FrameKind;
  parent: Frame | null;
  body: LocatedBody;
  /** In the body's `debugInfo`, or `NO_SCOPE`. */
  scope: i32;
  /** Where the parent has called it. Only a body has an offset. */
  callOffset: u32;
  callFile: Utf8Text;
  callLine: u32;
  callColumn: u32;
  nextInBucket: Frame | null;
  /** What it is called in the table for backtraces and in the output's DWARF, or 0 so far. */
  record: i32;
  outputScope: i32;
  private knownRoutine: Routine | null;

  /** Null if the producer does not tell. */
  get routine(): Routine | null {
    if (this.scope !== NO_SCOPE && !this.knownRoutine) {
      const debugInfo = this.body.debugInfo!;
      this.knownRoutine = debugInfo.declarations.routineAt(debugInfo.scopes.list.at(this.scope).entry);
    }
    return this.knownRoutine;
  }
}

@unmanaged
export class LocatedBody {
  index: i32;
  functionIndex: i32;
  frame: Frame;
  firstOrigin: Origin;
  /** From an origin to an offset in the code that Gyre has compiled. */
  originBias: i32;
  /** Where the code section starts in its file, or 0 if it has no source. */
  codeOffset: i32;
  debugInfo: DebugInfo | null;
  /** If it has that: the addresses of its code. */
  start: u32;
  end: u32;
}

export class Locator {
  readonly origins: OriginReader = new OriginReader();
  module: Module = unset<Module>();
  outermost: Frame = unset<Frame>();
  /** That of the first body that has lines. */
  unit: SourceUnit | null = null;

  // The position at hand. What is unknown is 0, or `NO_TEXT`.
  frame: Frame = unset<Frame>();
  offset: u32 = 0;
  file: Utf8Text = NO_TEXT;
  line: u32 = 0;
  column: u32 = 0;

  /** By their indices plus 1. */
  private bodies: Slice<LocatedBody> = unset<Slice<LocatedBody>>();
  private buckets: Slice<Frame | null> = unset<Slice<Frame | null>>();
  // The origins around the last, which lie in the same body, and as far from their offsets. Most rows stay among them.
  private nearBody: LocatedBody = unset<LocatedBody>();
  private nearStart: Origin = 0;
  private nearEnd: Origin = 0;
  private nearDistance: i32 = 0;

  constructor(private readonly findsVariables: bool) {}

  /** Returns whether the function has origins. It takes over the arena. */
  open(placement: Placement): bool {
    const origins = this.origins;
    if (!origins.open(placement.fragment)) return false;
    resetArena();
    this.module = placement.owner!.compiled.module;
    this.unit = null;
    this.bodies = Slice.create<LocatedBody>(1 + origins.bodies.length);
    if (this.module.sourceMap.hasLines)
      this.buckets = Slice.create<Frame | null>(1 << (32 - clz(placement.fragment.codeSize >> 4)));
    this.outermost = this.addBody(OWN_CODE, placement.index, 0);
    for (let i = 0; i < origins.bodies.length; i++) {
      const inlined = origins.bodies.at(i);
      const frame = this.addBody(i, inlined.functionIndex, inlined.firstOrigin);
      this.approach(this.bodies[min(origins.bodyAt(inlined.callSite) + 1, i)], inlined.callSite);
      this.locate(inlined.callSite);
      frame.parent = this.frame;
      frame.callOffset = this.offset;
      frame.callFile = this.file;
      frame.callLine = this.line;
      frame.callColumn = this.column;
    }
    this.nearEnd = this.nearStart;
    return true;
  }

  /** Goes to the position of the function's next row, if there is one. */
  @inline
  next(): bool {
    const origins = this.origins;
    if (!origins.next()) return false;
    const origin = origins.origin;
    if (origin < this.nearStart || origin >= this.nearEnd)
      this.approach(this.bodies[origins.bodyAt(origin) + 1], origin);
    this.locate(origin);
    return true;
  }

  /** As DWARF counts, for an origin in a body that has a source. */
  private addressOf(body: LocatedBody, origin: Origin): u32 {
    return this.module.sourceMap.fileOffsetOf(origin + body.originBias) - body.codeOffset;
  }

  private addBody(index: i32, functionIndex: i32, firstOrigin: Origin): Frame {
    const start = this.module.offsetOfBody(functionIndex);
    const source = this.module.sourceMap.sourceAt(start);
    const body = allocate<LocatedBody>();
    const frame = allocate<Frame>();
    this.bodies[index + 1] = body;
    body.index = index;
    body.functionIndex = functionIndex;
    body.frame = frame;
    body.firstOrigin = firstOrigin;
    body.originBias = start - firstOrigin;
    frame.body = body;
    frame.scope = NO_SCOPE;
    if (!source) return frame;
    body.codeOffset = source.codeOffset;
    const debugInfo = source.readDebugInfo(this.findsVariables);
    body.debugInfo = debugInfo;
    if (!debugInfo) return frame;
    const size = this.module.bodies.sizes[functionIndex - this.module.importedFunctionCount];
    body.start = this.addressOf(body, firstOrigin);
    body.end = this.addressOf(body, firstOrigin + size - 1) + 1;
    const unit = debugInfo.lines.unitOf(body.start, body.end);
    if (unit !== null && !this.unit) this.unit = debugInfo.describe(unit);
    const scopes = debugInfo.scopes;
    for (let at = scopes.ranges.scopeAt(body.start); at !== NO_SCOPE; at = scopes.list.at(at).parent) frame.scope = at;
    return frame;
  }

  private approach(body: LocatedBody, origin: Origin): void {
    this.nearBody = body;
    this.nearStart = body.firstOrigin;
    this.nearEnd = this.origins.endOf(body.index);
    this.forgetSource(body);
    if (body.codeOffset === 0) return;
    const sourceMap = this.module.sourceMap;
    const bias = body.originBias;
    this.nearDistance = sourceMap.fileOffsetOf(origin + bias) - origin;
    this.nearStart = max(this.nearStart, sourceMap.alikeStart - bias);
    this.nearEnd = min<i64>(this.nearEnd, (sourceMap.alikeEnd as i64) - bias) as Origin;
  }

  /** For an origin near the one that was last approached. */
  @inline
  private locate(origin: Origin): void {
    const body = this.nearBody;
    this.offset = body.codeOffset !== 0 ? origin + this.nearDistance : 0;
    if (body.debugInfo) this.consult(body, this.offset - body.codeOffset);
  }

  @inline
  private forgetSource(body: LocatedBody): void {
    this.frame = body.frame;
    this.file = NO_TEXT;
    this.line = 0;
    this.column = 0;
  }

  private consult(body: LocatedBody, address: u32): void {
    this.forgetSource(body);
    const debugInfo = body.debugInfo!;
    const lines = debugInfo.lines;
    const row = lines.rowAt(address);
    if (!row) {
      if (address === body.start) this.goToDeclaration(body.frame.routine);
      return;
    }
    this.frame = this.frameFor(body, debugInfo.scopes.ranges.scopeAt(address));
    this.file = lines.files.pathOf(row.file);
    if (this.file === NO_TEXT) return;
    this.line = row.line;
    this.column = row.column;
  }

  /** The rows of a function with no prologue start behind its locals. Its machine code may have one. */
  private goToDeclaration(routine: Routine | null): void {
    if (!routine || routine.file === NO_TEXT) return;
    this.file = routine.file;
    this.line = routine.line;
  }

  /** The depth of scopes is bounded. */
  private frameFor(body: LocatedBody, index: i32): Frame {
    const debugInfo = body.debugInfo!;
    if (index === NO_SCOPE || debugInfo.scopes.list.at(index).parent === NO_SCOPE) return body.frame;
    const bucket = (index + body.index * BODY_MULTIPLIER) & (this.buckets.length - 1);
    for (let known = this.buckets[bucket]; known !== null; known = known!.nextInBucket)
      if (known.scope === index && known.body === body) return known;
    const scope = debugInfo.scopes.list.at(index);
    const frame = allocate<Frame>();
    frame.kind = scope.entry === NO_ENTRY ? FrameKind.Block : FrameKind.InlinedByProducer;
    frame.parent = this.frameFor(body, scope.parent);
    frame.body = body;
    frame.scope = index;
    frame.callFile = debugInfo.lines.files.pathOf(scope.callFile);
    frame.callLine = frame.callFile !== NO_TEXT ? scope.callLine : 0;
    frame.callColumn = scope.callColumn;
    frame.nextInBucket = this.buckets[bucket];
    this.buckets[bucket] = frame;
    return frame;
  }
}
