// The AST front end: from a function's tree to its graph.

import { Environment } from "../../ir/builder/environment";
import { withConstant } from "../../ir/builder/fold";
import { deoptimizer } from "../../ir/builder/frame-state";
import { Label } from "../../ir/builder/label";
import { OsrEntry } from "../../ir/builder/osr";
import { PhiBudget } from "../../ir/builder/phi-budget";
import { Graph } from "../../ir/graph/graph";
import { Op } from "../../ir/graph/operator";
import { Signature, Type } from "../../ir/graph/type";
import { HIDDEN_VALUE_BYTES } from "../../model/abi/deoptimization";
import { Optimizations } from "../../model/optimizations";
import { allocate } from "../../support/arena";
import { hasFailed } from "../../support/failure";
import { Vector } from "../../support/vector";
import { Build, State } from "./activation";
import { fromBits } from "./arithmetic";
import { Linkage } from "./linkage";
import { Tree } from "./tree";
import { Body } from "./unit";
import { validateTree } from "./validator";
import { beginActivation, walk } from "./walker";

/** An entry's one parameter is its buffer. */
export const ENTRY_PARAMETERS: StaticArray<Type> = [Type.I64];
const DEOPTIMIZER_PARAMETERS: StaticArray<Type> = [Type.I64, Type.I64, Type.I64];
/** By the type of the result. */
const DEOPTIMIZER_SIGNATURES: StaticArray<Signature> = [
  new Signature(DEOPTIMIZER_PARAMETERS, [Type.I32]),
  new Signature(DEOPTIMIZER_PARAMETERS, [Type.I32, Type.I32]),
  new Signature(DEOPTIMIZER_PARAMETERS, [Type.I32, Type.I64]),
  new Signature(DEOPTIMIZER_PARAMETERS, [Type.I32, Type.F32]),
  new Signature(DEOPTIMIZER_PARAMETERS, [Type.I32, Type.F64]),
];
export const THUNK_NODES: i32 = 32;

export class TreeFrontEnd {
  /** That of the last graph, if its body has one. */
  entry: OsrEntry | null = null;

  constructor(
    readonly linkage: Linkage,
    private readonly optimizations: Optimizations,
  ) {}

  /** Null after a failure. */
  build(body: Body): Graph | null {
    const tree = validateTree(this.linkage.unit, body);
    if (!tree) return null;
    const build = this.begin(tree);
    const environment = build.environment;
    const activation = beginActivation(build, tree, null);
    if (tree.hasStates) {
      activation.outer = allocate<State>();
      activation.outer!.node = deoptimizer(environment, this.linkage.deoptimizer(body.owner.result), build.instance);
    }
    if (body.isEntry) build.entry = OsrEntry.begin(environment, build.buffer!);
    this.entry = build.entry;
    walk(activation);
    if (hasFailed()) return null;

    activation.threw.bind(environment);
    this.linkage.storeException(environment, environment.stack.pop());
    build.propagate.jump(environment);
    build.propagate.bind(environment);
    environment.stack.push(environment.constant(Type.I32, 1));
    if (body.owner.result !== Type.None) environment.stack.push(environment.constant(body.owner.result, 0));
    environment.return();
    return environment.finish();
  }

  /** What a guard's stub calls: it passes the failure to the unit's deoptimizer, and gives its result the right type. */
  buildDeoptimizer(result: Type): Graph {
    const linkage = this.linkage;
    const environment = Environment.create(DEOPTIMIZER_SIGNATURES[result], 0, THUNK_NODES);
    const stack = environment.stack;
    const description = environment.parameter(1);
    const values = environment.parameter(2);
    linkage.open(environment);
    stack.push(environment.constant(Type.I64, 0));
    stack.push(description);
    stack.push(withConstant(environment, Op.Add, values, HIDDEN_VALUE_BYTES));
    linkage.call(environment, linkage.unit.functions[linkage.unit.deoptimizer]);
    const bits = stack.pop();
    if (result !== Type.None) stack.push(fromBits(environment, bits, result));
    environment.return();
    return environment.finish();
  }

  /** Leaves the context and the arguments on the stack. */
  private begin(tree: Tree): Build {
    const linkage = this.linkage;
    const body = tree.body;
    const owner = body.owner;
    const isEntry = body.isEntry;
    const signature = isEntry ? linkage.signature(ENTRY_PARAMETERS, owner.result) : linkage.signatureOf(owner);
    const environment = Environment.create(signature, body.localTypes.length, tree.nodes.length + THUNK_NODES);
    const stack = environment.stack;
    const build = allocate<Build>();
    environment.phiBudget = PhiBudget.lastResort();
    for (let i = i32(linkage.takesInstance); i < signature.parameters.length; i++) stack.push(environment.parameter(i));
    if (isEntry) build.buffer = stack.pop();
    for (let i = 0; isEntry && i < owner.parameters.length; i++) stack.push(environment.placeholder);
    build.instance = linkage.open(environment);
    build.linkage = linkage;
    build.environment = environment;
    build.optimizations = this.optimizations;
    build.propagate = Label.createExit(environment, 0, 0);
    build.trees = Vector.create<Tree>();
    build.trees.push(tree);
    return build;
  }
}
