// Joins compiled modules, the parts of the runtime that they need, and the records that drive it, into an image.

import { RuntimeFunction } from "../../build/generated/runtime-functions";
import { RUNTIME_BUILDS } from "../../build/generated/runtime-module";
import { definesObjects } from "../frontend/wasm/module/module";
import { ModuleDescriptor } from "../model/abi/descriptors";
import { PathStyle } from "../model/abi/grants";
import { THREAD_GROUP_BYTES } from "../model/abi/instance";
import { COUNTER_BYTES } from "../model/abi/profile";
import { PROGRAM_DESCRIPTOR_BYTES, ProgramDescriptor } from "../model/abi/program";
import { LIST_LENGTH_OFFSET } from "../model/abi/reference";
import { InstancePlace } from "../model/code-model";
import { Options } from "../model/options";
import { CounterMap } from "../model/profile/counter-map";
import { RuntimePart } from "../model/runtime-build";
import { ByteWriter } from "../support/byte-writer";
import { FailureKind, fail, hasFailed } from "../support/failure";
import { CodeLayout, PlacedModule } from "./code-layout";
import { ComponentDescription } from "./descriptors/component-descriptor";
import { DataImage } from "./descriptors/data-image";
import { EmbeddedImage } from "./descriptors/embedded-descriptor";
import { describeInterface } from "./descriptors/interface-descriptor";
import { ModuleDescriber } from "./descriptors/module-descriptor";
import { describeProfile } from "./descriptors/profile-descriptor";
import {
  beginProgram,
  describeCode,
  describeGrants,
  describeWall,
  linkPositions,
} from "./descriptors/program-descriptor";
import { RecordOffset, RecordWriter } from "./descriptors/record-writer";
import { writeFilter } from "./formats/seccomp";
import { CODE_ADDRESS, Image, MOST_PART_BYTES, PART_ALIGNMENT, readOnlyAddress } from "./image";
import { ModuleCode, RuntimeCode } from "./inputs";
import { SourceLines } from "./lines/source-lines";
import { Names } from "./names";
import { Patchwork } from "./patchwork";

export class Linker {
  readonly layout: CodeLayout;
  /** The addresses that the `ProgramDescriptor`'s links lead to, by the offsets of their fields. */
  readonly programLinks: Map<usize, u32> = new Map<usize, u32>();
  describesInterfaces: bool = false;
  describesGrants: bool = false;
  component: ComponentDescription | null = null;
  pathStyle: PathStyle = PathStyle.Direct;
  faultRelayBytes: u32 = 0;
  /** The last whose constants the linked code can need. */
  runtimePart: RuntimePart = RuntimePart.Components;

  /** Of the largest static instance. */
  private instanceBytes: u32 = 0;
  private systemCallFilter: ByteWriter | null = null;
  private counters: CounterMap | null = null;
  private readonly modules: PlacedModule[] = [];
  /** The modules' data, the tables of positions, and then the records. */
  private readonly constants: Patchwork = new Patchwork();
  private readonly dataImages: DataImage[] = [];

  /** A process starts in `startFunction`. */
  constructor(
    readonly options: Options,
    runtime: RuntimeCode,
    startFunction: RuntimeFunction = RuntimeFunction.start,
  ) {
    this.layout = new CodeLayout(runtime, CODE_ADDRESS, startFunction);
  }

  addModule(compiled: ModuleCode): PlacedModule {
    const placed = this.layout.placeModule(compiled);
    this.modules.push(placed);
    if (definesObjects(compiled.module))
      placed.defineObjects = this.layout.placeRuntimeFunction(RuntimeFunction.defineObjects);
    this.dataImages.push(new DataImage(compiled.module, this.constants));
    return placed;
  }

  /** Makes a field of the `ProgramDescriptor` lead to one of the runtime's exports. */
  linkRuntime(field: usize, callee: RuntimeFunction): void {
    this.programLinks.set(field, this.layout.placeRuntimeFunction(callee));
  }

  /** Gives an executable its second wall. What is placed from now on may ask things of the system only before that is raised. */
  addWall(): void {
    this.layout.placeReachable();
    if (hasFailed()) return;
    this.systemCallFilter = writeFilter(this.layout, this.options);
    this.layout.placeRuntimeFunction(RuntimeFunction.raiseWall);
  }

  /** Makes an executable open its profile, which it does before it raises the wall. */
  addProfile(counters: CounterMap): void {
    this.counters = counters;
    this.layout.placeRuntimeFunction(RuntimeFunction.openProfile);
  }

