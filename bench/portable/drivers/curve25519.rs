//! Agrees on keys with X25519, and does the arithmetic of checking a signature. The limbs' products are `u128`.

use curve25519_dalek::{EdwardsPoint, Scalar};
use portable::Driver;

fn random_scalar(driver: &mut Driver) -> Scalar {
    Scalar::from_bytes_mod_order_wide(&driver.random_bytes(64).try_into().unwrap())
}

fn main() {
    let mut driver = Driver::start();
    for _ in 0..if driver.is_training { 1500 } else { 5000 } {
        let (secret, other) = (random_scalar(&mut driver), random_scalar(&mut driver));
        let public = EdwardsPoint::mul_base(&secret);
        driver.add_bytes((public.to_montgomery() * other).as_bytes());
        let sum = EdwardsPoint::vartime_double_scalar_mul_basepoint(&other, &public, &(secret * other));
        driver.add_bytes(sum.compress().as_bytes());
    }
    driver.print_checksum();
}
