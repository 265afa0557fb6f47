//! The samplers, over the `sha3` crate.

use std::iter::repeat_with;

use sha3::digest::{ExtendableOutput, Update, XofReader};
use sha3::{Shake128, Shake256};

use crate::encode::unpack;
use crate::poseidon::permute;
use crate::ring::Poly;
use crate::{GAMMA1, Q};

/// The output of a SHAKE, a byte at a time.
fn stream<H: Default + Update + ExtendableOutput>(
    input: &[u8],
) -> impl Iterator<Item = u8> + use<H> {
    let mut reader = H::default().chain(input).finalize_xof();
    repeat_with(move || {
        let mut byte = [0];
        reader.read(&mut byte);
        byte[0]
    })
}

/// The first `len` bytes of SHAKE128.
pub fn shake128(input: &[u8], len: usize) -> Vec<u8> {
    stream::<Shake128>(input).take(len).collect()
}

/// `H(input, len)`.
pub fn h(input: &[u8], len: usize) -> Vec<u8> {
    stream::<Shake256>(input).take(len).collect()
}

/// `seed ‖ le16(nonce)`.
pub fn with_nonce(seed: &[u8], nonce: u16) -> Vec<u8> {
    [seed, &nonce.to_le_bytes()].concat()
}

/// `ExpandA(ρ)`, by rows.
pub fn expand_a(rho: &[u8]) -> Vec<Vec<Poly>> {
    let entry = |nonce| {
        let mut bytes = stream::<Shake128>(&with_nonce(rho, nonce));
        repeat_with(|| (0..3).map(|i| i64::from(bytes.next().unwrap()) << (8 * i)).sum::<i64>())
            .map(|value| value % (1 << 23))
            .filter(|&value| value < Q)
            .take(256)
            .collect()
    };
    (0..4).map(|i| (0..4).map(|j| entry(256 * i + j)).collect()).collect()
}

/// `ExpandS(σ)`: `s1`, then `s2`.
pub fn expand_s(sigma: &[u8]) -> Vec<Poly> {
    let poly = |n| {
        let nibbles = stream::<Shake256>(&with_nonce(sigma, n)).flat_map(|x| [x % 16, x / 16]);
        nibbles.filter(|&d| d != 15).map(|d| 2 - i64::from(d % 5)).take(256).collect()
    };
    (0..8).map(poly).collect()
}

/// `ExpandMask(ρ', κ)`.
pub fn expand_mask(rho_prime: &[u8], kappa: u16) -> Vec<Poly> {
    let poly = |i| unpack(&h(&with_nonce(rho_prime, kappa + i), 576), 18);
    (0..4).map(|i| poly(i).iter().map(|x| GAMMA1 - x).collect()).collect()
}

/// `SampleInBall(c̃)`.
pub fn sample_in_ball(c_tilde: &[i64]) -> Option<Poly> {
    let (mut s, mut c) = ([&[2], c_tilde, &[0; 22]].concat(), vec![0; 256]);
    for n in 0..5 {
        s = permute(&s);
        if s[8] / 256 == Q / 256 {
            return None;
        }
        for j in 0..8 {
            let p = 216 + 8 * n + j;
            let modulus = p as i64 + 1;
            if s[j] / modulus == Q / modulus {
                return None;
            }
            let r = (s[j] % modulus) as usize;
            c[p] = c[r];
            c[r] = if s[8] >> j & 1 == 1 { -1 } else { 1 };
        }
    }
    Some(c)
}
