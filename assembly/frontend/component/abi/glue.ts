// What all code of the canonical ABI builds on: the runtime, the flags of instances, calls of guests, and a list of the
// functions that have been asked for and are still to be written. A function that needs another only asks for it, so
// nothing here recurses, and each is written once however many types and calls share it.

import { RuntimeFunction } from "../../../../build/generated/runtime-functions";
import { Violation } from "../../../model/abi/component";
import { hasFailed } from "../../../support/failure";
import { FunctionType, Module, ValueType } from "../../wasm/module/module";
import { PrivilegeKind } from "../../wasm/module/privilege";
import { Opcode } from "../../wasm/scan/opcodes";
import { CanonItem, ComponentInstance, CoreItem, Instances, ModuleInstance, ModuleItem } from "../instantiate/items";
import { Budget, STEPS_PER_MODULE, STEPS_PER_OBJECT } from "../limits";
import { signatureOf } from "../types/signature";
import { Callee, Code, Numeric } from "./code";
import { DefinedFunction, GlueModule } from "./glue-module";

/** A function whose body is written later. */
export abstract class Task {
  /** False for work that a library's host relies on being whole. No guest may be able to make that long. */
  isInterruptible: bool = true;

  abstract write(glue: Glue, code: Code): void;
}

/** Makes the core function for a `canon`, which a `realloc`, a destructor or a lifted function may itself be. */
export abstract class CanonWriter {
  abstract functionFor(glue: Glue, item: CanonItem): Callee;
}

/** One for each component instance that needs it. Each is 0 at first. */
export const enum InstanceFlag {
  /** Its `realloc` or post-return is running. */
  MayNotLeave,
  /** A call from outside it has not returned. */
  IsEntered,
}

const CATCH_ALL_CLAUSE: u32 = 2;

export class Glue {
  readonly module: GlueModule = new GlueModule();
  private readonly functions: Map<string, DefinedFunction> = new Map<string, DefinedFunction>();
  private readonly tasks: Task[] = [];
  private readonly unwritten: DefinedFunction[] = [];
  private readonly flags: Map<i32, i32> = new Map<i32, i32>();
  private readonly mayThrow: bool;

  constructor(
    readonly instances: Instances,
    readonly runtime: Module,
    private readonly canonWriter: CanonWriter,
    private readonly budget: Budget,
  ) {
    this.mayThrow = instances.modules.some(
      (instance: ModuleInstance): bool => instance.definition.module.tags.length > 0,
    );
  }

  /** The function for `key`, which `task` writes if this is the first request. */
  request(key: string, signature: FunctionType, name: string, task: Task): Callee {
    this.budget.spend(STEPS_PER_OBJECT);
    if (!this.functions.has(key)) {
      const defined = this.module.define(signature, name);
      this.budget.read(name, STEPS_PER_MODULE);
      this.functions.set(key, defined);
      if (!task.isInterruptible) this.module.uninterruptible.push(defined);
      this.tasks.push(task);
      this.unwritten.push(defined);
    }
    return this.functions.get(key);
  }

  writeAll(): void {
    while (this.tasks.length > 0 && !hasFailed()) {
      const code = this.unwritten.pop().code;
      this.tasks.pop().write(this, code);
      this.budget.spend(code.size);
    }
  }

  callRuntime(code: Code, callee: i32): Code {
    return code.call(
      this.module.importPrivilege(PrivilegeKind.CallRuntime, callee, this.runtime.typeOfFunction(callee)),
    );
  }

  pushInstance(code: Code): Code {
    return code.call(this.module.importPrivilege(PrivilegeKind.InstanceAddress, 0, signatureOf([], [ValueType.I64])));
  }

  /** The runtime's `ComponentState`. It is made on first use, which may be in any module's start function. */
  pushState(code: Code): Code {
    return code.getOnce(this.request("state", signatureOf([], [ValueType.I64]), "canon state", new StateTask()));
  }

  /** Pops a condition. */
  trapIf(code: Code, violation: Violation): Code {
    return this.trap(code.open(Opcode.If), violation).end();
  }

  trap(code: Code, violation: Violation): Code {
    return this.callRuntime(this.pushInstance(code).int(violation), RuntimeFunction.componentTrap).op(
      Opcode.Unreachable,
    );
  }

  checkMayLeave(code: Code, instance: ComponentInstance): void {
    if (instance.hasCallbacks)
      this.trapIf(code.getGlobal(this.flag(instance, InstanceFlag.MayNotLeave)), Violation.CannotLeave);
  }

  /** Of a `realloc` or a post-return. */
  callBack(code: Code, instance: ComponentInstance, item: CoreItem, signature: FunctionType): void {
    const flag = this.flag(instance, InstanceFlag.MayNotLeave);
    code.int(1).setGlobal(flag).call(this.guarded(item, signature)).int(0).setGlobal(flag);
  }

  /** Marks the instances that a call goes into, or that it has come out of again. A null caller is the host. */
  markEntered(code: Code, caller: ComponentInstance | null, callee: ComponentInstance, isEntered: bool): void {
    let instance: ComponentInstance | null = this.instances.hasCallsOutward ? callee : null;
    while (instance !== null && (caller === null || !caller.isWithin(instance))) {
      const flag = this.flag(instance, InstanceFlag.IsEntered);
      if (isEntered) this.trapIf(code.getGlobal(flag), Violation.CannotEnter);
      code.int(i32(isEntered)).setGlobal(flag);
      instance = instance.parent;
    }
  }

  functionFor(item: CanonItem): Callee {
    return this.canonWriter.functionFor(this, item);
  }

  functionOf(item: CoreItem, signature: FunctionType): Callee {
    if (item instanceof CanonItem) return this.functionFor(item as CanonItem);
    return this.module.importFunction(item as ModuleItem, signature);
  }

  /** Like `functionOf`, but an exception that leaves it is a trap. */
  guarded(item: CoreItem, signature: FunctionType): Callee {
    const callee = this.functionOf(item, signature);
    if (!this.mayThrow) return callee;
    return this.request(`guard ${identityOf(callee)}`, signature, "canon guard", new GuardTask(callee));
  }

  private flag(instance: ComponentInstance, flag: InstanceFlag): i32 {
    const key = 2 * instance.index + flag;
    if (!this.flags.has(key)) this.flags.set(key, this.module.addGlobal(ValueType.I32));
    return this.flags.get(key);
  }
}

/** For a key. It never reaches the output. */
export function identityOf<T>(object: T): string {
  return changetype<usize>(object).toString();
}

class StateTask extends Task {
  constructor() {
    super();
    this.isInterruptible = false;
  }

  write(glue: Glue, code: Code): void {
    const state = glue.module.addGlobal(ValueType.I64);
    code.getGlobal(state).op(Numeric.I64IsZero).open(Opcode.If);
    glue.pushInstance(code).int(glue.instances.components.length);
    glue.callRuntime(code, RuntimeFunction.componentCreateState).setGlobal(state).end().getGlobal(state);
  }
}

class GuardTask extends Task {
  constructor(private readonly callee: Callee) {
    super();
  }

  write(glue: Glue, code: Code): void {
    code.open(Opcode.Block).open(Opcode.TryTable).number(1).op(CATCH_ALL_CLAUSE).number(0);
    for (let i = 0; i < code.signature.parameters.length; i++) code.get(i);
    glue.trap(code.call(this.callee).op(Opcode.Return).end().end(), Violation.Exception);
  }
}
