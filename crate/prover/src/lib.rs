//! The prover and the verifier as a wasm module. `js/credentials/prover/` is the other side.
//!
//! Only bytes and numbers cross the boundary, because the glue for strings needs a `TextDecoder`,
//! which some runtimes lack.

#![cfg(target_arch = "wasm32")]

use wasm_bindgen::prelude::wasm_bindgen;
use zkdilithium_proof::binding::{self, Terms};
use zkdilithium_proof::{Error, WipingAllocator};

/// The glue puts each argument on the heap, so this wipes those too.
#[global_allocator]
static ALLOCATOR: WipingAllocator = WipingAllocator;

/// Why a call gave no answer. `crate/node` uses the same numbers.
#[wasm_bindgen]
pub enum Refusal {
    /// The presentation does not decode.
    Malformed = 1,
    /// The proof, given or just made, does not verify.
    InvalidProof = 2,
    /// The caller passed something that it should have refused.
    BadArgument = 3,
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        match error {
            Error::MalformedPresentation => Self::Malformed,
            Error::InvalidProof | Error::ProofFailed => Self::InvalidProof,
            _ => Self::BadArgument,
        }
    }
}

/// Makes a presentation from an encoded credential and 32 fresh bytes.
#[wasm_bindgen]
#[allow(clippy::too_many_arguments, reason = "a struct would need glue for JavaScript objects")]
pub fn present(
    credential: &[u8],
    counter: u32,
    seed: &[u8],
    audience: &[u8],
    nonce: &[u8],
    rules: &[u32],
    scope: Option<Vec<u8>>,
    limit: u32,
) -> Result<Vec<u8>, Refusal> {
    let seed = seed.try_into().map_err(|_| Refusal::BadArgument)?;
    let terms = Terms { audience, nonce, rules, scope: scope.as_deref(), limit };
    Ok(binding::present(credential, &terms, counter, seed)?)
}

/// Checks a presentation, and returns its tag and then its shown values.
#[wasm_bindgen]
pub fn verify(
    presentation: &[u8],
    info: &[u8],
    audience: &[u8],
    nonce: &[u8],
    rules: &[u32],
    scope: Option<Vec<u8>>,
    limit: u32,
) -> Result<Vec<u8>, Refusal> {
    let terms = Terms { audience, nonce, rules, scope: scope.as_deref(), limit };
    Ok(binding::verify(presentation, info, &terms)?)
}
