// Instruction selection, as far as it is alike on all targets. It runs backwards, so a node is met after its users: a
// user may fold a node into its own instruction, and a pure node that nobody has asked for is skipped. Each new
// instruction goes in front of those made so far.

import { Block } from "../../ir/flow/block";
import { Condition } from "../../ir/graph/condition";
import { stateOf } from "../../ir/graph/frame-state";
import { Node } from "../../ir/graph/node";
import { FLOATING, LOADS, Op, SAME_BITS, USES_EFFECT } from "../../ir/graph/operator";
import { INITIALIZES, isTraced, Signature, SKIPS_BARRIER, Type } from "../../ir/graph/type";
import { SLOT_SHIFT } from "../../model/abi/heap";
import { SymbolKind, symbolKind } from "../../model/abi/symbol";
import { Trap } from "../../model/abi/trap";
import { allocate, unset } from "../../support/arena";
import { Slice } from "../../support/vector";
import { Schedule } from "../schedule/schedule";
import { MachineBlock, MachineCode } from "./code";
import { Convention, Passing } from "./convention";
import { Deoptimization } from "./deoptimization";
import {
  CallKind,
  Clobber,
  Guard,
  Instruction,
  Opcode,
  Operand,
  Policy,
  Tie,
  VirtualRegister,
  WideBits,
} from "./instruction";
import { inRegister, Location, LocationKind, locationOf, RegisterClass } from "./location";
import { Provenance } from "./provenance";

/** The pure instructions that may lie between a check for null and the access that stands in for it. */
const MOST_STEPS_TO_FAULT: i32 = 8;
/** The nodes that may lie between the two halves of a wide result, if one instruction or pair is to make both. */
const MOST_STEPS_TO_HALF: i32 = 6;

const enum Demand {
  None,
  Needed,
  /** Its one user, or the other half of its result, does its work. */
  Covered,
}

export abstract class Selector {
  private schedule: Schedule = unset<Schedule>();
  private code: MachineCode = unset<MachineCode>();
  protected block: MachineBlock = unset<MachineBlock>();
  /** The node that instructions are being made for. */
  private root: Node = unset<Node>();
  /** By node id. */
  private demands: Slice<u8> = unset<Slice<u8>>();
  /** The needed parameters, or projections of the next call, by their index. */
  private pendingResults: Slice<Node | null> | null = null;
  private parameters: Slice<Node | null> = unset<Slice<Node | null>>();

  /** The earliest instruction so far that accesses an object in a heap at zero, and that object. */
  private faultingAccess: Instruction | null = null;
  private accessedObject: Node | null = null;

  constructor(private readonly convention: Convention) {}

  /** Makes the instructions for a node that computes, loads or stores. */
  protected abstract selectOperation(node: Node): void;

  /** Makes a `Branch` or `TrapIf` go ahead exactly when the value is not zero. */
  protected abstract selectTest(instruction: Instruction, value: Node): void;

  /** Makes the instructions for checked arithmetic, and `check` go ahead if that overflows. */
  protected abstract selectOverflow(check: Instruction, node: Node): void;

  /** Makes `check` go ahead if a `CheckBounds` fails. The node's own virtual register is free for the sum. */
  protected abstract selectBounds(check: Instruction, node: Node): void;

  /** Adds the operands of a `Switch`. */
  protected abstract selectSwitch(instruction: Instruction, node: Node): void;

  /** How many general registers a barrier needs besides the scratch ones. */
  protected barrierTemporaries: i32 = 0;

  /** Makes the instructions that end a block without an `end`, before any of its nodes is selected. */
  protected selectFallThrough(): void {}

  run(schedule: Schedule): MachineCode {
    const graph = schedule.graph;
    const code = allocate<MachineCode>();
    code.schedule = schedule;
    code.blocks = Slice.create<MachineBlock>(schedule.blocks.length);
    code.valueCount = graph.nodes.length;
    this.schedule = schedule;
    this.code = code;
    this.faultingAccess = null;
    this.demands = Slice.create<u8>(graph.nodes.length);
    this.parameters = Slice.create<Node | null>(graph.signature.parameters.length);
    for (let i = schedule.blocks.length - 1; i >= 0; i--) this.selectBlock(schedule.blocks[i]);
    this.selectEntry();
    return code;
  }

  /** Puts a new instruction in front. Its operands are added afterwards. */
  emit(opcode: i32, form: u32 = 0): Instruction {
    const instruction = allocate<Instruction>();
    this.prepend(instruction, opcode, form);
    return instruction;
  }

