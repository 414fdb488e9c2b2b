// Turns a program into an executable or a library: `feed`, `analyze`, any of the calls on functions, `link`, `read`.

import { ComponentFile } from "../frontend/component/component";
import { findFunction, namesOfFunctions } from "../frontend/wasm/module/function-names";
import { ExternalKind, Module, NO_INDEX } from "../frontend/wasm/module/module";
import { addOsrEntry } from "../frontend/wasm/module/osr-entries";
import { describeUnknownFunction } from "../frontend/wasm/module/wording";
import { OsrEntry } from "../ir/builder/osr";
import { writeHeader } from "../link/formats/header/header";
import { prefixOf } from "../link/formats/header/identifiers";
import { importLibraryOf, writeImage } from "../link/formats/output";
import { Image } from "../link/image";
import { OutputFile, Patchwork } from "../link/patchwork";
import { CodeModel } from "../model/code-model";
import { Options, OutputKind } from "../model/options";
import { ByteWriter } from "../support/byte-writer";
import { Digest } from "../support/digest";
import { FailureKind, fail, failAgain, hasFailed, NOWHERE, takeFailure } from "../support/failure";
import { CompiledModule } from "./compiled-module";
import { ClosedComponent } from "./component/closed-component";
import { closeCommand } from "./component/command";
import { ComponentLibrary, closeLibrary } from "./component/library";
import { beginFingerprint } from "./fingerprint";
import { readBatch, writeBatch } from "./fragment-batch";
import { checkCommand, opensFiles } from "./interface/command-interface";
import { modelOfModule } from "./interface/thread-spawning";
import { Build, ModuleOperation, Stage } from "./operation";
import { linkComponentLibrary } from "./outputs/component-library";
import { linkCommand } from "./outputs/executable";
import { linkLibrary } from "./outputs/library";
import { prepareProfiling } from "./profiling";
import { closeProgram } from "./program";
import { runtimeModule } from "./runtime-library";
import { SourceDecoder } from "./units/source-decoder";
import { findInvalidModule, validateBodies } from "./validation";

export class Compilation extends Build implements ModuleOperation {
  /** Set once an object or a shared library is linked. */
  header: OutputFile | null = null;
  /** Set once a DLL is linked. */
  importLibrary: OutputFile | null = null;
  /** Set once an executable is analyzed: its guest has a way to open files, and no directory to open them in. */
  lacksDirectory: bool = false;
  private raw: Image | null = null;
  private decoder: SourceDecoder | null = null;
  protected compiled: CompiledModule | null = null;
  private component: ClosedComponent | null = null;
  /** Covers all that the fragments depend on. */
  private readonly fingerprint: Digest;

