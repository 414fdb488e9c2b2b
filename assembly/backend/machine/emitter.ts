// Writes allocated code, as far as that is alike on all targets: blocks, moves and the jumps between blocks, and behind
// them the detours, traps, jump tables and literals that the code refers to.

import { NO_FRAME_BASE, OriginDetail } from "../../ir/graph/graph";
import { Origin, SwitchTable } from "../../ir/graph/node";
import { Type } from "../../ir/graph/type";
import { SESSION_OFFSET, SessionState } from "../../model/abi/session";
import { Trap } from "../../model/abi/trap";
import { Check } from "../../model/checks";
import { CodeModel, TrapRoute } from "../../model/code-model";
import { Optimizations } from "../../model/optimizations";
import { allocate, unset } from "../../support/arena";
import { Slice, Vector } from "../../support/vector";
import { CallSiteTable } from "./call-site-table";
import { MachineBlock, MachineCode } from "./code";
import { CodeBuffer, CodeLabel, SideTableSource } from "./code-buffer";
import { Convention } from "./convention";
import { CODE_ALIGNMENT, Fragment } from "./fragment";
import { firstReservedWord, PROBE_BYTES } from "./frame-areas";
import { FrameState } from "./frame-rows";
import { CallKind, Guard, IN_STATE, Instruction, Move, Opcode, Operand, Position } from "./instruction";
import { Layout, layOut } from "./layout";
import { LiteralPool } from "./literal-pool";
import {
  indexOf,
  inRegister,
  isRegister,
  kindOf,
  Location,
  LocationKind,
  locationOf,
  nextWord,
  Register,
  RegisterClass,
  RegisterSet,
  registerOf,
  WORD_BYTES,
} from "./location";
import { OriginTable } from "./origin-table";
import { Provenance, Purpose } from "./provenance";
import { StackMapTable } from "./stack-map-table";

/** Only so many of the latest traps and tables are searched for an equal one. */
const SEARCH_DEPTH: i32 = 32;

/** Shared by the checks that a backtrace would show alike, whether or not this output has backtraces. */
@unmanaged
class TrapStub extends CodeLabel {
  kind: Trap;
  hasFrame: bool;
  origin: Origin;
}

/** Saves the values of a failed guard. */
@unmanaged
class GuardStub extends CodeLabel {
  guard: Guard;
  hasFrame: bool;
  description: CodeLabel;
}

/** Where an exception resumes, if there is something to do before it joins the block's first successor. */
@unmanaged
class Landing extends CodeLabel {
  block: MachineBlock;
  call: Instruction;
}

/** The rare way through an allocation or a barrier. It lies behind the function's blocks. */
@unmanaged
class Detour extends CodeLabel {
  instruction: Instruction;
  position: Position;
  hasFrame: bool;
  /** Where it goes back to. */
  onward: CodeLabel;
}

@unmanaged
class JumpTable extends CodeLabel {
  block: MachineBlock;
}

/** A target's code for `Opcode.Allocate` and `Opcode.Barrier`. It may change the scratch registers and the flags. */
export abstract class HeapWriter {
  abstract allocate(instruction: Instruction, isFull: CodeLabel): void;
  /** Ends with the call of `Stub.Collect`. */
  abstract collect(instruction: Instruction): void;
  abstract jumpIfYoung(barrier: Instruction, target: CodeLabel): void;
  /** May jump to `onward`, if the object is young too. */
  abstract remember(barrier: Instruction, onward: CodeLabel): void;
}