  @inline
  private prepend(instruction: Instruction, opcode: i32, form: u32): void {
    const root = this.root;
    instruction.opcode = opcode as u8;
    instruction.form = form;
    instruction.operator = root.op as u8;
    instruction.origin = root.origin;
    instruction.mayTrap = root.is(USES_EFFECT);
    instruction.next = this.block.instructions;
    this.block.instructions = instruction;
    this.code.instructionCount++;
    if (Provenance.current) Provenance.current!.roots.set(instruction, root);
  }

  @inline
  define(instruction: Instruction, node: Node, policy: Policy = Policy.Define): Operand {
    return this.addOperand(instruction, node.id, node.type, policy);
  }

  /** A constant is loaded into a register right before the instruction. */
  use(instruction: Instruction, node: Node, policy: Policy = Policy.Use): Operand {
    if (!node.isConstant) return this.addOperand(instruction, this.demand(node), node.type, policy);
    return this.useConstant(instruction, node.type, node.immediate, policy);
  }

  useConstant(instruction: Instruction, type: Type, bits: i64, policy: Policy = Policy.Use): Operand {
    const temporary = this.newTemporary();
    const load = this.emit(Opcode.LoadConstant);
    load.immediate = bits;
    this.addOperand(load, temporary, type, Policy.Define);
    return this.addOperand(instruction, temporary, type, policy);
  }

  useWideConstant(instruction: Instruction, bits: WideBits, policy: Policy): void {
    const temporary = this.newTemporary();
    const load = this.emit(Opcode.LoadConstant);
    load.wideBits = bits;
    this.addOperand(load, temporary, Type.V128, Policy.Define);
    this.addOperand(instruction, temporary, Type.V128, policy);
  }

  /** Like `use`, for an instruction that ignores the upper half of an I32's register. */
  @inline
  useLow(instruction: Instruction, node: Node, policy: Policy = Policy.Use): Operand {
    return this.use(instruction, node.op === Op.Wrap && this.isNear(node) ? node.left : node, policy);
  }

  useFixed(instruction: Instruction, node: Node, fixed: Location): void {
    const operand = this.useAnywhere(node);
    operand.fixed = fixed;
    instruction.append(operand);
  }

  defineFixed(instruction: Instruction, node: Node | null, fixed: Location): void {
    if (node && this.isNeeded(node)) this.define(instruction, node, Policy.DefineMoved).fixed = fixed;
  }

  newTemporary(): VirtualRegister {
    return this.code.valueCount++;
  }

  /** Returns the first of so many consecutive ones. */
  newTemporaries(count: i32): VirtualRegister {
    this.code.valueCount += count;
    return this.code.valueCount - count;
  }

  addOperand(instruction: Instruction, value: VirtualRegister, type: Type, policy: Policy): Operand {
    const operand = allocate<Operand>();
    operand.initialize(value, type, policy);
    instruction.append(operand);
    return operand;
  }

  /** Whether a node is in the block at hand, so that using its inputs in its place keeps them alive little longer. */
  @inline
  isNear(node: Node): bool {
    return this.schedule.blockOf[node.id] === this.block.flow;
  }

  /** Whether a pure node may yet vanish, if this and all its earlier users do its work. */
  @inline
  canBypass(node: Node): bool {
    return this.isNear(node) && !this.isNeeded(node);
  }

  /** Whether a pure node would vanish if the instruction at hand did its work. */
  @inline
  canFold(node: Node): bool {
    return node.useCount === 1 && this.canBypass(node);
  }

  /** Whether the instruction at hand may do a load's work. The nodes between the two must all be foldable. */
  canCover(load: Node): bool {
    if (!load.is(LOADS) && load.op !== Op.LoadImmutable && load.op !== Op.LoadConstantField) return false;
    return this.canFold(load) && this.schedule.epochs[load.id] === this.schedule.epochs[this.root.id];
  }

  cover(instruction: Instruction, load: Node): void {
    instruction.origin = load.origin;
    instruction.mayTrap = true;
    this.demands[load.id] = Demand.Covered as u8;
  }

