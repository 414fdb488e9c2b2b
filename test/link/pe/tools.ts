// The tools that read and link Gyre's files for Windows.

import { readdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { requireTool, run, temporaryDirectory } from "../../support";

export const MINGW = "x86_64-w64-mingw32-gcc";
export const HAS_READER = requireTool("llvm-readobj-19");
export const HAS_LINKERS = [MINGW, "clang-19", "lld-link-19"].every(requireTool);
/** What docs/windows.md tells MinGW's users to add for an object. */
export const SYSTEM_LIBRARIES = ["-lntdll", "-lws2_32", "-liphlpapi", "-lbcrypt", "-lsynchronization"];

/** Runs one that must neither fail nor warn. */
export function tool(name: string, args: string[], cwd?: string): string {
  const { status, stdout, stderr } = run(name, args, { cwd });
  expect({ status, stderr: stderr.slice(0, 2000) }, `${name} ${args.join(" ")}`).toEqual({ status: 0, stderr: "" });
  return stdout;
}

export function readobj(path: string, ...flags: string[]): string {
  return tool("llvm-readobj-19", [...flags, path]);
}

export function expectReadable(path: string): void {
  const flags = ["--all", "--unwind", "--coff-imports", "--coff-exports", "--coff-basereloc", "--coff-directives"];
  expect(readobj(path, ...flags, "--coff-load-config")).toMatch(/^Format: COFF-(x86-64|import-file)/m);
}

/** Links as Microsoft's tools do, with no C library. MinGW's import libraries stand in for those of the SDK. */
export function linkLikeMsvc(inputs: string[], output: string, cwd: string): void {
  const own = dirname(tool(MINGW, ["-print-file-name=libkernel32.a"]).trim());
  const libraries = temporaryDirectory();
  for (const name of readdirSync(own))
    if (/^lib.*\.a$/.test(name)) symlinkSync(join(own, name), join(libraries, `${name.slice(3, -2)}.lib`));
  const flags = ["/entry:main", "/subsystem:console", "/WX", `/libpath:${libraries}`, `/out:${output}`];
  tool("lld-link-19", [...flags, ...inputs], cwd);
}
