//! SHAKE256 of a secret input, read as field elements or as a seed.

use shake::{ExtendableOutput, Shake256, Update, XofReader};

use super::{MODULUS, OPENING_LENGTH};
use crate::sample::CANDIDATE_MASK;
use crate::secret::{SHALLOW, wipe_stack_after};
use crate::xof::squeeze;

/// For the bindings: SHAKE256 of an input that arrives in pieces. Each method clears its stack.
#[doc(hidden)]
#[derive(Default)]
pub struct Shake(Shake256);

impl Shake {
    /// Reads the next piece, of any length.
    pub fn update(&mut self, piece: &[u8]) {
        wipe_stack_after::<SHALLOW, _>(|| self.0.update(piece));
    }

    /// The first 32 bytes of output.
    pub fn bytes(&self) -> [u8; 32] {
        let mut bytes = [0; _];
        wipe_stack_after::<SHALLOW, _>(|| squeeze(&self.0, &mut bytes));
        bytes
    }

    /// [`hash_to_field`] of all that has been read.
    pub fn elements(&self) -> [u32; OPENING_LENGTH] {
        wipe_stack_after::<SHALLOW, _>(|| elements_of(self.0.clone()))
    }
}

/// 12 uniform elements from SHAKE256 of `input`, as tokens derive `m` and `r`.
///
/// Its time depends only on the candidates that it drops, which say nothing about those it keeps.
pub fn hash_to_field(input: &[u8]) -> [u32; OPENING_LENGTH] {
    wipe_stack_after::<SHALLOW, _>(|| elements_of(Shake256::default().chain(input)))
}

fn elements_of(hasher: Shake256) -> [u32; OPENING_LENGTH] {
    let mut stream = hasher.finalize_xof();
    let (mut out, mut count) = ([0; _], 0);
    while count < OPENING_LENGTH {
        let mut bytes = [0; 4];
        stream.read(&mut bytes[..3]);
        out[count] = u32::from_le_bytes(bytes) & CANDIDATE_MASK.cast_unsigned();
        count += usize::from(out[count] < MODULUS);
    }
    out
}
