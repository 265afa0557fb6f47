//! Making keys: from a seed, from their encodings, and back.

use super::{Public, Secret};
use crate::encode::{FIELD, SMALL, in_field};
use crate::error::Error;
use crate::hash::key_state;
use crate::params::{
    ETA, ETA_VECTOR_BYTES, PUBLIC_KEY_LENGTH, RANK, SECRET_KEY_LENGTH, SEED_LENGTH,
};
use crate::poly::form::{Canonical, Centered};
use crate::poly::{SmallVector, Vector};
use crate::sample::{expand_a, expand_a_and_hash, expand_s};
use crate::secret::{declassify, declassify_in_place};
use crate::simd::Lanes;
use crate::xof::shake256;

// Where the parts of `sk = ρ ‖ K ‖ tr ‖ s1 ‖ s2 ‖ t` start.
const K_AT: usize = 32;
const TR_AT: usize = 64;
const S1_AT: usize = 96;
const S2_AT: usize = S1_AT + ETA_VECTOR_BYTES;
const T_AT: usize = S2_AT + ETA_VECTOR_BYTES;

/// `KeyGen(seed)`.
pub fn generate<L: Lanes>(
    l: L,
    seed: &[u8; SEED_LENGTH],
    public: &mut Public,
    secret: &mut Secret,
) {
    let mut expanded = [0; 128];
    shake256(&[seed], &mut expanded);
    let (rho, sigma, key) = (&expanded[..32], &expanded[32..96], &expanded[96..]);
    secret.key.copy_from_slice(key);
    public.rho.copy_from_slice(rho);
    // Public: ρ is part of the public key.
    declassify_in_place(&mut public.rho);
    expand_a(l, &public.rho, &mut public.a);

    let s1 = expand_s(l, sigma, 0);
    let s2 = expand_s(l, sigma, RANK as u16);
    set_secret(l, &s1, &s2, public, secret);
    // Public: t is the rest of the public key.
    declassify_in_place(&mut public.t);

    let mut pk = [0; PUBLIC_KEY_LENGTH];
    encode_public(public, &mut pk);
    set_hashes(l, &pk[32..], public);
}

/// Stores `s1` and `s2`, and sets `t = A·s1 + s2`.
#[inline(never)]
fn set_secret<L: Lanes>(
    l: L,
    s1: &Vector<Centered>,
    s2: &Vector<Centered>,
    public: &mut Public,
    secret: &mut Secret,
) {
    (secret.s1, secret.s2) = (SmallVector::new(s1), SmallVector::new(s2));
    public.t = public.a.times(l, s1).plus(l, s2);
}

/// Reads `PackField(t)` from the key called `name`.
#[inline(never)]
fn unpack_t(name: &'static str, packed: &[u8], t: &mut Vector<Canonical>) -> Result<(), Error> {
    let mut values = [0; _];
    FIELD.unpack(packed, &mut values);
    if !in_field(&values) {
        return Err(Error::OutsideField { name });
    }
    t.overwrite(|t| *t = values);
    Ok(())
}

/// Sets `tr` and `KeyState`.
#[inline(never)]
fn set_hashes<L: Lanes>(l: L, packed_t: &[u8], public: &mut Public) {
    shake256(&[&public.rho, packed_t], &mut public.tr);
    public.key_state = key_state(l, &public.tr);
}

/// Checks and expands a public key.
pub fn import_public<L: Lanes>(
    l: L,
    pk: &[u8; PUBLIC_KEY_LENGTH],
    public: &mut Public,
) -> Result<(), Error> {
    let (rho, packed_t) = pk.split_at(32);
    unpack_t("public key", packed_t, &mut public.t)?;
    public.rho.copy_from_slice(rho);
    public.tr = expand_a_and_hash(l, pk, &mut public.a);
    public.key_state = key_state(l, &public.tr);
    Ok(())
}

/// Checks and expands a secret key. Its ρ, `tr` and `t` are public.
///
/// Signing with parts that do not belong together could reuse a mask, and so reveal `s1`.
pub fn import_secret<L: Lanes>(
    l: L,
    sk: &[u8; SECRET_KEY_LENGTH],
    public: &mut Public,
    secret: &mut Secret,
) -> Result<(), Error> {
    let s1 = Vector::<Centered>::build(|s1| SMALL.unpack(&sk[S1_AT..S2_AT], s1));
    let s2 = Vector::<Centered>::build(|s2| SMALL.unpack(&sk[S2_AT..T_AT], s2));
    let in_range = s1.is_shorter_than(l, ETA + 1) & s2.is_shorter_than(l, ETA + 1);
    // Public: the caller learns whether the key is well formed, and every valid key is.
    if !declassify(in_range) {
        return Err(Error::SecretOutOfRange);
    }
    let mut stated_t = Vector::ZERO;
    unpack_t("secret key", &sk[T_AT..], &mut stated_t)?;

    public.rho.copy_from_slice(&sk[..K_AT]);
    expand_a(l, &public.rho, &mut public.a);
    set_secret(l, &s1, &s2, public, secret);
    let difference = stated_t.iter().zip(public.t.iter()).fold(0, |all, (a, b)| all | (a ^ b));
    // Public: the caller learns whether the key is consistent, and every valid key is.
    if declassify(difference != 0) {
        return Err(Error::PublicPartMismatch);
    }
    // Public: t has just been shown to equal that of the public key.
    declassify_in_place(&mut public.t);

    set_hashes(l, &sk[T_AT..], public);
    if public.tr != sk[TR_AT..S1_AT] {
        return Err(Error::KeyHashMismatch);
    }
    secret.key.copy_from_slice(&sk[K_AT..TR_AT]);
    Ok(())
}

/// `pk = ρ ‖ PackField(t)`.
pub fn encode_public(public: &Public, pk: &mut [u8; PUBLIC_KEY_LENGTH]) {
    pk[..32].copy_from_slice(&public.rho);
    FIELD.pack(&public.t, &mut pk[32..]);
}

/// `sk = ρ ‖ K ‖ tr ‖ PackEta(s1) ‖ PackEta(s2) ‖ PackField(t)`.
pub fn encode_secret<L: Lanes>(
    l: L,
    public: &Public,
    secret: &Secret,
    sk: &mut [u8; SECRET_KEY_LENGTH],
) {
    sk[..K_AT].copy_from_slice(&public.rho);
    sk[K_AT..TR_AT].copy_from_slice(&secret.key);
    sk[TR_AT..S1_AT].copy_from_slice(&public.tr);
    for (s, at) in [(&secret.s1, S1_AT), (&secret.s2, S2_AT)] {
        SMALL.pack(&s.unpack(l), &mut sk[at..][..ETA_VECTOR_BYTES]);
    }
    FIELD.pack(&public.t, &mut sk[T_AT..]);
}
