// What only a look at all of a module's code can tell: who is called from one place, which tables never change,
// which structs are allocated, and whether there are tail calls.

import { ByteReader } from "../../../support/byte-reader";
import { takeFailure } from "../../../support/failure";
import { GcOpcode } from "../module/gc-types";
import { Module } from "../module/module";
import { GC } from "./immediates";
import { scanOpcode, skipImmediates, skipLocals } from "./instruction-scan";
import { Opcode } from "./opcodes";
import { Skimmer } from "./skimmer";

const CALLS_AND_TABLE_WRITES = new Skimmer([
  Opcode.Call,
  Opcode.ReturnCall,
  Opcode.ReturnCallIndirect,
  Opcode.ReturnCallRef,
  Opcode.TableSet,
]);

export class Survey {
  hasTailCalls: bool = false;
  /** By function index, up to 2. */
  private readonly callCounts: StaticArray<u8>;
  private readonly writtenTables: StaticArray<bool>;
  private readonly allocatedTypes: StaticArray<bool>;

  /** No failure may be pending. */
  constructor(module: Module) {
    this.callCounts = new StaticArray<u8>(module.functionCount);
    this.writtenTables = new StaticArray<bool>(module.tables.length);
    this.allocatedTypes = new StaticArray<bool>(module.types.length);
    const reader = new ByteReader();
    const bodies = module.bodies;
    for (let i = 0; i < bodies.starts.length; i++) this.scan(reader.open(bodies.starts[i], bodies.sizes[i], 0));
    takeFailure();
  }

  hasOneCaller(functionIndex: i32): bool {
    return this.callCounts[functionIndex] === 1;
  }

  isWritten(table: i32): bool {
    return this.writtenTables[table];
  }

  /** Whether any code makes a struct of the type with this very index. */
  allocates(typeIndex: i32): bool {
    return this.allocatedTypes[typeIndex];
  }

  private scan(reader: ByteReader): void {
    skipLocals(reader);
    while (!reader.atEnd) {
      CALLS_AND_TABLE_WRITES.skim(reader);
      const opcode = scanOpcode(reader);
      if (opcode === Opcode.Call) {
        const callee = reader.unsigned32();
        if (callee < (this.callCounts.length as u32) && this.callCounts[callee] < 2) this.callCounts[callee]++;
        continue;
      }
      if (opcode === GC + GcOpcode.StructNew || opcode === GC + GcOpcode.StructNewDefault) {
        const type = reader.unsigned32();
        if (type < (this.allocatedTypes.length as u32)) this.allocatedTypes[type] = true;
        continue;
      }
      if (opcode === Opcode.ReturnCall || opcode === Opcode.ReturnCallIndirect || opcode === Opcode.ReturnCallRef)
        this.hasTailCalls = true;
      if (opcode === Opcode.TableSet || opcode >= Opcode.TableInit) this.noteWrite(reader, opcode);
      skipImmediates(reader, opcode);
    }
  }

  /** Leaves the reader where it is. */
  private noteWrite(reader: ByteReader, opcode: i32): void {
    const writes = opcode === Opcode.TableSet || opcode === Opcode.TableCopy || opcode === Opcode.TableFill;
    if (!writes && opcode !== Opcode.TableInit && opcode !== Opcode.TableGrow) return;
    const start = reader.cursor;
    if (opcode === Opcode.TableInit) reader.skipNumber();
    const table = reader.unsigned32();
    if (table < (this.writtenTables.length as u32)) this.writtenTables[table] = true;
    reader.cursor = start;
  }
}