export abstract class Emitter {
  protected code: MachineCode = unset<MachineCode>();
  /** Whether the frame is set up at the instruction at hand. */
  protected hasFrame: bool = false;
  protected block: MachineBlock = unset<MachineBlock>();
  /** The block that is written next. */
  private following: MachineBlock | null = null;
  /** The last one whose call got a landing. Only a call right before its fork gets one. */
  private landedBlock: MachineBlock | null = null;
  private layout: Layout = unset<Layout>();
  private framed: Slice<bool> = unset<Slice<bool>>();
  /** By block index. */
  private labels: Slice<CodeLabel> = unset<Slice<CodeLabel>>();
  private traps: Vector<TrapStub> = unset<Vector<TrapStub>>();
  private guards: Vector<GuardStub> = unset<Vector<GuardStub>>();
  private landings: Vector<Landing> = unset<Vector<Landing>>();
  private tables: Vector<JumpTable> = unset<Vector<JumpTable>>();
  private detours: Vector<Detour> = unset<Vector<Detour>>();
  private readonly stackMaps: StackMapTable = new StackMapTable();
  private readonly origins: OriginTable = new OriginTable();
  private originDetail: OriginDetail = OriginDetail.None;
  private readonly callSites: CallSiteTable = new CallSiteTable();

  constructor(
    private readonly buffer: CodeBuffer,
    protected readonly convention: Convention,
    protected readonly model: CodeModel,
    private readonly heap: HeapWriter,
    protected readonly literals: LiteralPool = new LiteralPool(),
  ) {}

  /** Lays out the frame of `code`, before anything is written. */
  protected abstract planFrame(): void;
  /** Called once the buffer has begun. */
  protected beginCode(): void {}
  /** The unwind depth, as `hasFrame` stands. */
  protected abstract depth(): i32;
  /** These two keep the unwind rows right, and may change only the scratch registers and the flags. */
  protected abstract buildFrame(): void;
  protected abstract dropFrame(): void;
  /** One side is a register. */
  protected abstract move(type: Type, source: Location, target: Location): void;
  /** A vector goes to a register. */
  protected abstract moveConstant(type: Type, bits: i64, target: Location): void;
  protected abstract loadVector(literal: CodeLabel, target: Register): void;
  protected abstract loadLabel(label: CodeLabel, target: Register): void;
  protected abstract loadStackPointer(target: Register): void;
  protected abstract jump(target: CodeLabel): void;
  /** Jumps if the test of a `Branch` or `TrapIf` comes out as `outcome`. */
  protected abstract jumpOnTest(instruction: Instruction, outcome: bool, target: CodeLabel): void;
  /** `entries` holds a 32-bit distance from itself for each of the table's targets. */
  protected abstract jumpByTable(instruction: Instruction, count: i32, entries: CodeLabel, otherwise: CodeLabel): void;
  protected abstract trap(kind: Trap): void;
  /** These two read the context, and may change only the scratch registers and the flags. */
  protected abstract jumpUnlessStackHolds(bytes: i32, target: CodeLabel): void;
  protected abstract jumpIfInterrupted(target: CodeLabel): void;
  /** These two serve a JIT, right before a call of C. The first may change any register that is no argument's or the target's. */
  protected abstract noteExit(returnAddress: CodeLabel): void;
  protected abstract loadFromState(offset: usize, target: Register): void;
  /** The frame is gone by now. */
  protected abstract returnToCaller(): void;
  /** Calls or, for a tail call, jumps to the callee. */
  protected abstract transfer(instruction: Instruction, isIndirect: bool, isTail: bool): void;
  /** Takes back the stack arguments that a callee has just popped. */
  protected abstract reclaim(bytes: i32): void;
  /** Pops so many words, and leaves the address in the convention's link register where a callee expects it. */
  protected abstract popForTailCall(words: i32): void;
  /** Writes an instruction of the target's own. */
  protected abstract emitOperation(instruction: Instruction): void;

