// Gathers a function's stack maps as its code is written, and encodes them as `SideTableTag.StackMaps` describes.

import { allocate, unset } from "../../support/arena";
import { ByteWriter } from "../../support/byte-writer";
import { Vector } from "../../support/vector";
import { MachineCode, StackMap } from "./code";
import { CodeBuffer, CodeLabel, SideTableSource } from "./code-buffer";
import { SideTableTag } from "./fragment";
import { firstReservedWord } from "./frame-areas";
import { Position } from "./instruction";
import { indexOf, isRegister, Location, RegisterSet, registerOf } from "./location";

@unmanaged
class Safepoint {
  returnAddress: CodeLabel;
  map: StackMap;
}

export class StackMapTable extends SideTableSource {
  private code: MachineCode = unset<MachineCode>();
  private safepoints: Vector<Safepoint> = unset<Vector<Safepoint>>();
  /** Holds one map until its size is known. */
  private readonly mapBytes: ByteWriter = new ByteWriter();

  constructor() {
    super(SideTableTag.StackMaps);
  }

  begin(code: MachineCode): void {
    this.code = code;
    this.safepoints = Vector.create<Safepoint>();
  }

  get isEmpty(): bool {
    const graph = this.code.schedule.graph;
    return this.safepoints.length + graph.frameReferences + graph.frameExternals === 0;
  }

  /** The call for the instruction at `position` has just been written. */
  add(buffer: CodeBuffer, position: Position): void {
    const maps = this.code.stackMaps;
    const map = maps ? maps[position >> 1] : null;
    if (!map) return;
    const safepoint = allocate<Safepoint>();
    safepoint.returnAddress = buffer.labelHere();
    safepoint.map = map;
    this.safepoints.push(safepoint);
  }

  write(buffer: CodeBuffer, writer: ByteWriter): void {
    const graph = this.code.schedule.graph;
    const safepoints = this.safepoints;
    writer.unsignedLeb(firstReservedWord(this.code));
    writer.unsignedLeb(graph.frameReferences);
    writer.unsignedLeb(graph.frameExternals);
    for (let i = 0, previous = 0; i < safepoints.length; i++) {
      const offset = buffer.offsetOf(safepoints[i].returnAddress);
      writer.unsignedLeb(offset - previous);
      previous = offset;
      if (i > 0 && safepoints[i].map === safepoints[i - 1].map) writer.byte(0);
      else this.writeMap(writer, safepoints[i].map);
    }
    writer.byte(0);
  }

  private writeMap(writer: ByteWriter, map: StackMap): void {
    this.mapBytes.length = 0;
    this.writeLocations(map.references);
    if (map.externals.length > 0) this.writeLocations(map.externals);
    writer.unsignedLeb(this.mapBytes.length);
    writer.bytes(this.mapBytes.start, this.mapBytes.length);
  }

  /** They are in order, the registers first. */
  private writeLocations(locations: Vector<Location>): void {
    let registers: RegisterSet = 0;
    let next = 0;
    for (; next < locations.length && isRegister(locations[next]); next++)
      registers |= 1 << registerOf(locations[next]);
    this.mapBytes.unsignedLeb(registers);
    this.mapBytes.unsignedLeb(locations.length - next);
    for (let previous = 0; next < locations.length; next++) {
      const word = this.code.outgoingWords + indexOf(locations[next]);
      this.mapBytes.unsignedLeb(word - previous);
      previous = word;
    }
  }
}
