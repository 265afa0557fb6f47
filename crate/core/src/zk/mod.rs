//! The inputs for a proof of possession of a signature. This crate makes no proof itself.
//!
//! ```
//! use zkdilithium::{SigningKey, zk};
//!
//! let issuer = SigningKey::from_seed(&[7; 32]);
//! let key = issuer.verifying_key();
//! let mu = zk::commit(key, &[1; 12], &zk::hash_to_field(b"a secret blind"))?;
//! let signature = issuer.sign_mu(&mu, None)?;
//! let witness = zk::witness(key, &signature, &mu)?;
//! assert!(witness.w.as_flattened().iter().all(|&x| x < zk::MODULUS));
//! # Ok::<(), zkdilithium::Error>(())
//! ```

mod witness;

use shake::{ExtendableOutput, Shake256, Update, XofReader};

use crate::backend::{Backend, dispatch};
use crate::error::{Error, exact};
use crate::keys::VerifyingKey;
use crate::mu::Mu;
use crate::params::{MU_LEN, Q};
use crate::poseidon::absorb;
use crate::sample::CANDIDATE_MASK;
pub use witness::{Polynomial, Witness, witness};

/// The field's modulus q. Every value here lies in `0..MODULUS`.
pub const MODULUS: u32 = Q as u32;
/// Elements in Poseidon's state: 35.
pub const STATE_LENGTH: usize = crate::params::WIDTH;
/// Elements in each of the two halves of a commitment's opening: 12.
pub const OPENING_LENGTH: usize = MU_LEN >> 1;

/// Checks the length of a list, and that every value is below q.
fn elements<const LEN: usize>(name: &'static str, values: &[u32]) -> Result<[i32; LEN], Error> {
    let values = exact::<_, LEN>(name, values)?;
    if values.iter().fold(false, |outside, &x| outside | (x >= MODULUS)) {
        return Err(Error::OutsideField { name });
    }
    Ok(values.map(u32::cast_signed))
}

/// One Poseidon permutation.
///
/// # Errors
/// Unless `state` has 35 values, all below q.
pub fn poseidon(state: &[u32]) -> Result<[u32; STATE_LENGTH], Error> {
    poseidon_on(Backend::best(), state)
}

/// [`poseidon`], on a chosen back end.
pub(crate) fn poseidon_on(backend: Backend, state: &[u32]) -> Result<[u32; STATE_LENGTH], Error> {
    let state = elements("state", state)?;
    // Absorbing a zero adds nothing, and permutes.
    Ok(dispatch!(backend, l => absorb(l, &state, &[0])).map(i32::cast_unsigned))
}

/// The commitment to `m` with randomness `r` under `key`: a μ that an issuer can sign blindly.
///
/// # Errors
/// Unless `m` and `r` each have 12 values, all below q.
pub fn commit(key: &VerifyingKey, m: &[u32], r: &[u32]) -> Result<Mu, Error> {
    let opening = [elements::<OPENING_LENGTH>("m", m)?, elements("r", r)?];
    let state =
        dispatch!(key.backend, l => absorb(l, &key.public.key_state, opening.as_flattened()));
    Ok(Mu(*state.first_chunk().unwrap()))
}

/// 12 uniform elements from SHAKE256 of `input`, as tokens derive `m` and `r`.
///
/// Its time depends only on the candidates that it drops, which say nothing about those it keeps.
pub fn hash_to_field(input: &[u8]) -> [u32; OPENING_LENGTH] {
    let mut stream = Shake256::default().chain(input).finalize_xof();
    let (mut out, mut count) = ([0; _], 0);
    while count < OPENING_LENGTH {
        let mut bytes = [0; 4];
        stream.read(&mut bytes[..3]);
        out[count] = u32::from_le_bytes(bytes) & CANDIDATE_MASK.cast_unsigned();
        count += usize::from(out[count] < MODULUS);
    }
    out
}
