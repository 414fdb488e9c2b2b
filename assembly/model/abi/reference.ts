// How the read-only records that the linker writes for the runtime refer to each other and to code. Nothing in them is
// an absolute address, so they can be loaded anywhere.

/** The signed distance from the field itself to its target, or 0 for none. */
export type Link = i32;

/** A `Link` to the first of some records, then their number in 32 bits. */
export type List = u64;

/** A `List` of UTF-8 bytes, followed by a NUL that it does not count. */
export type Text = List;

/** Where a list's length lies in its field. */
export const LIST_LENGTH_OFFSET: u32 = 4;
