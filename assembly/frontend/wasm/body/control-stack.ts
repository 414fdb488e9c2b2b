// Validates wasm's structured control instructions and drives the control builders with them.

import { BlockBuilder, IfBuilder, jumpWhen, LoopBuilder } from "../../../ir/builder/control";
import { Label } from "../../../ir/builder/label";
import { LoopAssignments } from "../../../ir/builder/loop-assignments";
import { jumpByIndex, jumpToDominantCases } from "../../../ir/builder/switch";
import { Node } from "../../../ir/graph/node";
import { Likelihood } from "../../../ir/graph/operator";
import { HeapType } from "../../../model/abi/type-bits";
import { Check } from "../../../model/checks";
import { COPIES_LOOPS, enables, Optimization } from "../../../model/optimizations";
import { Heat } from "../../../model/profile/heat";
import { allocate, allocateScaffolding } from "../../../support/arena";
import { hasFailed } from "../../../support/failure";
import { Slice, Vector } from "../../../support/vector";
import { likelihoodAt } from "../module/branch-hints";
import { readTypeIndex } from "../module/indices";
import { MAX_BRANCH_TARGETS, readCount } from "../module/limits";
import { FunctionType, NO_INDEX, ValueType } from "../module/module";
import { readValueType } from "../module/types";
import { Dispatch, EMPTY_BLOCK_CODE } from "../scan/dispatch";
import { isAtTest } from "../scan/instruction-scan";
import { Opcode } from "../scan/opcodes";
import { Body } from "./body";
import { Construct } from "./construct";
import { countCase, countCondition, countPassage } from "./counting";
import { Clause, Try, valuesOfTag } from "./exceptions";
import { LoopEntry } from "./loop-entry";
import { scanLoopNest } from "./loop-scan";

const EMPTY_BLOCK = new FunctionType([], []);
/** The type of a block with one number for its result, by the result's distance below `ValueType.I32`. */
const VALUE_BLOCKS = new StaticArray<FunctionType | null>(ValueType.I32 - ValueType.V128 + 1);
for (let i = 0; i < VALUE_BLOCKS.length; i++)
  VALUE_BLOCKS[i] = new FunctionType([], [(ValueType.I32 - i) as ValueType]);

const MOST_COPIED_BYTES: i32 = 512;
/** A loop inside another is likelier to be hot. */
const MOST_BYTES_COPIED_FOR_NEST: i32 = 4096;

@unmanaged
export class ControlStack {
  private body: Body;
  private constructs: Vector<Construct>;
  private assignments: LoopAssignments | null;
  private dispatch: Dispatch | null;
  /** Set if the function begins at a loop. */
  private loopEntry: LoopEntry | null;

  static create(body: Body, type: FunctionType, loopEntry: LoopEntry | null): ControlStack {
    const stack = allocate<ControlStack>();
    stack.body = body;
    stack.loopEntry = loopEntry;
    stack.constructs = Vector.create<Construct>();
    const construct = stack.push(Opcode.Block, type, body.operands.height);
    construct.block = BlockBuilder.beginFunction(body.environment, type.results.length);
    construct.label = construct.block.exit;
    return stack;
  }

  @inline
  get isEmpty(): bool {
    return this.constructs.length === 0;
  }

  get resultTypes(): StaticArray<ValueType> {
    return this.constructs[0].labelTypes;
  }

  /** Where an exception goes that leaves the function: set only if that is inlined into a try. */
  get outermostHandler(): Label | null {
    return this.constructs[0].handler;
  }

  beginTry(kind: Opcode, type: FunctionType, clauses: Vector<Clause>): void {
    const construct = this.enter(kind, type);
    construct.attempt = Try.begin(this.body, type.parameters.length, type.results.length, clauses);
    construct.label = construct.attempt.builder.exit;
    construct.handler = this.body.handler;
  }

  beginHandler(kind: Opcode, tag: i32): void {
    const body = this.body;
    const operands = body.operands;
    const construct = this.constructs.last;
    if (construct.kind !== Opcode.Try && construct.kind !== Opcode.Catch) body.reader.reject("catch without a try");
    else operands.expectOnly(construct.type.results);
    if (hasFailed()) return;
    construct.kind = kind;
    construct.attempt.beginCatch(tag);
    construct.handler = body.handler;
    body.unsetLocalsFrom(construct.outerSetLocalCount);
    operands.retype(operands.floor, valuesOfTag(body, tag));
    operands.isPolymorphic = false;
  }

