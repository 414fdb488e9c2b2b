// Spreads heat over a plate. Each step starts a thread for each band of rows, and joins them.

use std::{env, thread};

const WIDTH: usize = 600;

fn relax(from: &[f64], band: &mut [f64], first_row: usize) {
    for (at, row) in band.chunks_mut(WIDTH).enumerate() {
        let [above, middle, below] = [0, 1, 2].map(|step| &from[(first_row + at + step - 1) * WIDTH..][..WIDTH]);
        for column in 1..WIDTH - 1 {
            let flow = above[column] + below[column] + middle[column - 1] + middle[column + 1] - 4.0 * middle[column];
            row[column] = middle[column] + flow / (4.0 + middle[column]).sqrt() / 4.0;
        }
    }
}

fn main() {
    let [threads, size] = [1, 2].map(|at| env::args().nth(at).unwrap().parse::<usize>().unwrap());
    let mut plate: Vec<f64> = (0..WIDTH * WIDTH).map(|at| (at * 7919 % 101) as f64).collect();
    let mut next = plate.clone();
    let rows = (WIDTH - 2).div_ceil(threads);
    for _ in 0..10 * size {
        thread::scope(|scope| {
            for (at, band) in next[WIDTH..WIDTH * (WIDTH - 1)].chunks_mut(rows * WIDTH).enumerate() {
                let plate = &plate;
                scope.spawn(move || relax(plate, band, 1 + at * rows));
            }
        });
        std::mem::swap(&mut plate, &mut next);
    }
    println!("{}", plate.iter().sum::<f64>());
}
