// Liveness in one sweep, for the quick allocator: each value gets one span of positions with no holes, from its
// definition to its last use, and on through the loops around that use which begin later than the value.

import { Loop } from "../../ir/flow/block";
import { Type } from "../../ir/graph/type";
import { allocate } from "../../support/arena";
import { Slice, Vector } from "../../support/vector";
import { MachineBlock, MachineCode } from "../machine/code";
import { DEFINES, Operand, Position, VirtualRegister } from "../machine/instruction";
import { Location, NO_LOCATION } from "../machine/location";

@unmanaged
export class Span {
  value: VirtualRegister;
  block: MachineBlock;
  /** Just past the last use, or 0 if there is none. `throughLoop` is not counted until `close`. */
  end: Position;
  throughLoop: Loop | null;
  /** Where the value is now: in either, or in both. */
  register: Location;
  slot: Location;
  private typeCode: u8;
  isGlobal: bool;

  @inline
  static create(definition: Operand, block: MachineBlock): Span {
    const span = allocate<Span>();
    span.value = definition.value;
    span.typeCode = definition.type as u8;
    span.block = block;
    return span;
  }

  @inline
  get type(): Type {
    return this.typeCode as Type;
  }

  @inline
  get place(): Location {
    return this.register !== NO_LOCATION ? this.register : this.slot;
  }

  /** A loop's end has no position until the sweep is over. */
  @inline
  close(code: MachineCode): void {
    const loop = this.throughLoop;
    if (loop) this.end = max(this.end, code.blocks[loop.header.index + loop.blockCount - 1].end);
  }
}

/** By virtual register. Also gives the blocks their positions. */
export function findSpans(code: MachineCode): Slice<Span> {
  const spans = Slice.create<Span>(code.valueCount);
  // The loops around the block at hand, from the outermost.
  const nest = Vector.create<Loop>();
  for (let i = 0, position = 0; i < code.blocks.length; i++) {
    const block = code.blocks[i];
    nest.length = block.flow.loop.depth - i32(block.flow.isLoopHeader);
    if (block.flow.isLoopHeader) nest.push(block.flow.loop);
    block.start = position;
    for (let phi = block.phis; phi !== null; phi = phi!.next) spans[phi.value] = Span.create(phi, block);
    for (let instruction = block.instructions; instruction !== null; instruction = instruction!.next) {
      position += 2;
      for (let operand = instruction.operands; operand !== null; operand = operand!.next) {
        if (operand.is(DEFINES)) spans[operand.value] = Span.create(operand, block);
        else if (operand.location === NO_LOCATION) extend(spans[operand.value], block, position + 1, nest);
      }
    }
    position += 2;
    block.end = position;
    for (let input = block.phiInputs; input !== null; input = input!.next) {
      if (input.location === NO_LOCATION) extend(spans[input.value], block, position, nest);
    }
  }
  return spans;
}

/** @inline */
function extend(span: Span, block: MachineBlock, end: Position, nest: Vector<Loop>): void {
  span.end = end;
  if (span.block === block) return;
  span.isGlobal = true;
  const home = span.block.flow.index;
  if (block.flow.loop.header.index > home) span.throughLoop = outermostBehind(nest, home);
}

/** The first loop whose header comes after a block. */
function outermostBehind(nest: Vector<Loop>, blockIndex: i32): Loop {
  let low = 0;
  for (let high = nest.length - 1; low < high; ) {
    const middle = (low + high) >> 1;
    if (nest[middle].header.index > blockIndex) high = middle;
    else low = middle + 1;
  }
  return nest[low];
}
