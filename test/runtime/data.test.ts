import { expect, test } from "vitest";
import { compileAssemblyScript } from "../../scripts/assemblyscript.mjs";

// An output takes the data only as far as its segments reach, so no zero may lie beyond them.
test.for(["runtime", "runtime/bridge"])("the data of %s keeps the NUL of its last string", async (folder) => {
  const module = await compileAssemblyScript(`assembly/${folder}/index.ts`, ["--target", "runtime"]);
  const imports = new Proxy({}, { get: () => new Proxy({}, { get: () => () => {} }) });
  const { instance } = await WebAssembly.instantiate(Uint8Array.from(module), imports);
  const memory = new Uint8Array((instance.exports.memory as WebAssembly.Memory).buffer);
  const last = memory.findLastIndex((byte) => byte !== 0);
  expect([...memory.subarray(last - 1, last + 1)]).toEqual([0, 1]);
});
