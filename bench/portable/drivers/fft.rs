//! Convolves signals of small integers by Fourier transforms. The results are rounded, so that the last bit of a
//! library's sine does not show.

use portable::Driver;
use rustfft::{num_complex::Complex64, FftPlannerScalar};

fn main() {
    let mut driver = Driver::start();
    let (lengths, rounds) = if driver.is_training { ([2048, 1800, 1013], 300) } else { ([4096, 3000, 1009], 3500) };
    let mut planner = FftPlannerScalar::new();
    for length in lengths {
        let (forward, inverse) = (planner.plan_fft_forward(length), planner.plan_fft_inverse(length));
        let mut scratch = vec![Complex64::default(); forward.get_inplace_scratch_len()];
        let mut signal: Vec<Complex64> = (0..length).map(|_| (driver.random_below(100) as f64).into()).collect();
        let mut filter = signal.clone();
        forward.process_with_scratch(&mut filter, &mut scratch);
        for _ in 0..rounds {
            signal[driver.random_below(length)].re += 1.0;
            let mut work = signal.clone();
            forward.process_with_scratch(&mut work, &mut scratch);
            work.iter_mut().zip(&filter).for_each(|(value, factor)| *value *= factor);
            inverse.process_with_scratch(&mut work, &mut scratch);
            for value in work.iter().step_by(64) {
                driver.add_number((value.re / length as f64 + 0.5) as u64);
            }
        }
    }
    driver.print_checksum();
}
