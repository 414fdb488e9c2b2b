// The state that the parts of the function decoder share. It is made anew for each body, so decoding is re-entrant.

import { Environment } from "../builder/environment";
import { ByteReader } from "../support/byte-reader";
import { Vector } from "../support/vector";
import { ModuleContext } from "./context";
import { Instance } from "./instance";
import { Module, NO_INDEX, ValueType } from "./module";
import { Operands } from "./operands";

@unmanaged
export class Body {
  context: ModuleContext;
  module: Module;
  reader: ByteReader;
  environment: Environment;
  operands: Operands;
  instance: Instance;
  localTypes: Vector<ValueType>;

  /** Reads an index into a space of `count` things. `NO_INDEX` after a failure. */
  @inline
  readIndex(count: i32, what: string): i32 {
    const index = this.reader.unsigned32();
    return index < (count as u32) ? index : this.rejectIndex(index, what);
  }

  rejectIndex(index: u32, what: string): i32 {
    this.operands.reject(`unknown ${what} ${index}`);
    return NO_INDEX;
  }
}
