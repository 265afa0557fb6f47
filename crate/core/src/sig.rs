//! The encoded signature.

use crate::encode::{MASK, pack_elements, unpack_elements};
use crate::error::{Error, exact};
use crate::params::{C_TILDE_BYTES, C_TILDE_LEN, SIGNATURE_LENGTH};
use crate::poly::Vector;
use crate::poly::form::Centered;

/// 2340 bytes that may be a signature. Only verification looks inside.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature(pub(crate) [u8; SIGNATURE_LENGTH]);

impl Signature {
    /// Wraps 2340 bytes.
    ///
    /// # Errors
    /// If the length is wrong.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        exact("signature", bytes).map(|bytes| Self(*bytes))
    }

    /// The encoding.
    pub fn as_bytes(&self) -> &[u8; SIGNATURE_LENGTH] {
        &self.0
    }

    /// `PackField(c̃) ‖ PackZ(z)`.
    pub(crate) fn encode(c_tilde: &[i32; C_TILDE_LEN], z: &Vector<Centered>) -> Self {
        let mut bytes = [0; SIGNATURE_LENGTH];
        pack_elements(c_tilde, &mut bytes[..C_TILDE_BYTES]);
        MASK.pack(z, &mut bytes[C_TILDE_BYTES..]);
        Self(bytes)
    }

    /// c̃, as 24-bit values that may lie outside the field.
    pub(crate) fn c_tilde(&self) -> [i32; C_TILDE_LEN] {
        unpack_elements(&self.0[..C_TILDE_BYTES])
    }

    /// `z`, which may be too long.
    pub(crate) fn z(&self) -> Vector<Centered> {
        Vector::build(|z| MASK.unpack(&self.0[C_TILDE_BYTES..], z))
    }
}

impl AsRef<[u8]> for Signature {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl TryFrom<&[u8]> for Signature {
    type Error = Error;

    fn try_from(bytes: &[u8]) -> Result<Self, Error> {
        Self::from_bytes(bytes)
    }
}

impl From<[u8; SIGNATURE_LENGTH]> for Signature {
    fn from(bytes: [u8; SIGNATURE_LENGTH]) -> Self {
        Self(bytes)
    }
}

impl From<Signature> for [u8; SIGNATURE_LENGTH] {
    fn from(signature: Signature) -> Self {
        signature.0
    }
}
