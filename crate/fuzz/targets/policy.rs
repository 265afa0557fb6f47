//! The decoder of a policy and the reader of a revocation list. A list is accepted only unchanged, and
//! any policy that is accepted gives a statement that can be hashed and has few enough cells.

#![no_main]

mod control;
mod edit;
mod holder;

use holder::{FORMATS, POLICY, RULES_AT};
use zkdilithium_proof::internals::argument::parameters::Lengths;
use zkdilithium_proof::internals::argument::{Layout, Relation};
use zkdilithium_proof::internals::credentials::presentation::read_claim;
use zkdilithium_proof::internals::field::E;
use zkdilithium_proof::{RevocationList, binding};

/// Zeros are a salt, a tag and a value of any type.
const CLAIMS: [u8; 100] = {
    let mut claims = [0; _];
    claims[0] = 2;
    claims
};

libfuzzer_sys::fuzz_target!(|input: (edit::Edit, &[u8])| {
    let (edit, raw) = input;
    let (seen, info) = ((control::seen(&edit.0), edit.1), FORMATS.issuer.info());

    let list = RevocationList::from_bytes(&edit::apply(&seen, &FORMATS.list), info);
    assert_eq!(list.is_ok(), edit::apply(&edit, &FORMATS.list) == FORMATS.list);
    // Any times and body between a real issuer's id and a real signature.
    let signature = &FORMATS.list[FORMATS.list.len() - 2340..];
    let forged = [&FORMATS.list[..33], raw, signature].concat();
    assert!(RevocationList::from_bytes(&forged, info).is_err() || forged == FORMATS.list);

    for policy in [edit::apply(&seen, &POLICY), [&POLICY[..RULES_AT], raw].concat(), raw.to_vec()] {
        let Ok(rules) = binding::decode_policy(&policy, info.schema()) else { continue };
        let (claim, _) = read_claim(&CLAIMS, info, &rules).unwrap();
        let layout = claim.statement().batch_equations(E::ONE).layout;
        std::hint::black_box((claim.digest(), Lengths::new(layout.cell_count())));
    }
});
