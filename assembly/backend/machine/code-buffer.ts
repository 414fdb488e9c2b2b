// Collects one function's code. Jumps and padding are elastic: they are kept beside the other bytes, and get the least
// size that serves when the function is complete.

import { SymbolId } from "../../model/abi/symbol";
import { allocate, unset } from "../../support/arena";
import { ByteWriter } from "../../support/byte-writer";
import { Slice, Vector } from "../../support/vector";
import { Fragment, padded, Relocation, RelocationKind, SideTable, SideTableTag } from "./fragment";
import { FRAME_STATE_BITS, FrameState } from "./frame-rows";

/** Growing one jump can push another out of reach. After this many rounds all take their longest form. */
const MOST_RELAXATION_ROUNDS: i32 = 8;

/** A place in the code. */
@unmanaged
export class CodeLabel {
  /** Among the bytes that are not elastic. */
  offset: i32;
  elasticsBefore: i32;
}

@unmanaged
class Elastic {
  offset: i32;
  size: i32;
  /** Null for padding. */
  target: CodeLabel | null;
  /** The target's description of a jump, or the alignment that padding leads to. */
  detail: u32;
}

/** A field that is filled in with the distance to a label. */
@unmanaged
class Reference extends CodeLabel {
  target: CodeLabel;
  /** Set for a word of a jump table, which counts from there. */
  table: CodeLabel | null;
}

@unmanaged
class SymbolReference extends CodeLabel {
  kind: RelocationKind;
  trailingBytes: i32;
  symbol: SymbolId;
}

@unmanaged
class UnwindRow extends CodeLabel {
  depth: i32;
  landing: CodeLabel | null;
}

@unmanaged
class FrameRow extends CodeLabel {
  depth: i32;
  state: FrameState;
}

/** Writes a side table once the code's offsets are final. */
export abstract class SideTableSource {
  constructor(readonly tag: SideTableTag) {}

  abstract write(buffer: CodeBuffer, writer: ByteWriter): void;
}

export abstract class CodeBuffer {
  protected readonly bytes: ByteWriter = new ByteWriter();
  private readonly sideTables: ByteWriter = new ByteWriter();
  private elastics: Vector<Elastic> = unset<Vector<Elastic>>();
  private references: Vector<Reference> = unset<Vector<Reference>>();
  private symbols: Vector<SymbolReference> = unset<Vector<SymbolReference>>();
  private unwindRows: Vector<UnwindRow> = unset<Vector<UnwindRow>>();
  private frameRows: Vector<FrameRow> = unset<Vector<FrameRow>>();
  private firstLiteral: CodeLabel | null = null;
  private firstTable: CodeLabel | null = null;
  /** The depth of the function's whole frame, and the state that goes with it. */
  private bodyDepth: i32 = 0;
  private bodyState: FrameState = FrameState.Regular;
  /** The total size of the first so many elastics. */
  private shifts: Slice<i32> = unset<Slice<i32>>();

  /** The size of a jump to a place this far from its own start. */
  protected abstract jumpSize(detail: u32, distance: i32): i32;
  protected abstract writeJump(at: usize, detail: u32, size: i32, distance: i32): void;
  protected abstract writePadding(at: usize, size: i32): void;
  /** Fills in a field that `refer` marked, for a place this far from the field's start. */
  protected abstract writeReference(at: usize, distance: i32): void;

  /** Starts a function. `depth` is that of its first unwind row. */
  begin(depth: i32): void {
    this.bytes.length = 0;
    this.elastics = Vector.create<Elastic>();
    this.references = Vector.create<Reference>();
    this.symbols = Vector.create<SymbolReference>();
    this.unwindRows = Vector.create<UnwindRow>();
    this.frameRows = Vector.create<FrameRow>();
    this.firstLiteral = null;
    this.firstTable = null;
    this.bodyState = FrameState.Regular;
    this.addRow(depth, null);
    this.addFrameRow(depth, FrameState.Regular);
  }

  /** Has `setDepth` describe the frame with this state whenever it is that deep. */
  setBody(depth: i32, state: FrameState): void {
    this.bodyDepth = depth;
    this.bodyState = state;
  }

  describeBody(): void {
    this.describeFrame(this.bodyDepth, this.bodyState);
  }

  @inline
  newLabel(): CodeLabel {
    return allocate<CodeLabel>();
  }

  @inline
  bind(label: CodeLabel): void {
    label.offset = this.bytes.length;
    label.elasticsBefore = this.elastics.length;
  }

  /** The frame's depth in words from here on. */
  setDepth(depth: i32): void {
    if (this.unwindRows.last.depth !== depth) this.addRow(depth, null);
    this.describeFrame(depth, depth === this.bodyDepth ? this.bodyState : FrameState.Regular);
  }

