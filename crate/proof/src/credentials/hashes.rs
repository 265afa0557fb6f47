//! The hashes of a credential: `k`, `holder`, μ, a place and the tag.

use shake::{ExtendableOutput, Shake256, Update, XofReader};
use zeroize::Zeroizing;
use zkdilithium::zk::prover;
use zkdilithium::{Mu, VerifyingKey};

use super::reader::pack;
use crate::field::{F, Q};
use crate::secret::{equals, is_below};
use crate::statement::gadgets::holder::{HOLDER_DOMAIN, TAG_DOMAIN, lay_out};
use crate::statement::inputs::{PLACE_COUNT, PLACE_LEN, Place};
use crate::statement::poseidon::{RATE, permute};

/// `HashToField(label, parts, 12)`. Its first `n` elements are the hash of length `n`.
///
/// Which candidates are dropped could tell one hidden text from another. So it always reads 90, and
/// offers each to every element. Fewer than 12 of them are below q with probability 2⁻¹⁹⁰.
fn hash_to_field(label: &str, parts: &[&[u8]]) -> Place {
    let mut candidates = [[0; 3]; 90];
    let hasher = parts.iter().fold(Shake256::default().chain(label), Update::chain);
    hasher.finalize_xof().read(candidates.as_flattened_mut());

    let (mut elements, mut count) = ([0; PLACE_LEN], 0);
    for [low, middle, high] in candidates {
        let candidate = u32::from_le_bytes([low, middle, high & 0x7f, 0]);
        let is_kept = is_below(candidate.cast_signed(), Q.cast_signed()).cast_unsigned();
        for (i, element) in (0..).zip(&mut elements) {
            *element |= candidate & (is_kept & equals(i, count)).wrapping_neg();
        }
        count += is_kept;
    }
    elements.map(F::new)
}

/// `number ‖ HashToField(label, parts, 11)`.
pub fn place(number: F, label: &str, parts: &[&[u8]]) -> Place {
    let mut place = hash_to_field(label, parts);
    place.rotate_right(1);
    place[0] = number;
    place
}

/// `k`.
pub fn holder_key(secret: &[u8; 32]) -> Place {
    hash_to_field("zkdilithium holder key", &[secret])
}

/// What the issuer sees of `k`.
pub fn holder(k: &Place) -> Place {
    *permute(&lay_out(k, &Place::default(), HOLDER_DOMAIN)).first_chunk().unwrap()
}

/// The tag of a counter. `scope` is the place of counter 0.
pub fn tag(k: &Place, counter: u32, scope: &Place) -> Place {
    let mut place = *scope;
    place[0] = F::new(counter);
    *permute(&lay_out(k, &place, TAG_DOMAIN)).first_chunk().unwrap()
}

/// What the issuer signs.
pub fn mu(key: &VerifyingKey, holder: &Place, places: &[Place; PLACE_COUNT]) -> Mu {
    let mut state = prover::key_state(key).map(F::signed);
    for (i, place) in [holder].into_iter().chain(places).enumerate() {
        for (sum, &element) in state[PLACE_LEN * (i % 2)..].iter_mut().zip(place) {
            *sum = *sum + element;
        }
        if i % 2 == 1 {
            state = permute(&state);
        }
    }
    Mu::from_bytes(&Zeroizing::new(pack(&state[..RATE]))).expect("these are 24 elements")
}
