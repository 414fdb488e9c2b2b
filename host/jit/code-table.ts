// The objects that stand for a JIT's functions and code. Code that has been replaced may still be invalidated while it
// has frames, so it is discarded only when no native call is under way.

import type { Address } from "../native/bridge.js";
import type { Code, JitFunction } from "./code.js";
import type { Machine } from "./machine.js";

export class CodeTable {
  readonly functions: JitFunction[] = [];
  // By their handles. The code is all that has not been discarded.
  private readonly callables = new Map<Address, JitFunction>();
  private readonly codes = new Map<Address, Code>();
  private readonly retired = new Set<Code>();

  constructor(private readonly machine: Machine) {}

  addFunction(declared: JitFunction): void {
    this.functions.push(declared);
    this.callables.set(declared.handle, declared);
  }

  /** Without a function, nothing calls it but the host. */
  addCode(code: Code, owner?: JitFunction): void {
    const replaced = owner?.code;
    this.codes.set(code.handle, code);
    if (owner) owner.code = code;
    if (replaced) this.retire(replaced);
  }

  functionOf(handle: Address): JitFunction {
    return this.callables.get(handle) as JitFunction;
  }

  codeOf(handle: Address): Code {
    return this.codes.get(handle) as Code;
  }

  invalidate(code: Code): void {
    if (this.codes.get(code.handle) !== code) return;
    const owner = this.functions[code.body.owner.index] as JitFunction;
    this.machine.ask("invalidateCode", code.handle);
    if (owner.code === code) owner.code = undefined;
    this.retire(code);
  }

  /** To be called as a native call ends. */
  sweep(): void {
    if (this.retired.size === 0 || this.machine.isRunning) return;
    for (const { handle } of this.retired) {
      this.machine.ask("discardCode", handle);
      this.codes.delete(handle);
    }
    this.retired.clear();
  }

  /** The machine is gone. */
  clear(): void {
    this.codes.clear();
    this.retired.clear();
  }

  private retire(code: Code): void {
    this.retired.add(code);
    this.sweep();
  }
}
