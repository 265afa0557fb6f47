//! The hashes of a credential: `k`, `holder`, μ, the scope and the tag.

use p3_field::PrimeCharacteristicRing;
use zeroize::Zeroizing;
use zkdilithium::zk::{hash_to_field, prover};
use zkdilithium::{Mu, VerifyingKey};

use crate::air::Tag;
use crate::air::inputs::{HOLDER_DOMAIN, TAG_DOMAIN};
use crate::air::instance::{PLACE_COUNT, PLACE_LEN, Place};
use crate::air::poseidon::{RATE, WIDTH, permutation};
use crate::field::F;
use crate::reader::pack;

/// `HashToField(label, parts, 12)`. Its first `n` elements are the hash of length `n`.
fn labelled(label: &str, parts: &[&[u8]]) -> Place {
    let input = Zeroizing::new([&[label.as_bytes()], parts].concat().concat());
    hash_to_field(&input).map(F::new)
}

/// `number ‖ HashToField(label, parts, 11)`.
pub fn place(number: F, label: &str, parts: &[&[u8]]) -> Place {
    let mut place = labelled(label, parts);
    place.rotate_right(1);
    place[0] = number;
    place
}

/// `k`.
pub fn holder_key(secret: &[u8; 32]) -> Place {
    labelled("zkdilithium holder key", &[secret])
}

/// The first 12 elements of `Permute(k ‖ place ‖ 0¹⁰ ‖ domain)`.
fn keyed(k: &Place, place: &Place, domain: F) -> Place {
    let mut state = [F::ZERO; WIDTH];
    state[..PLACE_LEN].copy_from_slice(k);
    state[PLACE_LEN..RATE].copy_from_slice(place);
    state[WIDTH - 1] = domain;
    *permutation(&state).first_chunk().unwrap()
}

/// What the issuer sees of `k`.
pub fn holder(k: &Place) -> Place {
    keyed(k, &Place::default(), HOLDER_DOMAIN)
}

/// The tag of a counter. `scope` is the place of counter 0.
pub fn tag(k: &Place, counter: u32, scope: &Place) -> Tag {
    let mut place = *scope;
    place[0] = F::new(counter);
    keyed(k, &place, TAG_DOMAIN)
}

/// What the issuer signs.
pub fn mu(key: &VerifyingKey, holder: &Place, places: &[Place; PLACE_COUNT]) -> Mu {
    let mut state = prover::key_state(key).map(F::signed);
    for (i, place) in [holder].into_iter().chain(places).enumerate() {
        for (sum, &element) in state[PLACE_LEN * (i % 2)..].iter_mut().zip(place) {
            *sum += element;
        }
        if i % 2 == 1 {
            state = permutation(&state);
        }
    }
    Mu::from_bytes(&pack(&state[..RATE])).expect("these are 24 elements of the field")
}
