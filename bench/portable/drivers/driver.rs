//! What the drivers in Rust share: the choice of input, random numbers and a checksum.

pub struct Driver {
    pub is_training: bool,
    random_state: u64,
    checksum: u64,
}

impl Driver {
    /// Reads the command line, and seeds the random numbers by it.
    pub fn start() -> Driver {
        let is_training = match std::env::args().nth(1).as_deref() {
            Some("measure") => false,
            Some("train") => true,
            _ => panic!("give measure or train"),
        };
        Driver { is_training, random_state: if is_training { 2 } else { 1 }, checksum: 0 }
    }

    pub fn random_below(&mut self, limit: usize) -> usize {
        self.random_state = self.random_state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (((self.random_state >> 32) * limit as u64) >> 32) as usize
    }

    pub fn random_bytes(&mut self, size: usize) -> Vec<u8> {
        (0..size).map(|_| self.random_below(256) as u8).collect()
    }

    /// Some letters are more common than others.
    pub fn random_word(&mut self) -> String {
        let length = 2 + self.random_below(9);
        let letter = |_| {
            let limit = 1 + self.random_below(26);
            b"etaoinshrdlcumwfgypbvkjxqz"[self.random_below(limit)] as char
        };
        (0..length).map(letter).collect()
    }

    pub fn add_number(&mut self, number: u64) {
        self.checksum = (self.checksum ^ (self.checksum >> 29) ^ number).wrapping_mul(0x100000001b3);
    }

    pub fn add_bytes(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.add_number(byte.into()));
    }

    pub fn print_checksum(&self) {
        println!("{:016x}", self.checksum);
    }
}
