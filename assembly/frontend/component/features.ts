// The additions to the component model that Gyre does not compile. A component that needs one is refused by its name.

import { FailureKind, fail } from "../../support/failure";

export const enum ComponentFeature {
  Async,
  Streams,
  ErrorContexts,
  Threads,
  Values,
  WideAddresses,
  VersionSuffixes,
}

/** By `ComponentFeature`. */
const FEATURE_NAMES: StaticArray<string> = [
  "async functions, as WASI 0.3 does",
  "async streams and futures, as WASI 0.3 does",
  "the async feature error-context",
  "the component model's threads",
  "component values or a component's start function",
  "64-bit addresses in the canonical ABI",
  "version suffixes",
];

export function refuseFeature(feature: ComponentFeature, offset: i32): void {
  const advice = "Gyre supports the component model of WASI 0.2, so build it for that (wasm32-wasip2)";
  fail(FailureKind.Unsupported, `the component uses ${FEATURE_NAMES[feature]}; ${advice}`, offset);
}
