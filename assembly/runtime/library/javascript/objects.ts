// A guest's objects in JavaScript. Their references come in cells, since a number cannot hold one.

import { Context } from "../../../model/abi/context";
import { ANCESTORS_OFFSET, DEPTH_OFFSET, LayoutKind } from "../../../model/abi/heap";
import { TypeRecord } from "../../../model/abi/instance";
import { Trap } from "../../../model/abi/trap";
import { HeapType, mayBeSubtype } from "../../../model/abi/type-bits";
import { handleOf } from "../../heap/handles";
import { layoutOf, tagged } from "../../heap/objects";
import { Address, callCode, currentContext, load32, load64, trap } from "../../intrinsics";
import { Extern } from "../../store/records";
import { presentType } from "../../store/types";
import { addressOf } from "../../support/records";
import { growBy, reference_release, setElement, setGlobal } from "../storage";

export function js_table_grow(item: Extern, count: u64, cell: Address): i64 {
  return growBy(item, count, load64(cell));
}

export function js_table_set(item: Extern, index: u64, cell: Address): Trap {
  return setElement(item, index, load64(cell));
}

export function js_global_set(item: Extern, cell: Address): Trap {
  return setGlobal(item, cell);
}

/** `bits` is the lower half of an object's reference. */
export function js_release_object(context: Context, bits: u64): void {
  reference_release(context, tagged(bits as u32));
}

/** Whether an object is of a type, which is `type` if that is not null, and else has an abstract type's code. */
export function js_object_has_type(context: Context, bits: u64, code: u64, type: TypeRecord | null): u64 {
  const base = context.store.heap!.base;
  const layout = layoutOf(base, handleOf(context.store, tagged(bits as u32))!.reference);
  if (type === null) {
    const own = layout.kind >= LayoutKind.NumberArray ? HeapType.Array : HeapType.Struct;
    return u64(mayBeSubtype(own, code as i32));
  }
  const bound = presentType(type);
  const isDeepEnough = (load32(addressOf(layout) + DEPTH_OFFSET) as u64) >= bound.depth;
  return u64(isDeepEnough && (load32(addressOf(layout) + ANCESTORS_OFFSET + bound.depth * 4) as u64) === bound.header);
}

/** Under `js_enter`. Leaves only live objects, all old and with no gaps between them. */
export function js_collect(): void {
  const store = currentContext().store;
  const heap = store.heap;
  if (heap === null || store.collector === 0) return;
  heap.mustCompact = true;
  callCode(addressOf(heap), 0, 0, store.collector);
  if (heap.denseStart === 0) trap(Trap.OutOfResources);
}
