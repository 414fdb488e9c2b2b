// What the front end knows of a module as a whole when it compiles one of its functions.

import { Signature, Type } from "../../../ir/graph/type";
import { CodeModel, ImportForm } from "../../../model/code-model";
import { enables, Optimization, Optimizations } from "../../../model/optimizations";
import { ExternalKind, FunctionType, Module, ValueType } from "../module/module";
import { machineType } from "../scan/opcodes";
import { Survey } from "../scan/survey";
import { InstanceLayout } from "./instance-layout";
import { MOST_STATIC_TABLES, StaticTable } from "./static-table";

export class ModuleContext {
  readonly layout: InstanceLayout;
  /** The field name of each imported function. */
  readonly importNames: string[] = [];
  private readonly signatures: StaticArray<Signature | null>;
  protected thunkSignature: Signature | null = null;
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

  /** Keeps the signature of a thunk alive until the next. A graph lies in the arena, where the collector does not look. */
  retain(signature: Signature): Signature {
    this.thunkSignature = signature;
    return signature;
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

function lower(type: FunctionType, takesInstance: bool): Signature {
  return new Signature(lowerAll(type.parameters, i32(takesInstance)), lowerAll(type.results, 0));
}

function lowerAll(types: StaticArray<ValueType>, leadingAddresses: i32): StaticArray<Type> {
  const lowered = new StaticArray<Type>(leadingAddresses + types.length);
  lowered.fill(Type.I64, 0, leadingAddresses);
  for (let i = 0; i < types.length; i++) lowered[leadingAddresses + i] = machineType(types[i]);
  return lowered;
}
