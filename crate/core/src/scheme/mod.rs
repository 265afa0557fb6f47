//! Key generation, signing and verification, over any lanes. See `docs/scheme.md`.

mod attempts;
pub mod keygen;
pub mod sign;
pub mod sign_batch;
pub mod verify;

use crate::poly::form::Canonical;
use crate::poly::{Matrix, SmallVector, Vector};
use crate::poseidon::State;

/// A public key, expanded. Only integers and no padding: the bindings store it as bytes.
#[derive(Clone)]
#[repr(C)]
pub struct Public {
    pub a: Matrix,
    pub t: Vector<Canonical>,
    pub rho: [u8; 32],
    pub tr: [u8; 32],
    pub key_state: State,
}

/// The secret part of a key, expanded. Only integers and no padding, likewise.
#[derive(Clone)]
#[repr(C)]
pub struct Secret {
    pub s1: SmallVector,
    pub s2: SmallVector,
    /// `K`.
    pub key: [u8; 32],
}

impl Public {
    /// Room for a key. Keys are built in place, because each move would leave a copy behind.
    pub const BLANK: Self =
        Self { a: Matrix::ZERO, t: Vector::ZERO, rho: [0; _], tr: [0; _], key_state: [0; _] };
}

impl Secret {
    /// Room for a key.
    pub const BLANK: Self = Self { s1: SmallVector([0; _]), s2: SmallVector([0; _]), key: [0; _] };
}
