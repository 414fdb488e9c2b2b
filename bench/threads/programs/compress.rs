// Compresses blocks of text on all threads, expands them again, and prints a digest of the packed stream.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::{env, thread};

const BLOCK_BYTES: usize = 1 << 17;
const WINDOW: usize = 1 << 15;
const LEAST_MATCH: usize = 4;
const MOST_MATCH: usize = 127 + LEAST_MATCH;
const MOST_PROBES: usize = 48;

fn text(block: usize) -> Vec<u8> {
    let syllables = ["an", "the", "ing", "ka", "lo", "ster", "mi", "ver", "ou", "pre", "tion", " ", " ", ", ", "el", "sh"];
    let mut state = (block as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mut bytes = Vec::new();
    while bytes.len() < BLOCK_BYTES {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
        bytes.extend(syllables[(state >> 60) as usize].bytes());
    }
    bytes
}

/// A byte below 128 stands for itself. Another gives a match's length, and two more its distance.
fn pack(input: &[u8]) -> Vec<u8> {
    let mut newest = vec![usize::MAX; 1 << 14];
    let mut earlier = vec![usize::MAX; input.len()];
    let mut output = Vec::new();
    let mut done = 0;
    for at in 0..input.len() {
        if let Some(word) = input.get(at..at + LEAST_MATCH) {
            let slot = (u32::from_le_bytes(word.try_into().unwrap()).wrapping_mul(2654435761) >> 18) as usize;
            earlier[at] = std::mem::replace(&mut newest[slot], at);
        }
        if at < done {
            continue;
        }
        let (mut length, mut distance, mut candidate) = (0, 0, earlier[at]);
        for _ in 0..MOST_PROBES {
            if candidate == usize::MAX || at - candidate > WINDOW {
                break;
            }
            let same = input[at..].iter().zip(&input[candidate..]).take(MOST_MATCH).take_while(|(a, b)| a == b).count();
            if same > length {
                (length, distance) = (same, at - candidate);
            }
            candidate = earlier[candidate];
        }
        if length < LEAST_MATCH {
            output.push(input[at]);
        } else {
            output.extend([(128 + length - LEAST_MATCH) as u8, distance as u8, (distance >> 8) as u8]);
            done = at + length;
        }
    }
    output
}

fn unpack(packed: &[u8]) -> Vec<u8> {
    let mut output = Vec::new();
    let mut bytes = packed.iter().map(|&byte| byte as usize);
    while let Some(code) = bytes.next() {
        if code < 128 {
            output.push(code as u8);
            continue;
        }
        let distance = bytes.next().unwrap() | bytes.next().unwrap() << 8;
        for _ in 0..code - 128 + LEAST_MATCH {
            output.push(output[output.len() - distance]);
        }
    }
    output
}

fn main() {
    let [threads, size] = [1, 2].map(|at| env::args().nth(at).unwrap().parse::<usize>().unwrap());
    let next = AtomicUsize::new(0);
    let (sender, receiver) = mpsc::channel();
    thread::scope(|scope| {
        for _ in 0..threads {
            let (sender, next) = (sender.clone(), &next);
            scope.spawn(move || loop {
                let block = next.fetch_add(1, Ordering::Relaxed);
                if block >= 4 * size {
                    break;
                }
                let input = text(block);
                let packed = pack(&input);
                assert!(unpack(&packed) == input);
                sender.send((block, packed)).unwrap();
            });
        }
    });
    drop(sender);
    let stream: Vec<u8> = receiver.iter().collect::<BTreeMap<_, _>>().into_values().flatten().collect();
    let digest = stream.iter().fold(0u64, |sum, &byte| (sum ^ byte as u64).wrapping_mul(0x100_0000_01b3));
    println!("{} bytes, {digest:x}", stream.len());
}
