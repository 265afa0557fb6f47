//! What only the holder knows. In a presentation the signature is a secret too, with its c̃ and `c`.

use core::array::from_fn;

use p3_field::PrimeCharacteristicRing;
use zeroize::Zeroize;
use zkdilithium::Signature;
use zkdilithium::zk::prover;

use super::instance::{Key, PLACE_COUNT, Place};
use super::ring::{self, Vector};
use super::sampler::sample_in_ball;
use crate::field::F;

/// The private side of a presentation. It wipes itself on drop.
#[derive(Clone)]
pub struct Witness {
    /// The holder's key.
    pub k: Place,
    /// Which of the scope's tags this is.
    pub counter: F,
    /// The credential's places.
    pub places: [Place; PLACE_COUNT],
    /// From the signature.
    pub z: Vector,
    /// `A·z − c·t`. The table finds c̃ and `c` again from this.
    pub w: Vector,
}

impl Witness {
    /// Does the arithmetic of verification, in constant time, and none of its checks.
    pub fn new(
        key: &Key,
        signature: &Signature,
        k: &Place,
        counter: u32,
        places: &[Place; PLACE_COUNT],
    ) -> Self {
        let (c_tilde, z) = prover::unpack(signature);
        let z: Vector = z.map(|coefficients| coefficients.map(F::signed));
        let (mut z_hat, mut c_hat) = (z, sample_in_ball(&c_tilde.map(F::signed)).map(|c| [c]));
        ring::forward(&mut z_hat);
        ring::forward(&mut c_hat);
        let mut w = from_fn(|n| {
            from_fn(|i| F::dot_product(&key.a_hat[n][i], &z_hat[n]) - c_hat[n][0] * key.t_hat[n][i])
        });
        ring::backward(&mut w);
        Self { k: *k, counter: F::new(counter), places: *places, z, w }
    }
}

impl Drop for Witness {
    fn drop(&mut self) {
        self.k.zeroize();
        self.counter.zeroize();
        for secret in
            [self.places.as_flattened_mut(), self.z.as_flattened_mut(), self.w.as_flattened_mut()]
        {
            secret.zeroize();
        }
    }
}
