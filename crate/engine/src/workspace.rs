//! The memory that JavaScript and the engine share.

use zkdilithium::zk::Witness;
use zkdilithium::{SigningKey, VerifyingKey};

/// Bytes in the window: enough for the largest output.
pub const WINDOW: usize = size_of::<Witness>().next_multiple_of(16);

/// Inputs, outputs and the current key. Any bytes are a valid value.
///
/// JavaScript keeps an expanded key as a copy of these bytes, and copies it back for each call.
#[repr(C, align(8))]
pub struct Workspace {
    pub(crate) window: [u8; WINDOW],
    pub(crate) key: SigningKey,
}

impl Workspace {
    /// Views `bytes` as a workspace, if their size and alignment fit.
    pub fn from_bytes(bytes: &mut [u8]) -> Option<&mut Self> {
        let pointer = bytes.as_mut_ptr().cast::<Self>();
        // SAFETY: the memory fits, and `SigningKey` is `repr(C)` with nothing but integers in it.
        (bytes.len() == size_of::<Self>() && pointer.is_aligned()).then(|| unsafe { &mut *pointer })
    }

    /// Replaces the public part of the key.
    pub(crate) fn set_public(&mut self, key: VerifyingKey) {
        // SAFETY: `SigningKey` is `repr(C)`, and its first field is its `VerifyingKey`.
        unsafe { (&raw mut self.key).cast::<VerifyingKey>().write(key) }
    }

    /// The first `LEN` little-endian words of the window.
    pub(crate) fn words<const LEN: usize>(&self) -> [u32; LEN] {
        core::array::from_fn(|i| u32::from_le_bytes(self.window.as_chunks().0[i]))
    }

    /// Writes lists of words to the window, one after another.
    #[inline(never)]
    pub(crate) fn put_words(&mut self, lists: &[&[u32]]) {
        let words = lists.iter().copied().flatten();
        for (bytes, word) in self.window.as_chunks_mut().0.iter_mut().zip(words) {
            *bytes = word.to_le_bytes();
        }
    }

    /// Writes `bytes` to the window.
    pub(crate) fn put(&mut self, bytes: &[u8]) {
        self.window[..bytes.len()].copy_from_slice(bytes);
    }

    /// `LEN` bytes of the window, from `at`.
    pub(crate) fn get<const LEN: usize>(&self, at: usize) -> &[u8; LEN] {
        self.window[at..].first_chunk().unwrap()
    }
}
