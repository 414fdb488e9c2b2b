// Makes trees for the operations on arrays. In each, all guards come before the first store that the program could see.

import { type Node, t } from "gyre/jit";
import { Field, Tag } from "./heap.js";
import type { Site } from "./program.js";
import type { Runtime } from "./runtime.js";
import type { Steps } from "./steps.js";
import { Alias, box, hasTag, shapeOf, type Typed, tagged, typed } from "./typed.js";

const HEADER_BYTES = 16;
/** Of an empty literal, which is likely to grow. */
const FIRST_CAPACITY = 4;
const HOLE = t.i64(tagged(Tag.hole));
const UNDEFINED = t.i64(tagged(Tag.undefined));

const lengthOf = (array: Node): Node => t.load("i32", array, { offset: Field.length, alias: Alias.header });
const capacityOf = (array: Node): Node => t.load("i32", array, { offset: Field.capacity, alias: Alias.header });
const setField = (array: Node, offset: number, x: Node): Node => t.store(array, x, { offset, alias: Alias.header });
const elementAt = (array: Node, index: Node): Node => t.load("i64", addressOf(array, index), { alias: Alias.elements });
const setAt = (array: Node, index: Node, x: Node): Node =>
  t.store(addressOf(array, index), x, { alias: Alias.elements });
const unlessHole = (bits: Node): Typed => typed("any", t.select(hasTag(bits, Tag.hole), UNDEFINED, bits));

function addressOf(array: Node, index: Node): Node {
  return t.load("address", array, { offset: Field.elements, alias: Alias.header }).add(index.toUnsigned("i64").shl(3));
}

export class ArrayCompiler {
  constructor(
    private readonly steps: Steps,
    private readonly runtime: Runtime,
  ) {}

  /** Nothing if it is left to the host. */
  operation(name: string, values: Typed[], site: Site): Typed | undefined {
    const [a, b, c] = values;
    const array = (): Node => this.steps.as(a, "array", site);
    if (name === "literal") return this.literal(values.map(box));
    if (name === "Array" && values.length === 1 && a.shape === "int") return this.ofLength(a.node);
    if (name === "length") return typed("int", lengthOf(array()));
    if (name === "element") return this.element(array(), this.index(b), site);
    if (name === "setElement") return this.setElement(array(), this.index(b), box(c), site);
    if (name === "pop") return this.pop(array());
    return name === "fill" && values.length === 2 ? this.fill(array(), box(b)) : undefined;
  }

  private literal(elements: Node[]): Typed {
    const words = elements.length > 0 ? elements : Array<Node>(FIRST_CAPACITY).fill(HOLE);
    const array = this.steps.allocate(HEADER_BYTES + 8 * words.length);
    this.steps.add(setField(array, Field.length, t.i32(elements.length)));
    this.steps.add(setField(array, Field.capacity, t.i32(words.length)));
    this.steps.add(setField(array, Field.elements, array.add(HEADER_BYTES)));
    for (const [index, word] of words.entries())
      this.steps.add(t.store(array, word, { offset: HEADER_BYTES + 8 * index, alias: Alias.elements }));
    return typed("array", array);
  }

  /** A negative length is more than the heap holds. */
  private ofLength(length: Node): Typed {
    const array = this.steps.allocate(HEADER_BYTES);
    this.steps.add(t.guard(this.runtime.grow(array, length)), setField(array, Field.length, length));
    return typed("array", array);
  }

  private element(array: Node, index: Node, site: Site): Typed {
    const { steps } = this;
    const isInside = index.ltU(capacityOf(array));
    const found = steps.keep(typed("any", steps.speculate(site, isInside, elementAt(array, index), HOLE)));
    return shapeOf(site) === "any" ? unlessHole(found.node) : steps.unbox(found, site);
  }

  private setElement(array: Node, index: Node, value: Node, site: Site): Typed {
    const isOld = index.ltU(lengthOf(array));
    const grow = (): Node[] => [t.guard(index.ge(0)), t.guard(this.runtime.grow(array, index.add(1)))];
    const extend = (): Node[] => [
      t.if(index.geU(capacityOf(array)), grow(), [], { likely: false }),
      setField(array, Field.length, index.add(1)),
    ];
    this.steps.add(site.hasFailed ? t.if(isOld, [], extend()) : this.steps.guardFor(site)(isOld));
    this.steps.add(setAt(array, index, value));
    return typed("any", UNDEFINED);
  }

  private pop(array: Node): Typed {
    const { node: last } = this.steps.keep(typed("int", lengthOf(array).sub(1)));
    const found = this.steps.keep(typed("any", t.conditional(last.ge(0), elementAt(array, last), HOLE)));
    this.steps.add(t.if(last.ge(0), [setAt(array, last, HOLE), setField(array, Field.length, last)]));
    return unlessHole(found.node);
  }

  private fill(array: Node, value: Node): Typed {
    this.steps.add(this.runtime.fill(addressOf(array, t.i32(0)), addressOf(array, lengthOf(array)), value));
    return typed("array", array);
  }

  /** -1 for a value that is no index. */
  private index(value: Typed): Node {
    if (value.shape === "int") return value.node;
    const bits = box(value);
    const double = t.select(hasTag(bits, Tag.int), bits.to("i32").to("f64"), bits.bitsAs("f64"));
    const number = value.shape === "double" ? value.node : double;
    const whole = number.truncateTo("i32");
    return this.steps.keep(typed("int", t.select(whole.to("f64").eq(number), whole, -1))).node;
  }
}
