// Asks the kernel what lies at an address, where a load might fault.

import { Address } from "../../intrinsics";
import { onStack } from "../../support/records";
import { FUTEX_PRIVATE, waitWhile } from "./futex";
import { Timespec, toTimespec } from "./timespec";

const EFAULT: i64 = 14;
/** Any value will do, but a word that holds it is slower to tell. */
const RARE_WORD: u32 = 0x9e37_79b9;

/** A stack that may grow to the address does so. */
export function isReadable(word: Address): bool {
  return waitWhile(word, RARE_WORD, toTimespec(onStack<Timespec>(), 0), FUTEX_PRIVATE) !== -EFAULT;
}
