// Gives each group that is in memory somewhere one slot. Groups share a slot if one has ended before the other begins.

import { Type } from "../graph/type";
import { Position } from "../machine/instruction";
import { Location, LocationKind, locationOf, NO_LOCATION, RegisterClass, wordsOf } from "../machine/location";
import { allocate } from "../support/arena";
import { Vector } from "../support/vector";
import { Timeline } from "./timeline";

/** Probing more slots makes smaller frames, and takes quadratic time in the end. */
const MOST_PROBES: i32 = 32;

/** Slots for one size and class. Keeping classes apart keeps each cycle of moves within one. */
@unmanaged
class SlotPool {
  private slots: Vector<Location>;
  private busyUntil: Vector<Position>;
  private nextProbe: i32;

  static create(): SlotPool {
    const pool = allocate<SlotPool>();
    pool.slots = Vector.create<Location>();
    pool.busyUntil = Vector.create<Position>();
    return pool;
  }

  /** `NO_LOCATION` if none was found. The first slots are tried first while there are few: they have short offsets. */
  reuse(start: Position, end: Position): Location {
    const count = this.slots.length;
    if (count <= MOST_PROBES) this.nextProbe = 0;
    for (let probes = min(count, MOST_PROBES); probes > 0; probes--) {
      const index = this.nextProbe;
      this.nextProbe = index + 1 === count ? 0 : index + 1;
      if (this.busyUntil[index] > start) continue;
      this.busyUntil[index] = end;
      return this.slots[index];
    }
    return NO_LOCATION;
  }

  add(slot: Location, end: Position): void {
    this.slots.push(slot);
    this.busyUntil.push(end);
  }
}

export function assignSlots(timeline: Timeline): void {
  const code = timeline.code;
  const general = SlotPool.create();
  const floats = SlotPool.create();
  const vectors = SlotPool.create();
  for (let i = 0; i < timeline.lifetimes.length; i++) {
    const lifetime = timeline.lifetimes[i];
    const group = lifetime.group;
    if (!group.isSpilled || group.slot !== NO_LOCATION) continue;
    const pool =
      group.registerClass === RegisterClass.General ? general : lifetime.type === Type.V128 ? vectors : floats;
    group.slot = pool.reuse(lifetime.definition.position, group.end);
    if (group.slot !== NO_LOCATION) continue;
    group.slot = locationOf(LocationKind.Slot, code.slotWords);
    code.slotWords += wordsOf(lifetime.type);
    pool.add(group.slot, group.end);
  }
}
