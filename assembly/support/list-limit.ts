/** The canonical ABI lets a host refuse a longer list or string, and jco does. */
export const MOST_LIST_BYTES: i32 = (1 << 28) - 1;