  /** `framed` says by block index where the frame is set up. */
  run(code: MachineCode, framed: Slice<bool>, optimizations: Optimizations): Fragment {
    const layout = layOut(code, framed, optimizations);
    const blocks = layout.blocks;
    this.code = code;
    this.layout = layout;
    this.framed = framed;
    this.labels = Slice.create<CodeLabel>(code.blocks.length);
    this.traps = Vector.create<TrapStub>();
    this.guards = Vector.create<GuardStub>();
    this.landings = Vector.create<Landing>();
    this.literals.begin();
    this.tables = Vector.create<JumpTable>();
    this.detours = Vector.create<Detour>();
    this.hasFrame = false;
    if (this.model.traps === TrapRoute.Status) this.allowForTrapHook();
    this.stackMaps.begin(code);
    this.planFrame();
    if (this.model.session) this.callSites.begin(code, this.fullDepth());
    this.buffer.begin(this.depth());
    this.beginCode();
    this.beginOrigins();
    for (let i = 0; i < blocks.length; i++) this.labels[blocks[i].flow.index] = this.buffer.newLabel();
    for (let i = 0; i < blocks.length; i++) {
      this.following = i + 1 < blocks.length ? blocks[i + 1] : null;
      this.emitBlock(blocks[i]);
    }
    this.mark(Purpose.Stubs, code.positionCount);
    this.emitLandings();
    this.emitDetours();
    if (this.guards.length > 0) this.emitGuardStubs();
    if (this.model.traps === TrapRoute.Status) this.emitReturningTraps();
    else this.emitTraps();
    this.literals.write(this.buffer);
    this.emitDescriptions();
    this.emitTables();
    return this.buffer.finish(
      code.poppedWords * WORD_BYTES,
      this.convention.packSaved(code.savedGeneral, code.savedVector),
      this.rootTable,
      this.originDetail !== OriginDetail.None ? this.origins : null,
    );
  }

  /** Whether the frame covers all code that jumps, and only plain epilogues take it down. */
  protected get hasOneFrame(): bool {
    for (let i = 0; i < this.framed.length; i++) if (!this.framed[i]) return false;
    return !this.code.hasTailCalls && this.model.traps !== TrapRoute.Status;
  }

  /** A JIT's trap calls C. So does the check of the stack that a function with calls has. */
  private allowForTrapHook(): void {
    const code = this.code;
    if (hasTraps(code)) code.hasCalls = true;
    code.outgoingWords = max(code.outgoingWords, code.hasCalls ? this.convention.foreign.shadowWords : 0);
  }

  private get rootTable(): SideTableSource | null {
    if (this.model.session) return this.callSites;
    return this.stackMaps.isEmpty ? null : this.stackMaps;
  }

  private beginOrigins(): void {
    const code = this.code;
    const graph = code.schedule.graph;
    this.originDetail = graph.originDetail;
    const words = this.fullDepth() + code.poppedWords - firstReservedWord(code);
    const slot = graph.frameBaseOffset !== NO_FRAME_BASE ? words * WORD_BYTES - graph.frameBaseOffset : 0;
    this.origins.begin(this.buffer, graph, slot);
  }

  /** For the code that is written next. */
  @inline
  private setOrigin(origin: Origin, mayTrap: bool): void {
    if (this.originDetail >= (mayTrap ? OriginDetail.Traps : OriginDetail.All))
      this.origins.add(this.buffer, origin, mayTrap);
  }

  private emitBlock(block: MachineBlock): void {
    const flow = block.flow;
    if (this.layout.isAligned[flow.index]) this.buffer.align(CODE_ALIGNMENT);
    this.buffer.bind(this.labels[flow.index]);
    this.mark(Purpose.Block, block.start);
    // A timeout may stop a loop that has nothing else to place it by.
    this.setOrigin(originOf(block), flow.isLoopHeader);
    // A fork cannot change the frame for one successor alone, so that successor does. A jump does it itself.
    const isFramed = this.framed[flow.index];
    this.hasFrame = flow.index > 0 && this.framed[flow.predecessors[0].end ? flow.predecessors[0].index : flow.index];
    this.buffer.setDepth(this.depth());
    if (isFramed) this.setFrame(true);
    this.emitMovesAt(block.start, this.code.moves[block.start]);
    this.mark(Purpose.Edge, block.start);
    this.setFrame(isFramed);
    this.emitContent(block);
    if (flow.end) return;
    let next = this.destination(block, 0);
    if (next === this.following || !this.layout.copiesDispatch(block, this.framed)) {
      this.goTo(next);
      return;
    }
    for (this.emitContent(next); !next.flow.end; this.emitContent(next)) next = this.destination(next, 0);
  }