  /** For debuggers alone. The depth is negative once stack arguments are popped. */
  describeFrame(depth: i32, state: FrameState): void {
    const last = this.frameRows.last;
    if (last.depth !== depth || last.state !== state) this.addFrameRow(depth, state);
  }

  /** For a call that pops arguments. Debuggers look a caller up by the last byte of its call, so the row starts there. */
  describeReturn(depth: i32): void {
    this.addFrameRow(depth, FrameState.Regular);
    this.frameRows.last.offset--;
  }

  /** Where an exception from the call that is written next resumes. Null right behind that call. */
  setLanding(landing: CodeLabel | null): void {
    this.addRow(this.unwindRows.last.depth, landing);
  }

  /** Pads with instructions that do nothing. */
  align(alignment: i32): void {
    this.addElastic(null, alignment, alignment - 1);
  }

  tableEntry(table: CodeLabel, target: CodeLabel): void {
    if (!this.firstTable) this.firstTable = table;
    this.refer(target);
    this.references.last.table = table;
    this.bytes.write<i32>(0);
  }

  literalWord(bits: i64): void {
    if (!this.firstLiteral) this.firstLiteral = this.labelHere();
    this.bytes.write<i64>(bits);
  }

  /** Like `offsetOf`, it holds only once the side tables are being written. */
  get size(): i32 {
    return this.bytes.length + this.shifts[this.elastics.length];
  }

  /** The fragment lives in the function arena. */
  finish(
    poppedBytes: i32,
    savedRegisters: u32 = 0,
    stackMaps: SideTableSource | null = null,
    origins: SideTableSource | null = null,
  ): Fragment {
    this.relax();
    const tables = this.sideTables;
    tables.length = 0;
    this.encodeUnwindRows(savedRegisters);
    this.encodeFrameRows(poppedBytes >> 3);
    if (stackMaps) this.encodeSideTable(stackMaps);
    if (origins) this.encodeSideTable(origins);
    const codeSize = this.size;
    const relocationBytes = this.symbols.length * (offsetof<Relocation>() as i32);
    const fragment = allocate<Fragment>(relocationBytes + padded(codeSize) + tables.length + sizeof<u64>());
    fragment.relocationCount = this.symbols.length;
    fragment.codeSize = codeSize;
    fragment.tablesOffset = this.firstTable ? this.offsetOf(this.firstTable!) : codeSize;
    fragment.literalsOffset = this.firstLiteral ? this.offsetOf(this.firstLiteral!) : fragment.tablesOffset;
    fragment.sideTablesSize = tables.length;
    fragment.poppedBytes = poppedBytes;
    for (let i = 0; i < this.symbols.length; i++) {
      const reference = this.symbols[i];
      fragment.relocation(i).describeField(this.offsetOf(reference), reference.kind, reference.trailingBytes);
      fragment.relocation(i).symbol = reference.symbol;
    }
    this.writeCode(fragment.code);
    memory.copy(fragment.sideTables, tables.start, tables.length);
    return fragment;
  }

  protected addJump(target: CodeLabel, detail: u32, leastSize: i32): void {
    this.addElastic(target, detail, leastSize);
  }

  /** Of the jump that was added last, if nothing has been written since. Else 0. */
  protected get detailOfLastJump(): u32 {
    for (let i = this.elastics.length - 1; i >= 0 && this.elastics[i].offset === this.bytes.length; i--) {
      if (this.elastics[i].target) return this.elastics[i].detail;
    }
    return 0;
  }

  /** Marks the field that is written next as one that refers to a label. */
  protected refer(target: CodeLabel): void {
    const reference = allocate<Reference>();
    this.bind(reference);
    reference.target = target;
    this.references.push(reference);
  }

  /** Marks the field that is written next as one for the linker. */
  protected referToSymbol(kind: RelocationKind, symbol: SymbolId, trailingBytes: i32 = 0): void {
    const reference = allocate<SymbolReference>();
    this.bind(reference);
    reference.kind = kind;
    reference.trailingBytes = trailingBytes;
    reference.symbol = symbol;
    this.symbols.push(reference);
  }

  labelHere(): CodeLabel {
    const label = this.newLabel();
    this.bind(label);
    return label;
  }

  private addRow(depth: i32, landing: CodeLabel | null): void {
    const row = allocate<UnwindRow>();
    this.bind(row);
    row.depth = depth;
    row.landing = landing;
    this.unwindRows.push(row);
  }

  private addFrameRow(depth: i32, state: FrameState): void {
    const row = allocate<FrameRow>();
    this.bind(row);
    row.depth = depth;
    row.state = state;
    this.frameRows.push(row);
  }

  private addElastic(target: CodeLabel | null, detail: u32, size: i32): void {
    const elastic = allocate<Elastic>();
    elastic.offset = this.bytes.length;
    elastic.size = size;
    elastic.target = target;
    elastic.detail = detail;
    this.elastics.push(elastic);
  }