  /** Ends a try, and passes its exceptions on as if they were thrown right inside a construct around it. */
  delegate(): void {
    const construct = this.constructs.last;
    if (construct.kind !== Opcode.Try) this.body.reader.reject("delegate without a try");
    if (hasFailed()) return;
    this.constructs.pop();
    construct.onward = this.readTarget().handler;
    this.constructs.push(construct);
    this.end();
  }

  beginBlock(): void {
    const construct = this.enter(Opcode.Block, this.readBlockType());
    const type = construct.type;
    construct.block = BlockBuilder.begin(this.body.environment, type.parameters.length, type.results.length);
    construct.label = construct.block.exit;
  }

  beginLoop(): void {
    const type = this.readBlockType();
    const construct = this.enter(Opcode.Loop, type);
    const body = this.body;
    if (this.loopEntry) this.loopEntry!.visit(body, this.constructs);
    if (hasFailed()) return;
    construct.start = body.reader.cursor;
    construct.labelTypes = type.parameters;
    construct.loop = LoopBuilder.create(body.environment, type.parameters.length, type.results.length);
    this.beginLoopBody(construct);
    if (body.counts) countPassage(body, body.counter);
  }

  beginIf(): void {
    const environment = this.body.environment;
    const type = this.readBlockType();
    const condition = this.body.operands.pop(ValueType.I32);
    const construct = this.enter(Opcode.If, type);
    const inputs = type.parameters.length;
    const likelihood = this.observe(condition);
    construct.conditional = IfBuilder.begin(environment, condition, likelihood, inputs, type.results.length);
    construct.label = construct.conditional.exit;
  }

  beginElse(): void {
    const operands = this.body.operands;
    const construct = this.constructs.last;
    if (construct.kind !== Opcode.If) {
      this.body.reader.reject("else without an if");
      return;
    }
    operands.expectOnly(construct.type.results);
    construct.kind = Opcode.Else;
    this.body.unsetLocalsFrom(construct.outerSetLocalCount);
    construct.conditional.beginElse(this.body.environment);
    operands.retype(operands.floor, construct.type.parameters);
    operands.isPolymorphic = false;
  }

  end(): void {
    const environment = this.body.environment;
    const operands = this.body.operands;
    const construct = this.constructs.last;
    if (construct.kind === Opcode.If) this.beginElse();
    operands.expectOnly(construct.type.results);
    if (hasFailed()) return;
    if (construct.kind === Opcode.Loop && construct.loop.lacksHeader) {
      this.repeatLoop(construct);
      return;
    }
    if (this.constructs.length === 1 && !this.body.isInlined) environment.return();
    if (construct.kind === Opcode.Else) construct.conditional.end(environment);
    else if (construct.kind === Opcode.Loop) this.endLoop(construct.loop);
    else if (construct.kind === Opcode.Block) construct.block.end(environment);
    else construct.attempt.end(construct.onward);
    if (this.dispatch) this.dispatch!.endBlock(this.constructs.length - 1);
    this.body.unsetLocalsFrom(construct.outerSetLocalCount);
    operands.retype(operands.floor, construct.type.results);
    operands.floor = construct.outerFloor;
    operands.isPolymorphic = construct.outerIsPolymorphic;
    this.constructs.pop();
    if (construct.type.results.length === 1) this.threadTest(construct);
    if (this.isEmpty && !this.body.isInlined) environment.return();
  }

  branch(): void {
    const target = this.readTarget();
    this.body.operands.expect(target.labelTypes);
    this.threaded(target).jump(this.body.environment);
    this.body.operands.abandon();
  }

  branchIf(): void {
    const target = this.readTarget();
    const condition = this.body.operands.pop(ValueType.I32);
    this.branchWhen(target, condition, this.observe(condition));
  }

  /** The reference on top of the stack goes with the branch, and is dropped otherwise. */
  branchWithReference(target: Construct, condition: Node): void {
    if (target.labelTypes.length === 0) this.body.operands.reject("type mismatch: the label takes no reference");
    this.branchWhen(target, condition);
    this.body.operands.pop(ValueType.Unknown);
  }

