// Joins compiled modules, the parts of the runtime that they need, and the records that drive it, into an executable.

import { ModuleDescriptor } from "../abi/descriptors";
import { CLOSED_INSTANCE_ADDRESS } from "../abi/instance";
import { PROGRAM_DESCRIPTOR_BYTES, ProgramDescriptor } from "../abi/program";
import { Stub } from "../abi/symbol";
import { Options } from "../options";
import { FailureKind, fail, hasFailed } from "../support/failure";
import { World } from "../wasm/instance-layout";
import { ExternalKind } from "../wasm/module";
import { CodeLayout, PlacedModule } from "./code-layout";
import { COMMAND_ENTRY } from "./command-interface";
import { CompiledModule } from "./compiled-module";
import { DataImage } from "./data-image";
import { resolveEntryCall } from "./entry-call";
import { CODE_ADDRESS, Image, PART_ALIGNMENT, readOnlyAddress } from "./image";
import { describeInterface } from "./interface-descriptor";
import { ModuleDescriber } from "./module-descriptor";
import { Names } from "./names";
import { writeImage } from "./output";
import { OutputFile, Patchwork } from "./patchwork";
import { beginProgram, describeCode, describeGrants } from "./program-descriptor";
import { RecordOffset, RecordWriter } from "./record-writer";
import { runtimeLibrary } from "./runtime-library";
import { SignatureIds } from "./signature-ids";

/** An executable that runs a module which has passed `checkCommand`. Null on failure. */
export function linkCommand(compiled: CompiledModule, options: Options): OutputFile | null {
  const linker = new Linker(options, "start");
  const placed = linker.addModule(compiled, World.Closed);
  const call = options.entry !== null && !hasFailed() ? resolveEntryCall(compiled.module, options) : null;
  if (hasFailed()) return null;
  linker.main = call
    ? linker.layout.placeMain(placed, call)
    : placed.functionAddresses[compiled.module.findExport(COMMAND_ENTRY, ExternalKind.Function)];
  if (compiled.module.imports.length > 0) linker.attachWasi = linker.layout.placeRuntimeExport("attachWasi");
  return linker.link();
}

/** An executable that instantiates and calls the modules as its input tells it to. Null on failure. */
export function linkScript(modules: CompiledModule[], options: Options): OutputFile | null {
  const linker = new Linker(options, "startScript");
  for (let i = 0; i < modules.length; i++) linker.addScriptModule(modules[i]);
  return linker.link();
}

class Linker {
  readonly layout: CodeLayout;
  /** Addresses for the `ProgramDescriptor`, or 0. */
  main: u32 = 0;
  attachWasi: u32 = 0;
  private signalHandler: u32 = 0;
  private describesInterfaces: bool = false;

  private readonly modules: PlacedModule[] = [];
  /** The modules' data, then the records. */
  private readonly constants: Patchwork = new Patchwork();
  private readonly signatureIds: SignatureIds = new SignatureIds();
  private readonly dataImages: DataImage[] = [];

  constructor(
    private readonly options: Options,
    startName: string,
  ) {
    this.layout = new CodeLayout(runtimeLibrary(options.architecture), CODE_ADDRESS, startName);
  }

  addModule(compiled: CompiledModule, world: World): PlacedModule {
    const placed = this.layout.placeModule(compiled, world);
    this.modules.push(placed);
    this.dataImages.push(new DataImage(compiled.module, this.constants));
    return placed;
  }

  /** A module that commands can reach by the names of its exports. */
  addScriptModule(compiled: CompiledModule): void {
    this.layout.placeEntries(this.addModule(compiled, compiled.compiler.world));
    this.signatureIds.add(compiled.module);
    this.describesInterfaces = true;
  }

  link(): OutputFile | null {
    const layout = this.layout;
    const entry = layout.placeStub(Stub.Start);
    this.signalHandler = layout.placeRuntimeExport("handleSignal");
    layout.placeReachable();
    if (hasFailed()) return null;

    const names = new Names(layout);
    names.bytes.align(PART_ALIGNMENT);
    this.constants.align(PART_ALIGNMENT);
    const namesAddress = readOnlyAddress(layout.code.size as u32);
    const dataAddress = namesAddress + (names.bytes.size as u32);
    const records = new RecordWriter(dataAddress + (this.constants.size as u32));
    const program = beginProgram(records, layout.runtime.module);
    this.describeProgram(records, program, dataAddress);
    describeCode(records, program + offsetof<ProgramDescriptor>("codeRanges"), layout, names, namesAddress);
    this.constants.adopt(records.bytes);
    this.constants.align(PART_ALIGNMENT);
    if (!this.checkSize(names)) return null;

    layout.relocate(records.addressOf(program) + PROGRAM_DESCRIPTOR_BYTES);
    return this.writeFile(new Image(layout, names, this.constants, records), entry);
  }

  private describeProgram(records: RecordWriter, program: RecordOffset, dataAddress: u32): void {
    records.link(program + offsetof<ProgramDescriptor>("signalHandler"), this.signalHandler);
    if (this.main !== 0) records.link(program + offsetof<ProgramDescriptor>("main"), this.main);
    if (this.attachWasi !== 0) {
      records.link(program + offsetof<ProgramDescriptor>("attachWasi"), this.attachWasi);
      describeGrants(records, program + offsetof<ProgramDescriptor>("grants"), this.options);
    }
    let module = records.list<ModuleDescriptor>(program + offsetof<ProgramDescriptor>("modules"), this.modules.length);
    for (let i = 0; i < this.modules.length; i++, module += offsetof<ModuleDescriptor>()) {
      new ModuleDescriber(records, this.modules[i], this.dataImages[i], dataAddress).describe(module);
      if (this.describesInterfaces) describeInterface(records, module, this.modules[i], this.signatureIds);
    }
  }

  /** The image must end below the closed world's instance. */
  private checkSize(names: Names): bool {
    const size = this.layout.code.size + names.bytes.size + this.constants.size;
    const room = CLOSED_INSTANCE_ADDRESS - readOnlyAddress(0);
    if (size <= room) return true;
    fail(FailureKind.Limit, `the executable's code and data take ${size >> 20} MiB; the limit is ${room >> 20} MiB`);
    return false;
  }

  private writeFile(image: Image, entry: u32): OutputFile {
    image.entry = entry;
    for (let i = 0; i < this.modules.length; i++) {
      image.retain(this.modules[i].compiled.slabs);
      image.retain(this.modules[i].compiled.module.retained);
    }
    return writeImage(image, this.options);
  }
}
