//! The memory that JavaScript and the engine share.

use core::mem::offset_of;
use core::ops::Range;

use zkdilithium::zk::Shake;
use zkdilithium::{MessageHasher, MuHasher, SigningKey, VerifyingKey};

use crate::abi::Part;
use crate::window::Window;

/// A hash that takes several operations. All-zero bytes are `None`.
#[repr(u32)]
#[expect(clippy::large_enum_variant, reason = "there is no heap, and only one value")]
pub(crate) enum Hasher {
    #[expect(dead_code, reason = "JavaScript makes it, by wiping the hasher")]
    None = 0,
    ForMu(MuHasher),
    ForSigning(MessageHasher),
    Shake(Shake),
}

/// Everything that one operation leaves for the next.
///
/// JavaScript keeps an expanded key, or the hasher of a stream, as a copy of these bytes, and
/// copies it back for each call.
#[repr(C, align(8))]
pub struct Workspace {
    pub(crate) window: Window,
    pub(crate) key: SigningKey,
    pub(crate) hasher: Hasher,
}

impl Workspace {
    /// Views `bytes` as a workspace, if their size and alignment fit.
    ///
    /// # Safety
    /// [`Part::Hasher`] must be all zeros, or hold what an operation of this build left there.
    pub unsafe fn from_bytes(bytes: &mut [u8]) -> Option<&mut Self> {
        let pointer = bytes.as_mut_ptr().cast::<Self>();
        // SAFETY: the memory fits, the caller vouches for the hasher, and `SigningKey` is `repr(C)`
        // with nothing but integers in it.
        (bytes.len() == size_of::<Self>() && pointer.is_aligned()).then(|| unsafe { &mut *pointer })
    }

    /// The bytes that a part takes.
    pub(crate) fn place_of(part: Part) -> Range<usize> {
        let (public, hasher) = (offset_of!(Self, key), offset_of!(Self, hasher));
        let secret = public + size_of::<VerifyingKey>();
        match part {
            Part::Window => 0..size_of::<Window>(),
            Part::Public => public..secret,
            Part::Secret => secret..public + size_of::<SigningKey>(),
            Part::Hasher => hasher..hasher + size_of::<Hasher>(),
        }
    }

    /// Replaces the public part of the key.
    pub(crate) fn set_public(&mut self, key: VerifyingKey) {
        // SAFETY: `SigningKey` is `repr(C)`, and its first field is its `VerifyingKey`.
        unsafe { (&raw mut self.key).cast::<VerifyingKey>().write(key) }
    }
}
