// Units of trees that are as deep as they are large. Each takes a share of the million nodes that a function may have.

/** @import { Local, Node } from "../../host/tree/index.js" */

/** @type {typeof import("../../host/tree/index.js")} */
const { t, Unit } = await import(new URL("../../dist/tree/index.js", import.meta.url).href);

const MOST_NODES = 990_000;
const LOCALS = 16;

/**
 * @param {number} levelNodes What `wrap` adds.
 * @param {(inner: Node, local: (offset: number) => Local, level: number) => Node} wrap Makes one `i32` of another.
 * @returns {(share: number) => Uint8Array}
 */
function nest(levelNodes, wrap) {
  return (share) => {
    const unit = new Unit();
    const exit = unit.import("wasi_snapshot_preview1", "proc_exit", ["i32"], "none");
    const body = unit.declare("_start", [], "none", { export: true }).define((scope) => {
      const locals = Array.from({ length: LOCALS }, () => scope.local("i32"));
      let root = t.i32(0);
      for (let level = 0; level < (share * MOST_NODES) / levelNodes; level++) {
        root = wrap(root, (offset) => locals[(level + offset) % LOCALS], level);
      }
      const loads = locals.map((local, i) => local.set(t.load("i32", t.memory(), { offset: 4 * i })));
      return [...loads, exit.call([locals.reduce((sum, local) => sum.add(local), root)])];
    });
    unit.add(body);
    return unit.encode();
  };
}

/** @type {Record<string, (share: number) => Uint8Array>} */
export const TREE_SHAPES = {
  "deep-expression": nest(4, (inner, local, level) => local(0).mul(level).xor(inner)),
  "deep-conditions": nest(11, (inner, local) =>
    t.conditional(local(0).lt(local(1)), t.sequence([local(0).set(local(0).add(local(2)))], inner), local(3)),
  ),
};
