//! The message representative μ.

use crate::encode::{in_field, pack_elements, unpack_elements};
use crate::error::{Error, exact};
use crate::params::{MU_LEN, MU_LENGTH};

/// What a signature really signs: the hash of a public key and a message, or a commitment.
///
/// It comes from [`VerifyingKey::mu`](crate::VerifyingKey::mu) or [`zk::commit`](crate::zk::commit).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mu(pub(crate) [i32; MU_LEN]);

impl Mu {
    /// Reads 72 bytes.
    ///
    /// # Errors
    /// If the length is wrong, or a value is not below q.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let elements = unpack_elements(exact::<_, MU_LENGTH>("mu", bytes)?);
        in_field(&elements).then_some(Self(elements)).ok_or(Error::OutsideField { name: "mu" })
    }

    /// The 72-byte encoding.
    #[inline(never)]
    pub fn to_bytes(&self) -> [u8; MU_LENGTH] {
        let mut bytes = [0; _];
        pack_elements(&self.0, &mut bytes);
        bytes
    }
}
