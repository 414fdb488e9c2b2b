// Compiles a module with the library: node build.mjs IN OUT [TARGET]

import { readFile, writeFile } from "node:fs/promises";
import { compile, GyreError } from "gyre";

const [input, output, target] = process.argv.slice(2);
try {
  const executable = await compile(await readFile(input), { target });
  await writeFile(output, executable, { mode: 0o755 });
} catch (error) {
  if (!(error instanceof GyreError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
