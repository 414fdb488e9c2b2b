// Lays the arguments of a call in WAVE out as the host has them in memory, by the types of the function's parameters.

import { ArgumentWord, HostCall } from "../../frontend/component/abi/entries";
import { caseLabel } from "../../frontend/component/abi/printing";
import { FunctionItem } from "../../frontend/component/instantiate/items";
import { Budget, STEPS_PER_OBJECT } from "../../frontend/component/limits";
import { Type, TypeKind } from "../../frontend/component/types/type";
import { TYPE_NAMES } from "../../frontend/component/types/wording";
import { checkLimit } from "../../frontend/wasm/module/limits";
import { NO_INDEX } from "../../frontend/wasm/module/module";
import { quote } from "../../frontend/wasm/module/wording";
import { ByteWriter } from "../../support/byte-writer";
import { FailureKind, fail, hasFailed, NOWHERE } from "../../support/failure";
import { readNumber } from "../interface/number-text";
import { WaveKind, WaveNode } from "./wave-syntax";

/** Scratch memory has room for no more, so a call with more could only trap. */
const MOST_ARGUMENT_BYTES: u32 = 1 << 29;

class Pending {
  constructor(
    /** Null for an option that is left out. */
    readonly node: WaveNode | null,
    readonly type: Type,
    readonly offset: u64,
  ) {}
}

export class ArgumentWriter {
  private readonly call: HostCall;
  private readonly pending: Pending[] = [];

  constructor(
    private readonly root: WaveNode,
    callee: FunctionItem,
    private readonly budget: Budget,
  ) {
    this.call = new HostCall(callee);
  }

  write(): HostCall {
    this.writeSequence(this.root, this.call.callee.type.parameters, 0);
    while (this.pending.length > 0 && this.budget.spend(STEPS_PER_OBJECT)) {
      const next = this.pending.pop();
      const node = next.node;
      if (node) this.writeValue(node, next.type, next.offset);
      else this.put(next.offset, 1, 0);
    }
    return this.call;
  }

  private writeValue(node: WaveNode, type: Type, offset: u64): void {
    const kind = type.kind;
    const isList = kind === TypeKind.List || kind === TypeKind.Map || kind === TypeKind.FixedList;
    if (type.isVariant) this.writeCase(node, type, offset);
    else if (kind < TypeKind.Char && isPlainWord(node))
      this.put(offset, type.wide.size as u32, this.readWord(node, type));
    else if (kind === TypeKind.Char && isCharacter(node)) this.put(offset, 4, node.text.codePointAt(0));
    else if (kind === TypeKind.String && node.kind === WaveKind.String) this.writeString(node.text, offset);
    else if (kind === TypeKind.Tuple && node.kind === WaveKind.Tuple) this.writeSequence(node, type, offset);
    else if (kind === TypeKind.Record && node.kind === WaveKind.Braces) this.writeRecord(node, type, offset);
    else if (kind === TypeKind.Flags && node.kind === WaveKind.Braces) this.writeFlags(node, type, offset);
    else if (isList && node.kind === WaveKind.List) this.writeList(node, type, offset);
    else if (kind === TypeKind.Own || kind === TypeKind.Borrow) this.refuse("WAVE cannot spell a handle");
    else this.mismatch(node, type);
  }

  private readWord(node: WaveNode, type: Type): i64 {
    const text = node.text;
    const kind = type.kind;
    if (kind === TypeKind.Bool && (text === "true" || text === "false")) return i64(text === "true");
    if (kind === TypeKind.F32 || kind === TypeKind.F64) return readNumber(text, type.wide.flat[0]);
    const isNegative = text.startsWith("-");
    const digits = text.slice(i32(isNegative));
    const magnitude = U64.parseInt(digits, 10);
    const isSigned = kind === TypeKind.S8 || kind === TypeKind.S16 || kind === TypeKind.S32 || kind === TypeKind.S64;
    const largest = u64.MAX_VALUE >> (64 - 8 * type.wide.size + u64(isSigned));
    const bound = !isNegative ? largest : isSigned ? largest + 1 : 0;
    if (kind === TypeKind.Bool || magnitude.toString() !== digits || magnitude > bound) this.mismatch(node, type);
    return isNegative ? 0 - magnitude : magnitude;
  }

  private writeString(text: string, offset: u64): void {
    const bytes = new ByteWriter();
    const encoded = String.UTF8.encode(text, false, String.UTF8.ErrorMode.REPLACE);
    bytes.bytes(changetype<usize>(encoded), encoded.byteLength);
    bytes.align(8);
    const start = this.allocate(offset, bytes.length, encoded.byteLength);
    for (let i = 0; i < bytes.length; i += 8) this.put(start + i, 8, bytes.read<i64>(i));
  }

  private writeList(node: WaveNode, type: Type, offset: u64): void {
    const count = node.children.length;
    const size = type.element.wide.size;
    const isFixed = type.kind === TypeKind.FixedList;
    if (isFixed && (count as u32) !== type.fixedLength)
      this.refuse(`expected ${type.fixedLength} elements, found ${count}`);
    const start = isFixed ? offset : this.allocate(offset, size * count, count);
    for (let i = 0; i < count; i++) this.pending.push(new Pending(node.children[i], type.element, start + size * i));
  }