  /** All but the jump of a block that has no `end`. */
  private emitContent(block: MachineBlock): void {
    const flow = block.flow;
    const moves = this.code.moves;
    this.block = block;
    if (this.model.makes(Check.Interruption) && this.mayRepeat(block)) {
      this.jumpIfInterrupted(this.trapStub(Trap.Interrupted, originOf(block)));
    }
    let position = block.start + 2;
    for (let instruction = block.instructions; instruction !== null; instruction = instruction!.next) {
      // A check traps in its stub.
      this.setOrigin(instruction.origin, instruction.mayTrap && instruction.opcode !== Opcode.TrapIf);
      if (moves[position]) this.emitMovesAt(position, moves[position]);
      this.mark(Purpose.Instruction, position, instruction);
      if ((instruction.opcode as i32) >= Opcode.FirstOfTarget) this.emitOperation(instruction);
      else this.emitCommon(instruction, position);
      if (moves[position + 1]) this.emitMovesAt(position + 1, moves[position + 1]);
      position += 2;
    }
    this.mark(Purpose.Edge, block.end - 1);
    if (flow.end) return;
    const isNextFramed = this.framed[flow.successors[0].index];
    if (isNextFramed) this.setFrame(true);
    this.emitMovesAt(block.end - 1, block.exitMoves);
    this.mark(Purpose.Edge, block.end - 1);
    this.setFrame(isNextFramed);
  }

  /** Code that runs for long passes one of these blocks again and again. */
  private mayRepeat(block: MachineBlock): bool {
    const code = this.code;
    if (block.flow.index !== 0) return block.flow.isLoopHeader;
    return (code.hasCalls || code.hasTailCalls) && !code.schedule.graph.comesFromHost;
  }

  private emitCommon(instruction: Instruction, position: Position): void {
    switch (instruction.opcode as i32) {
      case Opcode.Entry:
        break;
      case Opcode.LoadConstant: {
        const wideBits = instruction.wideBits;
        if (wideBits) this.loadVector(this.literals.vector(wideBits), registerOf(instruction.first.location));
        else this.moveConstant(instruction.first.type, instruction.immediate, instruction.first.location);
        break;
      }
      case Opcode.Copy:
        if (instruction.first.location !== instruction.second.location)
          this.move(Type.I64, instruction.second.location, instruction.first.location);
        break;
      case Opcode.Return:
        this.setFrame(false);
        this.returnToCaller();
        break;
      case Opcode.Trap:
        if (this.model.traps !== TrapRoute.Status) this.trap(instruction.immediate as Trap);
        else this.jump(this.trapStub(instruction.immediate as Trap, instruction.origin));
        break;
      case Opcode.TrapIf:
        this.jumpOnTest(instruction, true, this.trapStub(instruction.immediate as Trap, instruction.origin));
        break;
      case Opcode.Guard:
        this.jumpOnTest(instruction, true, this.guardStub(changetype<Guard>(instruction)));
        break;
      case Opcode.Branch:
        this.emitBranch(instruction);
        break;
      case Opcode.Switch:
        this.emitSwitch(instruction);
        break;
      case Opcode.Fork:
        assert(this.landedBlock === this.block);
        this.goTo(this.destination(this.block, 1));
        break;
      case Opcode.TailCall:
      case Opcode.TailCallIndirect:
        this.emitTailCall(instruction);
        break;
      case Opcode.Allocate:
      case Opcode.Barrier:
        this.emitWithDetour(instruction, position);
        break;
      default:
        this.emitCall(instruction, position);
    }
  }