  constructor(private readonly options: Options) {
    super();
    this.fingerprint = beginFingerprint(options);
    this.decoder = new SourceDecoder(!options.strips);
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
    this.options.respellGuestPaths();
    this.options.checkConsistency();
    if (hasFailed()) return 0;
    const runtime = runtimeModule();
    const decoder = this.decoder!;
    let module = decoder.finish();
    this.decoder = null;
    this.module = module;
    decoder.checkOptions(this.options);
    if (decoder.component) module = this.closeComponent(decoder.component!, runtime);
    else if (!hasFailed() && !this.options.isLibrary && !decoder.isUnit) module = closeProgram(module!, this.options);
    if (module) this.module = module;
    if (module && !hasFailed()) prepareProfiling(module, this.options);
    if (module && this.options.osrRequests.length > 0) addOsrEntries(module, this.options);
    const component = this.component;
    if (module && !this.options.isLibrary && !component) checkCommand(module, runtime, this.options);
    if (module && !component) checkPrefix(this.options);
    if (!hasFailed()) {
      const model =
        component !== null && this.options.isLibrary
          ? CodeModel.component(this.options, this.options.isInterruptible)
          : modelOfModule(module!, this.options);
      this.compiled = new CompiledModule(decoder.compilerFor(module!, model, this.options, runtime));
    }
    if (!this.conclude()) return 0;
    this.stage = Stage.Compiling;
    this.lacksDirectory =
      this.options.guestDirectories.length === 0 &&
      (component ? component.opensFiles && !this.options.isLibrary : opensFiles(module!));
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

  forgoInspection(): void {
    if (this.admit("forgo-inspection", Stage.Compiling)) this.compiled!.overwritesBodies = true;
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

  functionNames(): string[] {
    return this.admit("function-names", Stage.Compiling) ? namesOfFunctions(this.module!) : [];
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
    this.forgoInspection();
    const output = this.options.isLibrary
      ? this.writeLibrary()
      : linkCommand(this.compiled!, this.options, this.component);
    const size = this.finishWith(output);
    this.compiled = null;
    return size;
  }

  readHeader(maxBytes: i32): ByteWriter {
    if (this.admit("read-header", Stage.Finished) && !this.header) {
      fail(FailureKind.Usage, "only an object or a shared library has a header");
    }
    return this.readFile("read-header", this.header, maxBytes);
  }

  readImportLibrary(maxBytes: i32): ByteWriter {
    if (this.admit("read-import-library", Stage.Finished) && !this.importLibrary) {
      fail(FailureKind.Usage, "only a shared library for Windows has an import library");
    }
    return this.readFile("read-import-library", this.importLibrary, maxBytes);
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
      const isInMain = failure.moduleName === null && this.module !== null;
      if (isBad && failure.functionIndex !== NOWHERE && isInMain) validateBodies(this.module!, this.compiled);
      failAgain(failure);
    }
    return super.conclude();
  }

  /** Null on failure. */
  private closeComponent(file: ComponentFile, runtime: Module): Module | null {
    this.module = findInvalidModule(file);
    if (hasFailed()) return null;
    const options = this.options;
    const component = options.isLibrary ? closeLibrary(file, runtime, options) : closeCommand(file, runtime, options);
    // The calls are part of a component's code.
    const entry = options.entry;
    this.fingerprint.addText(entry !== null ? `invoke ${entry}` : "run");
    this.component = component;
    return component ? component.module : null;
  }

  private writeLibrary(): OutputFile | null {
    const options = this.options;
    if (this.component) return this.writeComponentLibrary(this.component! as ComponentLibrary);
    const image = linkLibrary(this.compiled!, options);
    if (!image) return null;
    if (options.output === OutputKind.Raw) this.raw = image;
    else if (options.output !== OutputKind.Listing) this.header = writeHeader(this.compiled!.module, options);
    return this.writeLibraryFiles(image);
  }

  private writeComponentLibrary(component: ComponentLibrary): OutputFile | null {
    const image = linkComponentLibrary(this.compiled!, this.options, component);
    if (!image) return null;
    if (this.options.output !== OutputKind.Listing) {
      this.header = new OutputFile();
      this.header!.append(Patchwork.of(component.declarations.text));
    }
    return this.writeLibraryFiles(image);
  }

  /** Null on failure. */
  private writeLibraryFiles(image: Image): OutputFile | null {
    const file = writeImage(image, this.options);
    if (file) this.importLibrary = importLibraryOf(image, this.options);
    return file;
  }
}

function checkPrefix(options: Options): void {
  if (prefixOf(options).toLowerCase() === "gyre")
    fail(
      FailureKind.Usage,
      `"${prefixOf(options)}" cannot be a module's prefix: it belongs to libgyre; choose another`,
    );
}

function addOsrEntries(module: Module, options: Options): void {
  if (options.output === OutputKind.Executable) fail(FailureKind.Usage, "only a library can have OSR entries");
  if (!hasFailed()) validateBodies(module);
  for (let i = 0; i < options.osrRequests.length && !hasFailed(); i++) addOsrEntry(module, options.osrRequests[i]);
}
