import { expect, test } from "vitest";
import { loadEncoder } from "../../support/encoder";
import { assemble, disassemble, requireLlvm } from "../../support/llvm";

const TRIPLE = "x86_64";
const [I32, I64] = [1, 2];
const POINTERS = { 1: "byte", 2: "word", 4: "dword", 8: "qword", 16: "xmmword" };
/** The instructions whose r/m is a general register, and its name. */
const GENERAL_SOURCES = { vmovd: "r9d", vmovq: "r9", vpinsrb: "r9d", vpinsrw: "r9d", vpinsrd: "r9d", vpinsrq: "r9" };
const EXTENSIONS = { movsbl: "movsx r10d, r9b", movswl: "movsx r10d, r9w" };

test.skipIf(!requireLlvm())("every vector form is what LLVM assembles, and reads the bytes that it says", async () => {
  const { call, callForString, constant, encoded } = await loadEncoder(new URL("assembler.entry.ts", import.meta.url));
  const is = (layout: number, name: string) => layout === constant(`Layout.${name}`);
  const lines: string[] = [];
  const code = encoded(() => {
    for (const line of callForString("listVectorMnemonics").split("\n")) {
      const [name, ...numbers] = line.split(" ");
      const [form, layout, bytes, type] = numbers.map(Number);
      const add = (text: string, register: number, place: bigint, extra: number) => {
        lines.push(text + (form & constant("IMMEDIATE_8") ? ", 1" : ""));
        call("encode", form, register, place, extra, 1);
      };
      const word = name.split(".")[0];
      const result = type === I32 ? "r10d" : type === I64 ? "r10" : "xmm10";
      if (is(layout, "Shift")) add(`${word} xmm10, xmm9`, 0, 9n, 10);
      else if (is(layout, "Extract")) add(`${word} ${result}, xmm9`, 9, 10n, 0);
      else {
        const extra = is(layout, "Unary") || is(layout, "Test") ? 0 : 3;
        const front = `${result}, ${extra ? "xmm3, " : ""}`;
        add(EXTENSIONS[name] ?? `${word} ${front}${GENERAL_SOURCES[name] ?? "xmm9"}`, 10, 9n, extra);
        const place = call("at", 9, 8) as unknown as bigint;
        if (bytes > 0)
          add(`${word.replace("movlh", "movh")} ${front}${POINTERS[bytes]} ptr [r9 + 8]`, 10, place, extra);
      }
    }
  });
  expect(lines.length).toBeGreaterThan(250);
  expect(disassemble(TRIPLE, code)).toEqual(
    disassemble(TRIPLE, assemble(TRIPLE, [".intel_syntax noprefix", ...lines])),
  );
});