  /** An allocation starts again after a collection. */
  private emitWithDetour(instruction: Instruction, position: Position): void {
    const detour = allocate<Detour>();
    detour.instruction = instruction;
    detour.position = position;
    detour.hasFrame = this.hasFrame;
    this.detours.push(detour);
    if (instruction.opcode === Opcode.Barrier) this.heap.jumpIfYoung(instruction, detour);
    detour.onward = this.buffer.labelHere();
    if (instruction.opcode === Opcode.Allocate) this.heap.allocate(instruction, detour);
  }

  private emitDetours(): void {
    for (let i = 0; i < this.detours.length; i++) {
      const detour = this.detours[i];
      const instruction = detour.instruction;
      this.hasFrame = detour.hasFrame;
      this.buffer.bind(detour);
      this.buffer.setDepth(this.depth());
      this.setOrigin(instruction.origin, instruction.opcode !== Opcode.Barrier);
      if (instruction.opcode === Opcode.Barrier) {
        this.heap.remember(instruction, detour.onward);
      } else {
        this.heap.collect(instruction);
        this.stackMaps.add(this.buffer, detour.position);
      }
      this.jump(detour.onward);
    }
  }

  private emitCall(call: Instruction, position: Position): void {
    const hasHandler = call.next !== null && call.next!.opcode === Opcode.Fork;
    if (hasHandler) this.buffer.setLanding(this.landingFor(call));
    if (this.model.session) {
      this.emitSessionCall(call, position);
    } else {
      this.transfer(call, call.opcode === Opcode.CallIndirect, false);
      this.stackMaps.add(this.buffer, position);
    }
    if (hasHandler) this.buffer.setLanding(null);
    if (call.stackWords === 0) return;
    if (!this.code.isAnchored) this.buffer.describeReturn(this.depth() - (call.stackWords as i32));
    this.reclaim((call.stackWords as i32) * WORD_BYTES);
  }

  private emitSessionCall(call: Instruction, position: Position): void {
    const returnAddress = this.buffer.newLabel();
    const maps = this.code.stackMaps;
    if (call.immediate !== CallKind.Internal) this.noteExit(returnAddress);
    this.transfer(call, call.opcode === Opcode.CallIndirect, false);
    this.buffer.bind(returnAddress);
    this.callSites.add(returnAddress, call.origin, call.stackWords, maps ? maps[position >> 1] : null);
  }

  private landingFor(call: Instruction): CodeLabel {
    const block = this.block;
    const moves = this.code.moves;
    const fork: Position = block.end - 2;
    this.landedBlock = block;
    if (call.stackWords === 0 && !moves[fork - 1] && !moves[fork]) return this.labelOf(this.destination(block, 0));
    const landing = allocate<Landing>();
    landing.block = block;
    landing.call = call;
    this.landings.push(landing);
    return landing;
  }

  /** To the allocator a fork is a branch, so a landing repeats the moves before it, even those of the unset results. */
  private emitLandings(): void {
    this.hasFrame = true;
    for (let i = 0; i < this.landings.length; i++) {
      const landing = this.landings[i];
      const fork: Position = landing.block.end - 2;
      this.buffer.bind(landing);
      this.setOrigin(landing.call.origin, false);
      if (landing.call.stackWords > 0) this.reclaim((landing.call.stackWords as i32) * WORD_BYTES);
      this.buffer.setDepth(this.depth());
      this.emitMoves(this.code.moves[fork - 1]);
      this.emitMoves(this.code.moves[fork]);
      this.jump(this.labelOf(this.destination(landing.block, 0)));
    }
  }

  private emitTailCall(call: Instruction): void {
    const words = call.stackWords as i32;
    if (words === 0 && this.code.poppedWords === 0) this.setFrame(false);
    else this.replaceArguments(words, this.depth() + this.code.poppedWords - words);
    this.transfer(call, call.opcode === Opcode.TailCallIndirect, true);
  }

