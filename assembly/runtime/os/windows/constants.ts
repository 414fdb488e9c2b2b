// The system's constants that several folders need. One that a single file needs is in that file.

/** The unit of most of the system's times. Its dates count from 1601. */
export const NANOSECONDS_PER_STEP: u64 = 100;
export const STEPS_FROM_1601_TO_1970: u64 = 116_444_736_000_000_000;
/** As a timeout in milliseconds. */
export const INFINITE: u32 = u32.MAX_VALUE;

export const HEAP_ZERO_MEMORY: u32 = 8;
/** From `CompareStringOrdinal`. */
export const CSTR_EQUAL: i32 = 2;

export const OPEN_EXISTING: u32 = 3;
export const OPEN_ALWAYS: u32 = 4;
/** As in POSIX, an open file keeps nobody from reading, writing, renaming or removing it. */
export const SHARE_ALL: u32 = 7;

// What `GetFileType` gives.
export const FILE_TYPE_UNKNOWN: u32 = 0;
export const FILE_TYPE_DISK: u32 = 1;
export const FILE_TYPE_CHAR: u32 = 2;
export const FILE_TYPE_PIPE: u32 = 3;

// Characters, as bytes or as units of UTF-16.
export const SPACE: u32 = 0x20;
export const BACKSLASH: u32 = 0x5c;
