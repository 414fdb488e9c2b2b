import fc from "fast-check";
import { expect, test } from "vitest";
import { importBuilt, MANDELBROT, watToWasm } from "../../support";

const { check, compile } = await importBuilt();

test.each([
  ["stack switching", "(type (func)) (type (cont 0))"],
  ["shared-everything threads", "(type (shared (func)))"],
])("%s is refused by name: %s", async (feature, fields) => {
  const message = expect.stringContaining(`uses ${feature}, `);
  await expect(check(`(module ${fields})`)).rejects.toMatchObject({ kind: "unsupported", message });
});

test("a damaged module is judged as V8 judges it, and never stops the compiler", async () => {
  const module = await watToWasm(MANDELBROT);
  const edit = fc.tuple(fc.nat(module.length - 1), fc.nat(255));
  const property = fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 2 }), async (edits) => {
    const damaged = module.slice();
    for (const [offset, byte] of edits) damaged[offset] = byte;
    const kindOf = (call) =>
      call.then(
        () => "accepted",
        (error) => error.kind,
      );
    const verdict = await kindOf(check(damaged));
    if (verdict !== "unsupported") expect(verdict === "accepted").toBe(WebAssembly.validate(damaged));
    expect([verdict, await kindOf(compile(damaged))]).not.toContain("internal");
    expect(verdict).not.toBe("out-of-memory");
  });
  await fc.assert(property, { numRuns: 1000, seed: 1 });
});
