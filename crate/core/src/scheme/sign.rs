//! The signing loop. Consecutive attempts are hashed side by side, one in each lane.

use core::ops::RangeInclusive;

use super::{Public, Secret};
use crate::ball::sample_in_ball;
use crate::encode::{MASK, pack_elements};
use crate::error::Error;
use crate::field::canonical;
use crate::hash::challenge;
use crate::kernel::layout::Batch;
use crate::kernel::sparse::Challenge;
use crate::mu::Mu;
use crate::params::{BETA, C_TILDE_BYTES, GAMMA1, GAMMA2, RANK, SIGNATURE_LENGTH, WIDTH};
use crate::poly::{Vector, ZERO};
use crate::poseidon::{Sponge, absorb};
use crate::rounding::{decompose, excess, high};
use crate::sample::expand_mask;
use crate::secret::{declassify, declassify_in_place};
use crate::sig::Signature;
use crate::simd::{Lanes, MAX_LANES, vectorized};

/// Every κ whose four nonces fit in 16 bits.
pub const KAPPAS: RangeInclusive<u16> = 0..=u16::MAX - 3;

/// The signature of the first attempt in `kappas` that is accepted. It holds whole groups of four.
pub fn sign<L: Lanes>(
    l: L,
    (public, secret): (&Public, &Secret),
    mu: &Mu,
    rho_prime: &[u8; 64],
    kappas: RangeInclusive<u16>,
) -> Result<Signature, Error> {
    let after_mu = absorb(l, &[0; WIDTH], &mu.0);
    let (mut y, mut w, mut w1) = ([ZERO; MAX_LANES], [ZERO; MAX_LANES], [ZERO; MAX_LANES]);

    for first in kappas.step_by(RANK * L::COUNT) {
        for lane in 0..L::COUNT {
            expand_mask(l, rho_prime, first + (RANK * lane) as u16, &mut y[lane]);
            public.a.times(l, &y[lane], None, &mut w[lane]);
            high(l, &w[lane], &mut w1[lane]);
        }
        let mut sponge = Sponge::<L, Batch>::new(l);
        sponge.add([&after_mu; _]);
        // Public: c̃ is a hash of a `w1` with high entropy, and says nothing about the key.
        let c_tildes = declassify(challenge(&mut sponge, &w1));

        for (lane, c) in sample_in_ball::<L, Batch>(l, &c_tildes)[..L::COUNT].iter().enumerate() {
            let Some(c) = c else { continue };
            let z = &mut y[lane];
            // Public: the chance of rejection does not depend on the key. Which check failed, and
            // at which coefficient, stays secret.
            if declassify(respond(l, secret, &Challenge::new(c), &w[lane], z)) {
                // Public: an accepted `z` is the signature.
                declassify_in_place(z);
                let mut bytes = [0; SIGNATURE_LENGTH];
                pack_elements(&c_tildes[lane], &mut bytes[..C_TILDE_BYTES]);
                MASK.pack(z, &mut bytes[C_TILDE_BYTES..]);
                return Ok(Signature(bytes));
            }
        }
    }
    Err(Error::AttemptsExhausted)
}

/// Turns `y` into `z = y + c·s1`, and tells whether it and `low(w − c·s2)` are both short enough.
#[inline(never)]
fn respond<L: Lanes>(l: L, secret: &Secret, c: &Challenge, w: &Vector, y: &mut Vector) -> bool {
    vectorized!(l, {
        let (mut product, mut failures) = (ZERO, 0);
        secret.s2.times(l, c, &mut product);
        for (w, cs2) in w.iter().zip(&product) {
            let r = canonical(w - canonical(*cs2));
            failures |= excess(decompose(r).0, GAMMA2 - BETA);
        }
        secret.s1.times(l, c, &mut product);
        for (z, cs1) in y.iter_mut().zip(&product) {
            *z += cs1;
            failures |= excess(*z, GAMMA1 - BETA);
        }
        failures >= 0
    })
}
