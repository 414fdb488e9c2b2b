// A target's encodings for some operators, whatever their order in the enum.

import { Op } from "../../ir/graph/operator";

export class FormTable {
  private readonly forms: StaticArray<u32> = new StaticArray<u32>(Op.Count);

  set(op: Op, form: u32): FormTable {
    this.forms[op] = form;
    return this;
  }

  @inline
  get(op: Op): u32 {
    return this.forms[op];
  }
}
