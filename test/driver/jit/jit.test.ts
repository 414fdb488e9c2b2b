import { readFileSync, rmSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { importBuilt } from "../../support";

const { createJit, Thrown, Trap, t } = await importBuilt("jit/index.js");

async function start(options = {}) {
  const jit = await createJit(options);
  onTestFinished(() => jit.dispose());
  return jit;
}

function compiled(jit, name: string, parameters: string[], result: string, build) {
  const declared = jit.declare(name, parameters, result);
  jit.compile(declared.define(build));
  return declared;
}

const plain = ({ cause, reason, frames }) => ({
  cause,
  reason,
  frames: frames.map((frame) => ({ ...frame, function: frame.function.name, locals: { ...frame.locals } })),
});

const exitsOf = (deoptimize) => deoptimize.mock.calls.map(([exit]) => plain(exit));

test("values of every type cross in both directions, in registers and on the stack", async () => {
  const jit = await start();
  const samples = { i32: -5, i64: -(2n ** 62n), f32: 1.5, f64: -0, address: 2 ** 46 + 8 };
  const types = Array.from({ length: 6 }, () => Object.keys(samples)).flat();
  const values = types.map((type) => samples[type]);
  for (const [result, sample] of Object.entries(samples)) {
    const host = jit.declare("host", types, result, (...seen) => {
      expect(seen).toEqual([4096, ...values]);
      return sample;
    });
    const relay = compiled(jit, "relay", types, result, (_, ...args) => host.call(args, { context: t.context() }));
    expect(jit.call(relay, 4096, ...values)).toBe(sample);
  }
});

test("calls between trees follow their callee as it is compiled, replaced and invalidated", async () => {
  const jit = await start();
  const callee = jit.declare("callee", [], "i32", () => 1);
  const direct = compiled(jit, "direct", [], "i32", () => callee.call());
  const closure = compiled(jit, "closure", [], "address", () => t.closure(callee, t.memory()));
  const through = compiled(jit, "through", ["address"], "i32", (_, target) => t.callClosure("i32", target, []));
  const record = jit.call(closure, 0);
  const results = () => [jit.call(callee, 0), jit.call(direct, 0), jit.call(through, 0, record)];
  expect(new BigInt64Array(jit.memory)[0]).toBe(BigInt(callee.reference));
  expect(results()).toEqual([1, 1, 1]);
  const first = jit.compile(callee.define(() => t.i32(2)));
  expect(results()).toEqual([2, 2, 2]);
  const second = jit.compile(callee.define(() => t.i32(3)));
  first.invalidate();
  expect(results()).toEqual([3, 3, 3]);
  second.invalidate();
  expect(results()).toEqual([1, 1, 1]);
});

test("a failed guard hands over its checkpoint, and the deoptimizer's result goes to the caller", async () => {
  const deoptimize = vi.fn((_exit) => 0.25);
  const jit = await start({ deoptimize });
  const half = compiled(jit, "half", ["i32", "f64"], "f64", (scope, n, unused) => {
    const sum = scope.local("i32");
    const redone = t.checkpoint(7, t.sequence([sum.set(9), t.guard(n.gt(0), 3)], n.addChecked(sum, 4)));
    return t.sequence([sum.set(unused.to("i32"))], t.f64(0.5).mul(redone.to("f64")));
  });
  const caller = compiled(jit, "caller", ["i32"], "f64", (_, n) => half.call([n, 2], { context: 64 }).add(100));
  expect([1, -1, 2 ** 31 - 1].map((n) => jit.call(caller, 0, n))).toEqual([105, 100.25, 100.25]);
  const frame = { function: "half", point: 7, context: 64, stack: [0.5] };
  expect(exitsOf(deoptimize)).toEqual([
    { cause: "guard", reason: 3, frames: [{ ...frame, locals: { 0: -1 } }] },
    { cause: "guard", reason: 4, frames: [{ ...frame, locals: { 0: 2 ** 31 - 1 } }] },
  ]);
  expect(deoptimize.mock.calls[0][0].code).toBe(half.code);
});

test("every frame of invalidated code that is on the stack deoptimizes when its call comes back", async () => {
  const deoptimize = vi.fn(({ frames }) => frames[0].stack.reduce((sum, value) => sum + value));
  const jit = await start({ deoptimize });
  const bottom = jit.declare("bottom", [], "i32", () => {
    sum.code.invalidate();
    return 1000;
  });
  const sum = jit.declare("sum", ["i32"], "i32");
  const rest = (n) => t.conditional(n, sum.call([n.sub(1)], { resume: 1 }), bottom.call([], { resume: 2 }));
  const { codeBytes } = jit;
  const code = jit.compile(sum.define((_, n) => n.add(rest(n))));
  expect(jit.call(sum, 0, 2)).toBe(1003);
  expect(exitsOf(deoptimize).map(({ cause, frames: [{ point, stack }] }) => [cause, point, stack])).toEqual([
    ["return", 2, [0, 1000]],
    ["return", 1, [1, 1000]],
    ["return", 1, [2, 1001]],
  ]);
  expect(code.isValid).toBe(false);
  expect(jit.codeBytes - codeBytes).toBeLessThan(code.size);
});

test("inlined frames are rebuilt, outermost first", async () => {
  const deoptimize = vi.fn(() => 5n);
  const jit = await start({ deoptimize });
  const inner = compiled(jit, "inner", ["i32"], "i32", (_, n) => t.checkpoint(30, n.mulChecked(n)));
  const middle = compiled(jit, "middle", ["i32", "f32"], "i32", (_, n, kept) =>
    inner.call([n.add(1)], { resume: 20, inline: true, context: 8 }).add(kept.to("i32")),
  );
  const outer = compiled(jit, "outer", ["i32"], "i64", (_, n) =>
    t.i64(1).add(middle.call([n, 2.5], { resume: 10, inline: true }).to("i64")),
  );
  inner.code.invalidate();
  expect(jit.call(outer, 16, 2)).toBe(12n);
  expect(jit.call(outer, 16, 65535)).toBe(5n);
  expect(exitsOf(deoptimize)[0].frames).toEqual([
    { function: "outer", point: 10, context: 16, locals: {}, stack: [1n] },
    { function: "middle", point: 20, context: 0, locals: { 1: 2.5 }, stack: [] },
    { function: "inner", point: 30, context: 8, locals: { 0: 65536 }, stack: [] },
  ]);
});

test("a frame that deoptimizes in a finally can be entered again at a loop there", async () => {
  let entry: { enter(frame: unknown): number };
  const outer = t.label();
  const loop = t.label();
  const jit = await start({
    countGuards: true,
    deoptimize({ frames: [frame] }) {
      expect(body.jumpOf(frame.stack[0])).toEqual({ label: outer, kind: "break" });
      return entry.enter(frame);
    },
  });
  const count = jit.declare("count", ["i32"], "i32");
  const body = count.define((scope, n) => {
    const [total, spare] = [scope.local("i32"), scope.local("f64")];
    const finalizer = t.while(
      t.checkpoint(1, t.sequence([t.guard(n.ge(0))], n)),
      [total.set(total.add(n)), n.set(n.sub(1))],
      loop,
    );
    return [spare.set(1), t.block([t.tryFinally(t.break(outer), finalizer), t.trap()], outer), t.return(total)];
  });
  jit.compile(body);
  entry = jit.compileEntry(body, loop);
  expect([entry.locals, entry.stack]).toEqual([
    [0, 1],
    ["i32", "i64"],
  ]);
  for (let guard = 0; guard <= 5; guard++) {
    jit.failGuardAfter(guard);
    expect(jit.call(count, 0, 4)).toBe(10);
  }
  expect.assertions(12);
  entry.invalidate();
});

test("exceptions cross between trees and JavaScript, and other errors pass every handler", async () => {
  const jit = await start();
  const error = new Error("from the host");
  const host = jit.declare("host", ["i32"], "none", (_, kind) => {
    throw kind ? error : new Thrown(41n);
  });
  const rethrow = compiled(jit, "rethrow", ["i32"], "none", (scope, kind) => {
    const caught = scope.local("i64");
    return t.tryCatch(host.call([kind]), caught, t.throw(caught.add(1)));
  });
  const outcomeOf = (kind: number) => Promise.resolve().then(() => jit.call(rethrow, 0, kind));
  await expect(outcomeOf(0)).rejects.toEqual(new Thrown(42n));
  await expect(outcomeOf(1)).rejects.toBe(error);
});

test("a trap is an error, after which the JIT goes on", async () => {
  const jit = await start();
  const divide = compiled(jit, "divide", ["i32", "i32"], "i32", (_, a, b) => a.div(b).addChecked(1));
  const endless = jit.declare("endless", [], "i32");
  jit.compile(endless.define(() => endless.call().add(1)));
  const mutual = jit.declare("mutual", [], "i32", () => jit.call(relay, 0));
  const relay = compiled(jit, "relay", [], "i32", () => mutual.call());
  expect(() => jit.call(divide, 0, 1, 0)).toThrow(new Trap("division-by-zero", "integer divide by zero"));
  expect(() => jit.call(divide, 0, 2 ** 31 - 1, 1)).toThrow("integer overflow");
  expect(() => jit.call(endless, 0)).toThrow("call stack exhausted");
  expect(() => jit.call(relay, 0)).toThrow(RangeError);
  expect(jit.call(divide, 0, 6, 2)).toBe(4);
});

test("a refused tree leaves the function as it was", async () => {
  const jit = await start();
  const answer = compiled(jit, "answer", [], "i32", () => t.i32(42));
  const refuse = (root) => () => jit.compile(answer.define(() => root));
  expect(refuse(t.i32(1).add(t.f64(1)))).toThrow(
    'node 0 (add) of "answer" cannot take an f64 from its child 1, node 2',
  );
  expect(refuse(t.checkpoint(0, t.deoptimize()))).toThrow("names no deoptimizer");
  expect(jit.call(answer, 0)).toBe(42);
});

test("misuse is refused", async () => {
  const [jit, other] = [await start(), await start()];
  const bare = jit.declare("bare", [], "none");
  const disposing = jit.declare("disposing", [], "none", () => jit.dispose());
  const loop = t.label();
  const entry = jit.compileEntry(
    bare.define(() => t.while(0, [], loop)),
    loop,
  );
  expect(() => jit.call(bare, 0)).toThrow("neither code nor a host body");
  expect(() => jit.call(bare, 0, 1)).toThrow("takes a context and 0 more");
  expect(() => other.call(bare, 0)).toThrow("not declared by this JIT");
  expect(() => jit.call(disposing, 0)).toThrow("while its code runs");
  expect(() => jit.failGuardAfter(1)).toThrow("countGuards");
  expect(() => entry.enter({ stack: [1] })).toThrow("needs 0 values");
  entry.invalidate();
  expect(() => entry.enter({})).toThrow("has been invalidated");
  jit.dispose();
  expect(jit.memory.byteLength).toBe(0);
  expect(() => jit.call(bare, 0)).toThrow("disposed of");
  await expect(createJit({ memoryBytes: -1 })).rejects.toThrow("whole number");
  await expect(createJit({ memory: 1 })).rejects.toThrow('no option "memory"');
});

test("replaced code is freed, and no page of code is writable", async () => {
  const jit = await start();
  const version = jit.declare("version", [], "i32");
  const addresses = new Set<number>();
  for (let i = 1; i <= 1000; i++) {
    addresses.add(jit.compile(version.define(() => t.i32(i))).address);
    expect(jit.call(version, 0)).toBe(i);
  }
  expect(addresses.size).toBeLessThanOrEqual(2);
  const { address } = version.code;
  const mappings = [...readFileSync("/proc/self/maps", "utf8").matchAll(/^(\w+)-(\w+) (\S+)/gm)];
  const [, , , protection] = mappings.find(
    ([, low, high]) => Number(`0x${low}`) <= address && address < Number(`0x${high}`),
  );
  expect(protection).toBe("r-xp");
});

test("the perf map names each function", async () => {
  const path = `/tmp/perf-${process.pid}.map`;
  onTestFinished(() => rmSync(path));
  const { address, size } = compiled(await start({ perfMap: true }), "hot", [], "none", () => []).code;
  expect(readFileSync(path, "utf8")).toContain(`${address.toString(16)} ${size.toString(16)} hot\n`);
});

test("a backtrace and a trap's stack give positions, inlined ones included", async () => {
  const jit = await start({ debugger: true });
  let seen: string[];
  const look = jit.declare("look", [], "i32", () => {
    seen = jit.backtrace().map(({ function: { name }, file, line, column }) => `${name} ${file}:${line}:${column}`);
    return 0;
  });
  const inner = jit.declare("inner", [], "i32");
  jit.compile(inner.define(() => t.position(2, 5, t.i32(1).div(t.position(2, 9, look.call()))), { file: "a.src" }));
  const outer = jit.declare("outer", [], "i32");
  jit.compile(outer.define(() => t.position(7, 1, inner.call([], { inline: true })), { file: "b.src" }));
  const stack = expect.stringMatching(/inner \(a.src:2:5\)\n.*outer \(b.src:7:1\)/);
  expect(() => jit.call(outer, 0)).toThrow(expect.objectContaining({ stack }));
  expect(seen).toEqual(["inner a.src:2:9", "outer b.src:7:1"]);
});
