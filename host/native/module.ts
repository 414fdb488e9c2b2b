import type { Source } from "../source.js";
import type { Kind } from "./c-interface.js";
import { Code } from "./code.js";
import { compileAndMap, compileAndMapNow } from "./compiler.js";
import { disposedError, Resource } from "./disposal.js";
import { Lease } from "./lease.js";
import { checkOptionNames, MODULE_OPTIONS, type ModuleOptions } from "./options.js";

const codes = new WeakMap<Module, Code>();

/** A module as native code. Its instances outlive its disposal. */
export class Module extends Resource {
  readonly #lease: Lease;

  /** Takes the binary format; `compile` takes any source. */
  constructor(bytes: Uint8Array | ArrayBuffer, options?: ModuleOptions);
  constructor(source: Uint8Array | ArrayBuffer | Code, options: ModuleOptions = {}) {
    super();
    checkOptionNames(options, MODULE_OPTIONS);
    const code = source instanceof Code ? source : new Code(compileAndMapNow(asBytes(source), options));
    codes.set(this, code);
    this.#lease = new Lease(this, code.release.bind(code));
  }

  static imports(module: Module): { module: string; name: string; kind: Kind }[] {
    return codeOf(module).imports.map(({ module, name, type }) => ({ module, name, kind: type.kind }));
  }

  static exports(module: Module): { name: string; kind: Kind }[] {
    return codeOf(module).exports.map(({ name, type }) => ({ name, kind: type.kind }));
  }

  dispose(): void {
    codes.delete(this);
    this.#lease.end();
  }
}

export async function compile(source: Source, options: ModuleOptions = {}): Promise<Module> {
  checkOptionNames(options, MODULE_OPTIONS);
  return Reflect.construct(Module, [new Code(await compileAndMap(source, options))]);
}

export function codeOf(module: Module): Code {
  if (!(module instanceof Module)) throw new TypeError("expected a Module of gyre/native");
  const code = codes.get(module);
  if (!code) throw disposedError("module");
  return code;
}

function asBytes(source: Uint8Array | ArrayBuffer): Uint8Array {
  if (source instanceof Uint8Array) return source;
  if (source instanceof ArrayBuffer) return new Uint8Array(source);
  throw new TypeError("a Module is made from a Uint8Array or an ArrayBuffer");
}
