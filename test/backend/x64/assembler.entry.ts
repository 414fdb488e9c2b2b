import { CodeLabel } from "../../../assembly/backend/machine/code-buffer";
import { Assembler } from "../../../assembly/backend/x64/assembler";
import { vectorMnemonics } from "../../../assembly/backend/x64/vector-forms";
import { resetArena } from "../../../assembly/support/arena";

export * from "../../../assembly/backend/x64/forms";
export { absolute, at, atLabel, IN_SEGMENT, indexed } from "../../../assembly/backend/x64/place";

export { Layout } from "../../../assembly/backend/x64/vector-forms";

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

export function swapBytes(register: i32, isWide: bool): void {
  assembler.swapBytes(register, isWide);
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

export function encode(form: u32, register: i32, place: i64, extra: i32, immediate: i32): void {
  assembler.encode(form, register, place, extra, immediate);
}

export function encodeLocked(form: u32, register: i32, place: i64): void {
  assembler.encodeLocked(form, register, place);
}

export function push(register: i32): void {
  assembler.push(register);
}

export function pop(register: i32): void {
  assembler.pop(register);
}

export function returnPopping(poppedBytes: i32): void {
  assembler.return(poppedBytes);
}

export function jump(condition: i32, target: CodeLabel): void {
  assembler.jump(condition, target);
}

/** A line for each: its name, form, layout, bytes in memory and type of result. */
export function listVectorMnemonics(): string {
  const names = vectorMnemonics().keys();
  const lines: string[] = [];
  for (let i = 0; i < names.length; i++) {
    const mnemonic = vectorMnemonics().get(names[i]);
    lines.push(`${names[i]} ${mnemonic.form} ${mnemonic.layout} ${mnemonic.detail} ${mnemonic.result}`);
  }
  return lines.join("\n");
}
