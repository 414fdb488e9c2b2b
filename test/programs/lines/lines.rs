// The number of arguments chooses a trap, below closures, iterators and generic functions.

use std::hint::black_box;

struct Table<T>(Vec<T>);

impl<T: Copy> Table<T> {
    #[inline(always)]
    fn unchecked(&self, index: usize) -> T {
        unsafe { self.0.as_ptr().wrapping_add(index).read_volatile() }
    }
}

#[inline(never)]
fn total(table: &Table<u32>, step: usize) -> u32 {
    let scale: u32 = 3;
    (0..4).map(|i| table.unchecked(i * step) * scale).sum()
}

fn main() {
    let table = Table(vec![1, 2, 3, 4]);
    match std::env::args().count() {
        1 => println!("{}", total(&table, black_box(1))),
        2 => println!("{}", total(&table, black_box(0x1000_0000))),
        count => println!("{}", table.0[count + 9]),
    }
}