  /** A tuple, or the arguments, of which options at the end may be left out. */
  private writeSequence(node: WaveNode, type: Type, offset: u64): void {
    const members = new Array<WaveNode | null>(type.children.length);
    let fits = node.children.length <= members.length;
    for (let i = 0; i < members.length; i++) {
      if (i < node.children.length) members[i] = node.children[i];
      else if (type.kind === TypeKind.Tuple || type.children[i]!.kind !== TypeKind.Option) fits = false;
    }
    const noun = type.kind === TypeKind.Tuple ? "values in a tuple" : `arguments (${type.labels.join(", ")})`;
    if (fits) this.writeFields(members, type, offset);
    else this.refuse(`expected ${members.length} ${noun}, found ${node.children.length}`);
  }

  private writeRecord(node: WaveNode, type: Type, offset: u64): void {
    const members = new Array<WaveNode | null>(type.children.length);
    for (let i = 0; i < node.children.length && !hasFailed(); i++) {
      const label = node.children[i].label;
      if (label === null) this.mismatch(node, type);
      const index = label !== null ? this.findLabel(type, label) : NO_INDEX;
      if (index !== NO_INDEX && members[index] !== null) this.refuse(`the field ${quote(label!)} is given twice`);
      if (index !== NO_INDEX) members[index] = node.children[i];
    }
    for (let i = 0; i < members.length; i++)
      if (members[i] === null && type.children[i]!.kind !== TypeKind.Option)
        this.refuse(`the field ${quote(type.labels[i])} is missing`);
    this.writeFields(members, type, offset);
  }

  private writeFields(members: Array<WaveNode | null>, type: Type, start: u64): void {
    let offset: u64 = 0;
    for (let i = 0; i < members.length; i++) {
      const field = type.children[i]!;
      offset = field.wide.alignUp(offset);
      this.pending.push(new Pending(members[i], field, start + offset));
      offset += field.wide.size;
    }
  }

  private writeFlags(node: WaveNode, type: Type, offset: u64): void {
    let bits: i64 = 0;
    for (let i = 0; i < node.children.length && !hasFailed(); i++) {
      const flag = node.children[i];
      if (flag.kind !== WaveKind.Word || flag.hasPayload || flag.label !== null) this.mismatch(flag, type);
      else bits |= (1 as i64) << this.findLabel(type, flag.text);
    }
    this.put(offset, type.wide.size as u32, bits);
  }

  private writeCase(node: WaveNode, type: Type, offset: u64): void {
    let index = NO_INDEX;
    let payload: WaveNode | null = node.children.length === 1 ? node.children[0] : null;
    let hasPayload = node.hasPayload;
    if (type.labels.length > 0) {
      if (node.kind === WaveKind.Word) index = this.findLabel(type, node.text);
    } else if (
      node.kind === WaveKind.Word &&
      !node.isEscaped &&
      (node.text === caseLabel(type, 0) || node.text === caseLabel(type, 1))
    ) {
      index = i32(node.text === caseLabel(type, 1));
    } else {
      // The payload of `some` or `ok` may stand alone, unless it is itself an option or a result.
      const usual = i32(type.kind === TypeKind.Option);
      const inner = type.children[usual];
      if (inner !== null && inner.kind !== TypeKind.Option && inner.kind !== TypeKind.Result) index = usual;
      payload = node;
      hasPayload = true;
    }
    if (index === NO_INDEX) {
      this.mismatch(node, type);
      return;
    }
    const wanted = type.children[index];
    if (wanted ? !hasPayload || payload === null : hasPayload)
      this.refuse(`the case ${quote(caseLabel(type, index))} takes ${wanted ? "one value" : "no value"}`);
    this.put(offset, type.wide.discriminantBytes, index);
    if (wanted) this.pending.push(new Pending(payload, wanted, offset + type.wide.payloadOffset));
  }

  private findLabel(type: Type, label: string): i32 {
    const index = this.budget.spend(type.labels.length) ? type.labels.indexOf(label) : NO_INDEX;
    if (index === NO_INDEX) this.refuse(`${quote(label)} is none of ${quote(type.labels.join(", "))}`);
    return index;
  }

  /** Makes room for a list or a string, and writes its address and length at `offset`. */
  private allocate(offset: u64, bytes: u64, length: i32): u64 {
    const start = (this.call.size + 7) & -8;
    this.call.size = start + bytes;
    checkLimit(this.call.size, MOST_ARGUMENT_BYTES, "bytes in the arguments", NOWHERE);
    this.call.words.push(new ArgumentWord(offset, 8, start, true));
    this.put(offset + 8, 8, length);
    return start;
  }

  private put(offset: u64, bytes: u32, bits: i64): void {
    this.call.words.push(new ArgumentWord(offset, bytes, bits));
  }

  private mismatch(node: WaveNode, type: Type): void {
    const found = node.kind === WaveKind.Word ? quote(node.text) : FOUND_NAMES[node.kind];
    this.refuse(`expected ${TYPE_NAMES[type.kind]}, found ${found}`);
  }

  private refuse(reason: string): void {
    fail(FailureKind.Unlinkable, `cannot invoke ${quote(this.root.text)}: ${reason}`);
  }
}

/** By `WaveKind`. */
const FOUND_NAMES: StaticArray<string> = ["", "single quotes", "a string", "a tuple", "a list", "braces"];

function isPlainWord(node: WaveNode): bool {
  return node.kind === WaveKind.Word && !node.hasPayload && !node.isEscaped;
}

function isCharacter(node: WaveNode): bool {
  return (
    node.kind === WaveKind.Char && node.text !== "" && node.text === String.fromCodePoint(node.text.codePointAt(0))
  );
}
