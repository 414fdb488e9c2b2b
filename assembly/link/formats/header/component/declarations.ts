// A component's header as it grows, and the functions in it that the glue has to supply.

import { EmbedderEntry } from "../../../../frontend/component/abi/embedder/entries";
import { Budget } from "../../../../frontend/component/limits";
import { ByteWriter } from "../../../../support/byte-writer";

export class Declarations {
  readonly text: ByteWriter = new ByteWriter();
  readonly symbols: string[] = [];
  /** One for each symbol. */
  readonly entries: EmbedderEntry[] = [];

  /** A long name may be repeated in each of many lines, so all text is paid for. */
  constructor(readonly budget: Budget) {}

  add(ascii: string): void {
    if (this.budget.read(ascii)) this.text.ascii(ascii);
  }

  addFunction(symbol: string, entry: EmbedderEntry, declaration: string): void {
    this.symbols.push(symbol);
    this.entries.push(entry);
    this.add(declaration);
  }
}
