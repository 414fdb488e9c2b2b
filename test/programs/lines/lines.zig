// Traps in an inlined function.

var far: usize = 0x4000_0000;

inline fn read(address: usize) u32 {
    return @as(*volatile u32, @ptrFromInt(address)).*;
}

noinline fn twice(address: usize) u32 {
    return read(address) *% 2;
}

pub fn main() u8 {
    return @truncate(twice(@as(*volatile usize, &far).*));
}