  @inline
  offsetOf(label: CodeLabel): i32 {
    return label.offset + this.shifts[label.elasticsBefore];
  }

  /** Jumps only grow, with padding at its largest; trimming that afterwards brings nothing out of reach. */
  private relax(): void {
    const elastics = this.elastics;
    const shifts = Slice.create<i32>(elastics.length + 1);
    this.shifts = shifts;
    for (let round = 0, hasGrown = true; hasGrown; round++) {
      hasGrown = false;
      for (let i = 0; i < elastics.length; i++) shifts[i + 1] = shifts[i] + elastics[i].size;
      for (let i = 0; i < elastics.length; i++) {
        const elastic = elastics[i];
        const target = elastic.target;
        if (!target) continue;
        const distance = round < MOST_RELAXATION_ROUNDS ? this.offsetOf(target) - elastic.offset - shifts[i] : 1 << 30;
        const size = this.jumpSize(elastic.detail, distance);
        if (size <= elastic.size) continue;
        elastic.size = size;
        hasGrown = true;
      }
    }
    for (let i = 0; i < elastics.length; i++) {
      const elastic = elastics[i];
      if (!elastic.target) elastic.size = -(elastic.offset + shifts[i]) & (elastic.detail - 1);
      shifts[i + 1] = shifts[i] + elastic.size;
    }
  }

  private writeCode(code: usize): void {
    const elastics = this.elastics;
    this.bytes.reserve(this.bytes.length + (sizeof<u64>() as i32));
    const source = this.bytes.start;
    let copied = 0;
    for (let i = 0; i < elastics.length; i++) {
      const elastic = elastics[i];
      const target = elastic.target;
      const start = elastic.offset + this.shifts[i];
      // Runs between elastics are short, so whole words beat a call. What runs over is overwritten, or falls in the slack.
      for (let at = copied; at < elastic.offset; at += 8)
        store<u64>(code + at + this.shifts[i], load<u64>(source + at));
      copied = elastic.offset;
      if (target) this.writeJump(code + start, elastic.detail, elastic.size, this.offsetOf(target) - start);
      else this.writePadding(code + start, elastic.size);
    }
    const end = code + this.bytes.length + this.shifts[elastics.length];
    memory.copy(end - (this.bytes.length - copied), source + copied, this.bytes.length - copied);
    store<u64>(end, 0);

    for (let i = 0; i < this.references.length; i++) {
      const reference = this.references[i];
      const at = this.offsetOf(reference);
      const table = reference.table;
      if (table) store<i32>(code + at, this.offsetOf(reference.target) - this.offsetOf(table));
      else this.writeReference(code + at, this.offsetOf(reference.target) - at);
    }
  }

  private encodeUnwindRows(savedRegisters: u32): void {
    const writer = this.sideTables;
    const header = this.beginSideTable();
    writer.unsignedLeb(savedRegisters);
    for (let i = 0, previous = 0; i < this.unwindRows.length; i++) {
      const row = this.unwindRows[i];
      writer.unsignedLeb(this.offsetOf(row) - previous);
      const landing = row.landing;
      writer.unsignedLeb((row.depth << 1) | i32(landing !== null));
      if (landing) writer.unsignedLeb(this.offsetOf(landing));
      previous = this.offsetOf(row);
    }
    this.endSideTable(header, SideTableTag.UnwindRows);
  }

  private encodeFrameRows(poppedWords: i32): void {
    const writer = this.sideTables;
    const header = this.beginSideTable();
    const rows = this.frameRows;
    for (let i = 0, previous = 0; i < rows.length; i++) {
      const offset = this.offsetOf(rows[i]);
      if (i + 1 < rows.length && this.offsetOf(rows[i + 1]) === offset) continue;
      writer.unsignedLeb(offset - previous);
      writer.unsignedLeb(((rows[i].depth + poppedWords) << FRAME_STATE_BITS) | rows[i].state);
      previous = offset;
    }
    this.endSideTable(header, SideTableTag.FrameRows);
  }

  private encodeSideTable(source: SideTableSource): void {
    const header = this.beginSideTable();
    source.write(this, this.sideTables);
    this.endSideTable(header, source.tag);
  }

  /** Returns the header's offset. */
  private beginSideTable(): i32 {
    const header = this.sideTables.length;
    this.sideTables.extend(offsetof<SideTable>() as i32);
    return header;
  }

  private endSideTable(header: i32, tag: SideTableTag): void {
    const writer = this.sideTables;
    const table = changetype<SideTable>(writer.start + header);
    table.tag = tag;
    table.size = (writer.start + writer.length - table.start) as i32;
    while (writer.length !== padded(writer.length)) writer.byte(0);
  }
}
