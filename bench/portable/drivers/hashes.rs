//! Hashes random bytes with five functions whose rounds are long and straight.

use portable::Driver;
use sha2::Digest;

fn hash<Function: Digest>(driver: &mut Driver, bytes: &[u8], rounds: usize) {
    for round in 0..rounds {
        driver.add_bytes(&Function::digest(&bytes[round..]));
    }
}

fn main() {
    let mut driver = Driver::start();
    let bytes = driver.random_bytes(if driver.is_training { 30_000 } else { 100_000 });
    hash::<sha2::Sha256>(&mut driver, &bytes, 500);
    hash::<sha2::Sha512>(&mut driver, &bytes, 750);
    hash::<sha3::Sha3_256>(&mut driver, &bytes, 550);
    hash::<blake2::Blake2b512>(&mut driver, &bytes, 1000);
    hash::<blake2::Blake2s256>(&mut driver, &bytes, 600);
    driver.print_checksum();
}
