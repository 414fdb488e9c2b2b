// Gives an instance its WASI state.

import { setWasiState } from "../instance";
import { Address } from "../intrinsics";

export function setUpWasi(instance: Address, initialStackPointer: Address, _grants: Address): void {
  setWasiState(instance, initialStackPointer);
}