  /** A tail callee's stack arguments must end where this function's did, and so start at `first`. They may cover the saves. */
  protected replaceArguments(words: i32, first: i32): void {
    const depth = this.depth();
    this.reloadSaved();
    if (depth > 0) this.reload(RegisterClass.General, 1 << this.convention.link, depth - 1);
    this.buffer.describeFrame(depth, FrameState.Leaving);
    this.moveWordsUp(0, first, words);
    this.popForTailCall(first);
  }

  protected reloadSaved(): void {
    if (!this.hasFrame) return;
    const below = this.reload(RegisterClass.General, this.code.savedGeneral, this.depth() - 2);
    this.reload(RegisterClass.Vector, this.code.savedVector, below);
  }

  protected moveWordsUp(source: i32, target: i32, count: i32): void {
    const scratch = inRegister(RegisterClass.Vector, this.convention.vector.scratch);
    for (let word = count - 1; word >= 0; word--) {
      this.move(Type.F64, stackWord(source + word), scratch);
      this.move(Type.F64, scratch, stackWord(target + word));
    }
  }

  /** Loads registers from the words from `first` down, and returns the next word. */
  private reload(registerClass: RegisterClass, registers: RegisterSet, first: i32): i32 {
    const type = registerClass === RegisterClass.General ? Type.I64 : Type.F64;
    let word = first;
    for (let rest = registers; rest !== 0; rest &= rest - 1) {
      this.move(type, stackWord(word--), inRegister(registerClass, ctz(rest)));
    }
    return word;
  }

  private emitBranch(instruction: Instruction): void {
    const block = this.block;
    const ifTrue = this.destination(block, 0);
    const ifFalse = this.destination(block, 1);
    // When neither follows, the likelier one gets by with a single jump.
    const isTrueLikelier = block.flow.successors[0].frequency >= block.flow.successors[1].frequency;
    const outcome = ifFalse === this.following || (ifTrue !== this.following && isTrueLikelier);
    this.jumpOnTest(instruction, outcome, this.labelOf(outcome ? ifTrue : ifFalse));
    this.goTo(outcome ? ifFalse : ifTrue);
  }

  private emitSwitch(instruction: Instruction): void {
    const table = tableOf(this.block);
    const entries = this.jumpTable();
    const otherwise = this.labelOf(this.destination(this.block, table.defaultTarget));
    this.jumpByTable(instruction, table.targets.length, entries, otherwise);
  }

  /** Copies of a switch share one. */
  private jumpTable(): JumpTable {
    const tables = this.tables;
    for (let i = max(0, tables.length - SEARCH_DEPTH); i < tables.length; i++) {
      if (tables[i].block === this.block) return tables[i];
    }
    const entries = allocate<JumpTable>();
    entries.block = this.block;
    tables.push(entries);
    return entries;
  }

  @inline
  private emitMovesAt(position: Position, first: Move | null): void {
    this.mark(Purpose.Moves, position);
    this.emitMoves(first);
  }

  @inline
  private mark(purpose: Purpose, position: Position, instruction: Instruction | null = null): void {
    const provenance = Provenance.current;
    if (provenance) provenance.mark(this.buffer, purpose, position, instruction);
  }

  private emitMoves(first: Move | null): void {
    for (let move = first; move !== null; move = move!.next) {
      if (kindOf(move.source) !== LocationKind.Constant) this.move(move.type, move.source, move.target);
      else this.emitConstantMove(move, this.code.schedule.graph.nodes[indexOf(move.source)].immediate);
    }
  }

  private emitConstantMove(move: Move, bits: i64): void {
    const isInHalves = move.type === Type.V128 && !isRegister(move.target);
    this.moveConstant(isInHalves ? Type.I64 : move.type, bits, move.target);
    if (isInHalves) this.moveConstant(Type.I64, bits, nextWord(move.target));
  }

