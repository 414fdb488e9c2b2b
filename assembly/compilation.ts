// The library's operations, as the component's entry points call them. A call that fails leaves its reason in
// support/failure.ts and returns 0 or an empty buffer. Input bytes need only last for the call, and chunks of output and
// batches of fragments last only until the next.
//
// A `Usage` failure changes nothing. Any other ends the operation, and every later call reports it again.

import { OsrEntry } from "./builder/osr";
import { recordFunction } from "./explain/record";
import { describeSource } from "./explain/source";
import { checkCommand, opensFiles } from "./link/command-interface";
import { CompiledModule } from "./link/compiled-module";
import { Digest } from "./link/digest";
import { linkCommand, linkScript } from "./link/executable";
import { beginFingerprint } from "./link/fingerprint";
import { readBatch, writeBatch } from "./link/fragment-batch";
import { writeHeader } from "./link/header/header";
import { Image } from "./link/image";
import { linkLibrary } from "./link/library";
import { writeImage } from "./link/output";
import { OutputFile } from "./link/patchwork";
import { runtimeModule } from "./link/runtime-library";
import { describeUnknownFunction } from "./link/wording";
import { ModuleCompiler } from "./module-compiler";
import { Options, OutputKind } from "./options";
import { Stepper } from "./stepper";
import { ByteWriter } from "./support/byte-writer";
import { blameFunction, Failure, FailureKind, fail, hasFailed, NOWHERE, takeFailure } from "./support/failure";
import { MOST_LIST_BYTES } from "./support/list-limit";
import { SourceDecoder } from "./units/source-decoder";
import { findFunction, namesOfFunctions } from "./wasm/function-names";
import { World } from "./wasm/instance-layout";
import { ExternalKind, Module, NO_INDEX } from "./wasm/module";
import { ModuleDecoder } from "./wasm/module-decoder";
import { addOsrEntry } from "./wasm/osr-entries";

const enum Stage {
  Feeding,
  Compiling,
  Finished,
}

/** By `Stage`: why a call that belongs to another is out of order. */
const STAGE_DESCRIPTIONS: StaticArray<string> = [
  "before the input has been ended",
  "between the end of the input and linking",
  "once the work is finished",
];

function raise(failure: Failure): void {
  fail(failure.kind, failure.message, failure.offset);
  blameFunction(failure.functionIndex);
}

/** An operation on one module, which arrives in chunks. */
export interface ModuleOperation {
  feed(start: usize, size: i32): void;
}

/** Keeps calls in order, and remembers a failure. */
abstract class Operation {
  /** Set once the input has been decoded; it names the function in a failure. */
  module: Module | null = null;
  protected stage: Stage = Stage.Feeding;
  private failure: Failure | null = null;

  /** Whether a call that belongs to `stage` may go ahead. If not, a failure says why. */
  protected admit(call: string, stage: Stage): bool {
    const failure = this.failure;
    if (failure) raise(failure);
    else if (stage !== this.stage)
      fail(FailureKind.Usage, `${call} cannot be called ${STAGE_DESCRIPTIONS[this.stage]}`);
    return !hasFailed();
  }

  /** Whether the call's work succeeded. If not, the operation has ended. */
  protected conclude(): bool {
    const failure = takeFailure();
    if (!failure) return true;
    this.failure = failure;
    raise(failure);
    return false;
  }
}

/** An operation that ends in a file. */
abstract class Build extends Operation {
  /** Set once linked. */
  output: OutputFile | null = null;
  /** One buffer serves all that goes out. To free new ones, the collector would have to mark the whole module. */
  protected readonly outgoing: ByteWriter = new ByteWriter();

  /** The next bytes of the output, no more than a list may hold; empty at its end. */
  read(maxBytes: i32): ByteWriter {
    return this.readFile("read", this.output, maxBytes);
  }

  protected readFile(call: string, file: OutputFile | null, maxBytes: i32): ByteWriter {
    if (this.admit(call, Stage.Finished) && maxBytes === 0) fail(FailureKind.Usage, `${call} needs room for a byte`);
    this.outgoing.length = 0;
    // A count past 2 GiB arrives as a negative number.
    if (!hasFailed()) file!.appendTo(this.outgoing, min<u32>(maxBytes, MOST_LIST_BYTES));
    return this.outgoing;
  }

  /** Returns the file's size. */
  protected finishWith(output: OutputFile | null): i32 {
    if (!this.conclude()) return 0;
    this.output = output;
    this.module = null;
    this.stage = Stage.Finished;
    return output!.size;
  }
}

/** Turns one module into an executable or a library: `feed`, `analyze`, any of the calls on functions, `link`, `read`. */
export class Compilation extends Build implements ModuleOperation {
  /** Set once an object or a shared library is linked. */
  header: OutputFile | null = null;
  /** Set once an executable is analyzed: its guest has a way to open files, and no directory to open them in. */
  lacksDirectory: bool = false;
  private raw: Image | null = null;
  private decoder: SourceDecoder | null = new SourceDecoder();
  private compiled: CompiledModule | null = null;
  private stepper: Stepper | null = null;
  /** Covers all that the fragments depend on. */
  private readonly fingerprint: Digest;

