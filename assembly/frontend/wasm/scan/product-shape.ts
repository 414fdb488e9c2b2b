// Tells from its bytes whether a function looks like a product of 128 bits, such as `__multi3`. That only decides what
// is inlined; optimize/wide-products/ then has to prove it.

import { ByteReader } from "../../../support/byte-reader";
import { takeFailure } from "../../../support/failure";
import { scanOpcode, skipImmediates } from "./instruction-scan";
import { Opcode } from "./opcodes";

/** The sizes that such a function can have. Those of compiler-rt and of Rust have about 120 bytes. */
export const LEAST_PRODUCT_BYTES: i32 = 50;
export const MOST_PRODUCT_BYTES: i32 = 250;

const I64_MULTIPLY: i32 = 0x7e;
const I64_SHIFT_RIGHT_UNSIGNED: i32 = 0x88;
/** One for each pair of halves. */
const LEAST_PRODUCTS: i32 = 4;
/** For the operands' upper halves, and a carry. */
const LEAST_HALVINGS: i32 = 3;

/** The reader stands behind the locals. Any failure is taken as a no. */
export function looksLikeWideProduct(reader: ByteReader): bool {
  let products = 0;
  let halvings = 0;
  let isAfter32 = false;
  while (!reader.atEnd) {
    const opcode = scanOpcode(reader);
    if (opcode < Opcode.Drop || opcode === Opcode.TryTable) break;
    if (opcode === I64_MULTIPLY) products++;
    if (opcode === I64_SHIFT_RIGHT_UNSIGNED && isAfter32) halvings++;
    isAfter32 = opcode === Opcode.I64Const && reader.peek() === 32;
    skipImmediates(reader, opcode);
  }
  const isStraight = reader.atEnd;
  return takeFailure() === null && isStraight && products >= LEAST_PRODUCTS && halvings >= LEAST_HALVINGS;
}