  /** Each puts its values in the outgoing words. Then all call the deoptimizer, and return what it returns. */
  private emitGuardStubs(): void {
    const guards = this.guards;
    const registers = this.convention.internal.generalArguments;
    const call = this.buffer.newLabel();
    for (let i = 0; i < guards.length; i++) {
      this.hasFrame = guards[i].hasFrame;
      this.buffer.bind(guards[i]);
      this.setOrigin(guards[i].guard.origin, false);
      this.buffer.setDepth(this.depth());
      this.setFrame(true);
      let word = 0;
      for (let operand = guards[i].guard.operands; operand !== null; operand = operand!.next) {
        if (operand.is(IN_STATE)) this.save(operand, stackWord(word++));
      }
      this.loadLabel(guards[i].description, registers[1]);
      if (i + 1 < guards.length) this.jump(call);
    }
    this.buffer.bind(call);
    this.setOrigin(0, true);
    this.move(Type.I64, stackWord(0), inRegister(RegisterClass.General, registers[0]));
    this.loadStackPointer(registers[2]);
    this.transfer(guards.last.guard, false, false);
    if (this.model.session) this.callSites.add(this.buffer.labelHere(), 0);
    this.setFrame(false);
    this.returnToCaller();
  }

  private save(operand: Operand, target: Location): void {
    const source = operand.location;
    const scratch = inRegister(RegisterClass.Vector, this.convention.vector.scratch);
    if (isRegister(source)) {
      this.move(operand.type, source, target);
    } else if (kindOf(source) === LocationKind.Constant) {
      this.moveConstant(operand.type, this.code.schedule.graph.nodes[indexOf(source)].immediate, target);
    } else {
      this.move(Type.F64, source, scratch);
      this.move(Type.F64, scratch, target);
    }
  }

  private emitDescriptions(): void {
    if (this.guards.length > 0) this.buffer.align(WORD_BYTES);
    for (let i = 0; i < this.guards.length; i++) {
      const words = this.guards[i].guard.description;
      this.buffer.bind(this.guards[i].description);
      for (let j = 0; j < words.length; j += 2) {
        this.buffer.literalWord((words[j] as i64) | (j + 1 < words.length ? (words[j + 1] as i64) << 32 : 0));
      }
    }
  }

  private emitTraps(): void {
    for (let i = 0; i < this.traps.length; i++) {
      const stub = this.traps[i];
      this.hasFrame = stub.hasFrame;
      this.buffer.bind(stub);
      this.buffer.setDepth(this.depth());
      this.setOrigin(stub.origin, true);
      this.trap(stub.kind);
    }
  }

  /** Each notes an exit of its own. Then all call `SessionState.onTrap`, and return the status that it gives. */
  private emitReturningTraps(): void {
    if (this.traps.length === 0) return;
    const convention = this.convention;
    const registers = convention.foreign.generalArguments;
    const call = this.buffer.newLabel();
    for (let i = 0; i < this.traps.length; i++) {
      const stub = this.traps[i];
      this.hasFrame = stub.hasFrame;
      this.buffer.bind(stub);
      this.buffer.setDepth(this.depth());
      // There may be no room for a large frame, and so this one has no backtrace.
      if (stub.kind === Trap.StackOverflow && this.fullDepth() * WORD_BYTES >= PROBE_BYTES) {
        this.moveConstant(
          Type.I32,
          stub.kind,
          inRegister(RegisterClass.General, convention.internal.generalResults[0]),
        );
        this.returnToCaller();
        continue;
      }
      if (!stub.hasFrame) this.buildFrame();
      const site = this.buffer.labelHere();
      this.callSites.add(site, stub.origin);
      this.noteExit(site);
      this.moveConstant(Type.I32, stub.kind, inRegister(RegisterClass.General, registers[0]));
      this.jump(call);
    }
    this.hasFrame = true;
    this.buffer.bind(call);
    this.buffer.setDepth(this.depth());
    this.moveConstant(Type.I64, this.model.session!.stateAddress, inRegister(RegisterClass.General, registers[1]));
    this.loadFromState(SESSION_OFFSET + offsetof<SessionState>("onTrap"), convention.callTarget);
    this.transfer(allocate<Instruction>(), true, false);
    this.setFrame(false);
    this.returnToCaller();
  }