  @inline
  branchWhen(target: Construct, condition: Node, likelihood: Likelihood = Likelihood.Unknown): void {
    const operands = this.body.operands;
    operands.expect(target.labelTypes);
    operands.retype(operands.height - target.labelTypes.length, target.labelTypes);
    jumpWhen(this.body.environment, condition, this.threaded(target), likelihood);
  }

  branchTable(): void {
    const operands = this.body.operands;
    const cases = Slice.create<Label>(readCount(this.body.reader, MAX_BRANCH_TARGETS, "br_table targets"));
    const index = operands.pop(ValueType.I32);
    if (this.body.counts) countCase(this.body, index, cases.length);
    let checked: StaticArray<ValueType> | null = null;
    for (let i = 0; i <= cases.length && !hasFailed(); i++) {
      const target = this.readTarget();
      if (checked && checked.length !== target.labelTypes.length) {
        operands.reject("type mismatch: the targets of br_table take different numbers of values");
      }
      if (checked !== target.labelTypes) operands.expect(target.labelTypes);
      checked = target.labelTypes;
      if (i === 0 && this.dispatch) this.dispatch!.expectFirstCase(index, target.label);
      if (i < cases.length) cases[i] = target.label;
      else this.jumpByTable(index, cases, target.label);
    }
    operands.abandon();
  }

  return(): void {
    this.body.operands.expect(this.constructs[0].labelTypes);
    if (this.body.isInlined) this.constructs[0].label.jump(this.body.environment);
    else this.body.environment.return();
    this.body.operands.abandon();
  }

  /** Counts the condition of the `if` or `br_if` at hand, or says how likely it is. */
  @inline
  private observe(condition: Node): Likelihood {
    const body = this.body;
    if (body.counts) countCondition(body, condition);
    const measured = body.guidance ? body.guidance!.likelihoodAt(body.counter) : Likelihood.Unknown;
    return measured !== Likelihood.Unknown ? measured : likelihoodAt(body.module, body.operands.offset);
  }

  private jumpByTable(index: Node, cases: Slice<Label>, otherwise: Label): void {
    const body = this.body;
    const guidance = body.environment.isReachable ? body.guidance : null;
    const weights = guidance ? guidance.weightsAt(body.counter, cases.length) : null;
    if (weights) jumpToDominantCases(body.environment, index, cases, weights);
    jumpByIndex(body.environment, index, cases, otherwise, weights);
  }

  /**
   * Of the loop that begins here. To copy it is to build the whole function again. With no profile, a large one is worth
   * that only for objects and checks of bounds, whose invariant parts its producer cannot have hoisted.
   */
  private get isWorthCopies(): bool {
    const body = this.body;
    if (body.guidance) return body.guidance!.isHot(body.counter);
    if (body.environment.graph.heat !== Heat.Unknown) return false;
    const mostBytes = body.inliner.loopDepth > 0 ? MOST_BYTES_COPIED_FOR_NEST : MOST_COPIED_BYTES;
    return body.inliner.ownBytes <= mostBytes || body.module.hasObjects || body.context.model.makes(Check.Bounds);
  }

  private get isDispatchLoop(): bool {
    return this.dispatch !== null && this.dispatch!.level === this.constructs.length - 1;
  }

  private beginLoopBody(construct: Construct): void {
    const body = this.body;
    const environment = body.environment;
    const optimizations = body.context.optimizations;
    const assigned = this.findAssigned();
    let marksExits = (optimizations & COPIES_LOOPS) !== 0 && this.isWorthCopies;
    if (
      enables(optimizations, Optimization.JumpThreading) &&
      construct.type === EMPTY_BLOCK &&
      !this.dispatch &&
      !body.frameLocals &&
      !hasFailed() &&
      environment.isReachable
    ) {
      this.dispatch = Dispatch.recognize(body.reader, environment, this.constructs.length - 1, assigned);
      if (this.dispatch) marksExits = false;
    }
    body.inliner.loopDepth += i32(!this.isDispatchLoop);
    construct.loop.beginBody(environment, assigned, construct.labelTypes.length, marksExits);
    construct.label = construct.loop.next;
  }

  /** Goes through a loop around an OSR entry again, this time from its header. */
  private repeatLoop(construct: Construct): void {
    const body = this.body;
    construct.loop.rewind(body.environment);
    body.inliner.loopDepth--;
    body.unsetLocalsFrom(construct.outerSetLocalCount);
    body.operands.retype(body.operands.floor, construct.labelTypes);
    body.operands.isPolymorphic = false;
    body.reader.cursor = construct.start;
    this.beginLoopBody(construct);
  }

