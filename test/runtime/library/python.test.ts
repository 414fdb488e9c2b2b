// libgyre.so through ctypes.

import { join } from "node:path";
import { expect, test } from "vitest";
import { fromRoot } from "../../../scripts/files.mjs";
import { HOST, requireTool, run } from "../../support";
import { libgyreFor } from "../../support/libgyre";

test.skipIf(!requireTool("python3")).each([
  ["0", "1\n"],
  ["20", "2432902008176640000\n"],
  ["25", "deoptimized with 10 factors to go\n15511210043330985984000000\n"],
])("examples/python/jit.py gives the factorial of %s", async (n, stdout) => {
  const library = join(await libgyreFor(HOST), "libgyre.so");
  expect(run("python3", [fromRoot("examples/python/jit.py"), library, n])).toMatchObject({ status: 0, stdout });
});