  /** A pure node with these inputs that may wait until the root, since nothing between the two but `bypassed` uses it. */
  findDelayable(op: Op, left: Node, right: Node, bypassed: Node | null): Node | null {
    const previous = this.schedule.previous;
    let found = previous[this.root.id];
    for (let steps = 0; found !== null; steps++, found = previous[found!.id]) {
      if (steps > MOST_STEPS_TO_HALF || !found.is(FLOATING)) return null;
      if (found.op === op && found.left === left && found.right === right) break;
    }
    for (let node = previous[this.root.id]; found !== null && node !== found; node = previous[node!.id]) {
      for (let i = 0; node !== bypassed && i < node!.inputCount; i++) if (node!.input(i) === found) return null;
    }
    return found;
  }

  /** Tells that the root's instructions define such a node too. They must not use it. */
  takeOver(node: Node): void {
    this.demands[node.id] = Demand.Covered as u8;
  }

  /** Whether an access can scale this element's offset itself, by a shift of at most so many bits. */
  isScaled(element: Node, mostShift: i32): bool {
    const isShift = element.op === Op.ShiftLeft && element.right.isConstant && !element.left.isConstant;
    return isShift && element.shiftCount <= mostShift && this.canBypass(element);
  }

  /** Tells that an instruction reads or writes an object at its address, and so faults if that is null. */
  noteFaultingAccess(instruction: Instruction, access: Node): void {
    instruction.mayTrap = true;
    this.faultingAccess = instruction;
    this.accessedObject = access.elementOffset ? null : access.object;
  }

  @inline
  private isNeeded(node: Node): bool {
    return this.demands[node.id] === Demand.Needed;
  }

  /** The register that holds a node's value. An I32 is its own zero extension, and a reference its own bits. */
  @inline
  private demand(node: Node): VirtualRegister {
    let source = node;
    while (source.is(SAME_BITS) && !source.left.isConstant) source = source.left;
    this.demands[source.id] = Demand.Needed as u8;
    if (isTraced(source.type)) this.code.hasReferences = true;
    return source.id;
  }

  private useAnywhere(node: Node, policy: Policy = Policy.UseMoved): Operand {
    const operand = allocate<Operand>();
    operand.initialize(node.isConstant ? node.id : this.demand(node), node.type, policy);
    if (node.isConstant) operand.location = locationOf(LocationKind.Constant, node.id);
    return operand;
  }

  private selectBlock(flow: Block): void {
    const block = allocate<MachineBlock>();
    const previous = this.schedule.previous;
    block.flow = flow;
    block.needsFrame = flow.hasCalls;
    this.block = block;
    this.code.blocks[flow.index] = block;
    const end = flow.end;
    if (end) {
      this.selectEnd(end);
    } else {
      this.selectFallThrough();
      for (let phi = flow.successors[0].lastPhi; phi !== null; phi = previous[phi!.id]) {
        const input = this.useAnywhere(phi.input(flow.phiIndex));
        input.next = block.phiInputs;
        block.phiInputs = input;
      }
    }
    for (let node = flow.lastNode; node !== null; node = previous[node!.id]) {
      const demand = this.demands[node.id];
      if (demand === Demand.Needed || (demand === Demand.None && !node.is(FLOATING))) this.selectNode(node);
    }
    for (let phi = flow.lastPhi; phi !== null; phi = previous[phi!.id]) {
      const definition = allocate<Operand>();
      definition.initialize(phi.id, phi.type, Policy.DefinePhi);
      definition.next = block.phis;
      block.phis = definition;
    }
  }

  private selectNode(node: Node): void {
    this.root = node;
    switch (node.op) {
      case Op.Parameter:
        this.parameters[node.index] = node;
        break;
      case Op.Projection:
        if (!this.pendingResults) this.pendingResults = Slice.create<Node | null>(node.left.signature.results.length);
        this.pendingResults![node.index] = node;
        break;
      case Op.Threw:
        break;
      case Op.Call:
      case Op.CallIndirect:
        this.selectCall(node);
        break;
      case Op.TrapIf:
      case Op.Guard:
      case Op.CheckedAdd:
      case Op.CheckedSubtract:
      case Op.CheckedMultiply:
        this.selectCheck(node);
        break;
      case Op.CheckBounds: {
        const check = this.emit(Opcode.TrapIf);
        check.immediate = Trap.MemoryOutOfBounds;
        this.selectBounds(check, node);
        break;
      }
      case Op.Allocate:
        this.selectAllocation(node);
        break;
      case Op.StoreField:
        this.selectOperation(node);
        if (needsBarrier(node)) this.selectBarrier(node);
        break;
      case Op.ExternalAddress:
      case Op.ExternalBits:
      case Op.MakeExternal:
      case Op.Record: {
        const copy = this.emit(Opcode.Copy);
        copy.tie = Tie.First as u8;
        this.define(copy, node);
        this.use(copy, node.left, Policy.UseAny);
        break;
      }
      case Op.ReferenceBits:
      case Op.SmallReference: {
        // Any input but a constant stands in for them.
        const load = this.emit(Opcode.LoadConstant);
        load.immediate = node.left.immediate;
        this.define(load, node);
        break;
      }
      default:
        this.selectOperation(node);
    }
  }

