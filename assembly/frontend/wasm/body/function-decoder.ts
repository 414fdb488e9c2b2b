// The wasm front end: one pass over a function's body that decodes it, validates it and builds its graph. To validate
// alone is to make the same pass with an environment that is unreachable from the start.

import { Environment } from "../../../ir/builder/environment";
import { choose } from "../../../ir/builder/fold";
import { FrameLocals } from "../../../ir/builder/frame-locals";
import { Label } from "../../../ir/builder/label";
import { Locals } from "../../../ir/builder/locals";
import { OsrEntry } from "../../../ir/builder/osr";
import { KEPT_LOCALS, PhiBudget } from "../../../ir/builder/phi-budget";
import { Graph } from "../../../ir/graph/graph";
import { Node } from "../../../ir/graph/node";
import { Type } from "../../../ir/graph/type";
import { Trap } from "../../../model/abi/trap";
import { allocate, resetArena, unset } from "../../../support/arena";
import { ByteReader } from "../../../support/byte-reader";
import { blameFunction, FailureKind, fail, hasFailed, takeFailure } from "../../../support/failure";
import { Vector } from "../../../support/vector";
import { ModuleContext } from "../instance/context";
import { Instance } from "../instance/instance";
import { checkLimit, MAX_LOCALS } from "../module/limits";
import { FunctionType, InitializerKind, Module, NO_INDEX, ValueType } from "../module/module";
import { isDefaultable, isReference, readValueType, typeName } from "../module/types";
import { firstOf, immediatesOf, isDeclaration } from "../scan/immediates";
import { endOfInstruction } from "../scan/instruction-scan";
import { machineType, Opcode, PREFIXED, rowOf, Shape } from "../scan/opcodes";
import { decodeAtomicInstruction } from "./atomic-instructions";
import { Body, UNSET_LOCAL } from "./body";
import { ControlStack } from "./control-stack";
import { countPassage } from "./counting";
import { decodeExceptionInstruction } from "./exception-instructions";
import { findFrameBaseSetter, keepFrameBase } from "./frame-base";
import { decodeGcInstruction, decodeReferenceEquality } from "./gc-instructions";
import { Guidance } from "./guidance";
import { Inliner } from "./inliner";
import { Knowledge } from "./knowledge";
import { chooseFrameLocals } from "./local-weights";
import { LoopEntry } from "./loop-entry";
import { decodeAccess, decodeMemoryInstruction } from "./memory-instructions";
import { buildNumeric } from "./numeric";
import { buildFunctionReference } from "./objects";
import { Operands } from "./operands";
import {
  decodeCallIndirect,
  decodeCallReference,
  decodeReferenceInstruction,
  decodeTailCall,
} from "./reference-instructions";
import { decodeTableInstruction } from "./table-instructions";
import { decodeVectorInstruction } from "./vector-instructions";
import { decodeWideInstruction, veilConstants } from "./wide-instructions";

/** Sizes the graph's tables. Compilers' output comes to about this. */
const BYTES_PER_NODE: i32 = 4;

export class FunctionDecoder {
  /** Set if the function that was built last is an OSR entry. */
  osrEntry: OsrEntry | null = null;
  /** The budget of the function that was built last. */
  phiBudget: PhiBudget = unset<PhiBudget>();
  private isOverBudget: bool = false;
  /** An index of `KEPT_LOCALS`. */
  private attempt: i32 = 0;
  private readonly inliner: Inliner;

  constructor(
    private readonly context: ModuleContext,
    private readonly verifies: bool,
  ) {
    this.inliner = new Inliner(context);
  }

  /** Null after a failure. The arena holds nothing else. */
  build(functionIndex: i32): Graph | null {
    this.attempt = 0;
    const graph = this.decode(functionIndex, true, 0);
    return this.isOverBudget ? this.rebuild(functionIndex) : graph;
  }

  /** Whether the last function has locals that `rebuild` would move to the frame. */
  get canRebuild(): bool {
    return this.attempt < KEPT_LOCALS.length - 1;
  }

  /** Builds the last function again, with more of its locals in the frame. */
  rebuild(functionIndex: i32): Graph | null {
    let graph: Graph | null;
    do {
      takeFailure();
      resetArena();
      graph = this.decode(functionIndex, true, ++this.attempt);
    } while (this.isOverBudget && this.canRebuild);
    return graph;
  }

