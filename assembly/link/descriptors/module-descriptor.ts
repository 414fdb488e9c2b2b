// Writes the `ModuleDescriptor` from which the runtime instantiates a module.

import { closedSignatureId, InstanceLayout } from "../../frontend/wasm/instance/instance-layout";
import {
  ElementSegment,
  ExternalKind,
  Initializer,
  InitializerKind,
  Module,
  NO_INDEX,
  SegmentMode,
  ValueType,
} from "../../frontend/wasm/module/module";
import {
  ActiveSegment,
  ComputationDescriptor,
  Constant,
  ConstantKind,
  GlobalDescriptor,
  ModuleDescriptor,
  Place,
  Segment,
  StorageDescriptor,
} from "../../model/abi/descriptors";
import { ReferenceForm } from "../../model/code-model";
import { PlacedModule } from "../code-layout";
import { DataImage } from "./data-image";
import { placeOf, writeLimits } from "./interface-descriptor";
import { ConstantWriter, ObjectsDescriber } from "./objects-descriptor";
import { RecordOffset, RecordWriter } from "./record-writer";

export class ModuleDescriber extends ConstantWriter {
  private readonly module: Module;
  private readonly layout: InstanceLayout;
  private readonly objects: ObjectsDescriber;

  /** `dataAddress`: where the patchwork that holds `data` will be loaded. */
  constructor(
    private readonly records: RecordWriter,
    private readonly placed: PlacedModule,
    private readonly data: DataImage,
    private readonly dataAddress: u32,
  ) {
    super();
    const layout = placed.compiled.layout;
    this.module = placed.compiled.module;
    this.layout = layout;
    this.objects = new ObjectsDescriber(records, placed);
  }

  describe(descriptor: RecordOffset): void {
    const records = this.records;
    this.describeComputations(descriptor + offsetof<ModuleDescriptor>("computations"));
    this.describeGlobals(descriptor + offsetof<ModuleDescriptor>("globals"));
    this.describeMemories(descriptor + offsetof<ModuleDescriptor>("memories"));
    this.describeTables(descriptor + offsetof<ModuleDescriptor>("tables"));
    this.describeElementSegments(descriptor + offsetof<ModuleDescriptor>("elementSegments"));
    this.describeActiveElements(descriptor + offsetof<ModuleDescriptor>("activeElements"));
    if (this.module.hasDataCount) this.describeDataSegments(descriptor + offsetof<ModuleDescriptor>("dataSegments"));
    this.describeActiveData(descriptor + offsetof<ModuleDescriptor>("activeData"));
    this.objects.describe(descriptor, this);
    records.set(descriptor + offsetof<ModuleDescriptor>("hasTags"), u32(this.module.tags.length > 0));
    records.set(descriptor + offsetof<ModuleDescriptor>("instanceBytes"), this.layout.size);
    records.set(descriptor + offsetof<ModuleDescriptor>("memoryDistance"), this.layout.memoryDistance);
    if (this.module.memories.length > 0) {
      const place = this.placeOf(ExternalKind.Memory, this.module.wasiMemory);
      records.set(descriptor + offsetof<ModuleDescriptor>("wasiMemory"), place);
    }
    const start = records.record<Constant>(descriptor + offsetof<ModuleDescriptor>("start"));
    if (this.module.startFunction !== NO_INDEX) this.writeFunctionReference(start, this.module.startFunction, 0);
  }

  private describeComputations(list: RecordOffset): void {
    const computations = this.module.computations;
    let record = this.records.list<ComputationDescriptor>(list, computations.length);
    for (let i = 0; i < computations.length; i++, record += offsetof<ComputationDescriptor>()) {
      this.records.set(record + offsetof<ComputationDescriptor>("place"), this.layout.computation(i));
      this.records.set(record + offsetof<ComputationDescriptor>("operation"), computations[i].operation);
      this.linkConstant(record + offsetof<ComputationDescriptor>("left"), computations[i].left);
      this.linkConstant(record + offsetof<ComputationDescriptor>("right"), computations[i].right);
    }
  }

