// The slots of a frame. Values share one if the first has ended before the second begins.

import { Type } from "../../ir/graph/type";
import { allocate } from "../../support/arena";
import { Vector } from "../../support/vector";
import { MachineCode } from "../machine/code";
import { Position } from "../machine/instruction";
import { classOfType, indexOf, Location, LocationKind, locationOf, RegisterClass, wordsOf } from "../machine/location";

/** Probing more slots makes smaller frames, and takes quadratic time in the end. */
const MOST_PROBES: i32 = 32;

/** Slots for one size and class. Keeping classes apart keeps each cycle of moves within one. */
@unmanaged
class SlotPool {
  slots: Vector<Location>;
  nextProbe: i32;

  static create(): SlotPool {
    const pool = allocate<SlotPool>();
    pool.slots = Vector.create<Location>();
    return pool;
  }
}

/** Requests come in the order of their starts. */
@unmanaged
export class SpillSlots {
  private code: MachineCode;
  /** By the first word of each slot. */
  private busyUntil: Vector<Position>;
  private general: SlotPool;
  private floats: SlotPool;
  private vectors: SlotPool;

  static create(code: MachineCode): SpillSlots {
    const slots = allocate<SpillSlots>();
    slots.code = code;
    slots.busyUntil = Vector.create<Position>();
    slots.general = SlotPool.create();
    slots.floats = SlotPool.create();
    slots.vectors = SlotPool.create();
    return slots;
  }

  /** The first slots are tried first while there are few: they have short offsets. */
  take(type: Type, start: Position, end: Position): Location {
    const isGeneral = classOfType(type) === RegisterClass.General;
    const pool = isGeneral ? this.general : type === Type.V128 ? this.vectors : this.floats;
    const count = pool.slots.length;
    let next = count <= MOST_PROBES ? 0 : pool.nextProbe;
    for (let probes = min(count, MOST_PROBES); probes > 0; probes--) {
      const slot = pool.slots[next];
      next = next + 1 === count ? 0 : next + 1;
      pool.nextProbe = next;
      if (this.tryTaking(slot, start, end)) return slot;
    }
    const slot = locationOf(LocationKind.Slot, this.code.slotWords);
    this.code.slotWords += wordsOf(type);
    this.busyUntil.repeat(end, wordsOf(type));
    pool.slots.push(slot);
    return slot;
  }

  @inline
  tryTaking(slot: Location, start: Position, end: Position): bool {
    if (this.busyUntil[indexOf(slot)] > start) return false;
    this.busyUntil[indexOf(slot)] = end;
    return true;
  }
}
