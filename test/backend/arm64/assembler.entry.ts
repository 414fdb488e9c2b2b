import { Assembler } from "../../../assembly/backend/arm64/assembler";
import { vectorFamilies, vectorForm, vectorMnemonic } from "../../../assembly/backend/arm64/vector-forms";
import { CodeLabel } from "../../../assembly/backend/machine/code-buffer";
import { resetArena } from "../../../assembly/support/arena";

export * from "../../../assembly/backend/arm64/forms";
export {
  floatImmediate,
  withArithmeticImmediate,
  withLogicalImmediate,
} from "../../../assembly/backend/arm64/immediates";

const assembler = new Assembler();

export function begin(): void {
  resetArena();
  assembler.begin(0);
}

export function finish(): ArrayBuffer {
  const fragment = assembler.finish(0);
  const code = new ArrayBuffer(fragment.codeSize);
  memory.copy(changetype<usize>(code), fragment.code, fragment.codeSize);
  return code;
}

export function newLabel(): CodeLabel {
  return assembler.newLabel();
}

export function bind(label: CodeLabel): void {
  assembler.bind(label);
}

export function align(alignment: i32): void {
  assembler.align(alignment);
}

export function plain(code: u32): void {
  assembler.plain(code);
}

export function moveImmediate(register: i32, bits: i64): void {
  assembler.moveImmediate(register, bits);
}

export function call(symbol: u32): void {
  assembler.call(symbol);
}

export function loadAddress(register: i32, symbol: u32): void {
  assembler.loadAddress(register, symbol);
}

export function encode(form: u32, result: i32, left: i32, right: i32): void {
  assembler.encode(form, result, left, right);
}

export function addImmediate(form: u32, result: i32, left: i32, value: i64): void {
  assembler.addImmediate(form, result, left, value);
}

export function compareImmediate(left: i32, value: i32): void {
  assembler.compareImmediate(left, value);
}

export function access(form: u32, register: i32, base: i32, offset: i64, temporary: i32): void {
  assembler.access(form, register, base, offset, temporary);
}

export function accessIndexed(form: u32, register: i32, base: i32, index: i32, extension: i32, isScaled: bool): void {
  assembler.accessIndexed(form, register, base, index, extension, isScaled);
}

export function accessPair(form: u32, first: i32, second: i32, base: i32, offset: i32, writeback: i32): void {
  assembler.accessPair(form, first, second, base, offset, writeback);
}

export function reach(form: u32, target: CodeLabel): void {
  assembler.reach(form, target);
}

export function listVectorFamilies(): string {
  return vectorFamilies().keys().join(" ");
}

export function formOfVector(name: string, immediate: i32): u32 {
  return vectorForm(vectorMnemonic(name), immediate);
}
