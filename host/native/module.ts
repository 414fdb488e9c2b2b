import type { Source } from "../source.js";
import { suppliedImports } from "./builtins.js";
import type { Kind } from "./c-interface.js";
import { Code } from "./code.js";
import type { MappedCode } from "./code-space.js";
import { binaryOf, compileAndMap, compileAndMapNow, isValid } from "./compiler.js";
import { type CustomSection, customSectionsOf } from "./custom-sections.js";
import { disposedError, Resource } from "./disposal.js";
import { type Bytes, copyOfBytes, defineInterface } from "./idl.js";
import { Lease } from "./lease.js";
import { MODULE_OPTIONS, type ModuleOptions, readOptions } from "./options.js";
import { CompileError } from "./trap.js";

export class Compiled {
  readonly code: Code;
  readonly customSections: CustomSection[];
  /** The imports that the options have met, by their indices. */
  readonly supplied: Map<number, unknown>;
  readonly trapsUnknownImports: boolean;

  constructor(bytes: Uint8Array, mapped: MappedCode, options: ModuleOptions) {
    this.trapsUnknownImports = options.unknownImports === "trap";
    this.code = new Code(mapped);
    this.customSections = customSectionsOf(bytes);
    try {
      this.supplied = suppliedImports(this.code.imports, options);
    } catch (error) {
      this.code.release();
      throw error;
    }
  }
}

/** Undefined once it has been disposed of. */
const contents = new WeakMap<object, Compiled | undefined>();

/** A module as native code. Its instances outlive its disposal. */
export class Module extends Resource {
  readonly #lease: Lease;

  /** Takes the binary format; `compile` takes any source. */
  constructor(bytes: Bytes, options?: ModuleOptions);
  constructor(source: Bytes | Compiled, options?: ModuleOptions) {
    super();
    const compiled = source instanceof Compiled ? source : compileNow(copyOfBytes(source), options);
    contents.set(this, compiled);
    this.#lease = new Lease(this, compiled.code.release.bind(compiled.code));
  }

  static imports(module: Module): { module: string; name: string; kind: Kind }[] {
    const { code, supplied } = compiledOf(module);
    const wanted = code.imports.filter((_, index) => !supplied.has(index));
    return wanted.map(({ module, name, type }) => ({ module, name, kind: type.kind }));
  }

  static exports(module: Module): { name: string; kind: Kind }[] {
    return compiledOf(module).code.exports.map(({ name, type }) => ({ name, kind: type.kind }));
  }

  static customSections(module: Module, name: string): ArrayBuffer[] {
    const { customSections } = compiledOf(module);
    if (name === undefined) throw new TypeError("customSections needs the sections' name");
    const wanted = `${name}`;
    return customSections.filter((section) => section.name === wanted).map(({ content }) => content.slice().buffer);
  }

  dispose(): void {
    this.#lease.end();
    contents.set(this, undefined);
  }
}
defineInterface(Module, { constructor: 1 });

function compileNow(bytes: Uint8Array, given: ModuleOptions | undefined): Compiled {
  const options = readOptions(given, MODULE_OPTIONS);
  return new Compiled(bytes, compileAndMapNow(bytes, options), options);
}

/** Bytes that are there at the call may change once it has returned. */
export async function compile(source: Source | Bytes, ...[given]: [options?: ModuleOptions]): Promise<Module> {
  const options = readOptions(given, MODULE_OPTIONS);
  const bytes = await binaryOf(source);
  return Reflect.construct(Module, [new Compiled(bytes, await compileAndMap(bytes, options), options)]);
}

/** Whether Gyre can compile a module in the binary format. */
export function validate(source: Bytes, ...[given]: [options?: ModuleOptions]): boolean {
  const bytes = copyOfBytes(source);
  const options = readOptions(given, MODULE_OPTIONS);
  if (options.builtins === undefined && options.importedStringConstants === undefined) return isValid(bytes);
  // Only compiled code tells the types of the imports.
  try {
    compileNow(bytes, { ...options, optimizationLevel: 0 }).code.release();
    return true;
  } catch (error) {
    if (error instanceof CompileError) return false;
    throw error;
  }
}

export function isModule(value: unknown): value is Module {
  return contents.has(value as object);
}

export function compiledOf(module: Module): Compiled {
  if (!isModule(module)) throw new TypeError("expected a Module of gyre/native");
  const compiled = contents.get(module);
  if (!compiled) throw disposedError("module");
  return compiled;
}
