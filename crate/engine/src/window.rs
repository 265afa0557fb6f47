//! Where an operation finds its inputs and leaves its output.

use zkdilithium::zk::Witness;
use zkdilithium::{MU_LENGTH, Mu, Signature};

use crate::abi::Refusal;

/// Bytes in the window: enough for the largest output.
pub const LENGTH: usize = size_of::<Witness>().next_multiple_of(16);

/// The window. A word in it is four bytes, low first.
#[repr(C, align(4))]
pub struct Window(pub [u8; LENGTH]);

// The window is read as words in place.
const _: () = assert!(cfg!(target_endian = "little"));

impl Window {
    /// The inputs, to be read in order.
    pub fn inputs(&self) -> Inputs<'_> {
        Inputs(&self.0)
    }

    /// The first `count` words. They are not copied, because they may be secret.
    pub fn words(&self, count: usize) -> &[u32] {
        // SAFETY: the window is aligned for words, and any four bytes are one.
        let words = unsafe { &*(&raw const self.0).cast::<[u32; LENGTH / 4]>() };
        &words[..count]
    }

    /// Writes the output, and returns its length.
    #[inline(never)]
    pub fn put(&mut self, bytes: &[u8]) -> usize {
        self.0[..bytes.len()].copy_from_slice(bytes);
        bytes.len()
    }

    /// Writes lists of words one after another, and returns the length of them all in bytes.
    #[inline(never)]
    pub fn put_words(&mut self, lists: &[&[u32]]) -> usize {
        let mut length = 0;
        for word in lists.iter().copied().flatten() {
            self.0[length..][..4].copy_from_slice(&word.to_le_bytes());
            length += 4;
        }
        length
    }
}

/// The inputs that have not been read yet.
pub struct Inputs<'a>(pub &'a [u8]);

impl<'a> Inputs<'a> {
    pub fn bytes<const LEN: usize>(&mut self) -> &'a [u8; LEN] {
        let (next, rest) = self.0.split_first_chunk().unwrap();
        self.0 = rest;
        next
    }

    /// A byte for the length, and then `LEN` bytes or none.
    pub fn optional<const LEN: usize>(&mut self) -> Result<Option<&'a [u8; LEN]>, Refusal> {
        match usize::from(self.bytes::<1>()[0]) {
            0 => Ok(None),
            length if length == LEN => Ok(Some(self.bytes())),
            _ => Err(Refusal::Misuse),
        }
    }

    pub fn mu(&mut self) -> Result<Mu, Refusal> {
        Mu::from_bytes(self.bytes::<MU_LENGTH>()).map_err(|_| Refusal::InvalidMu)
    }

    #[inline(never)]
    pub fn signed_mu(&mut self) -> Result<(Mu, Signature), Refusal> {
        Ok((self.mu()?, Signature::from(*self.bytes())))
    }
}
