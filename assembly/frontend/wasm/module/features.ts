// The WebAssembly features that Gyre does not compile. A module that needs one is refused by the feature's name.

import { FailureKind, fail } from "../../../support/failure";

export const enum Feature {
  StackSwitching,
  SharedEverything,
}

/** Records that the module needs `feature`, first seen at `offset`. */
export function refuse(feature: Feature, offset: i32): void {
  const name = feature === Feature.StackSwitching ? "stack switching" : "shared-everything threads";
  const message = `the module uses ${name}, which Gyre does not support; rebuild it without that feature`;
  fail(FailureKind.Unsupported, message, offset);
}
