// The lint step that keeps the sources' structure.

import { expect, test } from "vitest";
import { findBreaches } from "../scripts/check-structure.mjs";

const importing = (path: string) => `import { x } from "${path}";`;

test("imports down the pipeline and within a folder pass, and a platform's own files may name it", () => {
  const sources = {
    "assembly/driver/a.ts": importing("../link/b") + importing("./c"),
    "assembly/driver/c.ts": "",
    "assembly/link/b.ts": "// itself",
    "assembly/runtime/os/linux/pages.ts": "// Linux",
  };
  expect(findBreaches(sources)).toEqual([]);
});

test.each([
  [{ "assembly/link/a.ts": importing("../driver/b"), "assembly/driver/b.ts": "" }, "link/a.ts may not import"],
  [{ "assembly/optimize/a.ts": importing("../backend/b"), "assembly/backend/b.ts": "" }, "may not import"],
  [{ "assembly/backend/x64/a.ts": importing("../arm64/b"), "assembly/backend/arm64/b.ts": "" }, "may not import"],
  [{ "assembly/loose.ts": "" }, "none of the pipeline's folders"],
  [{ "assembly/ir/a.ts": importing("./b"), "assembly/ir/b.ts": 'export * from "./a";' }, "ir/a.ts > assembly/ir/b.ts"],
  [
    { "host/a/1.ts": importing("../b/1.js"), "host/a/2.ts": "", "host/b/1.ts": importing("../a/2.js") },
    "host/a > host/b > host/a",
  ],
  [{ "assembly/link/a.ts": "\n// An ELF file" }, 'link/a.ts:2 says "ELF"'],
])("%j is one breach", (sources, message) => {
  expect(findBreaches(sources)).toEqual([expect.stringContaining(message)]);
});
