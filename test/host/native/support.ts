import { join } from "node:path";
import { expect, test } from "vitest";
import { importBuilt, packageDirectory, run, watToWasm } from "../../support";

export const native = await importBuilt("native/index.js");

/** A result, or the standard's class of error. */
export function attempt(action) {
  try {
    return action();
  } catch (error) {
    const classes = [WebAssembly.CompileError, WebAssembly.RuntimeError, WebAssembly.LinkError, TypeError, RangeError];
    return classes.find((kind) => error instanceof kind)?.name ?? { thrown: error };
  }
}

/** A test that `scenario(create, api, module, bytes)` comes out alike under `gyre/native` and the engine's own. */
export function same(name: string, text: string, scenario) {
  test(name, async () => {
    const bytes = await watToWasm(`(module ${text})`);
    const play = (api) => {
      const module = new api.Module(bytes);
      return scenario((imports = {}) => new api.Instance(module, { env: imports }).exports, api, module, bytes.slice());
    };
    expect(await play(native)).toStrictEqual(await play(WebAssembly));
  });
}

/** Gives what makes instances of a module under any `api`, from the members of its import `env`. */
export async function factory(text: string) {
  const bytes = await watToWasm(`(module ${text})`);
  return (env = {}, api = native, options = undefined) =>
    new api.Instance(new api.Module(bytes), { env }, options).exports;
}

/** Runs a script in a process of its own, with `native`, its `path`, `mappedBytes()` and `settle()`. Gives its output. */
export async function runScript(body: string) {
  const script = `const path = ${JSON.stringify(join(await packageDirectory(), "native/index.js"))};
    const native = await import(path);
    const { readFileSync } = await import("node:fs");
    const mappedBytes = () => Number(/VmSize:\\s*(\\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1]) * 1024;
    const settle = async () => { for (let i = 0; i < 8; i++) gc(), await new Promise((done) => setTimeout(done, 100)); };
    ${body}`;
  const { status, stdout, stderr } = run(process.execPath, ["--expose-gc", "--input-type=module", "-e", script]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  return stdout;
}
