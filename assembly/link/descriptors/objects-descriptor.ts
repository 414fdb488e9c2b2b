// Writes what the runtime needs of a module's objects: the layouts of its types, the steps of its constant expressions,
// and its roots.

import { InstanceLayout } from "../../frontend/wasm/instance/instance-layout";
import { closedHeader, Shape, storedBytes, storedType } from "../../frontend/wasm/instance/shapes";
import { isExternal, storageOf } from "../../frontend/wasm/module/gc-types";
import {
  Construction,
  DefinedType,
  definesObjects,
  ElementSegment,
  Initializer,
  InitializerKind,
  Module,
  NO_INDEX,
  ValueType,
} from "../../frontend/wasm/module/module";
import { machineType } from "../../frontend/wasm/scan/opcodes";
import { isTraced, Type } from "../../ir/graph/type";
import { ConstructionKind } from "../../model/abi/construction";
import {
  ConstructionDescriptor,
  LayoutDescriptor,
  ModuleDescriptor,
  ObjectsDescriptor,
  OperandDescriptor,
  Place,
  RootDescriptor,
} from "../../model/abi/descriptors";
import {
  ELEMENTS_OFFSET,
  FIRST_TYPE_HEADER,
  LAYOUT_BYTES,
  LENGTH_OFFSET,
  SLOT_BYTES,
  SLOTS_PER_MASK,
} from "../../model/abi/heap";
import { HeapType } from "../../model/abi/type-bits";
import { PlacedModule } from "../code-layout";
import { RecordOffset, RecordWriter } from "./record-writer";

/** Writes any constant but the upper half of a vector. */
export abstract class ConstantWriter {
  abstract writeConstant(constant: RecordOffset, initializer: Initializer): void;
  abstract writeUpperHalf(constant: RecordOffset, initializer: Initializer): void;
}

class Root {
  constructor(
    readonly place: Place,
    readonly isTable: bool,
    readonly type: ValueType,
    readonly dropped: Place,
  ) {}
}

export class ObjectsDescriber {
  private readonly module: Module;
  private readonly layout: InstanceLayout;
  private readonly roots: Root[] = [];
  /** The module's own, and then those for the items of its segments. */
  private readonly constructions: Construction[];

  constructor(
    private readonly records: RecordWriter,
    private readonly placed: PlacedModule,
  ) {
    this.module = placed.compiled.module;
    this.layout = placed.compiled.layout;
    this.constructions = placed.compiled.module.constructions.slice();
  }

  /** Makes a constructed item of a passive segment a root, until that is dropped. Returns what stands for it. */
  keep(item: Initializer, segment: ElementSegment, dropped: Place): Initializer {
    const index = this.constructions.push(new Construction(ConstructionKind.Copy, NO_INDEX, [item])) - 1;
    this.roots.push(new Root(this.layout.construction(index), false, segment.elementType, dropped));
    return new Initializer(InitializerKind.Constructed, index);
  }

  describe(descriptor: RecordOffset, constants: ConstantWriter): void {
    const records = this.records;
    this.describeRoots(descriptor + offsetof<ModuleDescriptor>("roots"));
    if (!definesObjects(this.module)) return;
    const objects = records.record<ObjectsDescriptor>(descriptor + offsetof<ModuleDescriptor>("objects"));
    records.link(objects + offsetof<ObjectsDescriptor>("define"), this.placed.defineObjects);
    this.describeLayouts(objects + offsetof<ObjectsDescriptor>("layouts"));
    const count = this.constructions.length;
    const first = records.list<ConstructionDescriptor>(objects + offsetof<ObjectsDescriptor>("constructions"), count);
    for (let i = 0; i < count; i++)
      this.describeConstruction(first + i * offsetof<ConstructionDescriptor>(), i, constants);
    if (!this.placed.model.ownsHeap) return;
    records.set(
      objects + offsetof<ObjectsDescriptor>("layoutsEnd"),
      FIRST_TYPE_HEADER + this.module.types.length * LAYOUT_BYTES,
    );
    records.set(objects + offsetof<ObjectsDescriptor>("staticEnd"), this.layout.constantObjects.end);
  }

  private describeRoots(list: RecordOffset): void {
    const module = this.module;
    const roots = this.roots;
    for (let i = module.importedGlobalCount; i < module.globals.length; i++) {
      const global = module.globals[i];
      const isFixed = !global.isMutable && this.layout.constantObjects.isKnown(global.initializer!);
      if (isTraced(machineType(global.type)) && !isFixed)
        roots.push(new Root(this.layout.global(i), false, global.type, 0));
    }
    for (let i = module.importedTableCount; i < module.tables.length; i++) {
      const type = module.tables[i].elementType;
      if (isTraced(machineType(type))) roots.push(new Root(this.layout.table(i), true, type, 0));
    }
    let record = this.records.list<RootDescriptor>(list, roots.length);
    for (let i = 0; i < roots.length; i++, record += offsetof<RootDescriptor>()) {
      this.records.set(record + offsetof<RootDescriptor>("place"), roots[i].place);
      this.records.set(record + offsetof<RootDescriptor>("isTable"), u32(roots[i].isTable));
      this.records.set(record + offsetof<RootDescriptor>("isExternal"), u32(isExternal(roots[i].type)));
      this.records.set(record + offsetof<RootDescriptor>("dropped"), roots[i].dropped);
    }
  }