  validate(functionIndex: i32): void {
    this.decode(functionIndex, false, 0);
  }

  private decode(functionIndex: i32, builds: bool, attempt: i32): Graph | null {
    const context = this.context;
    const module = context.module;
    const point = module.osrPoints.has(functionIndex) ? module.osrPoints.get(functionIndex) : null;
    const type = module.typeOfFunction(point ? point.source : functionIndex);
    const reader = this.inliner.begin(functionIndex);
    const size = reader.remaining as i32;
    const firstOffset = reader.offset;
    this.isOverBudget = false;

    const body = allocate<Body>();
    body.context = context;
    body.module = module;
    body.reader = reader;
    body.inliner = this.inliner;
    body.localTypes = readLocalTypes(reader, module, type);
    body.setLocals = Vector.create<i32>();
    body.builds = builds;
    if (hasFailed()) return null;
    const expectedNodes = builds ? size / BYTES_PER_NODE + min(body.localTypes.length, size) : 0;
    const environment = Environment.create(
      context.signatureOfFunction(functionIndex),
      body.localTypes.length,
      expectedNodes,
    );
    environment.isReachable = builds;
    environment.verifies = this.verifies;
    environment.phiBudget = PhiBudget.forSource(size, attempt);
    this.phiBudget = environment.phiBudget;
    body.environment = environment;
    body.operands = Operands.create(environment, module);
    body.instance = Instance.create(environment, context);
    body.knowledge = Knowledge.create(environment, context);
    environment.graph.staticObjects = context.layout.constantObjects;
    const end = environment.graph.signature.parameters.length;
    const count = type.parameters.length;
    for (let i = 0; i < count; i++) {
      environment.locals.set(i, point ? environment.placeholder : environment.parameter(end - count + i));
      if (!point) body.knowledge.learn(environment.locals.get(i), type.parameters[i]);
    }
    const buffer = point ? environment.parameter(end - 1) : null;
    if (attempt > 0) body.frameLocals = FrameLocals.create(environment, chooseFrameLocals(body, KEPT_LOCALS[attempt]));
    this.osrEntry = buffer ? OsrEntry.begin(environment, buffer) : null;
    const loopEntry = point ? LoopEntry.create(this.osrEntry!, point.loop) : null;
    for (let i = 0; i < count && attempt > 0; i++) body.setLocal(i, environment.locals.get(i));
    if (!point) body.frameBaseSetter = findFrameBaseSetter(body);
    if (module.counters !== null || module.profile !== null) beginProfile(body, functionIndex);
    decodeBody(body, type, firstOffset, loopEntry);
    if (loopEntry) loopEntry.checkFound();
    this.isOverBudget = environment.phiBudget.isSpent;
    return hasFailed() ? null : environment.finish();
  }
}

function beginProfile(body: Body, functionIndex: i32): void {
  const profile = body.module.profile;
  const graph = body.environment.graph;
  if (profile) graph.heat = profile.heatOf(functionIndex);
  body.counts = !profile && body.module.counters!.hasCounters(functionIndex);
  body.guidance = graph.isMeasured ? Guidance.create(profile!) : null;
  body.inliner.adaptTo(graph.heat);
  enterCounters(body, functionIndex);
}

/** At the start of a body, inlined or not. */
function enterCounters(body: Body, functionIndex: i32): void {
  if (!body.counts && !body.guidance) return;
  const module = body.module;
  const first = (body.counts ? module.counters! : module.profile!.map).firstOf(functionIndex);
  body.counterBias = first - module.offsetOfBody(functionIndex);
  if (body.counts) countPassage(body, first);
}

function readLocalTypes(reader: ByteReader, module: Module, type: FunctionType): Vector<ValueType> {
  const types = Vector.create<ValueType>(type.parameters.length);
  for (let i = 0; i < type.parameters.length; i++) types.push(type.parameters[i]);
  const offset = reader.offset;
  let total = types.length as u64;
  for (let groups = reader.unsigned32(); groups > 0 && !hasFailed(); groups--) {
    const count = reader.unsigned32();
    const declared = readValueType(reader, module);
    const localType = isDefaultable(declared) ? declared : ((declared | UNSET_LOCAL) as ValueType);
    total += count;
    if (total <= (MAX_LOCALS as u64)) types.repeat(localType, count);
  }
  if (total > (u32.MAX_VALUE as u64)) reader.reject("too many locals");
  checkLimit(total, MAX_LOCALS, "locals", offset);
  return types;
}

