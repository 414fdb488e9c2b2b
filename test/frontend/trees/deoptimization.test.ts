import { describe, expect, test } from "vitest";
import { t } from "../../../host/tree/index";
import { ALL_TARGETS } from "../../support";
import { DEOPTIMIZED, FREE, Program, setWord, WATCH, wordAt } from "./trees";

describe.for(ALL_TARGETS)("on %s", (target) => {
  test("a frame whose code is invalidated during a call resumes behind it, with the result or the exception", async () => {
    const program = new Program();
    const callee = program.function("callee", ["i32"], "f64", (_, mode) => [
      setWord(WATCH, mode),
      t.if(mode.eq(2), t.throw(13)),
      t.return(t.f64(2.5)),
    ]);
    const build = (scope, mode, kept, dead) => {
      const caught = scope.local("i64");
      const sum = dead.add(callee.call([mode], { resume: 5 }));
      return t.tryCatch(t.return(sum.to("i32")), caught, t.return(kept));
    };
    const caller = program.function("caller", ["i32", "i32", "f64"], "i32", build, { watch: WATCH });
    const output = await program.finish(() => [0, 1, 2].map((mode) => program.emit(caller.call([mode, 9, 1]))))(target);
    const frame = { function: caller.index, point: 5, locals: { 1: 9 }, context: 0n };
    expect(output.next()).toBe(3n);
    expect(output.exit()).toEqual({ cause: "return", reason: 0, frames: [{ ...frame, stack: [1, 2.5] }] });
    expect(output.next("i32")).toBe(DEOPTIMIZED);
    expect(output.exit()).toEqual({ cause: "throw", reason: 0, frames: [{ ...frame, stack: [1, 13n] }] });
    expect(output.rest).toEqual([DEOPTIMIZED]);
  });

  test("a guard in an inlined call rebuilds both frames, and a call that cannot resume is not inlined", async () => {
    const program = new Program();
    const inner = program.function("inner", ["i32"], "i32", (_, n) => t.checkpoint(1, t.sequence([t.guard(n, 6)], n)));
    const outer = program.function("outer", ["i64"], "i32", (_, kept) => [
      program.emit(inner.call([0], { inline: true })),
      t.return(
        t
          .i32(4)
          .add(inner.call([0], { inline: true, resume: 2, context: 8 }))
          .add(kept.to("i32")),
      ),
    ]);
    const output = await program.finish(() => program.emit(outer.call([-3])))(target);
    const innermost = { function: inner.index, point: 1, locals: { 0: 0 }, stack: [] };
    expect([output.exit().frames, output.next("i32")]).toEqual([[{ ...innermost, context: 0n }], DEOPTIMIZED]);
    const frames = [
      { function: outer.index, point: 2, locals: { 0: -3n }, context: 0n, stack: [4] },
      { ...innermost, context: 8n },
    ];
    expect(output.exit()).toEqual({ cause: "guard", reason: 6, frames });
    expect(output.rest).toEqual([DEOPTIMIZED]);
  });

  test("invalidation during an inlined callee's call is seen there, or else as soon as the callee is over", async () => {
    const program = new Program();
    const invalidate = program.function("invalidate", [], "none", () => setWord(WATCH, t.i32(1)));
    const callers = [{ resume: 1 }, {}].map((options) => {
      const inner = program.function("inner", [], "i32", () => t.sequence([invalidate.call([], options)], t.i32(6)));
      return program.function("outer", [], "i32", () => inner.call([], { inline: true, resume: 2 }), { watch: WATCH });
    });
    const output = await program.finish(() => callers.map((caller) => caller.call()))(target);
    const places = () => output.exit().frames.map(({ point, stack }) => [point, ...stack]);
    expect([places(), places(), output.rest]).toEqual([[[2], [1]], [[2, 6]], []]);
  });

  test("a state's values may be in registers, slots and constants, more than a page of them", async () => {
    const program = new Program();
    const types = Array.from({ length: 1200 }, (_, i) => ["i32", "i64", "f32", "f64"][i % 4]);
    const crowded = program.function("crowded", [], "none", (scope) => {
      const locals = types.map((type) => scope.local(type));
      const initial = (type, i) => (i % 3 ? wordAt(FREE).add(i).to(type) : t[type](i));
      return [locals.map((local, i) => local.set(initial(local.type, i))), t.checkpoint(0, t.deoptimize()), locals];
    });
    const output = await program.finish(() => crowded.call())(target);
    expect(Object.values(output.exit().frames[0].locals).map(Number)).toEqual(types.map((_, i) => i));
  });

  test.for(["i32", "i64"])("checked arithmetic on %s fails exactly where it overflows", async (type) => {
    const most = 2n ** (type === "i32" ? 31n : 63n) - 1n;
    const root = type === "i32" ? 46341n : 3037000500n;
    const samples = [0n, 1n, -1n, 4096n, root, 1n - root, most, -most - 1n];
    const operations = { addChecked: (a, b) => a + b, subChecked: (a, b) => a - b, mulChecked: (a, b) => a * b };
    const program = new Program();
    const define = (build) =>
      program.function("checked", [type, type], type, (_, ...operands) => t.checkpoint(0, build(...operands)));
    const cases = Object.entries(operations).flatMap(([name, exact]) => {
      const onBoth = define((a, b) => a[name](b));
      return samples.flatMap((fixed) => {
        const [onLeft, onRight] = [define((a) => a[name](fixed)), define((_, b) => t[type](fixed)[name](b))];
        return samples.flatMap((other) => [
          [onBoth.call([other, fixed]), exact(other, fixed)],
          [onLeft.call([other, 0]), exact(other, fixed)],
          [onRight.call([0, other]), exact(fixed, other)],
        ]);
      });
    });
    const output = await program.finish(() => cases.map(([call]) => program.emit(call)))(target);
    for (const [, exact] of cases) {
      const overflows = exact > most || exact < -most - 1n;
      if (overflows) expect(output.exit().cause).toBe("guard");
      expect(BigInt(output.next(type))).toBe(overflows ? BigInt(DEOPTIMIZED) : exact);
    }
  });

  test("outside a checkpoint an overflow traps, and the backtrace names inlined trees", async () => {
    const program = new Program();
    const square = program.function("square", ["i32"], "i32", (_, n) => n.mulChecked(n));
    const outer = program.function("outer", ["i32"], "i32", (_, n) => square.call([n], { inline: true }));
    await expect(program.finish(() => outer.call([65536]))(target)).rejects.toThrow(/integer overflow.*square.*outer/s);
  });
});
