//! SHAKE: one stream through the `shake` crate, or one in each lane for the samplers.

use shake::{ExtendableOutput, Shake256, Update, XofReader};

use crate::kernel::keccak;
use crate::simd::{Lanes, MAX_LANES, vectorized};

/// Bytes in a block of SHAKE128.
pub const SHAKE128_RATE: usize = 168;
/// Bytes in a block of SHAKE256.
pub const SHAKE256_RATE: usize = 136;

/// What follows the input in its last block, and the last word of that block.
const SHAKE_SUFFIX: u64 = 0x1f;
const PADDING_END: u64 = 1 << 63;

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
    /// Kept here, because in wasm to clear it for each permutation is a call into the engine.
    room: keccak::State<L>,
}

impl<L: Lanes> Streams<L> {
    /// Lane `i` gets `nonces[i]`. The seed has 32 or 64 bytes.
    #[inline(never)]
    pub fn new(l: L, rate: usize, seed: &[u8], nonces: [u16; MAX_LANES]) -> Self {
        vectorized!(l, {
            let mut state = [l.words(|_| 0); 25];
            let seed = seed.as_chunks().0;
            for (word, bytes) in state.iter_mut().zip(seed) {
                *word = l.words(|_| u64::from_le_bytes(*bytes));
            }
            state[seed.len()] = l.words(|lane| u64::from(nonces[lane]) | SHAKE_SUFFIX << 16);
            state[(rate >> 3) - 1] = l.words(|_| PADDING_END);
            Self { l, state, room: state }
        })
    }

    /// Moves every stream to its next block.
    #[inline(always)]
    pub fn advance(&mut self) {
        keccak::permute(self.l, &mut self.state, &mut self.room);
    }

    /// [`advance`](Self::advance), with the last lane given to `passenger` unless that is done.
    #[inline(always)]
    pub fn advance_with(&mut self, passenger: &mut Passenger) {
        if !passenger.absorb_block() {
            return self.advance();
        }
        let (l, last) = (self.l, L::COUNT - 1);
        for (words, &word) in self.state.iter_mut().zip(&passenger.state) {
            *words = l.words(|lane| if lane == last { word } else { l.word(words, lane) });
        }
        self.advance();
        for (words, word) in self.state.iter().zip(&mut passenger.state) {
            *word = l.word(words, last);
        }
    }

    /// Copies the start of a lane's block: a multiple of 8 bytes, up to the rate.
    #[inline(always)]
    pub fn copy_block(&self, lane: usize, out: &mut [u8]) {
        for (bytes, words) in out.as_chunks_mut().0.iter_mut().zip(&self.state) {
            *bytes = self.l.word(words, lane).to_le_bytes();
        }
    }
}

/// A SHAKE256 hash that takes its permutations in a lane of some [`Streams`].
///
/// One long hash fills only one lane, so beside other work it costs a fraction of what it does alone.
pub struct Passenger<'a> {
    /// The words not yet absorbed, or `None` once the padding is in too.
    rest: Option<&'a [[u8; 8]]>,
    state: [u64; 25],
}

impl<'a> Passenger<'a> {
    /// No hash, and so no lane.
    pub const NONE: Self = Self { rest: None, state: [0; _] };

    /// The hash of `input`, whose length is a multiple of 8.
    pub fn new<const LEN: usize>(input: &'a [u8; LEN]) -> Self {
        const { assert!(LEN.is_multiple_of(8)) };
        Self { rest: Some(input.as_chunks().0), ..Self::NONE }
    }

    /// Whether it needs no more permutations.
    pub fn is_done(&self) -> bool {
        self.rest.is_none()
    }

    /// The first 32 bytes of the hash.
    pub fn digest(&self) -> [u8; 32] {
        assert!(self.is_done());
        core::array::from_fn(|i| self.state[i >> 3].to_le_bytes()[i & 7])
    }

    /// Adds the next block to the state, or returns `false` if there is none.
    fn absorb_block(&mut self) -> bool {
        const WORDS: usize = SHAKE256_RATE >> 3;
        let Some(rest) = self.rest else { return false };
        for (word, bytes) in self.state[..WORDS].iter_mut().zip(rest) {
            *word ^= u64::from_le_bytes(*bytes);
        }
        self.rest = rest.get(WORDS..);
        if self.is_done() {
            self.state[rest.len()] ^= SHAKE_SUFFIX;
            self.state[WORDS - 1] ^= PADDING_END;
        }
        true
    }
}