/** The parameters are in their locals. An instruction's origin is its distance from `originOffset` in the file. */
function decodeBody(body: Body, type: FunctionType, originOffset: i32, loopEntry: LoopEntry | null): void {
  const environment = body.environment;
  const types = body.localTypes;
  for (let start = type.parameters.length, end = start; start < types.length; start = end) {
    while (end < types.length && types[end] === types[start]) end++;
    const zero = environment.constant(machineType(types[start]), 0);
    if (!body.frameLocals) environment.locals.fill(start, end, zero);
    else for (let i = start; i < end; i++) body.setLocal(i, zero);
  }
  decodeInstructions(body, ControlStack.create(body, type, loopEntry), originOffset);
  if (!body.reader.atEnd) body.reader.reject("instructions after the end of the function");
}

/** Builds a callee in place, with locals of its own. Its results replace the arguments on the stack. */
function decodeInlined(caller: Body, callee: i32, calls: f64): void {
  const environment = caller.environment;
  const callerLocals = environment.locals;
  const type = caller.module.typeOfFunction(callee);
  const body = allocate<Body>();
  memory.copy(changetype<usize>(body), changetype<usize>(caller), offsetof<Body>());
  body.callerReader = caller.reader;
  body.frameLocals = null;
  body.setLocals = Vector.create<i32>();
  body.reader = caller.inliner.enter(environment.graph, callee);
  const originOffset = body.reader.offset - environment.graph.inlinings.last.firstOrigin;
  body.localTypes = readLocalTypes(body.reader, body.module, type);
  environment.locals = Locals.create(body.localTypes.length);
  for (let i = type.parameters.length - 1; i >= 0; i--) environment.locals.set(i, environment.stack.pop());
  // The caller's handler expects the caller's locals, so exceptions first leave the callee as a return does.
  const thrown = caller.handler ? Label.createExit(environment, environment.stack.length, 0) : null;
  body.handler = thrown;
  if (caller.guidance) body.guidance = caller.guidance!.forInlined(callee, calls);
  enterCounters(body, callee);
  decodeBody(body, type, originOffset, null);
  blameFunction(callee);
  environment.locals = callerLocals;
  caller.inliner.leave();
  if (thrown && thrown.edgeCount > 0 && !hasFailed()) passOn(environment, thrown, caller.handler!, type.results.length);
}

/** Leads what has reached `thrown` to `handler`, and goes on where it was, with `results` on top of the stack. */
function passOn(environment: Environment, thrown: Label, handler: Label, results: i32): void {
  const returned = Label.createExit(environment, thrown.stackHeight, results);
  returned.jump(environment);
  thrown.bind(environment);
  handler.jump(environment);
  returned.bind(environment);
}

