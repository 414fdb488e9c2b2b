import { join } from "node:path";
import { packageDirectory, type RunOptions, run } from "../support";

const LAUNCHER = `
  import { readFileSync } from "node:fs";
  import { WASI } from "node:wasi";
  const [preopens, ...args] = process.argv.slice(1);
  const wasi = new WASI({ version: "preview1", args, preopens: JSON.parse(preopens) });
  const { instance } = await WebAssembly.instantiate(readFileSync(args[0]), wasi.getImportObject());
  process.exitCode = wasi.start(instance);`;

/** Runs the WASI command's core module under Node's WASI. */
export async function wasiGyre(
  args: string[],
  { preopens = { ".": "." }, ...options }: RunOptions & { preopens?: Record<string, string> } = {},
) {
  const module = join(await packageDirectory("release"), "gyre-cli.core.wasm");
  const node = ["--no-warnings", "--no-turbo-fast-api-calls", "--input-type=module", "--eval", LAUNCHER];
  return run(process.execPath, [...node, JSON.stringify(preopens), module, ...args], options);
}
