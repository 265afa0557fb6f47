//! SHAKE: one stream through the `shake` crate, or one in each lane for the samplers.

use shake::{ExtendableOutput, Shake256, Update, XofReader};

use crate::kernel::keccak;
use crate::simd::{Lanes, vectorized};

/// Bytes in a block of SHAKE128.
pub const SHAKE128_RATE: usize = 168;
/// Bytes in a block of SHAKE256.
pub const SHAKE256_RATE: usize = 136;

/// Fills `out` with `H(parts[0] ‖ parts[1] ‖ …)`.
#[inline(never)]
pub fn shake256(parts: &[&[u8]], out: &mut [u8]) {
    let mut hasher = Shake256::default();
    for part in parts {
        hasher.update(part);
    }
    hasher.finalize_xof().read(out);
}

/// Fills `out` with the hash of what `hasher` has read so far.
#[inline(never)]
pub fn squeeze(hasher: &Shake256, out: &mut [u8]) {
    hasher.clone().finalize_xof().read(out);
}

/// The streams `SHAKE(seed ‖ le16(nonce))` of several nonces, one in each lane.
pub struct Streams<L: Lanes> {
    l: L,
    state: keccak::State<L>,
}

impl<L: Lanes> Streams<L> {
    /// Lane `i` gets the nonce `first + i·step`. The seed has 32 or 64 bytes.
    #[inline(never)]
    pub fn new(l: L, rate: usize, seed: &[u8], first: u16, step: u16) -> Self {
        const SHAKE_SUFFIX: u64 = 0x1f;
        vectorized!(l, {
            let mut state = [l.words(|_| 0); 25];
            let seed = seed.as_chunks().0;
            for (word, bytes) in state.iter_mut().zip(seed) {
                *word = l.words(|_| u64::from_le_bytes(*bytes));
            }
            state[seed.len()] =
                l.words(|lane| u64::from(first + lane as u16 * step) | SHAKE_SUFFIX << 16);
            state[(rate >> 3) - 1] = l.words(|_| 1 << 63);
            Self { l, state }
        })
    }

    /// Moves every stream to its next block.
    #[inline(always)]
    pub fn advance(&mut self) {
        keccak::permute(self.l, &mut self.state);
    }

    /// Copies the start of a lane's block: a multiple of 8 bytes, up to the rate.
    #[inline(always)]
    pub fn copy_block(&self, lane: usize, out: &mut [u8]) {
        for (bytes, words) in out.as_chunks_mut().0.iter_mut().zip(&self.state) {
            *bytes = self.l.word(words, lane).to_le_bytes();
        }
    }
}
