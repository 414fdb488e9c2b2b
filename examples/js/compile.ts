// Makes the tree for a function. Each of its variables is the local of the same index, and each statement a checkpoint.

import { type Body, type Label, type Local, type Locals, type Node, t } from "gyre/jit";
import { ExpressionCompiler } from "./compile-expressions.js";
import { Field, HOLE, Reference, Tag } from "./heap.js";
import type { Host } from "./host.js";
import type { Block, Call, GuestFunction, Loop, Statement } from "./program.js";
import { Steps } from "./steps.js";
import { Alias, box, hasTag, isTruthy, MACHINE_TYPES, type Shape, shapeOf, tagged, typed } from "./typed.js";

/** In statements. Larger callees gain less, and their callers take longer to compile. */
const MOST_INLINED_SIZE = 40;
/** After so many, what has never run is compiled on a guess. Else each case of a switch would cost a compilation. */
const MOST_SURPRISES = 8;

/** A function's tree, and what it takes to move a frame in or out of its code. */
export class Translation {
  readonly shapes: Shape[];
  readonly labels = new Map<Block | Loop, Label>();
  /** The functions that it asks to have inlined. */
  readonly inlined = new Set<GuestFunction>();
  readonly body: Body;
  private locals: Local[] = [];
  private steps!: Steps;
  private expressions!: ExpressionCompiler;

  constructor(
    private readonly host: Host,
    readonly owner: GuestFunction,
  ) {
    this.shapes = shapesOf(owner);
    this.body = host.declarationOf(owner).define((scope: Locals, ...parameters: Local[]) => {
      const newLocal = (shape: Shape): Local => scope.local(MACHINE_TYPES[shape]);
      this.locals = this.shapes.map((shape, index) => parameters[index] ?? newLocal(shape));
      const variables = this.locals.map((local, index) => typed(this.shapes[index], local));
      this.steps = new Steps(host, newLocal);
      this.expressions = new ExpressionCompiler(host, variables, this.steps);
      return [this.statements(owner.body), t.trap()];
    });
  }

  private statements(statements: Statement[]): Node[] {
    return statements.map((statement) => this.statement(statement));
  }

  private statement(statement: Statement): Node {
    const { action } = statement;
    const { expressions, steps } = this;
    const point = this.host.pointFor(this, statement);
    /** What has never run gives no grounds for a bet. It is built all the same, to show which locals it needs. */
    const checkpoint = (last: Node): Node => {
      const isUnknown =
        this.owner.surprises < MOST_SURPRISES &&
        !statement.hasRun &&
        action.kind !== "return" &&
        action.kind !== "leave";
      return t.checkpoint(point, [isUnknown ? t.deoptimize() : [], steps.endStatement(), last]);
    };
    switch (action.kind) {
      case "assign": {
        const { variable, from } = action.target;
        const value = expressions.value(action.value);
        const { slot, index } = variable;
        if (slot === undefined)
          return checkpoint(this.locals[index].set(steps.as(value, this.shapes[index], variable)));
        const depth = from.depthOf(variable.scope);
        const isDeclared = t.guard(hasTag(t.slot("i64", depth, slot), Tag.hole).not());
        return checkpoint(t.block([action.initializes ? [] : isDeclared, t.setSlot(depth, slot, box(value))]));
      }
      case "call":
        return checkpoint(this.locals[action.result.index].set(this.call(action, point)));
      case "block": {
        const label = this.labelOf(action);
        return t.block(this.statements(action.body), label);
      }
      case "loop":
        return t.while(1, this.statements(action.body), this.labelOf(action));
      case "leave": {
        const test = isTruthy(expressions.value(action.test));
        return checkpoint(t.if(action.outcome ? test : test.not(), t.break(this.labelOf(action.block))));
      }
      case "return":
      case "throw":
        return checkpoint(t[action.kind](box(expressions.value(action.value))));
      case "catch":
        return t.tryCatch(
          this.statements(action.body),
          this.locals[action.exception.index],
          this.statements(action.handler),
        );
      case "finally":
        return t.tryFinally(this.statements(action.body), this.statements(action.handler));
      case "scope": {
        const { slotCount } = action.scope;
        if (slotCount === 0) return t.block(this.statements(action.body));
        const record = steps.allocate(8 + 8 * slotCount);
        const holes = Array.from({ length: slotCount }, () => t.i64(tagged(Tag.hole)));
        return t.block([checkpoint(t.block([])), t.scope(record, holes, this.statements(action.body))]);
      }
    }
  }

  private call({ callee, args, targets }: Call, resume: number): Node {
    const { expressions, steps, host } = this;
    const known = callee.kind === "variable" ? host.constantValueOf(callee.variable) : HOLE;
    const closure = box(expressions.value(callee));
    const values = args.map((argument) => box(expressions.value(argument)));
    const record = closure.xor(tagged(Tag.closure));
    const field = (type: "i32" | "address", offset: number): Node =>
      t.load(type, record, { offset, alias: Alias.closures });
    steps.add(t.guard(hasTag(closure, Tag.closure)));
    const [target] = targets;
    const padded = (arity: number): Node[] =>
      Array.from({ length: arity }, (_, index) => values[index] ?? t.i64(tagged(Tag.undefined)));
    if (targets.size !== 1) {
      const arities = new Set([...Array.from(targets, ({ arity }) => arity), values.length]);
      const orElse = (rest: Node, arity: number): Node =>
        t.conditional(
          field("i32", Field.arity).eq(arity),
          t.callClosure("i64", record, padded(arity), { resume }),
          rest,
        );
      return [...arities].reduce(orElse, host.callWithAnyArity(closure, values, resume));
    }
    const isKnown = known instanceof Reference && known.tag === Tag.closure;
    if (!isKnown) steps.add(t.guard(field("i32", Field.functionId).eq(target.id)));
    const context = isKnown
      ? host.heap.getAddress(known.address + Field.context)
      : t.load("address", record, { offset: Field.context });
    const inline = target.statementCount <= MOST_INLINED_SIZE;
    if (inline) this.inlined.add(target);
    return host.declarationOf(target).call(padded(target.arity), { context, resume, inline });
  }

  private labelOf(action: Block | Loop): Label {
    if (!this.labels.has(action)) this.labels.set(action, t.label());
    return this.labels.get(action) as Label;
  }
}

export function shapesOf({ variables }: GuestFunction): Shape[] {
  return variables.map((variable) => (variable.kind === "boxed" ? "any" : shapeOf(variable)));
}
