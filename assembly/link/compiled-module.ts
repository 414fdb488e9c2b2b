// A module and the fragments that it has so far. Each function is compiled at most once, in any order.

import { Fragment } from "../backend/machine/fragment";
import { ModuleCompiler } from "../driver/module-compiler";
import { Module } from "../frontend/wasm/module";
import { hasFailed } from "../support/failure";
import { Slabs } from "./slabs";

export class CompiledModule {
  readonly slabs: Slabs = new Slabs();
  /** By function index. */
  private readonly fragments: StaticArray<Fragment | null>;

  constructor(readonly compiler: ModuleCompiler) {
    this.fragments = new StaticArray<Fragment | null>(compiler.module.functionCount);
  }

  get module(): Module {
    return this.compiler.module;
  }

  /** A function's fragment, compiled now if need be. Null on failure. */
  fragment(index: i32): Fragment | null {
    if (!this.fragments[index]) {
      const fresh = this.compiler.compileFunction(index);
      if (fresh) this.adopt(index, fresh);
    }
    return this.fragments[index];
  }

  compileRange(first: i32, count: i32): void {
    for (let index = first; index < first + count && !hasFailed(); index++) this.fragment(index);
  }

  /** Copies in a function's fragment, unless it has one. */
  adopt(index: i32, fragment: Fragment): void {
    if (!this.fragments[index]) this.fragments[index] = this.slabs.keep(fragment);
  }
}
