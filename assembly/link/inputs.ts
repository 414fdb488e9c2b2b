// What the linker is given: fragments, and what their modules declare.

import { Fragment } from "../backend/machine/fragment";
import { Target } from "../backend/machine/target";
import { InstanceLayout } from "../frontend/wasm/instance/instance-layout";
import { Module } from "../frontend/wasm/module/module";
import { CodeModel } from "../model/code-model";
import { Slabs } from "./slabs";

export class ModuleCode {
  /** Holds the fragments. */
  readonly slabs: Slabs = new Slabs();
  /** By function index. By the time of linking only imports are null, where the code model gives them no thunk. */
  readonly fragments: StaticArray<Fragment | null>;

  constructor(
    readonly module: Module,
    readonly model: CodeModel,
    readonly layout: InstanceLayout,
  ) {
    this.fragments = new StaticArray<Fragment | null>(module.functionCount);
  }
}

/** Gyre's own code, from which the linker takes what it can reach, as from an archive. */
export abstract class RuntimeCode {
  /** For each function that has a fragment: the numbers of those that it makes itself. */
  readonly systemCalls: Map<i32, u32[]> = new Map<i32, u32[]>();

  constructor(
    readonly module: Module,
    readonly model: CodeModel,
    readonly target: Target,
  ) {}

  /** Shared by all outputs, and so not to be relocated. Null on failure. */
  abstract fragment(index: i32): Fragment | null;

  /** Likewise for the function through which C calls one. Only where their conventions differ. */
  abstract adapter(index: i32): Fragment | null;

  /** The module's own index for a `RuntimeFunction`. */
  abstract indexOf(callee: i32): i32;

  functionName(index: i32): string {
    const name = String.UTF8.decodeUnsafe(this.module.names.starts[index], this.module.names.sizes[index]);
    return name.length > 0 ? name : `function_${index}`;
  }
}
