// Builds DLLs and their hosts for Wine.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { importBuilt, run, WINDOWS, watToWasm } from "../../support";
import { compilerFor, SILENT_SUCCESS } from "../library/toolchain";

/** Writes PREFIX.dll and PREFIX.h, and returns the former's path. */
export async function writeDll(directory: string, module: string, options): Promise<string> {
  const { compileLibrary } = await importBuilt();
  const { code, header } = await compileLibrary(await watToWasm(module), { emit: "so", target: WINDOWS, ...options });
  writeFileSync(join(directory, `${options.prefix}.h`), header);
  writeFileSync(join(directory, `${options.prefix}.dll`), code);
  return join(directory, `${options.prefix}.dll`);
}

/** `source` is in this folder. These hosts take functions for data, which strict C forbids. */
export function linkHost(directory: string, source: string, inputs: string[] = []): string {
  const program = join(directory, "host.exe");
  const flags = ["-O1", "-Wall", "-Werror", `-I${directory}`, "-o", program];
  expect(run(compilerFor(WINDOWS), [...flags, join(import.meta.dirname, source), ...inputs])).toMatchObject(
    SILENT_SUCCESS,
  );
  return program;
}