  private describeLayouts(list: RecordOffset): void {
    const records = this.records;
    const types = this.module.types.filter((type: DefinedType, index: i32): bool => {
      return type.kind !== HeapType.Func && type.canonicalIndex === index;
    });
    let record = records.list<LayoutDescriptor>(list, types.length);
    for (let i = 0; i < types.length; i++, record += offsetof<LayoutDescriptor>()) {
      const shape = this.layout.shapes.of(types[i]);
      records.set(record + offsetof<LayoutDescriptor>("typeIndex"), types[i].canonicalIndex);
      records.set(record + offsetof<LayoutDescriptor>("header"), this.headerOf(types[i]));
      records.set(record + offsetof<LayoutDescriptor>("kind"), shape.kind);
      records.set(record + offsetof<LayoutDescriptor>("bytes"), shape.bytes);
      if (!shape.isArray) this.describeMasks(record + offsetof<LayoutDescriptor>("references"), shape);
    }
  }

  private describeMasks(list: RecordOffset, shape: Shape): void {
    const records = this.records;
    const halves = 2 * ((shape.bytes - 1) / (SLOTS_PER_MASK * SLOT_BYTES) + 1);
    const masks = records.allocate(halves * sizeof<u32>());
    records.linkList(list, records.addressOf(masks), halves);
    for (let i = 0; i < shape.offsets.length; i++) {
      const slot = shape.offsets[i] / SLOT_BYTES;
      const byte = records.bytes.start + masks + slot / 8;
      if (storedType(shape.type.fields[i]) === Type.Reference)
        store<u8>(byte, (load<u8>(byte) as u32) | ((1 as u32) << (slot % 8)));
    }
  }

  private headerOf(type: DefinedType): u32 {
    return this.placed.model.ownsHeap ? closedHeader(type) : this.layout.header(type);
  }

  private describeConstruction(record: RecordOffset, index: i32, constants: ConstantWriter): void {
    const records = this.records;
    const construction = this.constructions[index];
    const operands = construction.operands;
    const addresses = this.layout.constantObjects.addresses;
    const shape =
      construction.typeIndex !== NO_INDEX ? this.layout.shapes.of(this.module.types[construction.typeIndex]) : null;
    records.set(record + offsetof<ConstructionDescriptor>("place"), this.layout.construction(index));
    records.set(record + offsetof<ConstructionDescriptor>("kind"), construction.kind);
    if (shape) records.set(record + offsetof<ConstructionDescriptor>("header"), this.headerOf(shape.type));
    if (shape) records.set(record + offsetof<ConstructionDescriptor>("address"), addresses[index]);
    let count = operands.length;
    for (let i = 0; i < operands.length; i++) count += i32(fieldOf(shape, i) === ValueType.V128);
    let operand = records.list<OperandDescriptor>(record + offsetof<ConstructionDescriptor>("operands"), count);
    for (let i = 0; i < operands.length; i++, operand += offsetof<OperandDescriptor>()) {
      const field = fieldOf(shape, i);
      const offset = !shape
        ? 0
        : !shape.isArray
          ? shape.offsets[i]
          : i === 0
            ? LENGTH_OFFSET
            : ELEMENTS_OFFSET + (i - 1) * shape.bytes;
      constants.writeConstant(operand, operands[i]);
      this.describeOperand(operand, offset, field);
      if (field !== ValueType.V128) continue;
      operand += offsetof<OperandDescriptor>();
      constants.writeUpperHalf(operand, operands[i]);
      this.describeOperand(operand, offset + 8, field);
    }
  }

  private describeOperand(operand: RecordOffset, offset: u32, field: ValueType): void {
    this.records.set(operand + offsetof<OperandDescriptor>("offset"), offset);
    this.records.bytes.patch<u16>(
      (operand + offsetof<OperandDescriptor>("bytes")) as i32,
      min(storedBytes(field), 8) as u16,
    );
    this.records.bytes.patch<u16>(
      (operand + offsetof<OperandDescriptor>("isReference")) as i32,
      u16(storedType(field) === Type.Reference),
    );
  }
}

/** The type of what an operand fills. */
function fieldOf(shape: Shape | null, operand: i32): ValueType {
  if (!shape || (shape.isArray && operand === 0)) return ValueType.I32;
  return storageOf(shape.type.fields[shape.isArray ? 0 : operand]);
}
