// The AST front end: from a function's tree to its graph.

import { Environment } from "../../ir/builder/environment";
import { withConstant } from "../../ir/builder/fold";
import { deoptimizer } from "../../ir/builder/frame-state";
import { Label } from "../../ir/builder/label";
import { OsrEntry } from "../../ir/builder/osr";
import { PhiBudget } from "../../ir/builder/phi-budget";
import { Graph } from "../../ir/graph/graph";
import { Origin } from "../../ir/graph/node";
import { Op } from "../../ir/graph/operator";
import { Access, Signature, Type } from "../../ir/graph/type";
import { HIDDEN_VALUE_BYTES } from "../../model/abi/deoptimization";
import { Optimizations } from "../../model/optimizations";
import { Kind } from "../../model/trees/format";
import { allocate, unset } from "../../support/arena";
import { hasFailed } from "../../support/failure";
import { Vector } from "../../support/vector";
import { Activation, Build, State } from "./activation";
import { fromBits } from "./arithmetic";
import { EXCEPTION_WORD, Linkage, THREW } from "./linkage";
import { Tree } from "./tree";
import { Body } from "./unit";
import { validateTree } from "./validator";
import { beginActivation, walk } from "./walker";

/** An entry's one parameter is its buffer. */
export const ENTRY_PARAMETERS: StaticArray<Type> = [Type.I64];
const DEOPTIMIZER_PARAMETERS: StaticArray<Type> = [Type.I64, Type.I64, Type.I64];
export const THUNK_NODES: i32 = 32;

/** A place in the embedder's source. The line is 0 where the tree gives none. */
export class SourcePosition {
  constructor(
    readonly body: Body,
    readonly line: u32,
    readonly column: u32,
  ) {}
}

export class TreeFrontEnd {
  /** That of the last graph. It lies in the function arena. */
  private last: Build = unset<Build>();

  constructor(
    readonly linkage: Linkage,
    private readonly optimizations: Optimizations,
  ) {}

  /** That of the last graph, if its body has one. */
  get entry(): OsrEntry | null {
    return this.last.entry;
  }

  /** The last graph's first position, or that of its entry. */
  get start(): SourcePosition {
    const tree = this.last.trees[0];
    let index = max(tree.body.entryLoop, 0);
    while (index + 1 < tree.nodes.length && !tree.nodes[index].source) index++;
    return this.locate(index)[0];
  }

  /** Where an origin of the last graph lies, and then the calls that this is inlined at, from the innermost. */
  locate(innermost: Origin): SourcePosition[] {
    const positions: SourcePosition[] = [];
    for (let origin = innermost, isInlined = true; isInlined; ) {
      const activation = this.last.activationAt(origin);
      const node = activation.tree.nodes[origin - activation.firstOrigin];
      const source = node.kind === Kind.Position ? node : node.source;
      positions.push(new SourcePosition(activation.tree.body, source ? source.a : 0, source ? source.b : 0));
      isInlined = activation.inlining !== null;
      if (isInlined) origin = activation.inlining!.callSite;
    }
    return positions;
  }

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
    this.last = build;
    walk(activation);
    if (hasFailed()) return null;

    activation.threw.bind(environment);
    this.linkage.handOver(environment, EXCEPTION_WORD, environment.stack.pop());
    environment.stack.push(environment.constant(Type.I32, THREW));
    build.propagate.jump(environment);
    build.propagate.bind(environment);
    if (body.owner.result !== Type.None) environment.stack.push(environment.constant(body.owner.result, 0));
    environment.return();
    return environment.finish();
  }

  /** What a guard's stub calls: it passes the failure to the unit's deoptimizer, and gives its result the right type. */
  buildDeoptimizer(result: Type): Graph {
    const linkage = this.linkage;
    const signature = new Signature(DEOPTIMIZER_PARAMETERS, linkage.signature(ENTRY_PARAMETERS, result).results);
    const environment = Environment.create(linkage.keep(signature), 0, THUNK_NODES);
    const stack = environment.stack;
    const description = environment.parameter(1);
    const values = environment.parameter(2);
    linkage.open(environment);
    stack.push(environment.constant(linkage.unit.contextType, 0));
    stack.push(description);
    stack.push(withConstant(environment, Op.Add, values, HIDDEN_VALUE_BYTES));
    linkage.call(environment, linkage.unit.functions[linkage.unit.deoptimizer], false);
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
    environment.graph.spillsReferences = true;
    environment.phiBudget = PhiBudget.lastResort();
    for (let i = i32(linkage.takesInstance); i < signature.parameters.length; i++) stack.push(environment.parameter(i));
    if (isEntry) build.buffer = stack.pop();
    for (let i = 0; isEntry && i < owner.parameters.length; i++) stack.push(environment.placeholder);
    build.instance = linkage.open(environment);
    build.linkage = linkage;
    build.environment = environment;
    build.optimizations = this.optimizations;
    build.propagate = Label.createExit(environment, 0, 1);
    build.activations = Vector.create<Activation>();
    build.trees = Vector.create<Tree>();
    build.trees.push(tree);
    reserveStackSlots(build, tree);
    return build;
  }
}

/** Those for references are roots from the start, and so must be cleared. */
function reserveStackSlots(build: Build, tree: Tree): void {
  const environment = build.environment;
  if (tree.rootBytes + tree.slotBytes === 0) return;
  const roots = environment.reserveFrameBytes(tree.rootBytes);
  const nothing = environment.constant(Type.I64, 0);
  for (let offset = 0; offset < tree.rootBytes; offset += sizeof<u64>())
    environment.store(Access.Whole, roots, offset, nothing);
  environment.graph.frameExternals = tree.rootBytes / sizeof<u64>();
  build.firstSlotOffset = environment.graph.frameBytes;
  environment.reserveFrameBytes(tree.slotBytes);
}
