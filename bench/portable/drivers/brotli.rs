//! Compresses text at three qualities, and expands each result several times.

use brotli::{enc::BrotliEncoderParams, BrotliCompress, BrotliDecompress};
use portable::Driver;

fn main() {
    let mut driver = Driver::start();
    let (size, word_count) = if driver.is_training { (800_000, 3000) } else { (2_000_000, 8000) };
    let words: Vec<String> = (0..word_count).map(|_| driver.random_word() + " ").collect();
    let mut text = Vec::new();
    while text.len() < size {
        let limit = word_count >> driver.random_below(10);
        text.extend(words[driver.random_below(limit)].bytes());
    }
    for quality in [2, 5, 9] {
        let settings = BrotliEncoderParams { quality, lgwin: 18, ..Default::default() };
        let (mut packed, mut unpacked) = (Vec::new(), Vec::new());
        BrotliCompress(&mut &text[..], &mut packed, &settings).unwrap();
        for _ in 0..8 {
            unpacked.clear();
            BrotliDecompress(&mut &packed[..], &mut unpacked).unwrap();
        }
        assert!(unpacked == text);
        driver.add_bytes(&packed);
    }
    driver.print_checksum();
}
