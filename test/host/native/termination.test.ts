// The engine can end a script anywhere, with no `finally`: for a timeout of `node:vm`, or to terminate a worker.

import { expect, test } from "vitest";
import { runScript } from "./support";

const GUEST = JSON.stringify(`(module (import "env" "host" (func $host)) (memory (export "memory") 512) (tag $tag)
  (func (export "call") (call $host)) (func (export "spin") (loop (br 0)))
  (func (export "fill") (loop (memory.fill (i32.const 0) (i32.const 1) (i32.const 0x2000000)) (br 0)))
  (func (export "throw") (loop (try_table (catch_all 0) (throw $tag))))
  (func (export "chatter") (loop (call $host) (br 0)))
  (func (export "count") (param i32) (result i32) (loop (br_if 0 (local.tee 0 (i32.sub (local.get 0) (i32.const 1))))) (i32.const 42)))`);

const TIME_OUT = `const { runInNewContext } = await import("node:vm");
  const timeOut = (f) => { try { runInNewContext("f()", { f }, { timeout: 50 }) } catch (error) { return error.code ?? error } };`;
const TIMED_OUT = "ERR_SCRIPT_EXECUTION_TIMEOUT";

test.each([
  ["in a guest", "", "spin()"],
  ["in a bulk instruction", "", "fill()"],
  ["among exceptions", "", "exports.throw()"],
  ["in an import", "for (;;);", "call()"],
  ["between guest and import", "", "chatter()"],
  ["between calls", "", "for (;;) count(1)"],
  ["below many calls", "++depth % 30 ? call() : spin()", "call()"],
])("a script that is ended %s leaves its store working", async (_, host, script) => {
  const body = `${TIME_OUT} let depth = 0;
    const { instance } = await native.instantiate(${GUEST}, { env: { host() { ${host} } } });
    const { exports } = instance, { spin, fill, call, chatter, count } = exports;
    for (let i = 0; i < 3; i++) console.log(timeOut(() => { ${script} }), count(10));
    const before = mappedBytes();
    instance.dispose();
    console.log(before - mappedBytes() > 2 ** 31);`;
  expect(await runScript(body)).toBe(`${`${TIMED_OUT} 42\n`.repeat(3)}true\n`);
});

test("a store's timeout starts anew after a script was ended in an import", async () => {
  const body = `${TIME_OUT}
    const { call, count } = (await native.instantiate(${GUEST}, { env: { host() { for (;;); } } }, { timeout: 300 })).instance.exports;
    console.log(timeOut(call));
    await new Promise((done) => setTimeout(done, 500));
    console.log(count(10));`;
  expect(await runScript(body)).toBe(`${TIMED_OUT}\n42\n`);
});

test("a guest goes on when only a script below it is ended, and a long call is left alone", async () => {
  const body = `${TIME_OUT}
    const { call, spin, count } = (await native.instantiate(${GUEST}, { env: { host } })).instance.exports;
    let depth = 0;
    function host() { if (++depth === 20) console.log(timeOut(call)); else depth < 25 ? call() : spin(); }
    call();
    console.log(count(1e9));`;
  expect(await runScript(body)).toBe(`${TIMED_OUT}\n42\n`);
});

test("a JIT's code is ended too", async () => {
  const body = `${TIME_OUT}
    const { createJit, t } = await import(path.replace("native/index", "jit/index"));
    const jit = await createJit(), spin = jit.declare("spin", ["i32"], "none");
    jit.compile(spin.define((_, n) => t.while(n, [])));
    console.log(timeOut(() => jit.call(spin, 0, 1)));
    jit.call(spin, 0, 0);
    jit.dispose();`;
  expect(await runScript(body)).toBe(`${TIMED_OUT}\n`);
});

/** Gives a script that defines `work()`, which starts a worker that ends with `last`, and waits until that has exited. */
function worker(last: string): string {
  const source = `import(path).then(async ({ instantiate, Memory }) => {
    const { parentPort } = require("node:worker_threads");
    const { exports } = (await instantiate(${GUEST}, { env: { host() { for (;;); } } })).instance;
    new Uint8Array(exports.memory.buffer).fill(1);
    globalThis.kept = new Memory({ initial: 1 });
    ${last} })`;
  return `const { Worker } = await import("node:worker_threads");
    const work = () => new Promise((done) => {
      const worker = new Worker("const path = " + JSON.stringify(path) + ";" + ${JSON.stringify(source)}, { eval: true, execArgv: [] });
      worker.on("message", () => setTimeout(() => worker.terminate(), 30)).on("exit", done);
    });`;
}

test.each([
  ["ends by itself", "", 0],
  ["is terminated in a guest", "parentPort.postMessage(0); exports.spin()", 1],
  ["is terminated in an import", "parentPort.postMessage(0); exports.call()", 1],
])("a worker that %s gives back all that it mapped", async (_, last, status) => {
  const body = `${worker(last)}
    const timers = () => readFileSync("/proc/self/timers", "utf8").match(/^ID/gm)?.length ?? 0;
    await work();
    const before = [mappedBytes(), timers()];
    console.log(await work(), await work(), await work(), mappedBytes() - before[0] < 600e6, timers() - before[1]);`;
  expect(await runScript(body)).toBe(`${status} ${status} ${status} true 0\n`);
});