  private endLoop(loop: LoopBuilder): void {
    const environment = this.body.environment;
    if (this.isDispatchLoop) {
      loop.exit.jump(environment);
      this.dispatch!.end();
      this.dispatch = null;
    } else {
      this.body.inliner.loopDepth--;
    }
    loop.end(environment);
  }

  /** Where a branch ends up, which for a dispatch loop may be known. */
  @inline
  private threaded(target: Construct): Label {
    const dispatch = this.dispatch;
    return dispatch !== null && target === this.constructs[dispatch.level]
      ? this.thread(dispatch, target.label)
      : target.label;
  }

  private thread(dispatch: Dispatch, header: Label): Label {
    const known = dispatch.knownCase();
    if (known < 0) return header;
    if (dispatch.levelOf(known) >= 0) return this.constructs[dispatch.levelOf(known)].label;
    const back = dispatch.labelBackTo(known);
    return back ? back : header;
  }

  /** A construct with one result has just ended. So do `a && b` and an inlined predicate, before their test. */
  private threadTest(construct: Construct): void {
    const body = this.body;
    const onward = this.isEmpty ? body.callerReader : body.reader;
    if (construct.kind !== Opcode.Block && construct.kind !== Opcode.Else) return;
    // The counting of the test comes between.
    if (body.counts) return;
    // An inlined function's exceptions are passed on before its result is tested.
    if (this.isEmpty && body.handler && body.handler!.edgeCount > 0) return;
    if (!onward || !isAtTest(onward) || !enables(body.context.optimizations, Optimization.JumpThreading)) return;
    construct.label.expectTest(body.environment);
  }

  private enter(kind: Opcode, type: FunctionType): Construct {
    const operands = this.body.operands;
    operands.expect(type.parameters);
    const floor = operands.height - type.parameters.length;
    operands.retype(floor, type.parameters);
    return this.push(kind, type, floor);
  }

  private push(kind: Opcode, type: FunctionType, floor: i32): Construct {
    const operands = this.body.operands;
    const construct = allocateScaffolding<Construct>();
    construct.kind = kind;
    construct.type = type;
    construct.labelTypes = type.results;
    construct.handler = this.body.handler;
    construct.onward = this.body.handler;
    construct.outerFloor = operands.floor;
    construct.outerSetLocalCount = this.body.setLocals.length;
    construct.outerIsPolymorphic = operands.isPolymorphic;
    operands.floor = floor;
    operands.isPolymorphic = false;
    this.constructs.push(construct);
    return construct;
  }

  /** The locals that the loop which begins here assigns. */
  private findAssigned(): Slice<i32> {
    const body = this.body;
    let assignments = this.assignments;
    if (assignments && assignments.hasNext) return assignments.takeNext();
    if (!body.environment.isReachable) return Slice.create<i32>(0);
    if (!assignments) assignments = LoopAssignments.create(body.localTypes.length);
    this.assignments = assignments;
    return scanLoopNest(body, assignments) ? assignments.takeNext() : Slice.create<i32>(0);
  }

  /** The innermost construct after a failure. */
  readTarget(): Construct {
    const depth = this.body.readIndex(this.constructs.length, "label");
    return this.constructs[this.constructs.length - 1 - max(depth, 0)];
  }

  readBlockType(): FunctionType {
    const reader = this.body.reader;
    const first = reader.peek();
    if (first === EMPTY_BLOCK_CODE) {
      reader.byte();
      return EMPTY_BLOCK;
    }
    const module = this.body.module;
    // Value types are the negative numbers of one byte.
    if (first > EMPTY_BLOCK_CODE && first < 0x80) {
      const result = readValueType(reader, module);
      const isNumber = result >= ValueType.V128 && result <= ValueType.I32;
      return isNumber ? VALUE_BLOCKS[ValueType.I32 - result]! : module.blockType(result);
    }
    const start = reader.cursor;
    if (reader.signed(33) < 0) reader.reject("malformed block type");
    else reader.cursor = start;
    const index = readTypeIndex(reader, module, HeapType.Func);
    return index === NO_INDEX ? EMPTY_BLOCK : module.types[index];
  }
}