  /** The collector's stub keeps all registers, but needs the frame that a call does. */
  private selectAllocation(node: Node): void {
    const instruction = this.emit(Opcode.Allocate);
    instruction.immediate = node.immediate;
    this.define(instruction, node, node.left.isConstant ? Policy.Define : Policy.DefineEarly);
    if (!node.left.isConstant) instruction.base = this.use(instruction, node.left, Policy.UseLate);
    this.block.needsFrame = true;
    this.code.hasCalls = true;
  }

  /** It comes first, so that a guest may be abandoned at any instruction. */
  private selectBarrier(store: Node): void {
    const barrier = this.emit(Opcode.Barrier);
    const element = store.elementOffset;
    barrier.mayTrap = false;
    barrier.displacement = store.fieldOffset;
    for (let i = 0; i < this.barrierTemporaries; i++) {
      this.addOperand(barrier, this.newTemporary(), Type.I64, Policy.DefineEarly);
    }
    this.use(barrier, store.lastInput);
    this.use(barrier, store.object);
    if (!store.left.isConstant) barrier.base = this.use(barrier, store.left);
    if (!element) return;
    const scales = this.isScaled(element, SLOT_SHIFT);
    barrier.indexShift = (scales ? element.shiftCount : 0) as u8;
    barrier.index = this.use(barrier, scales ? element.left : element);
  }

  /** Whether the next instruction that can be observed would fault in place of this check for null. */
  private leavesToFault(check: Node): bool {
    const access = this.faultingAccess;
    if (!access || check.op !== Op.TrapIf || check.trap !== Trap.NullReference) return false;
    const test = check.left;
    if (test.op !== Op.Compare || test.condition !== Condition.Equal || !test.right.equals(0)) return false;
    let next = this.block.instructions;
    for (let steps = 0; next !== null && !next.mayTrap && steps < MOST_STEPS_TO_FAULT; steps++) next = next.next;
    if (next !== access || test.left !== this.accessedObject) return false;
    access.origin = check.origin;
    return true;
  }

  private selectCheck(node: Node): void {
    if (this.leavesToFault(node)) return;
    const state = stateOf(node);
    if (state) {
      this.selectGuard(node, state);
      return;
    }
    const check = this.emit(Opcode.TrapIf);
    check.immediate = node.op === Op.TrapIf ? node.trap : Trap.IntegerOverflow;
    this.selectFailure(check, node);
  }

  private selectFailure(check: Instruction, node: Node): void {
    if (node.isCheck) this.selectTest(check, node.left);
    else this.selectOverflow(check, node);
  }

  private selectGuard(node: Node, state: Node): void {
    const check = allocate<Guard>();
    this.prepend(check, Opcode.Guard, 0);
    this.selectFailure(check, node);
    const exit = Deoptimization.describe(node, state);
    check.symbol = exit.deoptimizer;
    check.description = exit.description;
    for (let i = 0; i < exit.values.length; i++) check.append(this.useAnywhere(exit.values[i], Policy.UseInState));
    this.code.hasCalls = true;
    this.code.outgoingWords = max(this.code.outgoingWords, (exit.values.length + 1) & ~1);
  }

  private selectEnd(node: Node): void {
    this.root = node;
    if (node.op === Op.Branch && node.left.op === Op.Threw) {
      this.emit(Opcode.Fork);
    } else if (node.op === Op.TailCall || node.op === Op.TailCallIndirect) {
      this.selectTailCall(node);
    } else if (node.op === Op.Branch) {
      this.selectTest(this.emit(Opcode.Branch), node.left);
    } else if (node.op === Op.Switch) {
      this.selectSwitch(this.emit(Opcode.Switch), node);
    } else if (node.op === Op.Trap) {
      this.emit(Opcode.Trap).immediate = node.trap;
    } else {
      const instruction = this.emit(Opcode.Return);
      const passing = this.passResults(this.schedule.graph.signature, LocationKind.Incoming);
      for (let i = 0; i < node.inputCount; i++)
        this.useFixed(instruction, node.input(i), passing.next(node.input(i).type));
    }
  }

