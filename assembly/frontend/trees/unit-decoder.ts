// Reads the records of a unit, whose format docs/trees.md gives. Trees are copied as they are, and validated later.

import { Type } from "../../ir/graph/type";
import { ByteReader } from "../../support/byte-reader";
import { FailureKind, fail, hasFailed } from "../../support/failure";
import { MAX_FUNCTIONS, MAX_LOCALS, MAX_NODES, MAX_PARAMETERS } from "./limits";
import { NODE_BYTES } from "./tree";
import { Body, Data, Declaration, NONE, Unit } from "./unit";

/** The bytes "\0gyt". */
export const UNIT_MAGIC: u32 = 0x7479_6700;
const VERSION: u32 = 1;
const WORD: u32 = 4;
const MAX_MEMORY_PAGES: u32 = 65536;
const PAGE_BYTES: u64 = 65536;

const enum RecordKind {
  Function = 1,
  Import,
  Body,
  Entry,
  Deoptimizer,
  Memory,
  Data,
}

/** The flag of a function. */
const EXPORTED: u32 = 1;

export abstract class UnitDecoder {
  private readonly reader: ByteReader = new ByteReader();

  constructor(readonly unit: Unit) {}

  /** Takes a tree for `target`, which is its owner unless it is an entry's. */
  protected abstract acceptBody(body: Body, target: u32): void;

  decode(start: usize, size: i32): void {
    const reader = this.reader.open(start, size, 0);
    const end = reader.end;
    if (size < 8 || this.word() !== UNIT_MAGIC) fail(FailureKind.Malformed, "this is no unit of trees", 0);
    const version = this.word();
    if (version !== VERSION) this.reject(FailureKind.Unsupported, `trees of version ${version}; expected ${VERSION}`);
    while (!reader.atEnd && !hasFailed()) {
      const kind = this.word();
      const bytes = this.word();
      if (bytes > (reader.remaining as u32)) this.reject(FailureKind.Malformed, "the unit ends inside a record");
      if (hasFailed()) return;
      reader.end = reader.cursor + bytes;
      this.readRecord(kind);
      if (!reader.atEnd) this.reject(FailureKind.Malformed, "a record goes on after its last field");
      reader.end = end;
    }
  }

  protected reject(kind: FailureKind, message: string): void {
    fail(kind, message, this.reader.offset);
  }

  private readRecord(kind: u32): void {
    const unit = this.unit;
    switch (kind) {
      case RecordKind.Function:
        this.readFunction(null, this.count(EXPORTED, "as a function's flags") === EXPORTED);
        break;
      case RecordKind.Import:
        this.readFunction(this.text(), false);
        break;
      case RecordKind.Body:
        this.readBody(false);
        break;
      case RecordKind.Entry:
        this.readBody(true);
        break;
      case RecordKind.Deoptimizer:
        this.readDeoptimizer();
        break;
      case RecordKind.Memory:
        unit.memoryPages = max(unit.memoryPages, this.count(MAX_MEMORY_PAGES, "pages of memory"));
        break;
      case RecordKind.Data: {
        const offset = this.word();
        const bytes = this.bytes(this.word());
        if ((offset as u64) + (bytes.byteLength as u64) > (unit.memoryPages as u64) * PAGE_BYTES) {
          this.reject(FailureKind.Invalid, "data lies outside the memory");
        }
        if (!hasFailed()) unit.data.push(new Data(offset, bytes));
        break;
      }
      default:
        this.reject(FailureKind.Unsupported, `unknown kind of record ${kind}`);
    }
  }

  private readFunction(importModule: string | null, isExported: bool): void {
    const functions = this.unit.functions;
    const name = this.text();
    const result = this.type(true);
    const declaration = new Declaration(functions.length, name, this.types(MAX_PARAMETERS, "parameters"), result);
    declaration.importModule = importModule;
    declaration.isExported = isExported;
    if (functions.length === MAX_FUNCTIONS) this.reject(FailureKind.Limit, `more than ${MAX_FUNCTIONS} functions`);
    if (!hasFailed()) functions.push(declaration);
  }

  private readBody(isEntry: bool): void {
    const target = isEntry ? this.word() : 0;
    const loop = isEntry ? (this.count(MAX_NODES, "as a node's index") as i32) : NONE;
    const owner = this.function();
    if (!owner) return;
    const body = new Body(owner);
    body.entryLoop = loop;
    body.watchOffset = this.word();
    body.countdownOffset = this.word();
    body.localTypes = this.types(MAX_LOCALS, "locals");
    const nodeCount = this.count(MAX_NODES, "nodes");
    body.fileOffset = this.reader.offset;
    body.nodes = this.bytes(nodeCount * NODE_BYTES);
    if (nodeCount === 0) this.reject(FailureKind.Malformed, "a tree has no nodes");
    for (let i = 0; i < owner.parameters.length; i++) {
      if (i < body.localTypes.length && body.localTypes[i] === owner.parameters[i]) continue;
      this.reject(FailureKind.Invalid, `the locals of "${owner.name}" do not start with its parameters`);
    }
    if (!hasFailed()) this.acceptBody(body, isEntry ? target : owner.index);
  }

  private readDeoptimizer(): void {
    const handler = this.function();
    if (!handler) return;
    const types = handler.parameters;
    if (types.length === 2 && types[0] === Type.I64 && types[1] === Type.I64 && handler.result === Type.I64) {
      this.unit.deoptimizer = handler.index;
    } else {
      this.reject(FailureKind.Invalid, `the deoptimizer "${handler.name}" must take two i64 and give one`);
    }
  }

  private function(): Declaration | null {
    const index = this.word();
    if (index >= (this.unit.functions.length as u32)) this.reject(FailureKind.Invalid, `unknown function ${index}`);
    if (hasFailed()) return null;
    return this.unit.functions[index];
  }

  private types(limit: i32, what: string): StaticArray<Type> {
    const types = new StaticArray<Type>(this.count(limit, what));
    for (let i = 0; i < types.length; i++) types[i] = this.type(false);
    return types;
  }

  private type(mayBeNone: bool): Type {
    const code = this.word();
    if (code > (Type.F64 as u32) || (code === 0 && !mayBeNone)) this.reject(FailureKind.Malformed, `bad type ${code}`);
    return code as Type;
  }

  private text(): string {
    const bytes = this.bytes(this.word());
    const text = String.UTF8.decode(bytes);
    const again = String.UTF8.encode(text, false, String.UTF8.ErrorMode.REPLACE);
    const size = bytes.byteLength;
    if (again.byteLength !== size || memory.compare(changetype<usize>(again), changetype<usize>(bytes), size) !== 0) {
      this.reject(FailureKind.Malformed, "a name is not valid UTF-8");
    }
    return text;
  }

  /** They are padded to whole words. */
  private bytes(count: u32): ArrayBuffer {
    const start = this.take(count);
    const copy = new ArrayBuffer(start !== 0 ? count : 0);
    memory.copy(changetype<usize>(copy), start, copy.byteLength);
    this.take(-count & (WORD - 1));
    return copy;
  }

  private count(limit: u32, what: string): u32 {
    const count = this.word();
    if (count > limit) this.reject(FailureKind.Limit, `${count} ${what}; the limit is ${limit}`);
    return count > limit ? 0 : count;
  }

  private word(): u32 {
    const start = this.take(WORD);
    return start !== 0 ? load<u32>(start) : 0;
  }

  private take(count: u32): usize {
    if (count > (this.reader.remaining as u32)) this.reject(FailureKind.Malformed, "a record is cut short");
    return this.reader.take(count);
  }
}
