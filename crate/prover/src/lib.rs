//! The prover and the verifier as a wasm module. `js/credentials/prover/` is the other side.
//!
//! Only bytes and numbers cross the boundary, because the glue for strings needs a `TextDecoder`,
//! which some runtimes lack.

#![cfg(target_arch = "wasm32")]

use wasm_bindgen::prelude::wasm_bindgen;
use zkdilithium_proof::Error;
use zkdilithium_proof::binding::{self, Zeroizing};

/// Why a call gave no answer. `crate/node` uses the same numbers.
#[wasm_bindgen]
pub enum Refusal {
    /// The presentation does not decode.
    Malformed = 1,
    /// The proof, given or just made, does not verify.
    InvalidProof = 2,
    /// The caller passed something that it should have refused.
    BadArgument = 3,
    /// The presentation is in another format.
    UnsupportedFormat = 4,
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        match error {
            Error::MalformedPresentation => Self::Malformed,
            Error::InvalidProof | Error::ProofFailed => Self::InvalidProof,
            Error::UnsupportedFormat => Self::UnsupportedFormat,
            _ => Self::BadArgument,
        }
    }
}

/// Makes a presentation from an encoded credential and 32 fresh bytes.
/// The glue has copied both to the heap, so they are taken by value and wiped.
#[wasm_bindgen]
pub fn present(
    credential: Vec<u8>,
    policy: &[u8],
    counter: u32,
    seed: Vec<u8>,
) -> Result<Vec<u8>, Refusal> {
    let (credential, seed) = (Zeroizing::new(credential), Zeroizing::new(seed));
    let seed = seed.as_array().ok_or(Refusal::BadArgument)?;
    Ok(binding::present(&credential, policy, counter, seed)?)
}

/// Checks a presentation, and returns its tag and then its shown values.
#[wasm_bindgen]
pub fn verify(presentation: &[u8], info: &[u8], policy: &[u8]) -> Result<Vec<u8>, Refusal> {
    Ok(binding::verify(presentation, info, policy)?)
}
