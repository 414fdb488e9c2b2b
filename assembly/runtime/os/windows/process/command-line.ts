// Splits a command line into arguments, by the rules of Microsoft's "Parsing C command-line arguments", for which the
// programs that start others do their quoting.

import { Words } from "../../../../model/abi/record";
import { Address, load8, store8 } from "../../../intrinsics";
import { BACKSLASH, SPACE } from "../constants";

const TAB: u32 = 0x09;
const QUOTE: u32 = 0x22;

function isBlank(byte: u32): bool {
  return byte === SPACE || byte === TAB;
}

/** Rewrites the line, which ends with a NUL, into its arguments, and lists them. None is longer than its spelling. */
export function splitCommandLine(line: Address, list: Words): void {
  let at = line;
  let count: u64 = 0;
  do {
    list[count] = at;
    at = unquoteArgument(at, count === 0);
    count++;
    while (isBlank(load8(at))) at++;
  } while (load8(at) !== 0);
}

/** Gives where the rest of the line starts. The program's name is a path, in which nothing escapes a quote. */
function unquoteArgument(start: Address, isProgramName: bool): Address {
  let at = start;
  let end = start;
  let isQuoted = false;
  // How many have come in a row. They have been copied already.
  let backslashes: u64 = 0;
  while (load8(at) !== 0) {
    const byte = load8(at++);
    if (isBlank(byte) && !isQuoted) break;
    let isKept = byte !== QUOTE;
    if (byte === QUOTE) {
      end -= (backslashes + 1) / 2;
      if (backslashes % 2 === 1) {
        isKept = true;
      } else if (isQuoted && !isProgramName && load8(at) === QUOTE) {
        isKept = true;
        at++;
      } else {
        isQuoted = !isQuoted;
      }
    }
    if (isKept) store8(end++, byte);
    backslashes = byte === BACKSLASH && !isProgramName ? backslashes + 1 : 0;
  }
  store8(end, 0);
  return at;
}
