// The values of a function's locals, as a tree of small pages that are copied when written. Taking a snapshot costs
// nothing, and a merge visits only the pages that differ, so a branch never costs in proportion to the locals.

import { Node } from "../graph/node";
import { allocate, allocateScaffolding } from "../support/arena";

/** Larger pages make reads shorter, and writes after a branch and merges longer. */
export const PAGE_BITS: i32 = 4;
export const PAGE_SLOTS: i32 = 1 << PAGE_BITS;

/** Holds values at the bottom of the tree, and pages above it. */
@unmanaged
export class Page {
  /** The page may be written in place while this is the current generation. */
  generation: i32;

  static create(generation: i32): Page {
    const page = allocateScaffolding<Page>(PAGE_SLOTS * sizeof<usize>());
    page.generation = generation;
    return page;
  }

  @inline
  get<T>(slot: i32): T {
    return load<T>(changetype<usize>(this) + slot * sizeof<usize>(), offsetof<Page>());
  }

  @inline
  set<T>(slot: i32, content: T): void {
    store<T>(changetype<usize>(this) + slot * sizeof<usize>(), content, offsetof<Page>());
  }

  copy(generation: i32): Page {
    const page = Page.create(generation);
    for (let slot = 0; slot < PAGE_SLOTS; slot += 2) page.set<u64>(slot, this.get<u64>(slot));
    return page;
  }
}

@unmanaged
export class Locals {
  private root: Page;
  private generation: i32;
  /** How far an index is shifted to give its slot in the root. */
  rootShift: i32;

  /** Every local must be set before it is read or merged. */
  static create(count: i32): Locals {
    const locals = allocate<Locals>();
    while (count > PAGE_SLOTS << locals.rootShift) locals.rootShift += PAGE_BITS;
    locals.root = Page.create(0);
    return locals;
  }

  @inline
  get(index: i32): Node {
    let page = this.root;
    for (let shift = this.rootShift; shift > 0; shift -= PAGE_BITS) page = page.get<Page>(slotOf(index, shift));
    return page.get<Node>(slotOf(index, 0));
  }

  set(index: i32, value: Node): void {
    let page = this.writable(this.root);
    this.root = page;
    for (let shift = this.rootShift; shift > 0; shift -= PAGE_BITS) {
      const child = this.writable(page.get<Page | null>(slotOf(index, shift)));
      page.set<Page>(slotOf(index, shift), child);
      page = child;
    }
    page.set<Node>(slotOf(index, 0), value);
  }

  snapshot(): Page {
    this.generation++;
    return this.root;
  }

  restore(snapshot: Page): void {
    this.root = snapshot;
  }

  @inline
  writable(page: Page | null): Page {
    if (!page) return Page.create(this.generation);
    return page.generation === this.generation ? page : page.copy(this.generation);
  }
}

/** @inline */
function slotOf(index: i32, shift: i32): i32 {
  return (index >> shift) & (PAGE_SLOTS - 1);
}
