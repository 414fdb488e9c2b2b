// Gives a module's types their layouts, and makes the objects of its constant expressions. Those are old from the start,
// so that nothing is collected until the module's globals, tables and segments hold them.

import { ConstructionKind } from "../../model/abi/construction";
import { ConstructionDescriptor, LayoutDescriptor, OperandDescriptor } from "../../model/abi/descriptors";
import {
  ANCESTORS_OFFSET,
  alignObject,
  DEPTH_OFFSET,
  LAYOUTS_START,
  LayoutKind,
  LEAST_ANCESTORS,
  LENGTH_OFFSET,
  NURSERY_START,
  OLD_START,
} from "../../model/abi/heap";
import { InstanceHeader } from "../../model/abi/instance-header";
import { Trap } from "../../model/abi/trap";
import { evaluate } from "../instance";
import { Address, copyForward, load32, load64, spawnsThreads, store8, store16, store32, store64 } from "../intrinsics";
import { LENDS_LOW_ADDRESSES } from "../os/index";
import { thisProgram } from "../program";
import { giveUp } from "../report/print";
import { openRoom } from "../store/room";
import { supertypesOf, typesOf } from "../store/types";
import { addressOf } from "../support/records";
import { arrayFill } from "./arrays";
import { boxInPlace, externFromAny } from "./boxes";
import { allocateLarge, LARGE_OBJECT_BYTES, MOST_OBJECT_BYTES } from "./large-objects";
import { arrayBytes, layoutAt, storeReference } from "./objects";
import { Heap } from "./records";
import { allocateOld, ensureHeap, NO_ROOM_FOR_HEAP } from "./spaces";

/** Reached only through a module's descriptor, so that no other links the heap. */
export function defineObjects(instance: InstanceHeader): Trap {
  const objects = instance.module.objects.target;
  const heap = ensureHeap(instance.context.store, LENDS_LOW_ADDRESSES && objects.layoutsEnd !== 0 && !spawnsThreads());
  if (heap === null) giveUp(NO_ROOM_FOR_HEAP);
  if (thisProgram().stressesCollector) heap!.isStressed = true;
  if (!defineLayouts(heap!, instance)) return Trap.OutOfResources;
  if (objects.staticEnd > OLD_START) {
    if (allocateOld(heap!, objects.staticEnd - OLD_START) === 0) return Trap.OutOfResources;
    heap!.staticEnd = objects.staticEnd;
  }
  for (const construction of objects.constructions) {
    if (!construct(heap!, instance, construction)) return Trap.OutOfResources;
  }
  return Trap.None;
}

/** Zeroed room among the layouts, as a header, or 0. */
function allocateLayout(heap: Heap, bytes: u32): u32 {
  const header = heap.layoutsTop;
  const end = header + alignObject(bytes);
  if (end > NURSERY_START - LAYOUTS_START || !openRoom(heap.base + LAYOUTS_START, header, end)) return 0;
  heap.layoutsTop = end;
  return header;
}

/** False for a lack of memory. */
export function defineLayouts(heap: Heap, instance: InstanceHeader): bool {
  const objects = instance.module.objects.target;
  const isClosed = objects.layoutsEnd !== 0;
  if (isClosed && allocateLayout(heap, objects.layoutsEnd - heap.layoutsTop) === 0) return false;
  for (const descriptor of objects.layouts) {
    if (isClosed ? !fillLayout(heap, descriptor.header, descriptor) : !internLayout(heap, instance, descriptor))
      return false;
  }
  return true;
}

