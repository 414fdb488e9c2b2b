// Recognizes a reversal of bytes, for which wasm has no instruction. Producers spell it with shifts, rotations and masks,
// each in its own way, so this follows where the bytes go and knows no spelling.

import { allocateScaffolding } from "../../support/arena";
import { Node } from "../graph/node";
import { Op } from "../graph/operator";
import { bitWidth, Type, unsignedBits } from "../graph/type";

/** Each byte holds its own position. */
const POSITIONS: u64 = 0x0706_0504_0302_0100;
const LOWEST_BITS: u64 = 0x0101_0101_0101_0101;
/** Eight shifts and eight masks, with what joins them. */
const MOST_STEPS: i32 = 32;

/** The value whose bytes `left | right` reverses, if there is one. */
export function reversedBy(left: Node, right: Node): Node | null {
  if (!movesBytes(left) || !movesBytes(right)) return null;
  const search = allocateScaffolding<Search>();
  const type = left.type;
  const all = unsignedBits(type, -1);
  search.type = type;
  search.mirror = bswap(POSITIONS) >> ((64 - bitWidth(type)) as u64);
  const isReversal = search.follow(left, all, POSITIONS) && search.follow(right, all, POSITIONS);
  return isReversal && search.found === all ? search.source : null;
}

/** @inline */
function movesBytes(node: Node): bool {
  const op = node.op;
  if (op === Op.ShiftLeft || op === Op.ShiftRightUnsigned || op === Op.RotateRight)
    return node.right.isConstant && node.shiftCount % 8 === 0;
  return op === Op.Or || (op === Op.And && node.right.isConstant && keepsWholeBytes(node.right.immediate));
}

function keepsWholeBytes(mask: u64): bool {
  return (mask & LOWEST_BITS) * 0xff === mask;
}

@unmanaged
class Search {
  type: Type;
  /** Each byte holds the position to which a reversal takes it. */
  mirror: u64;
  source: Node | null;
  /** The source's bytes that have been seen to get there. */
  found: u64;
  steps: i32;

  /** The bytes of the node that `kept` masks end up in the result, at the positions that those of `places` hold. */
  follow(node: Node, kept: u64, places: u64): bool {
    if (((places ^ this.mirror) & kept) === 0) return this.arrive(node, kept);
    if (++this.steps > MOST_STEPS || !movesBytes(node)) return false;
    if (node.op === Op.Or) return this.follow(node.left, kept, places) && this.follow(node.right, kept, places);
    if (node.op === Op.And) return this.follow(node.left, kept & node.right.immediate, places);
    return this.follow(node.left, this.undoShift(node, kept), this.undoShift(node, places));
  }

  /** A mask may yet stand between a byte that is on its way and the source. */
  private arrive(node: Node, kept: u64): bool {
    const isMasked = node.op === Op.And && movesBytes(node) && node !== this.source;
    const source = isMasked ? node.left : node;
    if (this.source !== null && this.source !== source) return false;
    this.source = source;
    this.found |= isMasked ? kept & node.right.immediate : kept;
    return true;
  }

  /** Moves what is known of a shift's bytes to the bytes of its input. */
  private undoShift(shift: Node, bytes: u64): u64 {
    const count = shift.shiftCount as u64;
    const own = unsignedBits(this.type, bytes);
    if (shift.op === Op.ShiftLeft) return own >> count;
    if (shift.op === Op.ShiftRightUnsigned) return unsignedBits(this.type, own << count);
    return this.type === Type.I32 ? (rotl<u32>(own as u32, count as u32) as u64) : rotl<u64>(own, count);
  }
}
