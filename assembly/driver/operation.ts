// What the operations that entry points call have in common. A call that fails leaves its reason in
// support/failure.ts and returns 0 or an empty buffer. Input bytes need only last for the call, and chunks of output and
// batches of fragments last only until the next.
//
// A `Usage` failure changes nothing. Any other ends the operation, and every later call reports it again.

import { Module } from "../frontend/wasm/module/module";
import { OutputFile } from "../link/patchwork";
import { ByteWriter } from "../support/byte-writer";
import { Failure, FailureKind, fail, failAgain, hasFailed, takeFailure } from "../support/failure";
import { MOST_LIST_BYTES } from "../support/list-limit";

export const enum Stage {
  Feeding,
  Compiling,
  Finished,
}

/** By `Stage`: why a call that belongs to another is out of order. */
const STAGE_DESCRIPTIONS: StaticArray<string> = [
  "before the input has been ended",
  "between the end of the input and linking",
  "once the work is finished",
];

/** An operation on one module, which arrives in chunks. */
export interface ModuleOperation {
  feed(start: usize, size: i32): void;
}

/** Keeps calls in order, and remembers a failure. */
export abstract class Operation {
  /** Set once the input has been decoded; it names the function in a failure. */
  module: Module | null = null;
  protected stage: Stage = Stage.Feeding;
  private failure: Failure | null = null;

  /** Whether a call that belongs to `stage` may go ahead. If not, a failure says why. */
  protected admit(call: string, stage: Stage): bool {
    const failure = this.failure;
    if (failure) failAgain(failure);
    else if (stage !== this.stage)
      fail(FailureKind.Usage, `${call} cannot be called ${STAGE_DESCRIPTIONS[this.stage]}`);
    return !hasFailed();
  }

  /** Whether the call's work succeeded. If not, the operation has ended. */
  protected conclude(): bool {
    const failure = takeFailure();
    if (!failure) return true;
    this.failure = failure;
    failAgain(failure);
    return false;
  }
}

/** An operation that ends in a file. */
export abstract class Build extends Operation {
  /** Set once linked. */
  output: OutputFile | null = null;
  /** One buffer serves all that goes out. To free new ones, the collector would have to mark the whole module. */
  protected readonly outgoing: ByteWriter = new ByteWriter();

  /** The next bytes of the output, no more than a list may hold; empty at its end. */
  read(maxBytes: i32): ByteWriter {
    return this.readFile("read", this.output, maxBytes);
  }

  protected readFile(call: string, file: OutputFile | null, maxBytes: i32): ByteWriter {
    if (this.admit(call, Stage.Finished) && maxBytes === 0) fail(FailureKind.Usage, `${call} needs room for a byte`);
    this.outgoing.length = 0;
    // A count past 2 GiB arrives as a negative number.
    if (!hasFailed()) file!.appendTo(this.outgoing, min<u32>(maxBytes, MOST_LIST_BYTES));
    return this.outgoing;
  }

  /** Returns the file's size. */
  protected finishWith(output: OutputFile | null): i32 {
    if (!this.conclude()) return 0;
    this.output = output;
    this.module = null;
    this.stage = Stage.Finished;
    return output!.size;
  }
}
