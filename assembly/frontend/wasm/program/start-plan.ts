// The order in which a program starts. Each part applies its segments and then runs its start function, before the next
// part does either. The runtime applies all active segments first, so those that must wait for an earlier part's code
// become passive, and a start function that is written here applies them in their turn.

import { ByteWriter } from "../../../support/byte-writer";
import { FailureKind, fail } from "../../../support/failure";
import {
  DataSegment,
  ElementSegment,
  ExternalKind,
  Limits,
  Module,
  NO_INDEX,
  REACTOR_ENTRY,
  SegmentMode,
  ValueType,
} from "../module/module";
import { Opcode, PREFIXED } from "../scan/opcodes";
import { Constants } from "./constants";
import { Part } from "./part";

export class StartPlan {
  /** The instructions of that function. */
  private readonly steps: ByteWriter = new ByteWriter();
  private stepCount: i32 = 0;
  private firstCallee: i32 = NO_INDEX;

  constructor(private readonly program: Module) {}

  /** The parts come in their order. */
  add(part: Part, constants: Constants): void {
    const module = part.module;
    for (let i = 0; i < module.elementSegments.length; i++)
      this.addElements(part, constants, module.elementSegments[i]);
    for (let i = 0; i < module.dataSegments.length; i++) this.addData(part, constants, module.dataSegments[i]);
    if (module.hasDataCount) this.program.hasDataCount = true;
    if (module.startFunction !== NO_INDEX) this.addCall(part.indexOf(ExternalKind.Function, module.startFunction));
    const initializer = part.isPreloaded ? module.findExport(REACTOR_ENTRY, ExternalKind.Function) : NO_INDEX;
    if (initializer === NO_INDEX) return;
    const type = module.typeOfFunction(initializer);
    if (type.parameters.length + type.results.length === 0)
      this.addCall(part.indexOf(ExternalKind.Function, initializer));
    else fail(FailureKind.Unlinkable, `"${REACTOR_ENTRY}" of ${part.title} must have no parameters and no results`);
  }

  /** Sets the program's start function. If that is a new one, its body is appended to `code` and true is returned. */
  finish(code: ByteWriter): bool {
    const program = this.program;
    program.startFunction = this.stepCount > 1 ? program.functionCount : this.firstCallee;
    if (this.stepCount <= 1) return false;
    program.functionTypes.push(program.functionTypes[this.firstCallee]);
    code.byte(0); // no locals
    code.bytes(this.steps.start, this.steps.length);
    code.byte(Opcode.End);
    return true;
  }

  private addElements(part: Part, constants: Constants, own: ElementSegment): void {
    const program = this.program;
    const segment = new ElementSegment();
    const index = program.elementSegments.push(segment) - 1;
    segment.mode = own.mode;
    segment.elementType = part.valueType(program, own.elementType);
    for (let i = 0; i < own.items.length; i++) segment.items.push(constants.evaluate(own.items[i], own.elementType));
    if (own.mode !== SegmentMode.Active) return;
    segment.table = part.indexOf(ExternalKind.Table, own.table);
    const limits = program.tables[segment.table].limits;
    const offset = constants.evaluate(own.offset!, limits.addressType);
    segment.offset = offset;
    const size = segment.items.length;
    if (!this.mustWait(part.module.importedTableCount > own.table, offset.value, size, limits.minimum)) return;
    segment.mode = SegmentMode.Passive;
    this.addRange(limits, offset.value, size);
    this.addInitialization(Opcode.TableInit, Opcode.ElementDrop, index, segment.table);
  }

  private addData(part: Part, constants: Constants, own: DataSegment): void {
    const program = this.program;
    const segment = new DataSegment();
    const index = program.dataSegments.push(segment) - 1;
    segment.mode = own.mode;
    segment.start = own.start;
    segment.size = own.size;
    if (own.mode !== SegmentMode.Active) return;
    segment.memory = part.indexOf(ExternalKind.Memory, own.memory);
    const limits = program.memories[segment.memory];
    const offset = constants.evaluate(own.offset!, limits.addressType);
    segment.offset = offset;
    if (!this.mustWait(part.module.importedMemoryCount > own.memory, offset.value, own.size, limits.leastBytes)) return;
    segment.mode = SegmentMode.Passive;
    program.hasDataCount = true;
    this.addRange(limits, offset.value, own.size);
    this.addInitialization(Opcode.MemoryInit, Opcode.DataDrop, index, segment.memory);
  }

  /** Earlier code cannot see a part's own table or memory. It would only miss its turn if the segment trapped. */
  private mustWait(isImported: bool, offset: u64, size: u64, room: u64): bool {
    return this.stepCount > 0 && (isImported || offset > room || size > room - offset);
  }

  private addRange(target: Limits, offset: u64, size: i32): void {
    const isWide = target.addressType === ValueType.I64;
    this.addConstant(isWide ? Opcode.I64Const : Opcode.I32Const, isWide ? (offset as i64) : (offset as i32 as i64));
    this.addConstant(Opcode.I32Const, 0);
    this.addConstant(Opcode.I32Const, size);
  }

  private addConstant(opcode: Opcode, value: i64): void {
    this.steps.byte(opcode);
    this.steps.signedLeb(value);
  }

  private addInitialization(initialize: Opcode, drop: Opcode, segment: i32, target: i32): void {
    this.addPrefixed(initialize, segment);
    this.steps.unsignedLeb(target);
    this.addPrefixed(drop, segment);
    this.stepCount++;
  }

  private addPrefixed(opcode: Opcode, index: i32): void {
    this.steps.byte(Opcode.Prefix);
    this.steps.unsignedLeb(opcode - PREFIXED);
    this.steps.unsignedLeb(index);
  }

  private addCall(callee: i32): void {
    if (this.stepCount++ === 0) this.firstCallee = callee;
    this.steps.byte(Opcode.Call);
    this.steps.unsignedLeb(callee);
  }
}