/** Equal types of all the modules in a store have one header. */
function internLayout(heap: Heap, instance: InstanceHeader, descriptor: LayoutDescriptor): bool {
  const type = typesOf(instance)[descriptor.typeIndex];
  if (type.header === 0) {
    const depth = type.depth as u32;
    const header = allocateLayout(heap, ANCESTORS_OFFSET + max(depth + 1, LEAST_ANCESTORS) * 4);
    if (header === 0 || !fillLayout(heap, header, descriptor)) return false;
    const layout = addressOf(layoutAt(heap.base, header));
    type.header = header;
    store32(layout + DEPTH_OFFSET, depth);
    for (let i: u32 = 0; i <= depth; i++)
      store32(layout + ANCESTORS_OFFSET + i * 4, supertypesOf(type)[i].header as u32);
  }
  store32(addressOf(instance) + descriptor.header, type.header as u32);
  return true;
}

function fillLayout(heap: Heap, header: u32, descriptor: LayoutDescriptor): bool {
  const layout = layoutAt(heap.base, header);
  const masks = descriptor.references;
  layout.kind = descriptor.kind;
  layout.bytes = descriptor.bytes;
  if (descriptor.kind === LayoutKind.Struct) layout.references = load64(masks.start);
  if (descriptor.kind !== LayoutKind.LongStruct) return true;
  const copy = allocateLayout(heap, masks.length * 4);
  layout.references = LAYOUTS_START + copy;
  if (copy !== 0) copyForward(heap.base + layout.references, masks.start, masks.length * 4);
  return copy !== 0;
}

/** False for a lack of memory. */
function construct(heap: Heap, instance: InstanceHeader, construction: ConstructionDescriptor): bool {
  const kind = construction.kind;
  const first = construction.operands.length > 0 ? evaluate(instance, construction.operands[0]) : 0;
  let result = first;
  if (kind === ConstructionKind.I31) {
    result = (((first as u32) << 1) | 1) as u64;
  } else if (kind === ConstructionKind.ExternFromAny) {
    result = externFromAny(heap.base, first as u32);
  } else if (kind === ConstructionKind.AnyFromExtern) {
    result = boxInPlace(heap.store, first) as u64;
    if ((result as i64) < 0) return false;
  } else if (kind !== ConstructionKind.Copy) {
    result = makeObject(heap, instance, construction, first as u32);
    if (result === 0) return false;
  }
  store64(addressOf(instance) + construction.place, result);
  return true;
}

/** Gives 0 for a lack of memory. `length` is that of an array. */
function makeObject(heap: Heap, instance: InstanceHeader, construction: ConstructionDescriptor, length: u32): u32 {
  const base = heap.base;
  const operands = construction.operands;
  const isClosed = instance.module.objects.target.layoutsEnd !== 0;
  const header = isClosed ? construction.header : load32(addressOf(instance) + construction.header);
  const layout = layoutAt(base, header);
  const bytes = construction.kind === ConstructionKind.Struct ? (layout.bytes as u64) : arrayBytes(layout, length);
  let object = construction.address;
  if (object === 0 && bytes < (LARGE_OBJECT_BYTES as u64)) object = allocateOld(heap, alignObject(bytes as u32));
  else if (object === 0 && bytes <= MOST_OBJECT_BYTES) object = allocateLarge(heap, bytes as u32);
  if (object === 0) return 0;
  store32(base + object, header);
  if (construction.kind !== ConstructionKind.FilledArray) {
    for (const operand of operands) storeOperand(base, object + operand.offset, operand, evaluate(instance, operand));
    return object;
  }
  store32(base + object + LENGTH_OFFSET, length);
  const high = operands.length > 2 ? evaluate(instance, operands[2]) : 0;
  if (operands.length > 1) arrayFill(base, object, 0, evaluate(instance, operands[1]), high, length);
  return object;
}

function storeOperand(base: Address, field: u32, operand: OperandDescriptor, value: u64): void {
  if (operand.isReference !== 0) storeReference(base, field, value as u32);
  else if (operand.bytes === 8) store64(base + field, value);
  else if (operand.bytes === 4) store32(base + field, value as u32);
  else if (operand.bytes === 2) store16(base + field, value as u32);
  else store8(base + field, value as u32);
}
