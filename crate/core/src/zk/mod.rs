//! The inputs for a prover of your own. `zkdilithium-proof` has a ready one, for credentials.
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

#[doc(hidden)]
pub mod prover;
mod shake;
mod witness;

use crate::backend::{Backend, dispatch};
use crate::error::{Error, exact};
use crate::keys::VerifyingKey;
use crate::mu::Mu;
use crate::params::{MU_LEN, Q, RATE};
use crate::poseidon::absorb;
use crate::secret::{SHALLOW, wipe_stack_after};
#[doc(hidden)]
pub use shake::Shake;
pub use shake::hash_to_field;
pub use witness::{Polynomial, Witness, witness};

/// The field's modulus q. Every value here lies in `0..MODULUS`.
pub const MODULUS: u32 = Q as u32;
/// Elements in Poseidon's state: 35.
pub const STATE_LENGTH: usize = crate::params::WIDTH;
/// Elements in each of the two halves of a commitment's opening: 12.
pub const OPENING_LENGTH: usize = MU_LEN >> 1;

/// Checks that every value is below q. It reads them all, whatever it finds.
#[inline(never)]
fn check_range(name: &'static str, values: &[u32]) -> Result<(), Error> {
    let outside = values.iter().fold(false, |outside, &x| outside | (x >= MODULUS));
    if outside { Err(Error::OutsideField { name }) } else { Ok(()) }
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
    let state = exact::<_, STATE_LENGTH>("state", state)?;
    check_range("state", state)?;
    Ok(wipe_stack_after::<SHALLOW, _>(|| {
        let state = state.map(u32::cast_signed);
        // Absorbing a zero adds nothing, and permutes.
        dispatch!(backend, l => absorb(l, &state, &[0])).map(i32::cast_unsigned)
    }))
}

/// The commitment to `m` with randomness `r` under `key`: a μ that an issuer can sign blindly.
///
/// # Errors
/// Unless `m` and `r` each have 12 values, all below q.
pub fn commit(key: &VerifyingKey, m: &[u32], r: &[u32]) -> Result<Mu, Error> {
    for (name, half) in [("m", m), ("r", r)] {
        check_range(name, exact::<_, OPENING_LENGTH>(name, half)?)?;
    }
    wipe_stack_after::<SHALLOW, _>(|| {
        let mut opening = [0; MU_LEN];
        opening[..OPENING_LENGTH].copy_from_slice(m);
        opening[OPENING_LENGTH..].copy_from_slice(r);
        commit_to(key, &opening)
    })
}

/// For the bindings: the first 24 elements of `Absorb(KeyState, elements)`.
///
/// The sponge has no padding, so this binds only among lists of one length.
#[doc(hidden)]
pub fn commit_to(key: &VerifyingKey, elements: &[u32]) -> Result<Mu, Error> {
    check_range("elements", elements)?;
    Ok(wipe_stack_after::<SHALLOW, _>(|| {
        let (mut state, mut rest) = (key.public.key_state, elements);
        while !rest.is_empty() {
            let mut block = [0; RATE];
            for (to, from) in block.iter_mut().zip(rest) {
                *to = from.cast_signed();
            }
            state = dispatch!(key.backend, l => absorb(l, &state, &block));
            rest = rest.get(RATE..).unwrap_or_default();
        }
        Mu(*state.first_chunk().unwrap())
    }))
}
