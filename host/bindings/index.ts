// The component's interfaces as JavaScript, in the shape that jco's types give them. jco's own bindings spell out every
// call, and parsing them would take a quarter of a small build; these work from a description of the WIT. They check no
// argument's type. A `result`'s error is thrown as the plain record that it is.

import type { Gyre } from "../component/gyre.js";
import { DESCRIPTION, type Interface, type Signature } from "./description.js";
import { type Flat, Values } from "./values.js";

type CoreFunction = (...operands: Flat[]) => number;
export type Interfaces = Pick<Gyre, "compiler" | "jit" | "scripts" | "hosts">;

/** Not every engine has the symbol. */
export const DISPOSE: typeof Symbol.dispose = Symbol.dispose ?? Symbol.for("dispose");

export class Component {
  readonly interfaces: Interfaces;
  readonly coreExports: WebAssembly.Exports;
  /** A trap leaves an instance unusable. Whoever catches one sets this, and no resource is freed from then on. */
  hasTrapped = false;
  private readonly values: Values;
  /** Frees the resources that nobody dropped. An engine may lack it, as workerd does at an early compatibility date. */
  private readonly abandoned =
    globalThis.FinalizationRegistry && new FinalizationRegistry<() => void>((free) => free());

  constructor(instantiateCore: (imports: WebAssembly.Imports) => WebAssembly.Instance) {
    const imports: WebAssembly.Imports = {};
    for (const { fullName, functions } of DESCRIPTION.interfaces) {
      // No handle leaves this process, so a resource's address can serve as one.
      const makers = functions.filter(isConstructor).map(({ resource }) => [`[resource-new]${resource}`, Number]);
      imports[`[export]${fullName}`] = Object.fromEntries(makers);
    }
    this.coreExports = instantiateCore(imports).exports;
    const { memory, cabi_realloc } = this.coreExports;
    this.values = new Values(memory as WebAssembly.Memory, cabi_realloc as CoreFunction);
    this.interfaces = Object.fromEntries(
      DESCRIPTION.interfaces.map((owner) => [owner.name, this.membersOf(owner)]),
    ) as Interfaces;
  }

  /** Makes a call whose bytes are not copied out of the compiler's memory. They last until the next call. */
  protected borrow(call: () => Uint8Array): Uint8Array {
    this.values.lendsBytes = true;
    try {
      return call();
    } finally {
      this.values.lendsBytes = false;
    }
  }

  private membersOf(owner: Interface): object {
    const members: Record<string, unknown> = {};
    for (const signature of owner.functions) {
      const { name, resource } = signature;
      if (!resource) members[name] = (...args: unknown[]): unknown => this.invoke(owner, signature, args);
      else if (isConstructor(signature)) members[className(resource)] = this.classOf(owner, signature);
    }
    return members;
  }

  private invoke({ fullName }: Interface, { abiName, parameters, result }: Signature, args: unknown[]): unknown {
    const operands = parameters.flatMap((type, i) => this.values.lower(type, args[i]));
    const returned = (this.coreExports[`${fullName}#${abiName}`] as CoreFunction)(...operands);
    try {
      return this.values.liftResult(result, returned);
    } finally {
      (this.coreExports[`cabi_post_${fullName}#${abiName}`] as CoreFunction | undefined)?.(returned);
    }
  }

  private classOf(owner: Interface, maker: Signature): unknown {
    const component = this;
    const destructor = this.coreExports[`${owner.fullName}#[dtor]${maker.resource}`] as CoreFunction;
    const freeing = (address: number) => (): void => {
      if (!this.hasTrapped) destructor(address);
    };
    class Handle {
      private address: number;

      constructor(...args: unknown[]) {
        this.address = component.invoke(owner, maker, args) as number;
        component.abandoned?.register(this, freeing(this.address), this);
      }

      valueOf(): number {
        if (this.address === 0) throw new TypeError(`this ${maker.resource} has been dropped`);
        return this.address;
      }

      [DISPOSE](): void {
        component.abandoned?.unregister(this);
        if (this.address !== 0) freeing(this.address)();
        this.address = 0;
      }
    }
    for (const method of owner.functions.filter((each) => each.resource === maker.resource && each !== maker)) {
      Object.assign(Handle.prototype, {
        [method.name](this: Handle, ...args: unknown[]): unknown {
          return component.invoke(owner, method, [this, ...args]);
        },
      });
    }
    return Handle;
  }
}

function isConstructor({ name }: Signature): boolean {
  return name === "constructor";
}

function className(resource: string): string {
  return resource.replace(/(?:^|-)(\w)/g, (_, letter: string) => letter.toUpperCase());
}
