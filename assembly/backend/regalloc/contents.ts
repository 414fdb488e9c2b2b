// What the checker knows each register and each word of the stack to hold. It keeps that for the start of every block,
// and a function may have both blocks and slots by the ten thousand. So the words lie in a tree of pages that blocks
// share until one writes to them, and a missing page holds nothing.

import { allocate } from "../../support/arena";
import { Slice } from "../../support/vector";
import { VirtualRegister } from "../machine/instruction";
import { REGISTER_CELLS } from "./cells";

/** The id of the start node, which is no value. */
export const NOTHING: VirtualRegister = 0;

const PAGE_BITS: i32 = 4;
const PAGE_ENTRIES: i32 = 1 << PAGE_BITS;

/** Stands for the right to write pages in place. A `Contents` takes a new one whenever its pages come to be shared. */
@unmanaged
class Owner {
  protected identity: u32;
}

/** Its entries are values at the bottom of the tree, and pages above it. */
@unmanaged
class Page {
  owner: Owner;

  @inline
  entry<T>(index: i32): T {
    return load<T>(changetype<usize>(this) + index * sizeof<u32>(), offsetof<Page>());
  }

  @inline
  setEntry<T>(index: i32, entry: T): void {
    store<T>(changetype<usize>(this) + index * sizeof<u32>(), entry, offsetof<Page>());
  }
}

function writable(page: Page | null, owner: Owner): Page {
  if (page !== null && page.owner === owner) return page;
  const entryBytes = PAGE_ENTRIES * sizeof<u32>();
  const copy = allocate<Page>(entryBytes);
  if (page) memory.copy(changetype<usize>(copy), changetype<usize>(page), offsetof<Page>() + entryBytes);
  copy.owner = owner;
  return copy;
}

@unmanaged
export class Contents {
  private registers: Slice<VirtualRegister>;
  private words: Page | null;
  private owner: Owner;
  /** How far a word's index is shifted to give its entry in the root. */
  private rootShift: i32;

  static create(wordCount: i32): Contents {
    const contents = allocate<Contents>();
    contents.registers = Slice.create<VirtualRegister>(REGISTER_CELLS);
    contents.share();
    while (wordCount > PAGE_ENTRIES << contents.rootShift) contents.rootShift += PAGE_BITS;
    return contents;
  }

  clone(): Contents {
    const copy = Contents.create(0);
    copy.copyFrom(this);
    return copy;
  }

  copyFrom(source: Contents): void {
    this.registers.copyFrom(source.registers);
    this.words = source.words;
    this.rootShift = source.rootShift;
    this.share();
    source.share();
  }

  get(cell: i32): VirtualRegister {
    if (cell < REGISTER_CELLS) return this.registers[cell];
    const word = cell - REGISTER_CELLS;
    let page = this.words;
    for (let shift = this.rootShift; shift > 0 && page !== null; shift -= PAGE_BITS) {
      page = page.entry<Page | null>((word >> shift) % PAGE_ENTRIES);
    }
    return page ? page.entry<VirtualRegister>(word % PAGE_ENTRIES) : NOTHING;
  }

  set(cell: i32, value: VirtualRegister): void {
    if (cell < REGISTER_CELLS) this.registers[cell] = value;
    else if (this.get(cell) !== value)
      this.words = withWord(this.words, this.rootShift, cell - REGISTER_CELLS, value, this.owner);
  }

  /** Forgets all that the other does not hold too. Returns whether there was any. */
  intersect(other: Contents): bool {
    const before = this.words;
    this.words = intersection(before, other.words, this.rootShift, allocate<Owner>());
    this.share();
    other.share();
    let hasShrunk = this.words !== before;
    for (let cell = 0; cell < REGISTER_CELLS; cell++) {
      if (this.registers[cell] === NOTHING || this.registers[cell] === other.registers[cell]) continue;
      this.registers[cell] = NOTHING;
      hasShrunk = true;
    }
    return hasShrunk;
  }

  private share(): void {
    this.owner = allocate<Owner>();
  }
}

function withWord(old: Page | null, shift: i32, word: i32, value: VirtualRegister, owner: Owner): Page {
  const page = writable(old, owner);
  const index = (word >> shift) % PAGE_ENTRIES;
  if (shift === 0) page.setEntry<VirtualRegister>(index, value);
  else page.setEntry<Page>(index, withWord(page.entry<Page | null>(index), shift - PAGE_BITS, word, value, owner));
  return page;
}

/** The first page itself if it loses nothing. Else the second if that is the result, so that sharing goes on. */
function intersection(first: Page | null, second: Page | null, shift: i32, owner: Owner): Page | null {
  if (first === second || !first) return first;
  let result = first;
  let equalsSecond = true;
  for (let i = 0; i < PAGE_ENTRIES; i++) {
    const own = first.entry<usize>(i);
    const other = second ? second.entry<usize>(i) : 0;
    let kept = own === other ? own : 0;
    if (shift > 0) {
      kept = changetype<usize>(
        intersection(changetype<Page | null>(own), changetype<Page | null>(other), shift - PAGE_BITS, owner),
      );
    }
    if (kept !== other) equalsSecond = false;
    if (kept === own) continue;
    result = writable(result, owner);
    result.setEntry<usize>(i, kept);
  }
  return result !== first && equalsSecond ? second : result;
}
