//! Fiat–Shamir, proofs of work and random streams, all on keyed BLAKE3.

use super::hashing::{BATCH, Digest, hash_each};
use super::parameters::DOMAIN;
use crate::field::{E, Ext, F, Q};
use crate::secret::{declassify, is_below};

// The first byte of whatever is hashed under the state, which keeps the three uses apart.
const MESSAGE: u8 = 0;
const WORK: u8 = 1;
const CHALLENGES: u8 = 2;

/// The answer to a demand for work.
pub type Nonce = [u8; 4];

/// A chain of hashes. Each is keyed by the one before, and the first is the statement's.
#[derive(Clone)]
pub struct Transcript(Digest);

impl Transcript {
    /// Starts from the hash of a statement.
    pub fn new(statement: &Digest) -> Self {
        Self(*statement)
    }

    /// Takes in a message of the prover.
    pub fn absorb(&mut self, message: &[u8]) {
        self.0 =
            blake3::Hasher::new_keyed(&self.0).update(&[MESSAGE]).update(message).finalize().into();
    }

    /// Takes in a nonce, and tells whether the new state starts with `bits` zero bits.
    pub fn check_work(&mut self, nonce: Nonce, bits: u32) -> bool {
        self.0 = blake3::keyed_hash(&self.0, &work_block(nonce)).into();
        starts_with_zeros(&self.0, bits)
    }

    /// Finds the first nonce that [`Transcript::check_work`] accepts, and takes it in.
    pub fn work(&mut self, bits: u32) -> Nonce {
        let (mut blocks, mut states) = ([work_block([0; 4]); BATCH], [Digest::default(); BATCH]);
        for first in (0..=u32::MAX).step_by(BATCH) {
            for (block, nonce) in blocks.iter_mut().zip(first..=u32::MAX) {
                block[4..8].copy_from_slice(&nonce.to_le_bytes());
            }
            hash_each(&self.0, &blocks, &mut states);
            if let Some(found) = states.iter().position(|state| starts_with_zeros(state, bits)) {
                self.0 = states[found];
                return (first + found as u32).to_le_bytes();
            }
        }
        unreachable!("one of 2³² nonces has a few zero bits");
    }

    /// The verifier's challenges at this point.
    pub fn challenges(&self) -> Stream {
        Stream::new(&self.0, &[CHALLENGES])
    }
}

/// A nonce fills a whole block, because only such messages can be hashed several at once.
fn work_block(nonce: Nonce) -> [u8; blake3::BLOCK_LEN] {
    let mut block = [0; _];
    block[0] = WORK;
    block[4..8].copy_from_slice(&nonce);
    block
}

fn starts_with_zeros(state: &Digest, bits: u32) -> bool {
    u32::from_le_bytes(*state.first_chunk().unwrap()).trailing_zeros() >= bits
}

/// Uniform values from BLAKE3's extended output, which is read three bytes at a time.
pub struct Stream {
    source: blake3::OutputReader,
    buffer: [[u8; 3]; blake3::BLOCK_LEN],
    used: usize,
}

impl Stream {
    /// The stream for a key and a label.
    pub fn new(key: &Digest, label: &[u8]) -> Self {
        let source = blake3::Hasher::new_keyed(key).update(label).finalize_xof();
        Self { source, buffer: [[0; 3]; _], used: blake3::BLOCK_LEN }
    }

    fn draw_number(&mut self) -> u32 {
        if self.used == self.buffer.len() {
            self.source.fill(self.buffer.as_flattened_mut());
            self.used = 0;
        }
        let [low, middle, high] = self.buffer[self.used];
        self.used += 1;
        u32::from_le_bytes([low, middle, high, 0])
    }

    /// An element of Z_q.
    pub fn draw(&mut self) -> F {
        loop {
            let candidate = self.draw_number() & (Q.next_power_of_two() - 1);
            // Which candidates are dropped says nothing about those that are kept.
            if declassify(is_below(candidate.cast_signed(), Q.cast_signed())) == 1 {
                return F::new(candidate);
            }
        }
    }

    /// An element of the extension.
    pub fn draw_extension(&mut self) -> E {
        Ext(core::array::from_fn(|_| self.draw()))
    }

    /// Distinct positions of leaves, in ascending order.
    pub fn draw_positions(&mut self, count: usize) -> Vec<usize> {
        let mut positions = Vec::with_capacity(count);
        while positions.len() < count {
            let position = self.draw_number() as usize % DOMAIN;
            if let Err(at) = positions.binary_search(&position) {
                positions.insert(at, position);
            }
        }
        positions
    }
}
