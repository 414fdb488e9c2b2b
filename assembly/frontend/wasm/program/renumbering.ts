// Copies the valid bodies of a program's parts, with each index of a module turned into the program's.

import { ByteReader } from "../../../support/byte-reader";
import { ByteWriter } from "../../../support/byte-writer";
import { ExternalKind, Module } from "../module/module";
import { NON_NULL_PREFIX, NULLABLE_PREFIX } from "../module/types";
import { firstOf, HAS_MEMORY_INDEX, Immediate, immediatesOf, isDeclaration, restOf } from "../scan/immediates";
import { scanOpcode, skipImmediate } from "../scan/instruction-scan";
import { CATCHES_ALL, Opcode } from "../scan/opcodes";
import { Skimmer } from "../scan/skimmer";
import { Part } from "./part";

export class Renumberer {
  private readonly reader: ByteReader = new ByteReader();
  private readonly skimmer: Skimmer;

  constructor(
    private readonly program: Module,
    private readonly part: Part,
    private readonly code: ByteWriter,
  ) {
    this.skimmer = new Skimmer(opcodesThatChange(part));
  }

  /** Appends a body to `code`, and gives the program its branch hints and its source by their offsets there. */
  copyBody(index: i32): void {
    const module = this.part.module;
    const hints = module.branchHints;
    const start = module.bodies.starts[index];
    const fileOffset = module.codeFileOffset + ((start - module.codeStart) as i32);
    const reader = this.reader.open(start, module.bodies.sizes[index], fileOffset);
    const hasSource = module.sourceMap.sourceAt(0) !== null;
    if (hasSource) this.program.sourceMap.align(this.code.length, fileOffset);
    for (let groups = this.copyNumber(); groups > 0; groups--) {
      this.copyNumber();
      this.copyType();
    }
    while (!reader.atEnd) {
      if (hasSource) this.program.sourceMap.align(this.code.length, reader.offset);
      const unchanged = reader.cursor;
      if (this.skimmer.skim(reader)) this.copyFrom(unchanged);
      if (reader.atEnd) break;
      if (hints.size > 0 && hints.has(reader.offset))
        this.program.branchHints.set(this.code.length, hints.get(reader.offset));
      const instruction = reader.cursor;
      const opcode = scanOpcode(reader);
      this.copyFrom(instruction);
      for (let left = immediatesOf(opcode); left !== 0; left = restOf(left)) this.copyImmediate(firstOf(left));
    }
  }

  private copyImmediate(immediate: Immediate): void {
    const start = this.reader.cursor;
    if (isDeclaration(immediate)) {
      this.code.unsignedLeb(this.renumber(immediate, this.reader.unsigned32()));
    } else if (immediate === Immediate.DataType) {
      this.copyImmediate(Immediate.FunctionType);
    } else if (immediate === Immediate.HeapType || immediate === Immediate.BlockType) {
      this.copyType();
    } else if (immediate === Immediate.Access) {
      this.copyAccess();
    } else if (immediate === Immediate.ValueTypes) {
      for (let count = this.copyNumber(); count > 0; count--) this.copyType();
    } else if (immediate === Immediate.Clauses) {
      for (let count = this.copyNumber(); count > 0; count--) this.copyClause();
    } else {
      skipImmediate(this.reader, immediate);
      this.copyFrom(start);
    }
  }

  private renumber(declaration: Immediate, own: i32): i32 {
    const part = this.part;
    switch (declaration) {
      case Immediate.Function:
        return part.indexOf(ExternalKind.Function, own);
      case Immediate.FunctionType:
        return part.firstType + own;
      case Immediate.Global:
        return part.indexOf(ExternalKind.Global, own);
      case Immediate.Table:
        return part.indexOf(ExternalKind.Table, own);
      case Immediate.Memory:
        return part.indexOf(ExternalKind.Memory, own);
      case Immediate.Elements:
        return part.firstElements + own;
      case Immediate.Data:
        return part.firstData + own;
      default:
        return part.indexOf(ExternalKind.Tag, own);
    }
  }

  /** A value, block or heap type. Each is a signed number, behind a prefix or not, and an index unless negative. */
  private copyType(): void {
    const first = this.reader.peek();
    if (first === NULLABLE_PREFIX || first === NON_NULL_PREFIX) this.code.byte(this.reader.byte());
    const number = this.reader.signed(33);
    this.code.signedLeb(number < 0 ? number : number + this.part.firstType);
  }

  private copyAccess(): void {
    const reader = this.reader;
    const flags = reader.unsigned32();
    const memory = this.renumber(Immediate.Memory, flags & HAS_MEMORY_INDEX ? reader.unsigned32() : 0);
    this.code.unsignedLeb(memory === 0 ? flags & ~HAS_MEMORY_INDEX : flags | HAS_MEMORY_INDEX);
    if (memory !== 0) this.code.unsignedLeb(memory);
    this.copyImmediate(Immediate.Number);
  }

  private copyClause(): void {
    if ((this.copyNumber() & CATCHES_ALL) === 0) this.copyImmediate(Immediate.Tag);
    this.copyNumber();
  }

  private copyNumber(): u32 {
    const number = this.reader.unsigned32();
    this.code.unsignedLeb(number);
    return number;
  }

  private copyFrom(start: usize): void {
    this.code.bytes(start, (this.reader.cursor - start) as i32);
  }
}

/** Among those of one byte: the ones whose immediates may be renumbered, and the ones that may have hints. */
function opcodesThatChange(part: Part): i32[] {
  const keepsMemories = part.indices[ExternalKind.Memory].every((index: i32, own: i32): bool => index === own);
  const opcodes: i32[] = part.module.branchHints.size > 0 ? [Opcode.BranchIf] : [];
  for (let opcode = 0; opcode < Opcode.GcPrefix; opcode++) {
    const first = firstOf(immediatesOf(opcode));
    const isKept =
      first === Immediate.None || first === Immediate.Number || (first === Immediate.Access && keepsMemories);
    if (!isKept) opcodes.push(opcode);
  }
  return opcodes;
}
