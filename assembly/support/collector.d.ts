// The collector's functions, which asc provides and its typings leave out.

declare function __new(size: usize, classId: u32): usize;
declare function __pin(object: usize): usize;
declare function __unpin(object: usize): void;
declare function __collect(): void;
