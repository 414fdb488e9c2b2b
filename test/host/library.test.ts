import { chmodSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { HELLO, ILL_TYPED, importBuilt, MANDELBROT, printerOf, run, temporaryFile, watToWasm } from "../support";

const { check, compile, compileStreaming, GyreError } = await importBuilt();
const hello = await watToWasm(HELLO);

function execute(executable, env = {}) {
  const path = temporaryFile("program", executable);
  chmodSync(path, 0o755);
  return run(path, [], { env }).stdout;
}

/** Reuses one buffer, as a reader of files does. */
async function* inChunks(bytes, size) {
  const buffer = new Uint8Array(size);
  for (let start = 0; start < bytes.length; start += size) {
    const chunk = bytes.subarray(start, start + size);
    buffer.set(chunk);
    yield buffer.subarray(0, chunk.length);
  }
}

describe("compile", () => {
  test("gives an executable that runs", async () => {
    expect(execute(await compile(hello))).toBe("hello\n");
  });

  test.each([
    ["text", () => HELLO],
    ["text as bytes, behind a byte-order mark", () => Buffer.from(`\ufeff\r\n${HELLO}`)],
    ["text in chunks", () => inChunks(Buffer.from(`\n\n\n${HELLO}`), 2)],
    ["an ArrayBuffer", () => hello.slice().buffer],
    ["an array of chunks", () => [hello.subarray(0, 3), new Uint8Array(), hello.subarray(3)]],
    ["single bytes", () => inChunks(hello, 1)],
    ["a ReadableStream", () => new Blob([hello]).stream()],
  ])("gives the same bytes for %s", async (_, source) => {
    expect(await compile(source())).toEqual(await compile(hello));
  });

  test("streams the same bytes", async () => {
    const chunks = [];
    for await (const chunk of compileStreaming(hello)) chunks.push(chunk);
    expect(Buffer.concat(chunks)).toEqual(Buffer.from(await compile(hello)));
  });

  test("keeps calls that overlap apart, a failing one among them", async () => {
    const modules = await Promise.all([HELLO, ILL_TYPED, MANDELBROT].map((text) => watToWasm(text)));
    const [first, second, third] = await Promise.allSettled(modules.map((bytes) => compile(inChunks(bytes, 7))));
    expect(first.value).toEqual(await compile(HELLO));
    expect(second.reason.kind).toBe("invalid");
    expect(third.value).toEqual(await compile(MANDELBROT));
  });

  test("fixes variables, or leaves them to the launch, whatever their order", async () => {
    const executable = await compile(printerOf("environ"), { env: { LATE: null, FIXED: "1" } });
    expect(execute(executable, { FIXED: "0", LATE: "2", OTHER: "3" })).toBe("FIXED=1\0LATE=2\0");
    expect(await compile(printerOf("environ"), { env: { FIXED: "1", LATE: null } })).toEqual(executable);
  });

  test("gives the same bytes with the verifiers on, in the release and in the debug build", async () => {
    const release = await importBuilt(undefined, "release");
    const executable = await release.compile(MANDELBROT);
    expect(await release.compile(MANDELBROT, { verify: true })).toEqual(executable);
    expect(await compile(MANDELBROT)).toEqual(executable);
  });
});

describe("a failure", () => {
  test.each([
    ["compile", compile],
    ["check", check],
  ])("of %s has a kind, an offset and a function", async (_, call) => {
    const bytes = await watToWasm(ILL_TYPED);
    const error = await call(bytes).catch((error) => error);
    expect(error).toBeInstanceOf(GyreError);
    expect(error).toMatchObject({ kind: "invalid", functionIndex: 1 });
    expect(bytes[error.offset]).toBe(0x6a); // i32.add
  });

  test.each([
    [{ target: "riscv64" }, 'unknown target "riscv64"'],
    [{ optimizationLevel: 3 }, "no optimization level 3"],
    [{ optimizationLevel: 1.5 }, "optimizationLevel"],
    [{ taget: "arm64" }, 'there is no option "taget"'],
    [{ target: 64 }, "target"],
    [{ directories: ["."] }, "directories"],
    [{ env: { PORT: 80 } }, "env"],
    [{ directories: [{ host: "" }] }, "a directory needs a path"],
    [{ directories: [{ host: "a\0b" }] }, "zero byte"],
    [{ env: { "A=B": "C" } }, "cannot name an environment variable"],
  ])("names the bad option in %j", async (options, message) => {
    await expect(compile(hello, options)).rejects.toMatchObject({
      kind: "usage",
      message: expect.stringContaining(message),
    });
  });

  test.each([[undefined], [7], [{}], [["(module)"]]])("says that %j is no module", async (source) => {
    await expect(compile(source)).rejects.toMatchObject({ kind: "usage" });
  });

  test("of the source itself passes through", async () => {
    const failure = new Error("the network went away");
    async function* source() {
      yield hello.subarray(0, 20);
      throw failure;
    }
    await expect(compile(source())).rejects.toBe(failure);
  });
});

test("check accepts a module that could not be an executable", async () => {
  const library = `(module (import "env" "f" (func)))`;
  await expect(check(library)).resolves.toBeUndefined();
  await expect(compile(library)).rejects.toMatchObject({ kind: "unlinkable" });
});