function decodeInstructions(body: Body, control: ControlStack, originOffset: i32): void {
  const reader = body.reader;
  const environment = body.environment;
  const operands = body.operands;
  const localTypes = body.localTypes;
  const verifies = environment.verifies;
  while (!control.isEmpty && !hasFailed()) {
    operands.offset = reader.offset;
    environment.graph.origin = operands.offset - originOffset;
    const expectedEnd = verifies ? endOfInstruction(reader) : 0;
    const opcode = reader.byte() as i32;
    switch (opcode) {
      case Opcode.Block:
        control.beginBlock();
        break;
      case Opcode.Loop:
        control.beginLoop();
        break;
      case Opcode.If:
        control.beginIf();
        break;
      case Opcode.Else:
        control.beginElse();
        break;
      case Opcode.End:
        control.end();
        break;
      case Opcode.Branch:
        control.branch();
        break;
      case Opcode.BranchIf:
        control.branchIf();
        break;
      case Opcode.BranchTable:
        control.branchTable();
        break;
      case Opcode.Return:
        control.return();
        break;
      case Opcode.Call:
        decodeCall(body);
        break;
      case Opcode.LocalGet: {
        const local = body.readIndex(localTypes.length, "local");
        if (local === NO_INDEX) break;
        const type = localTypes[local];
        if (type < 0) operands.reject("uninitialized local: a non-null local is read before it is set");
        else operands.push(type, body.getLocal(local));
        break;
      }
      case Opcode.LocalSet:
      case Opcode.LocalTee: {
        const local = body.readIndex(localTypes.length, "local");
        if (local === NO_INDEX) break;
        if (localTypes[local] < 0) body.markSet(local);
        const value = operands.pop(localTypes[local]);
        body.setLocal(local, value);
        if (operands.offset === body.frameBaseSetter) keepFrameBase(body, value);
        if (opcode === Opcode.LocalTee) operands.push(localTypes[local], value);
        break;
      }
      case Opcode.I32Const:
        operands.push(ValueType.I32, environment.constant(Type.I32, reader.signed(32)));
        break;
      case Opcode.I64Const:
        operands.push(ValueType.I64, environment.constant(Type.I64, reader.signed(64)));
        break;
      default:
        decodeByOpcode(
          body,
          control,
          opcode === Opcode.Prefix ? PREFIXED + min<u32>(reader.unsigned32(), i16.MAX_VALUE) : opcode,
        );
    }
    // The end of a loop around an OSR entry goes back to its start.
    if (verifies && reader.cursor !== expectedEnd && opcode !== Opcode.End) {
      fail(FailureKind.Internal, "the decoder and the table of immediates disagree", operands.offset);
    }
  }
}

function decodeByOpcode(body: Body, control: ControlStack, opcode: i32): void {
  const row = opcode < Opcode.Limit ? rowOf(opcode) : null;
  if (!row) decodeRare(body, control, opcode);
  else if (row.shape <= Shape.Store) decodeAccess(body, row);
  else body.operands.push(row.result, buildNumeric(body.environment, body.operands, row));
}

function decodeRare(body: Body, control: ControlStack, opcode: i32): void {
  const reader = body.reader;
  const environment = body.environment;
  const operands = body.operands;
  const immediates = opcode < Opcode.Limit ? immediatesOf(opcode) : 0;
  if (isDeclaration(firstOf(immediates)) && !body.readDeclarations(immediates)) return;
  switch (opcode) {
    case Opcode.Unreachable:
      environment.trap(Trap.Unreachable);
      operands.abandon();
      break;
    case Opcode.Nop:
      break;
    case Opcode.CallIndirect:
      decodeCallIndirect(body, buildCall);
      break;
    case Opcode.Drop:
      operands.pop(ValueType.Unknown);
      break;
    case Opcode.Select:
      decodeSelect(body, ValueType.Unknown);
      break;
    case Opcode.TypedSelect:
      if (reader.unsigned32() === 1) decodeSelect(body, readValueType(reader, body.module));
      else operands.reject("invalid result arity: select has one result");
      break;
    case Opcode.GlobalGet:
    case Opcode.GlobalSet:
      decodeGlobalAccess(body, opcode);
      break;
    case Opcode.F32Const:
      operands.push(ValueType.F32, environment.constant(Type.F32, reader.fixed<i32>()));
      break;
    case Opcode.F64Const:
      operands.push(ValueType.F64, environment.constant(Type.F64, reader.fixed<i64>()));
      break;
    case Opcode.RefNull:
    case Opcode.RefIsNull:
    case Opcode.RefFunc:
    case Opcode.RefAsNonNull:
    case Opcode.BranchOnNull:
    case Opcode.BranchOnNonNull:
      decodeReferenceInstruction(body, control, opcode);
      break;
    case Opcode.CallRef: {
      const results = body.module.types[body.firstIndex].results;
      if (body.counts) countPassage(body, body.counter);
      const callee = decodeCallReference(body);
      if (callee === NO_INDEX) break;
      buildCall(body, callee, body.callCount);
      // The callee's own results may be of subtypes, which validation must not see.
      if (!hasFailed()) operands.retype(operands.height - results.length, results);
      break;
    }
    case Opcode.ReturnCall:
    case Opcode.ReturnCallIndirect:
    case Opcode.ReturnCallRef:
      decodeTailCall(body, control, opcode);
      break;
    case Opcode.Try:
    case Opcode.Catch:
    case Opcode.CatchAll:
    case Opcode.Delegate:
    case Opcode.Rethrow:
    case Opcode.Throw:
    case Opcode.ThrowRef:
    case Opcode.TryTable:
      decodeExceptionInstruction(body, control, opcode);
      break;
    case Opcode.RefEq:
      decodeReferenceEquality(body);
      break;
    case Opcode.GcPrefix:
      decodeGcInstruction(body, control);
      break;
    case Opcode.SimdPrefix:
      decodeVectorInstruction(body);
      break;
    case Opcode.AtomicPrefix:
      decodeAtomicInstruction(body);
      break;
    case Opcode.MemorySize:
    case Opcode.MemoryGrow:
    case Opcode.MemoryInit:
    case Opcode.DataDrop:
    case Opcode.MemoryCopy:
    case Opcode.MemoryFill:
      decodeMemoryInstruction(body, opcode);
      break;
    case Opcode.TableGet:
    case Opcode.TableSet:
    case Opcode.TableInit:
    case Opcode.ElementDrop:
    case Opcode.TableCopy:
    case Opcode.TableGrow:
    case Opcode.TableSize:
    case Opcode.TableFill:
      decodeTableInstruction(body, opcode);
      break;
    case Opcode.Add128:
    case Opcode.Subtract128:
    case Opcode.MultiplyWideSigned:
    case Opcode.MultiplyWideUnsigned:
      decodeWideInstruction(body, opcode);
      break;
    default: {
      const spelling = opcode < PREFIXED ? opcode.toString(16) : `fc ${opcode - PREFIXED}`;
      fail(FailureKind.Malformed, `illegal opcode 0x${spelling}`, operands.offset);
    }
  }
}