  constructor(private readonly options: Options) {
    super();
    this.fingerprint = beginFingerprint(options);
  }

  feed(start: usize, size: i32): void {
    if (!this.admit("feed", Stage.Feeding)) return;
    this.fingerprint.add(start, size);
    this.decoder!.feed(start, size);
    this.conclude();
  }

  /** Ends the input, and returns the number of functions, imports included. */
  analyze(): i32 {
    if (!this.admit("analyze", Stage.Feeding)) return 0;
    this.options.checkConsistency();
    if (hasFailed()) return 0;
    const runtime = runtimeModule();
    const decoder = this.decoder!;
    const module = decoder.finish();
    this.decoder = null;
    this.module = module;
    decoder.checkTrust(this.options);
    if (module) module.checkBuildable();
    if (module && this.options.osrRequests.length > 0) addOsrEntries(module, this.options);
    if (module && !this.options.isLibrary) checkCommand(module, runtime, this.options);
    const world = this.options.isLibrary ? World.Open : World.Closed;
    if (!hasFailed()) this.compiled = new CompiledModule(decoder.compilerFor(module!, world, this.options, runtime));
    if (!this.conclude()) return 0;
    this.stage = Stage.Compiling;
    this.lacksDirectory = this.options.directories.length === 0 && opensFiles(module!);
    return module!.functionCount;
  }

  /** The bytes in each function's body, as 32-bit numbers; 0 for an import. */
  functionSizes(): ArrayBuffer {
    if (!this.admit("function-sizes", Stage.Compiling)) return new ArrayBuffer(0);
    const module = this.module!;
    const sizes = new Int32Array(module.functionCount);
    sizes.set(module.bodies.sizes, module.importedFunctionCount);
    return sizes.buffer;
  }

  compileFunctions(first: i32, count: i32): void {
    if (!this.admit("compiling functions", Stage.Compiling)) return;
    const total = this.compiled!.module.functionCount;
    if (first < 0 || count < 0 || count > total - first) {
      const range = `${count as u32} functions from index ${first as u32} on`;
      fail(FailureKind.Usage, `${range} are not among the module's ${total}`);
      return;
    }
    this.compiled!.compileRange(first, count);
    this.conclude();
  }

  /** Takes a name from the name section, an export's name, or an index in decimal. */
  findFunction(name: string): i32 {
    if (!this.admit("find-function", Stage.Compiling)) return 0;
    const index = findFunction(this.module!, name);
    if (index === NO_INDEX) fail(FailureKind.Usage, describeUnknownFunction(this.module!, name));
    return index;
  }

  /** The live values of the OSR entry with this name. They last until the next call. Null on failure. */
  describeOsrEntry(name: string): OsrEntry | null {
    if (!this.admit("describe-osr-entry", Stage.Compiling)) return null;
    const index = this.module!.findExport(name, ExternalKind.Function);
    if (!this.module!.osrPoints.has(index)) {
      fail(FailureKind.Usage, `the options ask for no OSR entry "${name}"`);
      return null;
    }
    const entry = this.compiled!.compiler.describeOsrEntry(index);
    return this.conclude() ? entry : null;
  }

  /** Runs a function's next pass and returns its name, or nothing after the last. */
  step(functionIndex: i32): string {
    if (!this.admitFunction("step", functionIndex)) return "";
    const compiled = this.compiled!;
    if (!this.stepper) this.stepper = new Stepper(compiled.compiler);
    const pass = this.stepper!.step(functionIndex);
    const fragment = this.stepper!.fragment;
    if (this.conclude() && fragment) compiled.adopt(functionIndex, fragment);
    return pass;
  }

  dump(): string {
    if (!this.admit("dump", Stage.Compiling)) return "";
    const stepper = this.stepper;
    if (stepper && stepper.isUnderWay) return stepper.dump();
    fail(FailureKind.Usage, "dump must follow a step that ran a pass");
    return "";
  }

  functionNames(): string[] {
    return this.admit("function-names", Stage.Compiling) ? namesOfFunctions(this.module!) : [];
  }

  /** JSON, in UTF-8. */
  describeSource(functionIndex: i32): ArrayBuffer {
    if (!this.admitFunction("describe-source", functionIndex)) return new ArrayBuffer(0);
    return describeSource(this.compiled!.compiler, functionIndex);
  }

  /** JSON, in UTF-8. */
  explain(functionIndex: i32): ArrayBuffer {
    if (!this.admitFunction("explain", functionIndex)) return new ArrayBuffer(0);
    const record = recordFunction(this.compiled!.compiler, functionIndex);
    this.conclude();
    return record;
  }

