//! Key generation, import checks, signing and verification, on encoded keys.

use crate::encode::{bytes_to_field, pack, unpack};
use crate::poseidon::absorb;
use crate::ring::{Poly, add_product, matrix_times, norm};
use crate::sample::{expand_a, expand_mask, expand_s, h, sample_in_ball};
use crate::{BETA, GAMMA1, GAMMA2, Q, centered, decompose};

fn polys(bytes: &[u8], bits: usize, decode: impl Fn(i64) -> i64) -> Vec<Poly> {
    unpack(bytes, bits).chunks(256).map(|f| f.iter().map(|&x| decode(x)).collect()).collect()
}

/// `(pk, sk)` for given parts, where `s` is `s1` then `s2`.
pub fn assemble(rho: &[u8], key: &[u8], s: &[Poly]) -> (Vec<u8>, Vec<u8>) {
    let one: Poly = (0..256).map(|n| i64::from(n == 0)).collect();
    let t = add_product(&matrix_times(&expand_a(rho), &s[..4]), 1, &one, &s[4..]);
    let t = pack(t.concat(), 24);
    let pk = [rho, &t].concat();
    let sk = [rho, key, &h(&pk, 32), &pack(s.concat().iter().map(|c| 2 - c), 3), &t].concat();
    (pk, sk)
}

/// `KeyGen(seed)`.
pub fn keygen(seed: &[u8]) -> (Vec<u8>, Vec<u8>) {
    let expanded = h(seed, 128);
    assemble(&expanded[..32], &expanded[96..], &expand_s(&expanded[32..96]))
}

/// Whether import must accept a public key.
pub fn is_public_key(pk: &[u8]) -> bool {
    pk.len() == 3104 && unpack(&pk[32..], 24).iter().all(|&x| x < Q)
}

/// Whether import must accept a secret key.
pub fn is_secret_key(sk: &[u8]) -> bool {
    sk.len() == 3936
        && unpack(&sk[96..864], 3).iter().all(|&x| x <= 4)
        && assemble(&sk[..32], &sk[32..64], &polys(&sk[96..864], 3, |x| 2 - x)).1 == sk
}

/// The μ of a message.
pub fn mu(tr: &[u8], message: &[u8]) -> Vec<i64> {
    let key_state = absorb(&[0; 35], &[vec![0], bytes_to_field(tr)].concat());
    absorb(&key_state, &bytes_to_field(message))[..24].to_vec()
}

/// `Challenge(μ, high(w))`.
pub fn challenge(mu: &[i64], w: &[Poly]) -> Vec<i64> {
    let w1 = (0..256).flat_map(|n| w.iter().map(move |f| decompose(f[n]).1));
    absorb(&[0; 35], &mu.iter().copied().chain(w1).collect::<Vec<_>>())[..12].to_vec()
}

/// `Sign(sk, message)`, hedged if `rnd` is not empty.
pub fn sign(sk: &[u8], message: &[u8], rnd: &[u8]) -> Vec<u8> {
    let (key, tr) = (&sk[32..64], &sk[64..96]);
    let rho_prime = h(&[key, rnd, &h(&[tr, message].concat(), 64)].concat(), 64);
    sign_with(sk, &mu(tr, message), &rho_prime)
}

/// Signs a packed μ.
pub fn sign_mu(sk: &[u8], mu: &[u8], rnd: &[u8; 32]) -> Vec<u8> {
    sign_with(sk, &unpack(mu, 24), &h(&[&sk[32..64], rnd, &sk[64..96], mu].concat(), 64))
}

fn sign_with(sk: &[u8], mu: &[i64], rho_prime: &[u8]) -> Vec<u8> {
    let (a_hat, s) = (expand_a(&sk[..32]), polys(&sk[96..864], 3, |x| 2 - x));
    let attempt = |kappa| {
        let y = expand_mask(rho_prime, kappa);
        let w = matrix_times(&a_hat, &y);
        let c_tilde = challenge(mu, &w);
        let c = sample_in_ball(&c_tilde)?;
        let low =
            add_product(&w, -1, &c, &s[4..]).concat().iter().map(|&r| decompose(r).0).collect();
        let z = add_product(&y, 1, &c, &s[..4]);
        (norm(&[low]) < GAMMA2 - BETA && norm(&z) < GAMMA1 - BETA).then(|| {
            [pack(c_tilde, 24), pack(z.concat().iter().map(|&x| GAMMA1 - centered(x)), 18)].concat()
        })
    };
    (0..=65532).step_by(4).find_map(attempt).unwrap()
}

/// `Verify(pk, message, signature)`, for a key that import accepts.
pub fn verify(pk: &[u8], message: &[u8], signature: &[u8]) -> bool {
    if signature.len() != 2340 {
        return false;
    }
    let (c_tilde, z) = (unpack(&signature[..36], 24), polys(&signature[36..], 18, |x| GAMMA1 - x));
    if c_tilde.iter().any(|&x| x >= Q) || norm(&z) >= GAMMA1 - BETA {
        return false;
    }
    sample_in_ball(&c_tilde).is_some_and(|c| {
        let w = add_product(
            &matrix_times(&expand_a(&pk[..32]), &z),
            -1,
            &c,
            &polys(&pk[32..], 24, |x| x),
        );
        challenge(&mu(&h(pk, 32), message), &w) == c_tilde
    })
}
