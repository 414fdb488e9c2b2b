// Writes what a backtrace needs to place an instruction, in the format of model/abi/positions.ts.

import { CHANGES_FRAME, HAS_LINES, OUTERMOST } from "../../model/abi/positions";
import { Namespace, Routine } from "../../model/source";
import { ByteWriter } from "../../support/byte-writer";
import { MOST_LEB_BYTES, putUnsigned } from "../../support/leb";
import { ABSENT, keyOf, NumberMap } from "../../support/number-map";
import { makePrintable, NO_TEXT, Utf8Text } from "../../support/utf8-text";
import { CodeLayout, Placement } from "../code-layout";
import { demangleRust } from "../demangling/rust";
import { Frame, FrameKind, Locator } from "./locator";

const MOST_ROW_BYTES: i32 = 6 * MOST_LEB_BYTES;

export class PositionTables {
  readonly bytes: ByteWriter = new ByteWriter();
  /** These two give offsets in `bytes`. */
  private readonly files: NumberMap = new NumberMap();
  private readonly names: NumberMap = new NumberMap();

  // The function at hand. Its rows wait here, while its frames and new texts go to `bytes`.
  private readonly rows: ByteWriter = new ByteWriter();
  private placement: Placement | null = null;
  private base: i32 = 0;
  private hasLines: bool = false;
  private isInformative: bool = false;
  private codeOffset: i32 = 0;
  private record: i32 = 0;
  private offset: u32 = 0;
  private file: Utf8Text = NO_TEXT;
  private line: u32 = 0;

  /** Offset 0 stands for no text and no table. */
  constructor(private readonly layout: CodeLayout) {
    this.bytes.byte(0);
  }

  begin(placement: Placement, hasLines: bool): void {
    this.placement = placement;
    this.rows.length = 0;
    this.base = this.bytes.length - 1;
    this.hasLines = hasLines;
    this.isInformative = false;
    this.codeOffset = -1;
    this.record = OUTERMOST;
    this.offset = 0;
    this.file = NO_TEXT;
    this.line = 0;
  }

  @inline
  addRow(locator: Locator): void {
    const rows = this.rows;
    const record = locator.frame === locator.outermost ? OUTERMOST : this.recordOf(locator.frame);
    const changes = record !== this.record || locator.file !== this.file;
    const codeOffset = locator.origins.offset;
    const offset = locator.offset;
    let at = putUnsigned(
      rows.room(MOST_ROW_BYTES),
      ((codeOffset - this.codeOffset) << 1) | (changes ? CHANGES_FRAME : 0),
    );
    if (changes) {
      at = putUnsigned(at, record);
      if (this.hasLines) at = putUnsigned(at, this.offsetOfFile(locator.file));
      this.record = record;
      this.file = locator.file;
    }
    at = putStep(at, offset - this.offset);
    if (this.hasLines) {
      at = putUnsigned(putStep(at, locator.line - this.line), locator.column);
      this.line = locator.line;
    }
    rows.endAt(at);
    if (changes || offset !== 0) this.isInformative = true;
    this.codeOffset = codeOffset;
    this.offset = offset;
  }

  /** Returns the table's offset, or 0 if it would say nothing. */
  end(): i32 {
    if (!this.isInformative) return 0;
    const bytes = this.bytes;
    const table = bytes.length;
    bytes.unsignedLeb(((table - this.base) << 1) | (this.hasLines ? HAS_LINES : 0));
    if (this.hasLines) bytes.unsignedLeb(this.base);
    bytes.bytes(this.rows.start, this.rows.length);
    bytes.byte(0);
    return table;
  }

  /** The depth of frames is bounded. */
  private recordOf(frame: Frame): i32 {
    const parent = frame.parent;
    if (frame.record !== 0 || !parent) return frame.record;
    const outer = this.recordOf(parent);
    frame.record = outer;
    if (frame.kind === FrameKind.Block) return outer;
    const bytes = this.bytes;
    const name = frame.kind === FrameKind.InlinedByProducer ? this.offsetOfName(frame.routine!) : 0;
    const file = this.offsetOfFile(frame.callFile);
    frame.record = bytes.length - this.base;
    bytes.unsignedLeb(outer);
    bytes.endAt(putStep(bytes.room(MOST_LEB_BYTES), this.stepTo(frame.body.functionIndex)));
    bytes.unsignedLeb(frame.callOffset);
    if (this.hasLines) {
      bytes.unsignedLeb(name);
      bytes.unsignedLeb(file);
      bytes.unsignedLeb(frame.callLine);
      bytes.unsignedLeb(frame.callColumn);
    }
    return frame.record;
  }

  /** From the code range of the function at hand to that of another in its module. */
  private stepTo(functionIndex: i32): i32 {
    const own = this.placement!;
    const layout = this.layout;
    return layout.placementIndexAt(own.owner!.functionAddresses[functionIndex]) - layout.placementIndexAt(own.address);
  }

  private offsetOfFile(file: Utf8Text): i32 {
    if (file === NO_TEXT) return 0;
    const known = this.files.get(keyOf(file));
    if (known !== ABSENT) return known;
    const offset = this.files.add(keyOf(file), this.bytes.length);
    file.writeTo(this.bytes);
    return offset;
  }

  /** Rust's mangled names tell what an `impl` is for, which its namespaces do not. */
  private offsetOfName(routine: Routine): i32 {
    const known = this.names.get(keyOf(routine));
    if (known !== ABSENT) return known;
    const bytes = this.bytes;
    const offset = this.names.add(keyOf(routine), bytes.length);
    if (demangleRust(routine.linkageName.start, routine.linkageName.size, bytes)) {
      makePrintable(bytes, offset);
    } else {
      writeQualifier(bytes, routine.namespace);
      bytes.bytes(routine.name.start, routine.name.size);
    }
    bytes.byte(0);
    return offset;
  }
}

/** @inline */
function putStep(at: usize, step: i32): usize {
  return putUnsigned(at, (step << 1) ^ (step >> 31));
}

function writeQualifier(out: ByteWriter, namespace: Namespace | null): void {
  if (!namespace) return;
  writeQualifier(out, namespace.outer);
  out.bytes(namespace.name.start, namespace.name.size);
  out.ascii("::");
}