  private describeGlobals(list: RecordOffset): void {
    const module = this.module;
    let count = 0;
    for (let i = module.importedGlobalCount; i < module.globals.length; i++) {
      count += module.globals[i].type === ValueType.V128 ? 2 : 1;
    }
    let record = this.records.list<GlobalDescriptor>(list, count);
    for (let i = module.importedGlobalCount; i < module.globals.length; i++, record += offsetof<GlobalDescriptor>()) {
      this.records.set(record + offsetof<GlobalDescriptor>("place"), this.layout.global(i));
      this.linkConstant(record + offsetof<GlobalDescriptor>("initializer"), module.globals[i].initializer!);
      if (module.globals[i].type !== ValueType.V128) continue;
      record += offsetof<GlobalDescriptor>();
      this.describeUpperHalf(record, i);
    }
  }

  private describeUpperHalf(record: RecordOffset, global: i32): void {
    const initializer = this.module.globals[global].initializer!;
    this.records.set(record + offsetof<GlobalDescriptor>("place"), this.layout.global(global) + (sizeof<u64>() as u32));
    const constant = this.records.record<Constant>(record + offsetof<GlobalDescriptor>("initializer"));
    this.writeUpperHalf(constant, initializer);
  }

  writeUpperHalf(constant: RecordOffset, initializer: Initializer): void {
    if (initializer.kind === InitializerKind.Constant)
      this.writeBits(constant, ConstantKind.Bits, initializer.upperHalf);
    else this.writeBits(constant, ConstantKind.UpperHalf, this.placeOf(ExternalKind.Global, initializer.value as i32));
  }

  private describeMemories(list: RecordOffset): void {
    const module = this.module;
    let record = this.records.list<StorageDescriptor>(list, module.memories.length - module.importedMemoryCount);
    for (let i = module.importedMemoryCount; i < module.memories.length; i++, record += offsetof<StorageDescriptor>()) {
      this.records.set(record + offsetof<StorageDescriptor>("place"), this.placeOf(ExternalKind.Memory, i));
      writeLimits(this.records, record, module.memories[i]);
    }
  }

  private describeTables(list: RecordOffset): void {
    const module = this.module;
    const records = this.records;
    let record = records.list<StorageDescriptor>(list, module.tables.length - module.importedTableCount);
    for (let i = module.importedTableCount; i < module.tables.length; i++, record += offsetof<StorageDescriptor>()) {
      records.set(record + offsetof<StorageDescriptor>("place"), this.layout.table(i));
      const initializer = module.tables[i].initializer;
      if (initializer) this.linkConstant(record + offsetof<StorageDescriptor>("initializer"), initializer);
      records.set(record + offsetof<StorageDescriptor>("inlineElements"), this.layout.inlineElements[i]);
      writeLimits(records, record, module.tables[i].limits);
    }
  }

  private describeElementSegments(list: RecordOffset): void {
    const segments = this.module.elementSegments;
    let record = this.records.list<Segment>(list, segments.length);
    for (let i = 0; i < segments.length; i++, record += offsetof<Segment>()) {
      const dropped = this.layout.segmentFlag(i);
      this.records.set(record + offsetof<Segment>("dropped"), dropped);
      if (segments[i].mode === SegmentMode.Passive)
        this.writeItems(record + offsetof<Segment>("contents"), segments[i], dropped);
    }
  }

  private describeActiveElements(list: RecordOffset): void {
    const active = this.module.elementSegments.filter((each: ElementSegment): bool => each.mode === SegmentMode.Active);
    let record = this.records.list<ActiveSegment>(list, active.length);
    for (let i = 0; i < active.length; i++, record += offsetof<ActiveSegment>()) {
      this.writeItems(record + offsetof<ActiveSegment>("contents"), active[i], 0);
      this.writeDestination(record, this.placeOf(ExternalKind.Table, active[i].table), active[i].offset!);
    }
  }

