// Reads the records of a unit, whose format docs/trees.md gives. Trees are copied as they are, and validated later.

import { Type } from "../../ir/graph/type";
import {
  EXPORTED,
  NODE_BYTES,
  RecordKind,
  TRACES_CONTEXTS,
  TRACES_EXCEPTIONS,
  TypeCode,
  UNIT_MAGIC,
  UNIT_VERSION,
} from "../../model/trees/format";
import { MAX_FUNCTIONS, MAX_LOCALS, MAX_NODES, MAX_PARAMETERS, MAX_RESULTS } from "../../model/trees/limits";
import { ByteReader } from "../../support/byte-reader";
import { FailureKind, fail, hasFailed } from "../../support/failure";
import { resultList, typeOfCode } from "./types";
import { Body, Data, Declaration, NO_REFERENCES, NONE, Unit } from "./unit";

const WORD: u32 = 4;
const MAX_MEMORY_PAGES: u32 = 65536;
const PAGE_BYTES: u64 = 65536;

export abstract class UnitDecoder {
  private readonly reader: ByteReader = new ByteReader();
  /** For the bodies that follow. */
  private file: string = "";

  constructor(readonly unit: Unit) {}

  /** Takes a tree for `target`, which is its owner unless it is an entry's. */
  protected abstract acceptBody(body: Body, target: u32): void;

  decode(start: usize, size: i32): void {
    const reader = this.reader.open(start, size, 0);
    const end = reader.end;
    if (size < 8 || this.word() !== (UNIT_MAGIC as u32)) fail(FailureKind.Malformed, "this is no unit of trees", 0);
    const version = this.word();
    if (version !== UNIT_VERSION)
      this.reject(FailureKind.Unsupported, `trees of version ${version}; expected ${UNIT_VERSION}`);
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
      case RecordKind.FunctionWithResults:
      case RecordKind.Import:
        this.readFunction(kind as RecordKind);
        break;
      case RecordKind.References:
        this.readReferences();
        break;
      case RecordKind.Source:
        this.file = this.text();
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

  private readFunction(kind: RecordKind): void {
    const functions = this.unit.functions;
    let importModule: string | null = null;
    if (kind === RecordKind.Import) importModule = this.text();
    const isExported = kind !== RecordKind.Import && this.count(EXPORTED, "as a function's flags") === EXPORTED;
    const name = this.text();
    const hasList = kind === RecordKind.FunctionWithResults;
    const results = hasList ? this.types(MAX_RESULTS, "results") : resultList(this.type(true));
    const declaration = new Declaration(functions.length, name, this.types(MAX_PARAMETERS, "parameters"), results);
    declaration.importModule = importModule;
    declaration.isExported = isExported;
    if (functions.length === MAX_FUNCTIONS) this.reject(FailureKind.Limit, `more than ${MAX_FUNCTIONS} functions`);
    if (!hasFailed()) functions.push(declaration);
  }

  private readReferences(): void {
    const unit = this.unit;
    const flags = this.count(TRACES_CONTEXTS | TRACES_EXCEPTIONS, "as the flags of references");
    if (!unit.hasReferences) this.reject(FailureKind.Unsupported, NO_REFERENCES);
    if (unit.functions.length > 0)
      this.reject(FailureKind.Invalid, "the record of references must come before all functions");
    if (hasFailed()) return;
    unit.contextType = flags & TRACES_CONTEXTS ? Type.External : Type.I64;
    unit.exceptionType = flags & TRACES_EXCEPTIONS ? Type.External : Type.I64;
  }

  private readBody(isEntry: bool): void {
    const target = isEntry ? this.word() : 0;
    const loop = isEntry ? (this.count(MAX_NODES, "as a node's index") as i32) : NONE;
    const owner = this.function();
    if (!owner) return;
    const body = new Body(owner);
    body.entryLoop = loop;
    body.file = this.file;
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
    const givesWords = handler.results.length > 0 && handler.results.every((type: Type): bool => type === Type.I64);
    if (types.length === 2 && types[0] === Type.I64 && types[1] === Type.I64 && givesWords) {
      this.unit.deoptimizer = handler.index;
    } else {
      this.reject(FailureKind.Invalid, `the deoptimizer "${handler.name}" must take two i64 and give one or more`);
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
    const isKnown = code <= (TypeCode.Reference as u32) && (code !== 0 || mayBeNone);
    if (!isKnown) this.reject(FailureKind.Malformed, `bad type ${code}`);
    if (code === TypeCode.Reference && !this.unit.hasReferences) this.reject(FailureKind.Unsupported, NO_REFERENCES);
    return isKnown ? typeOfCode(code as TypeCode) : Type.None;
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
