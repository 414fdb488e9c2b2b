// The WebAssembly features that Gyre does not compile. A module that needs one is refused by the feature's name.

import { FailureKind, fail } from "../../../support/failure";

export const enum Feature {
  WideArithmetic,
  CustomPageSizes,
  StackSwitching,
  SharedEverything,
}

/** Records that the module needs `feature`, first seen at `offset`. */
export function refuse(feature: Feature, offset: i32): void {
  fail(FailureKind.Unsupported, explain(feature), offset);
}

function explain(feature: Feature): string {
  switch (feature) {
    case Feature.WideArithmetic:
      return refusal("wide arithmetic", "-mno-wide-arithmetic");
    case Feature.CustomPageSizes:
      return refusal("custom page sizes", "no -Wl,--page-size");
    case Feature.StackSwitching:
      return refusal("stack switching");
    case Feature.SharedEverything:
      return refusal("shared-everything threads");
  }
  return unreachable();
}

function refusal(name: string, clangFlags: string = ""): string {
  const hint = clangFlags.length > 0 ? ` (with clang: ${clangFlags})` : "";
  return `the module uses ${name}, which Gyre does not support; rebuild it without that feature${hint}`;
}
