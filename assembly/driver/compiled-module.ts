// A module and the fragments that it has so far. Each function is compiled at most once, in any order.

import { Fragment } from "../backend/machine/fragment";
import { ModuleCode } from "../link/inputs";
import { ImportForm } from "../model/code-model";
import { hasFailed } from "../support/failure";
import { ModuleCompiler } from "./module-compiler";

/** In the debug build, whoever still reads a spent body fails on it. */
const ILLEGAL_OPCODE: u8 = 0xff;

export class CompiledModule extends ModuleCode {
  /** Set once no function will be looked at again after it is compiled. Fragments then take the place of spent bodies. */
  overwritesBodies: bool = false;

  constructor(readonly compiler: ModuleCompiler) {
    super(compiler.module, compiler.model, compiler.layout);
  }

  /** Compiles all that the linker will need and that is still missing. */
  complete(): ModuleCode {
    const first = this.model.imports === ImportForm.Record ? this.module.importedFunctionCount : 0;
    this.compileRange(first, this.module.functionCount - first);
    return this;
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
    if (this.fragments[index]) return;
    if (this.overwritesBodies && this.compiler.needsBodyOnlyOnce(index)) this.overwriteBody(index);
    this.fragments[index] = this.slabs.keep(fragment);
  }

  private overwriteBody(index: i32): void {
    const bodies = this.module.bodies;
    const body = index - this.module.importedFunctionCount;
    if (!ASC_NO_ASSERT) memory.fill(bodies.starts[body], ILLEGAL_OPCODE, bodies.sizes[body]);
    this.slabs.addGap(bodies.starts[body], bodies.sizes[body]);
  }
}
