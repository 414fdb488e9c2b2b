// What the JIT costs: from a tree of 200 nodes to callable code, and a call in each direction. Figures are medians.

/** @import { Node } from "../host/tree/index.js" */

/** @type {typeof import("../host/jit/index.js")} */
const { createJit, t } = await import(new URL("../dist/jit/index.js", import.meta.url).href);

const COMPILATIONS = 3000;
const CALLS = 200_000;
const ROUNDS = 9;

/** @param {number} count @param {() => void} work @returns {number} Milliseconds. */
function median(count, work) {
  const times = Array.from({ length: count }, () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  });
  return times.sort((a, b) => a - b)[count >> 1] ?? Number.NaN;
}

const jit = await createJit({ deoptimize: () => 0 });
const host = jit.declare("host", ["i32"], "i32", (_, n) => n + 1);
const kernel = jit.declare("kernel", ["address", "i32"], "f64");

/** A nest of two loops over an array, as a dynamic language would have it: with guards and checked counters. */
function defineKernel() {
  return kernel.define((scope, array, n) => {
    const [i, j, sum] = [scope.local("i32"), scope.local("i32"), scope.local("f64")];
    const length = t.load("i32", array, { alias: 1 });
    /** @param {Node} index */
    const place = (index) => t.sequence([t.guard(index.ltU(length))], array.add(index.toUnsigned("i64").shl(3)));
    /** @param {Node} index */
    const element = (index) => t.load("f64", place(index), { offset: 8, alias: 2 });
    const distance = element(i).sub(element(j));
    const inner = [
      t.checkpoint(1, sum.set(sum.add(distance.mul(distance).sqrt()))),
      t.if(sum.gt(1e9).andThen(j.and(1)), sum.set(sum.div(2))),
      t.checkpoint(2, t.store(place(j), element(j).add(sum.mul(0.5)), { offset: 8, alias: 2 })),
    ];
    const swap = t.if(element(i).lt(element(j)), t.store(place(i), element(j), { offset: 8, alias: 2 }));
    const outer = [
      t.checkpoint(6, swap),
      t.for(j.set(0), j.lt(i), t.checkpoint(3, j.set(j.addChecked(1))), inner),
      t.if(sum.lt(0), n.set(host.call([n], { resume: 4 }))),
    ];
    return [t.for(i.set(0), i.lt(n), t.checkpoint(5, i.set(i.addChecked(1))), outer), t.return(sum)];
  });
}

const body = defineKernel();
const repeat = jit.declare("repeat", ["i32"], "none");
const next = jit.declare("next", ["i32"], "i32");
jit.compile(repeat.define((_, n) => t.while(n, [host.call([n]), n.set(n.sub(1))])));
jit.compile(next.define((_, n) => n.add(1)));

const first = median(1, () => jit.compile(body));
const compiling = median(COMPILATIONS, () => jit.compile(body));
const building = median(COMPILATIONS, defineKernel);
const inwards = median(ROUNDS, () => {
  for (let i = 0; i < CALLS; i++) jit.call(next, 0, i);
});
const outwards = median(ROUNDS, () => jit.call(repeat, 0, CALLS));

console.log(`a tree of ${body.nodeCount} nodes, built in TypeScript  ${building.toFixed(3)} ms`);
console.log(`from the tree to callable code  ${compiling.toFixed(3)} ms (${first.toFixed(1)} ms the first time)`);
console.log(`a call from JavaScript  ${((inwards * 1e6) / CALLS).toFixed(0)} ns`);
console.log(`a call to JavaScript  ${((outwards * 1e6) / CALLS).toFixed(0)} ns`);
