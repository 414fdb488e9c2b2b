// LLVM's assembler and disassembler, as the reference for Gyre's encoders.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryDirectory } from "./files";
import { requireTool } from "./prerequisites";
import { run } from "./process";

export function requireLlvm(): boolean {
  return requireTool("llvm-mc") && requireTool("llvm-objcopy");
}

function runTool(tool: string, args: string[], input?: string): string {
  const { status, stdout, stderr } = run(tool, args, { input });
  if (status !== 0 || stderr) throw new Error(`${tool}: ${stderr.slice(0, 2000)}`);
  return stdout;
}

export function assemble(triple: string, lines: string[]): Buffer {
  const path = join(temporaryDirectory(), "code");
  runTool("llvm-mc", [`--triple=${triple}`, "--filetype=obj", "-o", path], `${lines.join("\n")}\n`);
  runTool("llvm-objcopy", ["--output-target=binary", "--only-section=.text", path]);
  return readFileSync(path);
}

/** One line for each instruction. Throws if the bytes hold anything else. */
export function disassemble(triple: string, code: Uint8Array): string[] {
  const text = runTool("llvm-mc", [`--triple=${triple}`, "--disassemble"], `${code.join(" ")}\n`);
  const lines = text.split("\n").map((line) => line.replace(/ # .*/, "").replace(/\s+/g, " ").trim());
  return lines.filter((line) => line !== "" && line !== ".text");
}
