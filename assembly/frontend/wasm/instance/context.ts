// What the front end knows of a module as a whole when it compiles one of its functions.

import { RuntimeFunction } from "../../../../build/generated/runtime-functions";
import { Node } from "../../../ir/graph/node";
import { isTraced, Signature, Type } from "../../../ir/graph/type";
import { CodeModel, ImportForm } from "../../../model/code-model";
import { enables, Optimization, Optimizations } from "../../../model/optimizations";
import { Vector } from "../../../support/vector";
import { ConstantTyping } from "../module/gc-types";
import { ExternalKind, FunctionType, Module, ValueType } from "../module/module";
import { machineType } from "../scan/opcodes";
import { Survey } from "../scan/survey";
import { InstanceLayout } from "./instance-layout";
import { SoleValues } from "./sole-values";
import { MOST_STATIC_TABLES, StaticTable } from "./static-table";

export class ModuleContext {
  readonly layout: InstanceLayout;
  /** The field name of each imported function. */
  readonly importNames: string[] = [];
  /** In the runtime: the numbers of those that have been compiled since this was last emptied. */
  readonly systemCalls: u32[] = [];
  /** For the instruction at hand. */
  readonly typing: ConstantTyping = new ConstantTyping();
  private readonly signatures: StaticArray<Signature | null>;
  protected thunkSignature: Signature | null = null;
  private readonly retyped: Map<u64, Signature> = new Map<u64, Signature>();
  private readonly foreign: Map<Signature, Signature> = new Map<Signature, Signature>();
  private sole: SoleValues | null = null;
  private surveyed: Survey | null = null;
  private readonly staticTables: Map<i32, StaticTable | null> = new Map<i32, StaticTable | null>();

  constructor(
    readonly module: Module,
    readonly model: CodeModel,
    /** Null for the runtime itself. */
    readonly runtime: ModuleContext | null,
    readonly optimizations: Optimizations = 0,
  ) {
    this.layout = new InstanceLayout(module, model);
    this.signatures = new StaticArray<Signature | null>(module.types.length);
    for (let i = 0; i < module.imports.length; i++) {
      const entry = module.imports[i];
      if (entry.kind === ExternalKind.Function) this.importNames.push(entry.name);
    }
  }

  /** How functions of the type are called. */
  signatureOf(typeIndex: i32): Signature {
    let signature = this.signatures[typeIndex];
    if (!signature) {
      signature = lower(this.module.types[typeIndex], this.model.takesInstance);
      this.signatures[typeIndex] = signature;
    }
    return signature;
  }

  signatureOfFunction(index: i32): Signature {
    return this.signatureOf(this.module.functionTypes[index]);
  }

  /** For calling a function of C that is declared with this signature. An I32 result comes as an I64. */
  foreignSignature(own: Signature): Signature {
    if (!this.foreign.has(own)) this.foreign.set(own, new Signature(own.parameters, widenAll(own.results), true));
    return this.foreign.get(own);
  }

  /** Whether a function of the module may return to its caller from another, by a tail call. */
  get mayMakeTailCalls(): bool {
    return !this.model.isRuntime && (this.model.imports === ImportForm.Record || this.survey.hasTailCalls);
  }

  /** Keeps the signature of a thunk alive until the next. A graph lies in the arena, where the collector does not look. */
  retain(signature: Signature): Signature {
    this.thunkSignature = signature;
    return signature;
  }

  /**
   * The runtime takes and gives references as numbers. This is the signature of one of its functions with the arguments
   * on top of the stack, and unless that is `None`, with this result.
   */
  runtimeSignature(callee: RuntimeFunction, stack: Vector<Node>, result: Type): Signature {
    const own = this.runtime!.signatureOfFunction(callee);
    const first = stack.length - own.parameters.length;
    let traced = result as u64;
    for (let i = first; i < stack.length; i++) traced = traced * 8 + (isTraced(stack[i].type) ? stack[i].type : 0);
    if (traced === 0) return own;
    const key = (traced << 16) | (callee as u64);
    if (!this.retyped.has(key)) {
      const parameters = own.parameters.slice<StaticArray<Type>>();
      for (let i = first; i < stack.length; i++) if (isTraced(stack[i].type)) parameters[i - first] = stack[i].type;
      const results: StaticArray<Type> = [result];
      this.retyped.set(key, new Signature(parameters, result === Type.None ? own.results : results));
    }
    return this.retyped.get(key);
  }

  /** Null unless the module makes all objects that its code can meet. */
  get soleValues(): SoleValues | null {
    if (!this.model.ownsHeap || !enables(this.optimizations, Optimization.ConstantMethods)) return null;
    if (!this.sole) this.sole = new SoleValues(this.module, this.survey);
    return this.sole;
  }

  get isSurveyed(): bool {
    return this.surveyed !== null;
  }

  get survey(): Survey {
    if (!this.surveyed) this.surveyed = new Survey(this.module);
    return this.surveyed!;
  }

  /** Null unless calls through the table may be made direct. */
  staticTable(index: i32): StaticTable | null {
    if (this.model.isRuntime || !enables(this.optimizations, Optimization.Devirtualization)) return null;
    if (index >= MOST_STATIC_TABLES) return null;
    if (!this.staticTables.has(index)) {
      const isStatic = !this.isShared(index) && !this.survey.isWritten(index);
      this.staticTables.set(index, isStatic ? StaticTable.of(this.module, index) : null);
    }
    return this.staticTables.get(index);
  }

  /** Whether another module or the host may write to the table. */
  private isShared(table: i32): bool {
    const exports = this.module.exports;
    for (let i = 0; this.model.imports === ImportForm.Record && i < exports.length; i++) {
      if (exports[i].kind === ExternalKind.Table && exports[i].index === table) return true;
    }
    return table < this.module.importedTableCount;
  }
}

/** With I64 for each I32. */
export function widenAll(types: StaticArray<Type>): StaticArray<Type> {
  const widened = types.slice<StaticArray<Type>>();
  for (let i = 0; i < types.length; i++) if (types[i] === Type.I32) widened[i] = Type.I64;
  return widened;
}

function lower(type: FunctionType, takesInstance: bool): Signature {
  return new Signature(lowerAll(type.parameters, i32(takesInstance)), lowerAll(type.results, 0));
}

function lowerAll(types: StaticArray<ValueType>, leadingAddresses: i32): StaticArray<Type> {
  const lowered = new StaticArray<Type>(leadingAddresses + types.length);
  lowered.fill(Type.I64, 0, leadingAddresses);
  for (let i = 0; i < types.length; i++) lowered[leadingAddresses + i] = machineType(types[i]);
  return lowered;
}
