// Which code each function's calls reach, and how long code lives. Code that has been replaced or invalidated may
// still have frames on the stack, so it is freed only when no native call is under way.

import type { Address } from "../native/bridge.js";
import type { Code, JitFunction } from "./code.js";
import type { Machine } from "./machine.js";

export class CodeTable {
  readonly functions: JitFunction[] = [];
  /** All that has not been freed. */
  private readonly codes = new Set<Code>();
  private readonly retired = new Set<Code>();

  constructor(private readonly machine: Machine) {}

  addFunction(declared: JitFunction): void {
    this.functions.push(declared);
    this.route(declared, undefined);
  }

  /** Without a function, nothing calls it but the host. */
  addCode(code: Code, owner?: JitFunction): void {
    const replaced = owner?.code;
    this.codes.add(code);
    if (owner) this.route(owner, code);
    if (replaced) this.retire(replaced);
  }

  /** The address lies in code that is running. */
  codeAt(address: Address): Code {
    return [...this.codes].find((code) => code.address <= address && address < code.address + code.size) as Code;
  }

  invalidate(code: Code): void {
    if (!this.codes.has(code)) return;
    const owner = this.functions[code.body.owner.index] as JitFunction;
    this.machine.setWatch(code.watch, true);
    if (owner.code === code) this.route(owner, undefined);
    this.retire(code);
  }

  /** To be called as a native call ends. */
  sweep(): void {
    if (this.retired.size === 0 || this.machine.isRunning) return;
    for (const code of this.retired) {
      this.machine.heap.free(code);
      this.machine.freeWatch(code.watch);
      this.codes.delete(code);
    }
    this.retired.clear();
  }

  /** The machine is gone. */
  clear(): void {
    this.codes.clear();
  }

  private route(owner: JitFunction, code: Code | undefined): void {
    owner.code = code;
    this.machine.redirect(owner.index, code?.address ?? owner.callback);
  }

  private retire(code: Code): void {
    this.retired.add(code);
    this.sweep();
  }
}
