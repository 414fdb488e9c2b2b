// Where in its source each part of a function's code comes from: `SideTableTag.Origins`, gathered as the code is
// written, and read back.

import { Graph } from "../../ir/graph/graph";
import { Origin } from "../../ir/graph/node";
import { unset } from "../../support/arena";
import { ByteReader } from "../../support/byte-reader";
import { ByteWriter } from "../../support/byte-writer";
import { MOST_LEB_BYTES, putSigned, putUnsigned } from "../../support/leb";
import { RecordList } from "../../support/record-list";
import { CodeBuffer, CodeLabel, SideTableSource } from "./code-buffer";
import { Fragment, SideTableTag } from "./fragment";

@unmanaged
class OriginRow extends CodeLabel {
  origin!: Origin;
  /** 1 or 0. */
  mayTrap!: i32;
}

export class OriginTable extends SideTableSource {
  private graph: Graph = unset<Graph>();
  private frameBaseSlot: i32 = 0;
  private readonly rows: RecordList<OriginRow> = new RecordList<OriginRow>();
  /** Of the last row. */
  current: Origin = 0;

  constructor() {
    super(SideTableTag.Origins);
  }

  /** The buffer is still empty. */
  begin(buffer: CodeBuffer, graph: Graph, frameBaseSlot: i32): void {
    this.graph = graph;
    this.frameBaseSlot = frameBaseSlot;
    this.rows.truncate(0);
    this.current = -1;
    this.add(buffer, 0, true);
  }

  /** For the code that is written next. */
  @inline
  add(buffer: CodeBuffer, origin: Origin, mayTrap: bool): void {
    if (origin !== this.current) {
      const row = this.rows.add();
      buffer.bind(row);
      row.origin = origin;
      row.mayTrap = 0;
      this.current = origin;
    }
    this.rows.last.mayTrap |= i32(mayTrap);
  }

  write(buffer: CodeBuffer, writer: ByteWriter): void {
    const inlinings = this.graph.inlinings;
    const rows = this.rows;
    writer.unsignedLeb(this.frameBaseSlot);
    writer.unsignedLeb(inlinings.length);
    for (let i = 0; i < inlinings.length; i++) {
      writer.unsignedLeb(inlinings[i].functionIndex);
      writer.unsignedLeb(inlinings[i].firstOrigin);
      writer.unsignedLeb(inlinings[i].callSite);
    }
    const count = rows.length;
    let at = writer.room(count * 2 * MOST_LEB_BYTES);
    for (let i = 0, offset = 0, previousOffset = 0, previousOrigin = 0; i < count; i++) {
      const next = i + 1 < count ? buffer.offsetOf(rows.at(i + 1)) : buffer.size;
      if (next === offset) continue;
      const origin = rows.at(i).origin;
      at = putUnsigned(at, ((offset - previousOffset) << 1) | rows.at(i).mayTrap);
      at = putSigned(at, origin - previousOrigin);
      previousOffset = offset;
      previousOrigin = origin;
      offset = next;
    }
    writer.endAt(at);
  }
}

/** A function whose body lies in place of a call. Its origins end where those of the next begin. */
@unmanaged
export class InlinedBody {
  firstOrigin!: Origin;
  functionIndex!: i32;
  /** It lies in the function's own code, or in an earlier body. */
  callSite!: Origin;
}

export const OWN_CODE: i32 = -1;

export class OriginReader {
  frameBaseSlot: i32 = 0;
  readonly bodies: RecordList<InlinedBody> = new RecordList<InlinedBody>();
  /** The row at hand, which holds up to the next one's offset. None is empty. */
  offset: u32 = 0;
  origin: Origin = 0;
  /** Or call, so that a backtrace may show it. */
  mayTrap: bool = false;
  private readonly reader: ByteReader = new ByteReader();
  private lastBody: i32 = 0;

  /** Whether the fragment has origins. It then stands before the first row. */
  open(fragment: Fragment): bool {
    const table = fragment.sideTable(SideTableTag.Origins);
    if (!table) return false;
    const reader = this.reader.open(table.start, table.size, 0);
    this.frameBaseSlot = reader.unsigned32();
    this.bodies.truncate(0);
    for (let left = reader.unsigned32(); left > 0 && !reader.atEnd; left--) {
      const body = this.bodies.add();
      body.functionIndex = reader.unsigned32();
      body.firstOrigin = reader.unsigned32();
      body.callSite = reader.unsigned32();
    }
    this.offset = 0;
    this.origin = 0;
    return true;
  }

  /** Goes to the next row, if there is one. */
  @inline
  next(): bool {
    const reader = this.reader;
    if (reader.atEnd) return false;
    const step = reader.unsigned32();
    this.offset += step >> 1;
    this.mayTrap = (step & 1) !== 0;
    this.origin += reader.signed(32) as i32;
    return true;
  }

  /** Where the origins of a body, or of `OWN_CODE`, end. */
  endOf(body: i32): Origin {
    return body + 1 < this.bodies.length ? this.bodies.at(body + 1).firstOrigin : i32.MAX_VALUE;
  }

  /** An index of `bodies`, or `OWN_CODE`. */
  @inline
  bodyAt(origin: Origin): i32 {
    const bodies = this.bodies;
    if (bodies.length === 0 || origin < bodies.at(0).firstOrigin) return OWN_CODE;
    this.lastBody = bodies.search(origin, this.lastBody);
    return this.lastBody;
  }
}
