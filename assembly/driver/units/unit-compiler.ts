// Compiles the module that stands for a unit: its trees through the AST front end, and its wrappers as any wasm.

import { TreeFrontEnd } from "../../frontend/trees/front-end";
import { Linkage } from "../../frontend/trees/linkage";
import { Declaration, NONE } from "../../frontend/trees/unit";
import { ModuleContext } from "../../frontend/wasm/instance/context";
import { Instance } from "../../frontend/wasm/instance/instance";
import { Module } from "../../frontend/wasm/module/module";
import { Environment } from "../../ir/builder/environment";
import { Graph } from "../../ir/graph/graph";
import { Node } from "../../ir/graph/node";
import { Signature, Type } from "../../ir/graph/type";
import { SymbolId, SymbolKind, symbolFor } from "../../model/abi/symbol";
import { CodeModel } from "../../model/code-model";
import { Optimization } from "../../model/optimizations";
import { Options } from "../../model/options";
import { unset } from "../../support/arena";
import { ModuleCompiler } from "../module-compiler";
import { Shell } from "./shell";

export class UnitCompiler extends ModuleCompiler {
  private frontEnd: TreeFrontEnd | null = null;

  constructor(
    readonly shell: Shell,
    module: Module,
    model: CodeModel,
    options: Options,
    runtime: Module,
  ) {
    // A wrapper must not take a stand-in for its callee.
    super(module, model, options, runtime, options.optimizations & ~(1 << Optimization.Inlining));
    this.frontEnd = new TreeFrontEnd(new ModuleLinkage(shell, this.context), options.optimizations);
  }

  /** The module does not show those of the trees. */
  protected get mayMakeTailCalls(): bool {
    return true;
  }

  protected build(functionIndex: i32): Graph | null {
    const declaration = this.shell.declarationAt(functionIndex);
    if (declaration !== null && declaration.body !== null) return this.frontEnd!.build(declaration.body!);
    const result = this.shell.deoptimizerAt(functionIndex);
    if (result !== NONE) return this.frontEnd!.buildDeoptimizer(result as Type);
    return super.build(functionIndex);
  }
}

/** A function's reference is the address of its code. */
class ModuleLinkage extends Linkage {
  private instance: Instance = unset<Instance>();

  constructor(
    private readonly shell: Shell,
    private readonly context: ModuleContext,
  ) {
    super(shell.unit, context.model.takesInstance, false);
  }

  open(environment: Environment): Node {
    this.instance = Instance.create(environment, this.context);
    return this.takesInstance ? this.instance.address : environment.constant(Type.I64, 0);
  }

  memory(_environment: Environment): Node {
    return this.instance.memoryAddress(0);
  }

  protected loadWord(_environment: Environment, index: i32): Node {
    return this.instance.getGlobal(index);
  }

  protected storeWord(_environment: Environment, index: i32, bits: Node): void {
    this.instance.setGlobal(index, bits);
  }

  reference(environment: Environment, callee: Declaration): Node {
    return environment.symbolAddress(symbolFor(SymbolKind.Function, this.codeIndex(callee)));
  }

  call(_environment: Environment, callee: Declaration, isTail: bool): void {
    this.instance.call(this.codeIndex(callee), isTail);
  }

  callReference(environment: Environment, signature: Signature, reference: Node, isTail: bool): void {
    if (this.takesInstance) environment.insertBelow(signature.parameters.length - 1, this.instance.address);
    environment.callIndirect(signature, reference, isTail);
  }

  deoptimizer(result: Type): SymbolId {
    return symbolFor(SymbolKind.Function, this.shell.indexOfDeoptimizer(result));
  }

  codeIndex(callee: Declaration): i32 {
    return this.shell.indexOf(callee);
  }
}
