// On-stack replacement: a function whose only entry is the header of one of its loops. The front end goes through the
// source as usual, but the environment is unreachable until it gets to that loop, where all values come from a buffer.
// What is then built of each loop around it is the rest of its current iteration. `LoopBuilder.lacksHeader` tells the
// front end to go through such a loop again, as a whole. So every loop has one entry, and the graph stays reducible.

import { allocate } from "../../support/arena";
import { TreePath } from "../../support/tree-path";
import { Vector } from "../../support/vector";
import { Node } from "../graph/node";
import { Access, Type } from "../graph/type";
import { Environment } from "./environment";

/** Each loop around the entry is built once more for each loop around itself. */
export const MOST_ENCLOSING_LOOPS: i32 = 64;

/** Where the unoptimized frame keeps a value. */
export const enum EntryPlace {
  Local,
  /** Counted from the bottom. */
  Stack,
  Context,
  /** That of a handler around the loop, counted from the outermost. */
  Exception,
}

@unmanaged
export class EntryValue {
  place: EntryPlace;
  index: i32;
  type: Type;
  /** In the buffer. */
  offset: i32;
  load: Node;
  /** The call that makes the value of what is loaded, if it needs one. */
  conversion: Node | null;
}

@unmanaged
export class OsrEntry {
  /** In the order in which they were taken. */
  values: Vector<EntryValue>;
  bufferBytes: i32;
  isEntered: bool;
  private environment: Environment;
  private buffer: Node;
  private control: Node;
  private scope: TreePath;
  private effect: Node;

  /** Ends the function's prologue, and with it the normal entry. `buffer` is an address. */
  static begin(environment: Environment, buffer: Node): OsrEntry {
    const entry = allocate<OsrEntry>();
    entry.values = Vector.create<EntryValue>();
    entry.environment = environment;
    entry.buffer = buffer;
    entry.control = environment.control;
    entry.scope = environment.scope;
    entry.effect = environment.effect;
    environment.isReachable = false;
    return entry;
  }

  /** Right in front of the loop. The front end then sets every local and stack slot to what `take` gives. */
  enter(): void {
    this.environment.enter(this.control, this.scope);
    this.environment.effect = this.effect;
    this.isEntered = true;
  }

  /** `offset` is for a front end whose buffers have a fixed layout, in place of `layOut`. */
  take(place: EntryPlace, index: i32, type: Type, offset: i32 = 0): Node {
    const value = allocate<EntryValue>();
    value.place = place;
    value.index = index;
    value.type = type;
    value.offset = offset;
    value.load = this.environment.load(type, Access.Whole, this.buffer, offset);
    this.values.push(value);
    return value.load;
  }

  /** Drops the values that nothing reads, and lays out the rest. The graph's dead code has just been removed. */
  layOut(): void {
    const values = this.values;
    let count = 0;
    for (let i = 0; i < values.length; i++) {
      const value = values[i];
      const load = value.load;
      const conversion = value.conversion;
      if ((conversion ? conversion : load).useCount === 0) {
        if (conversion) conversion.replaceWith(conversion.effect!);
        load.replaceWith(load.effect!);
        continue;
      }
      value.offset = this.bufferBytes;
      load.immediate = value.offset;
      this.bufferBytes += value.type === Type.V128 ? 16 : 8;
      values[count++] = value;
    }
    values.length = count;
  }
}