  private describeDataSegments(list: RecordOffset): void {
    const segments = this.module.dataSegments;
    let record = this.records.list<Segment>(list, segments.length);
    for (let i = 0; i < segments.length; i++, record += offsetof<Segment>()) {
      const dropped = this.layout.segmentFlag(this.module.elementSegments.length + i);
      this.records.set(record + offsetof<Segment>("dropped"), dropped);
      if (segments[i].mode === SegmentMode.Active) continue;
      const address = this.dataAddress + this.data.passivePositions.get(i);
      this.records.linkList(record + offsetof<Segment>("contents"), address, segments[i].size);
    }
  }

  private describeActiveData(list: RecordOffset): void {
    const runs = this.data.runs;
    let record = this.records.list<ActiveSegment>(list, runs.length);
    for (let i = 0; i < runs.length; i++, record += offsetof<ActiveSegment>()) {
      const run = runs[i];
      this.records.linkList(record + offsetof<ActiveSegment>("contents"), this.dataAddress + run.position, run.size);
      this.writeDestination(record, this.placeOf(ExternalKind.Memory, run.memory), run.offset);
    }
  }

  private writeDestination(segment: RecordOffset, target: Place, offset: Initializer): void {
    this.records.set(segment + offsetof<ActiveSegment>("target"), target);
    this.linkConstant(segment + offsetof<ActiveSegment>("offset"), offset);
  }

  /** `dropped` is 0 for an active segment. */
  private writeItems(list: RecordOffset, segment: ElementSegment, dropped: Place): void {
    const items = segment.items;
    const first = this.records.list<Constant>(list, items.length);
    for (let i = 0; i < items.length; i++) {
      const isKept = dropped !== 0 && items[i].kind === InitializerKind.Constructed;
      this.writeConstant(
        first + i * offsetof<Constant>(),
        isKept ? this.objects.keep(items[i], segment, dropped) : items[i],
      );
    }
  }

  private linkConstant(field: RecordOffset, initializer: Initializer): void {
    this.writeConstant(this.records.record<Constant>(field), initializer);
  }

  writeConstant(constant: RecordOffset, initializer: Initializer): void {
    const index = initializer.value as i32;
    if (initializer.kind === InitializerKind.Function) {
      this.writeFunctionReference(constant, index, closedSignatureId(this.module, this.module.functionTypes[index]));
    } else if (initializer.kind === InitializerKind.Global) {
      this.writeBits(constant, ConstantKind.Global, this.placeOf(ExternalKind.Global, index));
    } else if (initializer.kind === InitializerKind.Computed) {
      this.writeBits(constant, ConstantKind.Global, this.layout.computation(index));
    } else if (initializer.kind === InitializerKind.Constructed) {
      this.writeBits(constant, ConstantKind.Global, this.layout.construction(index));
    } else {
      this.writeBits(constant, ConstantKind.Bits, initializer.value);
    }
  }

  /** `signature`: what a closed world's reference holds in its upper half, or 0 for the code's address. */
  private writeFunctionReference(constant: RecordOffset, index: i32, signature: u32): void {
    if (this.placed.model.references === ReferenceForm.Record) {
      this.writeBits(constant, ConstantKind.Record, this.layout.function(index));
    } else {
      this.writeBits(constant, signature === 0 ? ConstantKind.Code : ConstantKind.Reference, (signature as u64) << 32);
      this.records.link(constant + offsetof<Constant>("low"), this.placed.functionAddresses[index]);
    }
  }

  private writeBits(constant: RecordOffset, kind: ConstantKind, bits: u64): void {
    this.records.set(constant + offsetof<Constant>("kind"), kind);
    this.records.set(constant + offsetof<Constant>("low"), bits as u32);
    this.records.set(constant + offsetof<Constant>("high"), (bits >> 32) as u32);
  }

  private placeOf(kind: ExternalKind, index: i32): Place {
    return placeOf(this.module, this.layout, kind, index);
  }
}
