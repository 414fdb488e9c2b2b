// wasmtime as the judge, in one process for a whole run. Its validator is the one in wasm-tools.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { installWasmtime } from "../bench/contenders/wasmtime.mjs";
import { fromRoot } from "../scripts/files.mjs";

/** The only outcome of a module that is not valid. */
export const REFUSED = "REFUSED";

/** A call of a component that does not return. The ABI does not tell its traps apart. */
export const TRAP = "TRAP";

const toBase64 = (bytes: Uint8Array): string => Buffer.from(bytes).toString("base64");

export class Judge {
  private readonly child = spawn("python3", [fromRoot("fuzz/judge.py")], {
    env: installWasmtime().env,
    stdio: ["pipe", "pipe", "inherit"],
  });
  private readonly answers = createInterface(this.child.stdout)[Symbol.asyncIterator]();

  /** Why each module is refused; empty for a valid one. */
  refusals(modules: Uint8Array[]): Promise<string[]> {
    return this.ask({ validate: modules.map(toBase64) });
  }

  /** What comes of instantiating a module and of calling each export: `INSTANCE`, a number, or the name of a trap. */
  outcomes(module: Uint8Array, names: string[], mayHang: boolean): Promise<string[]> {
    return this.ask({ run: toBase64(module), names, mayHang });
  }

  /** Likewise for components. */
  componentRefusals(components: Uint8Array[]): Promise<string[]> {
    return this.ask({ validateComponents: components.map(toBase64) });
  }

  /** The number that each export gives, up to the first `TRAP`. */
  componentOutcomes(component: Uint8Array, names: string[]): Promise<string[]> {
    return this.ask({ runComponent: toBase64(component), names });
  }

  close(): void {
    this.child.stdin.end();
  }

  private async ask(request: object): Promise<string[]> {
    this.child.stdin.write(`${JSON.stringify(request)}\n`);
    const { done, value } = await this.answers.next();
    if (done) throw new Error("wasmtime has stopped");
    return JSON.parse(value);
  }
}
