// Random bytes, from the system's generator.

import { Address } from "../../../intrinsics";
import { ErrorCode, Result } from "../../types";
import { BCryptGenRandom } from "../dlls/bcrypt";

const BCRYPT_USE_SYSTEM_PREFERRED_RNG: u32 = 2;
/** A call's count has 32 bits. */
const MOST_BYTES_PER_CALL: u64 = 1 << 30;

export function fillRandom(buffer: Address, count: u64): Result {
  for (let done: u64 = 0; done < count; done += MOST_BYTES_PER_CALL) {
    const bytes = min(count - done, MOST_BYTES_PER_CALL) as u32;
    if (BCryptGenRandom(0, buffer + done, bytes, BCRYPT_USE_SYSTEM_PREFERRED_RNG) < 0) return -ErrorCode.InputOutput;
  }
  return 0;
}