  private emitTables(): void {
    const buffer = this.buffer;
    if (this.tables.length > 0) buffer.align(WORD_BYTES);
    for (let i = 0; i < this.tables.length; i++) {
      const entries = this.tables[i];
      const targets = tableOf(entries.block).targets;
      buffer.bind(entries);
      for (let j = 0; j < targets.length; j++) {
        buffer.tableEntry(entries, this.labelOf(this.destination(entries.block, targets[j])));
      }
    }
  }

  @inline
  private setFrame(isWanted: bool): void {
    if (isWanted === this.hasFrame) return;
    // The stack may overflow here. Unless all instructions have rows, the last is that of some unrelated one.
    if (isWanted) this.setOrigin(this.originDetail === OriginDetail.All ? this.origins.current : 0, true);
    if (isWanted && this.model.makes(Check.Stack)) this.checkStack();
    if (isWanted) this.buildFrame();
    else this.dropFrame();
    this.hasFrame = isWanted;
  }

  /** A small frame may overstep the limit. A function that C calls has no context yet. */
  private checkStack(): void {
    const bytes = this.fullDepth() * WORD_BYTES;
    const isLarge = bytes >= PROBE_BYTES;
    if ((!isLarge && !this.code.hasCalls) || this.code.schedule.graph.comesFromHost) return;
    this.jumpUnlessStackHolds(isLarge ? bytes : 0, this.trapStub(Trap.StackOverflow, 0));
  }

  /** What the depth will be once the frame is set up. */
  private fullDepth(): i32 {
    this.hasFrame = true;
    const depth = this.depth();
    this.hasFrame = false;
    return depth;
  }

  private goTo(target: MachineBlock): void {
    if (target !== this.following) this.jump(this.labelOf(target));
  }

  @inline
  private destination(block: MachineBlock, successor: i32): MachineBlock {
    return this.layout.destinations[block.flow.successors[successor].index];
  }

  @inline
  private labelOf(block: MachineBlock): CodeLabel {
    return this.labels[block.flow.index];
  }

  private guardStub(guard: Guard): CodeLabel {
    const stub = allocate<GuardStub>();
    stub.guard = guard;
    stub.hasFrame = this.hasFrame;
    stub.description = this.buffer.newLabel();
    this.guards.push(stub);
    return stub;
  }

  private trapStub(kind: Trap, checkOrigin: Origin): CodeLabel {
    const traps = this.traps;
    const origin = this.model.sharesTrapStubs ? 0 : checkOrigin;
    for (let i = max(0, traps.length - SEARCH_DEPTH); i < traps.length; i++) {
      if (traps[i].origin === origin && traps[i].kind === kind && traps[i].hasFrame === this.hasFrame) return traps[i];
    }
    const stub = allocate<TrapStub>();
    stub.kind = kind;
    stub.hasFrame = this.hasFrame;
    stub.origin = origin;
    traps.push(stub);
    return stub;
  }
}

/** Counted from the stack pointer, as outgoing words are. */
function stackWord(index: i32): Location {
  return locationOf(LocationKind.Outgoing, index);
}

function originOf(block: MachineBlock): Origin {
  const first = block.instructions;
  return first ? first.origin : block.flow.head.origin;
}

function hasTraps(code: MachineCode): bool {
  for (let i = 0; i < code.blocks.length; i++) {
    for (let next = code.blocks[i].instructions; next !== null; next = next!.next) {
      if (next.opcode === Opcode.Trap || next.opcode === Opcode.TrapIf) return true;
    }
  }
  return false;
}

function tableOf(block: MachineBlock): SwitchTable {
  return block.flow.end!.table;
}
