//! Any bytes give a verdict, and only the real presentation is accepted.
//!
//! A change to a message makes every later nonce wrong, and the verifier would stop there. So the
//! fuzzer may have the work done again, which takes the changed bytes on to the later checks.

#![no_main]

mod control;
mod edit;
mod holder;

use std::sync::LazyLock;

use holder::{FORMATS, POLICY};
use zkdilithium_proof::binding;
use zkdilithium_proof::internals::argument::codec::packed_length;
use zkdilithium_proof::internals::argument::parameters::{
    Lengths, QUERY_WORK, ROUND_DEGREE, ROUND_WORK,
};
use zkdilithium_proof::internals::argument::transcript::Transcript;
use zkdilithium_proof::internals::argument::{Layout, Relation};
use zkdilithium_proof::internals::credentials::presentation::{read_claim, verify};
use zkdilithium_proof::internals::credentials::rules::Rules;
use zkdilithium_proof::internals::field::{DEGREE, E};

/// The claims, the root, `H` and the rounds are within this many bytes.
const HEAD: usize = 900;

static RULES: LazyLock<Rules> =
    LazyLock::new(|| binding::decode_policy(&POLICY, FORMATS.issuer.info().schema()).unwrap());

static ORIGINAL: LazyLock<Vec<u8>> =
    LazyLock::new(|| binding::present(&FORMATS.credential, &POLICY, 0, &[1; 32]).unwrap());

/// The length of each message, and the bits of work that follow it.
static MESSAGES: LazyLock<Vec<(usize, Option<u32>)>> = LazyLock::new(|| {
    let (claim, _) = read_claim(&ORIGINAL, FORMATS.issuer.info(), &RULES).unwrap();
    let cells = claim.statement().batch_equations(E::ONE).layout.cell_count();
    let measure = |elements: usize| packed_length(DEGREE * elements);
    let mut messages = vec![(32 + measure(1), None)];
    messages.extend(ROUND_WORK.map(|bits| (measure(ROUND_DEGREE), Some(bits))));
    messages.push((measure(Lengths::new(cells).coefficients), Some(QUERY_WORK)));
    messages
});

/// Finds each nonce again, for as far as the presentation goes. The real one gets its own back.
fn redo_work(presentation: &mut [u8]) -> Option<()> {
    let (claim, proof) = read_claim(presentation, FORMATS.issuer.info(), &RULES).ok()?;
    let (mut transcript, start) =
        (Transcript::new(&claim.digest()), presentation.len() - proof.len());
    let mut rest = &mut presentation[start..];
    for &(len, work) in MESSAGES.iter() {
        transcript.absorb(rest.split_off_mut(..len)?);
        if let Some(bits) = work {
            rest.split_off_mut(..4)?.copy_from_slice(&transcript.work(bits));
        }
    }
    Some(())
}

/// Whether to do the work again, a change in the number of siblings, and an edit of the head.
type Plan = (bool, Option<i16>, Vec<(u16, u8)>);

fn spoil((works, siblings, head): &Plan, edit: &edit::Edit) -> Vec<u8> {
    let mut bytes = edit::apply(edit, &ORIGINAL);
    for &(at, change) in head {
        bytes[usize::from(at) % HEAD] ^= change;
    }
    let growth = 32 * isize::from(siblings.unwrap_or(0) % 2048);
    bytes.resize(bytes.len().saturating_add_signed(growth), 0);
    if *works {
        redo_work(&mut bytes);
    }
    bytes
}

libfuzzer_sys::fuzz_target!(
    init: assert!(spoil(&(true, None, vec![]), &(vec![], None)) == *ORIGINAL),
    |input: (Plan, edit::Edit)| {
        let (plan, edit) = input;
        let (meant, seen) = (spoil(&plan, &edit), (control::seen(&edit.0), edit.1));
        let bytes = if seen == edit { meant.clone() } else { spoil(&plan, &seen) };
        assert_eq!(verify(&bytes, FORMATS.issuer.info(), &RULES).is_ok(), meant == *ORIGINAL);
    }
);