function decodeCall(body: Body): void {
  const callee = body.readIndex(body.module.functionCount, "function");
  if (callee === NO_INDEX) return;
  const parameters = body.module.typeOfFunction(callee).parameters;
  body.knowledge.learnTop(body.operands, parameters.length);
  body.operands.handOver(parameters);
  if (body.counts) countPassage(body, body.counter);
  buildCall(body, callee, body.callCount);
}

/** The arguments have been handed over. */
function buildCall(body: Body, callee: i32, calls: f64): void {
  const mayInline = body.environment.isReachable && !body.frameLocals && !hasFailed();
  if (mayInline && body.inliner.admitsWideProduct(callee)) {
    veilConstants(body.environment, body.module.typeOfFunction(callee).parameters.length);
    decodeInlined(body, callee, calls);
  } else if (mayInline && body.inliner.admits(callee, body.reader, calls)) {
    decodeInlined(body, callee, calls);
  } else {
    body.instance.call(callee);
    body.completeCall(body.module.typeOfFunction(callee).results, !body.module.isBuiltInPlace(callee));
  }
}

/** `declared` is unknown for the select that names no type. */
function decodeSelect(body: Body, declared: ValueType): void {
  const operands = body.operands;
  const condition = operands.pop(ValueType.I32);
  let type = declared === ValueType.Unknown ? operands.peekType() : declared;
  const ifFalse = operands.pop(type);
  if (type === ValueType.Unknown) type = operands.peekType();
  const ifTrue = operands.pop(type);
  if (declared === ValueType.Unknown && isReference(type)) {
    operands.reject(`type mismatch: a select of ${typeName(type)} must name its type`);
  }
  operands.push(type, choose(body.environment, condition, ifTrue, ifFalse));
}

function decodeGlobalAccess(body: Body, opcode: Opcode): void {
  const index = body.firstIndex;
  const global = body.module.globals[index];
  if (opcode === Opcode.GlobalGet) body.operands.push(global.type, getGlobal(body, index));
  else if (global.isMutable) body.instance.setGlobal(index, body.operands.pop(global.type));
  else body.operands.reject(`immutable global: global ${index} cannot be set`);
}

function getGlobal(body: Body, index: i32): Node {
  const global = body.module.globals[index];
  const initializer = !global.isMutable && body.knowledge.isKept ? global.initializer : null;
  if (initializer && initializer.kind === InitializerKind.Function)
    return buildFunctionReference(body, initializer.value as i32);
  const value = body.instance.getGlobal(index);
  body.knowledge.learn(value, global.type);
  return value;
}
