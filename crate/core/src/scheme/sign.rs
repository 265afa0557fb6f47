//! `Sign`, in the symbols of `docs/scheme.md`.
//!
//! An attempt has three steps: commit to a mask, hash the commitment to a challenge, and respond.
//! The hash is nine tenths of the work, and costs least when several attempts go through it
//! together. [`Attempts`] arranges that, and this file need not know.

use core::ops::RangeInclusive;

use super::attempts::{Attempt, Attempts, Commitment, after_mu};
use super::{Public, Secret};
use crate::error::Error;
use crate::mu::Mu;
use crate::params::{BETA, GAMMA1, GAMMA2, RANK};
use crate::rounding::{high, low};
use crate::sample::expand_mask;
use crate::secret::{declassify, declassify_in_place};
use crate::sig::Signature;
use crate::simd::Lanes;

/// Every κ whose four nonces fit in 16 bits.
pub const KAPPAS: RangeInclusive<u16> = 0..=u16::MAX - 3;

/// The signature of the first accepted attempt. `kappas` starts at a multiple of 16.
#[inline(never)]
pub fn sign<L: Lanes>(
    l: L,
    (public, secret): (&Public, &Secret),
    mu: &Mu,
    rho_prime: &[u8; 64],
    kappas: RangeInclusive<u16>,
) -> Result<Signature, Error> {
    let mut attempts = Attempts::new(after_mu(l, mu));
    for kappa in kappas.step_by(RANK) {
        let attempt = attempts.at(l, kappa, |kappa, commitment| {
            commit(l, public, rho_prime, kappa, commitment);
        });
        if let Some(signature) = respond(l, secret, attempt) {
            return Ok(signature);
        }
    }
    Err(Error::AttemptsExhausted)
}

/// Draws the mask of attempt κ, and commits to it.
#[inline(never)]
pub fn commit<L: Lanes>(
    l: L,
    public: &Public,
    rho_prime: &[u8; 64],
    kappa: u16,
    out: &mut Commitment,
) {
    let Commitment { y, w, w1 } = out;
    expand_mask(l, rho_prime, kappa, y);
    w.overwrite(|w| public.a.times_into(l, y, w));
    *w1 = high(l, w);
}

/// The signature `(c̃, z)`, or `None` if the attempt is rejected.
#[inline(never)]
pub fn respond<L: Lanes>(l: L, secret: &Secret, attempt: Attempt) -> Option<Signature> {
    let Attempt { commitment: Commitment { y, w, .. }, c_tilde, c } = attempt;
    let c = c?;
    let cs1 = secret.s1.times(l, &c);
    let cs2 = secret.s2.times(l, &c);
    let mut z = y.plus(l, &cs1);
    let r0 = low(l, &w.minus(l, &cs2));

    // `&` always evaluates both sides, so the time does not tell which check failed.
    let accepted = z.is_shorter_than(l, GAMMA1 - BETA) & r0.is_shorter_than(l, GAMMA2 - BETA);
    // Public: the chance of rejection does not depend on the key.
    if !declassify(accepted) {
        return None;
    }
    // Public: an accepted `z` is part of the signature.
    declassify_in_place(&mut z);
    Some(Signature::encode(c_tilde, &z))
}