  /** Compiles those of the functions that are missing, and returns them all for another instance to import. */
  exportFragments(first: i32, count: i32): ByteWriter {
    this.compileFunctions(first, count);
    this.outgoing.length = 0;
    if (!hasFailed()) writeBatch(this.outgoing, this.compiled!, this.fingerprint.value, first, count);
    return this.outgoing;
  }

  importFragments(start: usize, size: i32): void {
    if (!this.admit("importing fragments", Stage.Compiling)) return;
    readBatch(this.compiled!, this.fingerprint.value, start, size);
  }

  /** Compiles whatever is still missing, and returns the output's size. */
  link(): i32 {
    if (!this.admit("link", Stage.Compiling)) return 0;
    const output = this.options.isLibrary ? this.writeLibrary() : linkCommand(this.compiled!, this.options);
    this.compiled = null;
    this.stepper = null;
    return this.finishWith(output);
  }

  readHeader(maxBytes: i32): ByteWriter {
    if (this.admit("read-header", Stage.Finished) && !this.header) {
      fail(FailureKind.Usage, "only an object or a shared library has a header");
    }
    return this.readFile("read-header", this.header, maxBytes);
  }

  /** Null on failure. */
  rawImage(call: string): Image | null {
    if (this.admit(call, Stage.Finished) && !this.raw) fail(FailureKind.Usage, `${call} needs raw output`);
    return this.raw;
  }

  /** Inlining and threads meet a module's faults in any order, so the first is looked for. */
  protected conclude(): bool {
    const failure = takeFailure();
    if (failure) {
      const isBad = failure.kind === FailureKind.Malformed || failure.kind === FailureKind.Invalid;
      if (isBad && failure.functionIndex !== NOWHERE && this.module !== null) validateBodies(this.module!);
      raise(failure);
    }
    return super.conclude();
  }

  private admitFunction(call: string, functionIndex: i32): bool {
    if (this.admit(call, Stage.Compiling) && functionIndex >= this.module!.functionCount) {
      fail(FailureKind.Usage, `function ${functionIndex} is not among the module's ${this.module!.functionCount}`);
    }
    return !hasFailed();
  }

  private writeLibrary(): OutputFile | null {
    const options = this.options;
    const image = linkLibrary(this.compiled!, options);
    if (!image) return null;
    if (options.output === OutputKind.Raw) this.raw = image;
    else if (options.output !== OutputKind.Listing) this.header = writeHeader(this.compiled!.module, options);
    return writeImage(image, options);
  }
}

/** Decodes and validates any module, whatever it imports and exports. */
export class Validation extends Operation implements ModuleOperation {
  private readonly decoder: SourceDecoder = new SourceDecoder();

  feed(start: usize, size: i32): void {
    if (!this.admit("feed", Stage.Feeding)) return;
    this.decoder.feed(start, size);
    this.conclude();
  }

  finish(): void {
    if (!this.admit("finish", Stage.Feeding)) return;
    const module = this.decoder.finish();
    this.module = module;
    if (module) validateBodies(module);
    this.stage = Stage.Finished;
    this.conclude();
  }

  /** Refuses a valid module that needs a feature which Gyre cannot build. */
  checkFeatures(): void {
    if (this.admit("check-features", Stage.Finished)) this.module!.checkBuildable();
  }
}

function addOsrEntries(module: Module, options: Options): void {
  if (options.output === OutputKind.Executable) fail(FailureKind.Usage, "only a library can have OSR entries");
  if (!hasFailed()) validateBodies(module);
  for (let i = 0; i < options.osrRequests.length && !hasFailed(); i++) addOsrEntry(module, options.osrRequests[i]);
}

function validateBodies(module: Module): void {
  const compiler = new ModuleCompiler(module, World.Open, new Options(), runtimeModule());
  for (let i = module.importedFunctionCount; i < module.functionCount && !hasFailed(); i++) compiler.validate(i);
}

/** Builds the executable that runs a script's modules: see runtime/script.ts. */
export class ScriptRunner extends Build {
  private readonly modules: CompiledModule[] = [];

  constructor(private readonly options: Options) {
    super();
  }

  /** Returns the module's index, or -1. A module that is refused leaves the runner as it was. */
  addModule(start: usize, size: i32, isUnlinked: bool): i32 {
    if (!this.admit("adding a module", Stage.Feeding)) return NO_INDEX;
    const decoder = new ModuleDecoder();
    decoder.feed(start, size);
    const module = decoder.finish();
    if (module) module.checkBuildable();
    if (!module || hasFailed()) return NO_INDEX;
    const world = isUnlinked && module.imports.length === 0 && !this.options.isLibrary ? World.Closed : World.Open;
    const compiled = new CompiledModule(new ModuleCompiler(module, world, this.options, runtimeModule()));
    compiled.compileRange(module.importedFunctionCount, module.functionCount - module.importedFunctionCount);
    return hasFailed() ? NO_INDEX : this.modules.push(compiled) - 1;
  }

  link(): i32 {
    return this.admit("link", Stage.Feeding) ? this.finishWith(linkScript(this.modules, this.options)) : 0;
  }
}