  /** Null on failure. */
  link(): Image | null {
    const layout = this.layout;
    layout.placeReachable();
    if (hasFailed()) return null;

    const names = new Names(layout, this.options.strips);
    names.bytes.align(PART_ALIGNMENT);
    const embedded = new EmbeddedImage(this.options.embedded, this.constants);
    const lines = new SourceLines(layout, this.options).collect();
    const positionsOffset = this.constants.size as u32;
    this.constants.adopt(lines.positions);
    this.constants.align(PART_ALIGNMENT);
    const namesAddress = readOnlyAddress(layout);
    const dataAddress = namesAddress + (names.bytes.size as u32);
    const records = new RecordWriter(dataAddress + (this.constants.size as u32));
    const dataBytes = RUNTIME_BUILDS[this.options.platform.system].dataBytes[this.runtimePart];
    const program = beginProgram(records, layout.runtime.module, dataBytes);
    this.describeProgram(records, program, dataAddress);
    if (!this.options.embedded.isEmpty)
      embedded.describe(records, program + offsetof<ProgramDescriptor>("embeddedFiles"), dataAddress);
    const ranges = describeCode(
      records,
      program + offsetof<ProgramDescriptor>("codeRanges"),
      layout,
      names,
      namesAddress,
    );
    linkPositions(records, ranges, lines.tableOffsets, dataAddress + positionsOffset);
    this.constants.adopt(records.bytes);
    this.constants.align(PART_ALIGNMENT);
    if (!this.checkSize(names)) return null;

    layout.relocate(records.addressOf(program) + PROGRAM_DESCRIPTOR_BYTES);
    const image = new Image(layout, names, this.constants, records);
    image.instanceBytes = this.instanceBytes;
    image.retain(this.options.embedded);
    image.dwarf = lines.dwarf;
    for (let i = 0; i < this.modules.length; i++) {
      image.retain(this.modules[i].compiled.slabs);
      image.retain(this.modules[i].compiled.module.retained);
    }
    return image;
  }

  private describeProgram(records: RecordWriter, program: RecordOffset, dataAddress: u32): void {
    const options = this.options;
    const fields = this.programLinks.keys();
    for (let i = 0; i < fields.length; i++) records.link(program + fields[i], this.programLinks.get(fields[i]));
    records.setWide(program + offsetof<ProgramDescriptor>("mostMemoryBytes"), options.mostMemoryBytes);
    records.setWide(program + offsetof<ProgramDescriptor>("timeoutMicroseconds"), options.timeoutMicroseconds);
    records.set(program + offsetof<ProgramDescriptor>("faultRelay") + LIST_LENGTH_OFFSET, this.faultRelayBytes);
    if (options.isLibrary)
      records.set(program + offsetof<ProgramDescriptor>("version"), RUNTIME_BUILDS[options.platform.system].version);
    records.set(program + offsetof<ProgramDescriptor>("pathStyle"), this.pathStyle);
    records.set(program + offsetof<ProgramDescriptor>("hasCompactMemories"), u32(options.hasCompactMemories));
    records.set(program + offsetof<ProgramDescriptor>("stressesCollector"), u32(options.stressesCollector));
    if (this.systemCallFilter) {
      const raise = this.layout.placeRuntimeFunction(RuntimeFunction.raiseWall);
      describeWall(records, program + offsetof<ProgramDescriptor>("wall"), raise, this.systemCallFilter!);
    }
    if (this.describesGrants) describeGrants(records, program + offsetof<ProgramDescriptor>("grants"), options);
    if (this.component) this.component!.write(records, program + offsetof<ProgramDescriptor>("component"));
    let module = records.list<ModuleDescriptor>(program + offsetof<ProgramDescriptor>("modules"), this.modules.length);
    for (let i = 0; i < this.modules.length; i++, module += offsetof<ModuleDescriptor>()) {
      new ModuleDescriber(records, this.modules[i], this.dataImages[i], dataAddress).describe(module);
      const size = this.modules[i].compiled.layout.size;
      const place = this.modules[i].model.instance;
      if (place === InstancePlace.Static) this.instanceBytes = max(this.instanceBytes, size);
      if (place === InstancePlace.Register) this.instanceBytes = size + THREAD_GROUP_BYTES;
      if (this.describesInterfaces) describeInterface(records, module, this.modules[i]);
    }
    if (this.counters) this.placeCounters(records, program, this.counters!);
  }

  /** They lie in the zeros behind the static instance, where all threads share them. */
  private placeCounters(records: RecordWriter, program: RecordOffset, counters: CounterMap): void {
    const open = this.layout.placeRuntimeFunction(RuntimeFunction.openProfile);
    describeProfile(
      records,
      program + offsetof<ProgramDescriptor>("profile"),
      this.options.profilePath!,
      counters,
      open,
    );
    this.layout.countersOffset = (this.instanceBytes + COUNTER_BYTES - 1) & ~(COUNTER_BYTES - 1);
    this.instanceBytes = this.layout.countersOffset + (counters.count + 1) * COUNTER_BYTES;
  }

  private checkSize(names: Names): bool {
    const size = this.layout.code.size + names.bytes.size + this.constants.size;
    const room = MOST_PART_BYTES;
    if (size <= room) return true;
    fail(FailureKind.Limit, `the output's code and data take ${size >> 20} MiB; the limit is ${room >> 20} MiB`);
    return false;
  }
}
