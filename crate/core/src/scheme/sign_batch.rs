//! `Sign` for many messages, with a message in each lane.
//!
//! One signature fills the lanes with attempts that may turn out not to be needed. Here each lane
//! makes the next attempt of a different message, and takes up a new message when that is accepted.
//! Only at the end, when too few are left, do the spare lanes look ahead. Each message still tries
//! its values of κ in order, so its signature is the one that [`sign`](super::sign::sign) gives.

use core::ops::RangeInclusive;

use super::attempts::{Attempts, after_mu};
use super::sign::{commit, respond};
use super::{Public, Secret};
use crate::error::Error;
use crate::mu::Mu;
use crate::params::RANK;
use crate::poseidon::{MAX_STATES, State, most_states};
use crate::sig::Signature;
use crate::simd::Lanes;

/// A message that is being signed.
#[derive(Clone, Copy)]
struct Job {
    /// Its place in the batch.
    index: usize,
    after_mu: State,
    rho_prime: [u8; 64],
    /// The first κ that it has not tried. It is wider than a κ, so that it can pass the last one.
    kappa: u32,
    signed: bool,
}

/// Signs the μ of `input(i)` with its ρ', for each `i` below `count`, and calls `output(i, signature)`.
/// The signatures come in no fixed order.
#[inline(never)]
pub fn sign_batch<L: Lanes>(
    l: L,
    (public, secret): (&Public, &Secret),
    count: usize,
    input: &dyn Fn(usize) -> (Mu, [u8; 64]),
    output: &mut dyn FnMut(usize, &Signature),
    kappas: RangeInclusive<u16>,
) -> Result<(), Error> {
    let (first_kappa, last_kappa) = (u32::from(*kappas.start()), u32::from(*kappas.end()));
    let blank =
        Job { index: 0, after_mu: [0; _], rho_prime: [0; _], kappa: first_kappa, signed: false };
    let mut attempts = Attempts::new(blank.after_mu);
    // The first `open` jobs are under way, and `started` messages have been taken up so far.
    let (mut jobs, mut open, mut started) = ([blank; MAX_STATES], 0, 0);
    while open > 0 || started < count {
        if open < most_states(l) && started < count {
            let (mu, rho_prime) = input(started);
            jobs[open] = Job { index: started, after_mu: after_mu(l, &mu), rho_prime, ..blank };
            (open, started) = (open + 1, started + 1);
            continue;
        }

        // Each job gets a lane, and the first jobs get any that are left over. A job's attempts
        // thus lie in the order of their lanes.
        let lanes = open.next_power_of_two().max(L::COUNT);
        let owner = |lane: usize| if lane < open { lane } else { (lane - open).min(open - 1) };
        let mut kappas = [0; MAX_STATES];
        for lane in 0..lanes {
            let job = &mut jobs[owner(lane)];
            (kappas[lane], attempts.starts[lane]) = (job.kappa, job.after_mu);
            // A lane that looks past the last κ repeats that one, and is not read.
            let kappa = job.kappa.min(last_kappa) as u16;
            commit(l, public, &job.rho_prime, kappa, &mut attempts.commitments[lane]);
            job.kappa += RANK as u32;
        }
        attempts.hash(l, lanes);
        for lane in 0..lanes {
            let job = &mut jobs[owner(lane)];
            if job.signed {
                continue;
            }
            if kappas[lane] > last_kappa {
                return Err(Error::AttemptsExhausted);
            }
            if let Some(signature) = &respond(l, secret, attempts.in_lane(lane)) {
                output(job.index, signature);
                job.signed = true;
            }
        }

        while let Some(done) = jobs[..open].iter().position(|job| job.signed) {
            open -= 1;
            jobs[done] = jobs[open];
        }
    }
    Ok(())
}
