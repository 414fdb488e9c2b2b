// Functions that compiled code calls for work with a loop in it, which a checkpoint cannot hold. They are trees too,
// since a call to JavaScript costs as much as a hundred operations. Each is compiled when it is first needed.

import { type Jit, type JitFunction, type Local, type Locals, type Node, t, type ValueType } from "gyre/jit";
import { Field, HEAP_BYTES, Tag } from "./heap.js";
import { Alias, tagged } from "./typed.js";

export class Runtime {
  private readonly functions = new Map<string, JitFunction>();

  constructor(private readonly jit: Jit) {}

  /** Stores a value into the words from one address up to another. */
  fill(...args: [start: Node, end: Node, value: Node]): Node {
    return this.call("fill", "none", args, (_, at, end, value) =>
      t.for([], at.ltU(end), at.set(at.add(8)), t.store(at, value, { alias: Alias.elements })),
    );
  }

  /** Gives an array a larger capacity, as `Heap.resize` does. If the heap is full it gives 0, and changes nothing. */
  grow(...args: [array: Node, length: Node]): Node {
    return this.call("grow", "i32", args, (scope, array, length) => {
      const [from, to, bytes, offset] = Array.from({ length: 4 }, () => scope.local("address"));
      const used = t.load("address", array, { offset: Field.capacity, as: "u32" }).shl(3);
      const needed = length.toUnsigned("i64").shl(3);
      return t.block([
        from.set(t.load("address", array, { offset: Field.elements })),
        to.set(t.load("address", t.memory())),
        bytes.set(t.select(needed.gt(used.shl(1)), needed, used.shl(1))),
        t.if(to.add(bytes).gtU(t.memory().add(HEAP_BYTES)), t.return(t.i32(0))),
        t.store(t.memory(), to.add(bytes)),
        t.for([], offset.lt(used), offset.set(offset.add(8)), t.store(to.add(offset), t.load("i64", from.add(offset)))),
        this.fill(to.add(offset), to.add(bytes), t.i64(tagged(Tag.hole))),
        t.store(array, to, { offset: Field.elements }),
        t.store(array, bytes.shrU(3).to("i32"), { offset: Field.capacity }),
        t.return(t.i32(1)),
      ]);
    });
  }

  /** JavaScript's `%`, by long division. Each step is exact, since it subtracts at least half of what is left. */
  remainder(...args: [dividend: Node, divisor: Node]): Node {
    return this.call("remainder", "f64", args, (scope, dividend, divisor) => {
      const [rest, step] = [scope.local("f64"), scope.local("f64")];
      return t.block([
        rest.set(dividend.abs()),
        step.set(divisor.abs()),
        t.if(rest.lt(Infinity).and(step.gt(0)).not(), t.return(t.f64(Number.NaN))),
        t.if(rest.lt(step), t.return(dividend)),
        t.while(step.mul(2).le(rest), step.set(step.mul(2))),
        t.for([], step.ge(divisor.abs()), step.set(step.mul(0.5)), t.if(rest.ge(step), rest.set(rest.sub(step)))),
        t.return(rest.copySign(dividend)),
      ]);
    });
  }

  private call(
    name: string,
    result: ValueType | "none",
    args: Node[],
    root: (scope: Locals, ...parameters: Local[]) => Node,
  ): Node {
    const types = args.map(({ type }) => type as ValueType);
    const callee = this.functions.get(name) ?? this.jit.declare(name, types, result);
    this.functions.set(name, callee);
    if (!callee.code) this.jit.compile(callee.define(root));
    return callee.call(args);
  }
}
