// Stands in for jco's bindings in the command line's bundle. Those spell out every call, and parsing them takes a
// quarter of a small build; these work from a description of the WIT. They check no argument's type, and free a
// resource only when it is dropped.

import type { Gyre } from "../component/gyre.js";
import { DESCRIPTION, type Resource, type Signature } from "./description.js";
import { camelCase, type Flat, Values } from "./values.js";

type CoreFunction = (...operands: Flat[]) => number;

const DISPOSE: typeof Symbol.dispose = Symbol.dispose ?? Symbol.for("dispose");

export function instantiate(
  getCoreModule: (fileName: string) => WebAssembly.Module,
  _imports: object,
  instantiateCore: (module: WebAssembly.Module, imports: WebAssembly.Imports) => WebAssembly.Instance,
): Gyre {
  const imports: WebAssembly.Imports = {};
  for (const { fullName, resources } of DESCRIPTION.interfaces) {
    // No handle leaves this process, so a resource's address can serve as one.
    const makers = resources.map(({ name }) => [`[resource-new]${name}`, (address: number): number => address]);
    imports[`[export]${fullName}`] = Object.fromEntries(makers);
  }
  const { exports } = instantiateCore(getCoreModule("gyre.core.wasm"), imports);
  const interfaces = DESCRIPTION.interfaces.map(({ name, fullName, resources, functions }) => {
    const owner = new Interface(fullName, exports);
    const members: Record<string, unknown> = {};
    for (const resource of resources) members[camelCase(`-${resource.name}`)] = classOf(resource, owner);
    for (const signature of functions) {
      members[camelCase(signature.name)] = (...args: unknown[]): unknown => owner.call(signature.name, signature, args);
    }
    return [camelCase(name), members];
  });
  return Object.fromEntries(interfaces);
}

class Interface {
  private readonly values: Values;

  constructor(
    private readonly fullName: string,
    private readonly exports: WebAssembly.Exports,
  ) {
    this.values = new Values(exports.memory as WebAssembly.Memory, exports.cabi_realloc as CoreFunction);
  }

  callCore(name: string, { parameters }: Pick<Signature, "parameters">, args: unknown[], self: Flat[] = []): number {
    const operands = parameters.flatMap((type, i) => this.values.lower(type, args[i]));
    return (this.exports[`${this.fullName}#${name}`] as CoreFunction)(...self, ...operands);
  }

  call(name: string, signature: Signature, args: unknown[], self: Flat[] = []): unknown {
    const returned = this.callCore(name, signature, args, self);
    try {
      return this.values.liftResult(signature.result, returned);
    } finally {
      (this.exports[`cabi_post_${this.fullName}#${name}`] as CoreFunction | undefined)?.(returned);
    }
  }
}

function classOf({ name, methods }: Resource, owner: Interface): unknown {
  const maker = methods.find((method) => method.name === "constructor") as Signature;
  class Handle {
    private address: number;

    constructor(...args: unknown[]) {
      this.address = owner.callCore(`[constructor]${name}`, maker, args);
    }

    valueOf(): number {
      if (this.address === 0) throw new TypeError(`this ${name} has been dropped`);
      return this.address;
    }

    [DISPOSE](): void {
      if (this.address !== 0) owner.callCore(`[dtor]${name}`, { parameters: [] }, [], [this.address]);
      this.address = 0;
    }
  }
  for (const method of methods.filter((each) => each !== maker)) {
    Object.assign(Handle.prototype, {
      [camelCase(method.name)](this: Handle, ...args: unknown[]): unknown {
        return owner.call(`[method]${name}.${method.name}`, method, args, [this.valueOf()]);
      },
    });
  }
  return Handle;
}