  private selectEntry(): void {
    const graph = this.schedule.graph;
    const signature = graph.signature;
    const passing = Passing.begin(this.convention.rulesFor(signature), LocationKind.Incoming);
    this.root = graph.start;
    const instruction = this.emit(Opcode.Entry);
    for (let i = 0; i < signature.parameters.length; i++) {
      this.defineFixed(instruction, this.parameters[i], passing.next(signature.parameters[i]));
    }
    if (this.convention.rulesFor(signature).keepsMore) {
      this.code.isAnchored = true;
      this.code.blocks[0].needsFrame = true;
    }
    this.code.poppedWords = passing.poppedWords;
    passing.beginResults();
    for (let i = 0; i < signature.results.length; i++) passing.next(signature.results[i]);
    this.code.incomingWords = passing.alignedWords;
  }

  private selectCall(node: Node): void {
    const signature = node.signature;
    const instruction = this.emit(node.op === Op.Call ? Opcode.Call : Opcode.CallIndirect);
    instruction.clobber = Clobber.CallerSaved as u8;
    instruction.immediate = signature.isVariadic
      ? CallKind.Variadic
      : signature.isForeign
        ? CallKind.Foreign
        : CallKind.Internal;
    instruction.symbol = node.symbol;

    const results = this.passResults(signature, LocationKind.Outgoing);
    const projections = this.pendingResults;
    this.pendingResults = null;
    instruction.stackWords = results.poppedWords as u16;
    for (let i = 0; i < signature.results.length; i++) {
      const result: Node | null = node.type !== Type.None ? node : projections ? projections[i] : null;
      this.defineFixed(instruction, result, results.next(signature.results[i]));
    }

    this.passArguments(instruction, node);
    this.code.hasCalls = true;
    this.code.outgoingWords = max(this.code.outgoingWords, results.alignedWords);
    if (this.convention.anchored !== null && this.mayPopArguments(node, results)) this.code.isAnchored = true;
  }

  private mayPopArguments(call: Node, passing: Passing): bool {
    if (passing.poppedWords > 0) return true;
    const callsGuest =
      call.op === Op.Call ? symbolKind(call.symbol) === SymbolKind.Function : !call.signature.isForeign;
    return callsGuest && !this.schedule.graph.meetsNoTailCalls;
  }

  /** Stack arguments are laid out as for a call, and moved up once nothing else in the frame is needed. */
  private selectTailCall(node: Node): void {
    const instruction = this.emit(node.op === Op.TailCall ? Opcode.TailCall : Opcode.TailCallIndirect);
    const words = this.passArguments(instruction, node);
    instruction.symbol = node.symbol;
    instruction.stackWords = words as u16;
    if (words > 0) this.block.needsFrame = true;
    this.code.hasTailCalls = true;
    this.code.outgoingWords = max(this.code.outgoingWords, words);
  }

  /** Returns the words that they take on the stack. */
  private passArguments(instruction: Instruction, node: Node): i32 {
    const signature = node.signature;
    const passing = Passing.begin(this.convention.rulesFor(signature), LocationKind.Outgoing);
    for (let i = 0; i < signature.parameters.length; i++) {
      this.useFixed(instruction, node.input(i), passing.next(signature.parameters[i]));
    }
    if (node.inputCount > signature.parameters.length) {
      this.useFixed(instruction, node.lastInput, inRegister(RegisterClass.General, this.convention.callTarget));
    }
    return passing.alignedWords;
  }

  /** A `Passing` that has gone past the arguments. */
  private passResults(signature: Signature, area: LocationKind): Passing {
    const parameters = signature.parameters;
    const passing = Passing.begin(this.convention.rulesFor(signature), area);
    for (let i = 0; i < parameters.length; i++) passing.next(parameters[i]);
    passing.beginResults();
    return passing;
  }
}

/** A constant is null, an `i31` or a static object, none of which is young. */
function needsBarrier(store: Node): bool {
  const value = store.lastInput;
  const mayBeYoung = value.type === Type.Reference && !value.isConstant && value.op !== Op.SmallReference;
  return mayBeYoung && (store.variant & (INITIALIZES | SKIPS_BARRIER)) === 0;
}
