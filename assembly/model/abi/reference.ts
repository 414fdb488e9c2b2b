// How the read-only records that the linker writes for the runtime refer to each other and to code. Nothing in them is
// an absolute address, so they can be loaded anywhere.
//
// A `Link` is the signed distance from the field itself to its target in 32 bits, or 0 for none. A `List` or a `Text` is
// a link to its first item, and then the number of items in 32 bits.

/** Where a list's length lies in its field. */
export const LIST_LENGTH_OFFSET: u32 = 4;
