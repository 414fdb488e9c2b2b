// The values of a function's locals, as a tree of small pages that are copied when written. Taking a snapshot costs
// nothing, and a merge visits only the pages that differ, so a branch never costs in proportion to the locals.

import { allocate, allocateScaffolding } from "../../support/arena";
import { Node } from "../graph/node";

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

  /** All locals below it have one value. It belongs to no generation. */
  static uniform(shift: i32, value: Node): Page {
    const page = Page.create(-1);
    const content = shift === 0 ? changetype<usize>(value) : changetype<usize>(Page.uniform(shift - PAGE_BITS, value));
    for (let slot = 0; slot < PAGE_SLOTS; slot++) page.set<usize>(slot, content);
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
    return this.getIn(this.root, index);
  }

  @inline
  getIn(snapshot: Page, index: i32): Node {
    let page = snapshot;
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

  /** Sets the locals from `start` up to `end`. A function may declare thousands in a few bytes, so whole pages are shared. */
  fill(start: i32, end: i32, value: Node): void {
    this.root = this.fillPage(this.root, this.rootShift, start, end, value);
  }

  /** The bounds count from the page's first local, and may lie outside it. */
  private fillPage(old: Page | null, shift: i32, start: i32, end: i32, value: Node): Page {
    const page = this.writable(old);
    let uniform: Page | null = null;
    for (let slot = max(start, 0) >> shift; slot < PAGE_SLOTS && slot << shift < end; slot++) {
      const first = slot << shift;
      if (shift === 0) {
        page.set<Node>(slot, value);
      } else if (first < start || first + (1 << shift) > end) {
        page.set<Page>(
          slot,
          this.fillPage(page.get<Page | null>(slot), shift - PAGE_BITS, start - first, end - first, value),
        );
      } else {
        if (!uniform) uniform = Page.uniform(shift - PAGE_BITS, value);
        page.set<Page>(slot, uniform);
      }
    }
    return page;
  }

  snapshot(): Page {
    this.generation++;
    return this.root;
  }

  /** The first local that has another value in a snapshot, or -1. */
  firstDifference(snapshot: Page): i32 {
    return firstDifference(this.root, snapshot, this.rootShift);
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

function firstDifference(first: Page, second: Page, shift: i32): i32 {
  for (let slot = 0; slot < PAGE_SLOTS; slot++) {
    if (first.get<usize>(slot) === second.get<usize>(slot)) continue;
    if (shift === 0 && first.get<Node>(slot).resolved !== second.get<Node>(slot).resolved) return slot;
    const below = shift > 0 ? firstDifference(first.get<Page>(slot), second.get<Page>(slot), shift - PAGE_BITS) : -1;
    if (below >= 0) return (slot << shift) + below;
  }
  return -1;
}

/** @inline */
function slotOf(index: i32, shift: i32): i32 {
  return (index >> shift) & (PAGE_SLOTS - 1);
}
