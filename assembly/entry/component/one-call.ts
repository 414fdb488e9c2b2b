// The WIT's functions that do all the work of a resource in one call.

import { Validation } from "../../driver/validation";
import { Inspection } from "../../inspect/inspection";
import { Options } from "../../model/options";
import { ByteWriter } from "../../support/byte-writer";
import { FailureKind, fail, hasFailed } from "../../support/failure";
import { MOST_LIST_BYTES } from "../../support/list-limit";
import { begin } from "./calls";

/** @witImplements compile */
export function compile(module: usize, size: i32, options: Options): ByteWriter {
  const compilation = new Inspection(options);
  if (begin(compilation)) compilation.feed(module, size);
  if (!hasFailed()) compilation.analyze();
  const outputSize = hasFailed() ? 0 : compilation.link();
  if (outputSize > MOST_LIST_BYTES) {
    const advice = "read it in chunks from a compilation";
    fail(FailureKind.Limit, `the output has ${outputSize} bytes, and one call returns less than 256 MiB; ${advice}`);
  }
  return hasFailed() ? new ByteWriter() : compilation.read(outputSize);
}

/** @witImplements check */
export function check(module: usize, size: i32): void {
  const validation = new Validation();
  if (begin(validation)) validation.feed(module, size);
  if (!hasFailed()) validation.finish();
}
