// What the front end knows of a module as a whole when it compiles one of its functions.

import { Signature, Type } from "../graph/type";
import { Architecture } from "../options";
import { InstanceLayout, World } from "./instance-layout";
import { ExternalKind, FunctionType, Module, ValueType } from "./module";
import { machineType } from "./opcodes";

export class ModuleContext {
  readonly layout: InstanceLayout;
  /** The field name of each imported function. */
  readonly importNames: string[] = [];
  private readonly signatures: StaticArray<Signature | null>;
  private readonly exportedFunctions: Map<string, i32> = new Map<string, i32>();

  constructor(
    readonly module: Module,
    readonly world: World,
    readonly architecture: Architecture,
    /** Null for the runtime itself. */
    readonly runtime: ModuleContext | null,
  ) {
    this.layout = new InstanceLayout(module, world);
    this.signatures = new StaticArray<Signature | null>(module.types.length);
    for (let i = 0; i < module.imports.length; i++) {
      const entry = module.imports[i];
      if (entry.kind === ExternalKind.Function) this.importNames.push(entry.name);
    }
    for (let i = 0; world === World.Runtime && i < module.exports.length; i++) {
      this.exportedFunctions.set(module.exports[i].name, module.exports[i].index);
    }
  }

  /** How functions of the type are called. */
  signatureOf(typeIndex: i32): Signature {
    let signature = this.signatures[typeIndex];
    if (!signature) {
      signature = lower(this.module.types[typeIndex], this.world === World.Open);
      this.signatures[typeIndex] = signature;
    }
    return signature;
  }

  signatureOfFunction(index: i32): Signature {
    return this.signatureOf(this.module.functionTypes[index]);
  }

  /** The index of a function that the runtime is known to export. */
  exportedFunction(name: string): i32 {
    return this.exportedFunctions.get(name);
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
