//! What presentations have in common.
//!
//! The controls are that four masks span too few dimensions to hide the sumcheck, and that the public
//! claims are found in both of two presentations.

use std::collections::HashSet;

use zkdilithium_model::{Q, inverse};
use zkdilithium_proof::internals::argument::commitment::{Polynomials, Shares};
use zkdilithium_proof::internals::argument::mask::Mask;
use zkdilithium_proof::internals::argument::parameters::{Lengths, MASK_CELLS, ROUNDS};
use zkdilithium_proof::internals::argument::{LANES, Row};
use zkdilithium_proof::internals::credentials::hashes;
use zkdilithium_proof::internals::credentials::presentation::{prepare, present};
use zkdilithium_proof::internals::field::{E, F};
use zkdilithium_proof::internals::statement::gadgets::revocation::derive_handle;
use zkdilithium_proof::{Credential, Error, Policy, binding, verify_presentation};

use crate::checker::{Gadgets, HONEST};
use crate::support::*;
use crate::world::World;

/// Whether the two have some run of eight bytes in common.
fn overlap(a: &[u8], b: &[u8]) -> bool {
    let runs: HashSet<_> = a.windows(8).collect();
    b.windows(8).any(|run| runs.contains(run))
}

#[test]
fn two_presentations_of_one_statement_share_only_that_statement() {
    let credential = &usual().credential;
    let again = credential.present(&policy(), 3).unwrap();
    assert_eq!(again[..PROOF_AT], PRESENTATION[..PROOF_AT]);
    assert!(overlap(&again, &PRESENTATION));
    assert!(!overlap(&again[PROOF_AT..], &PRESENTATION[PROOF_AT..]));
    assert!(
        !overlap(&again, &credential.to_bytes()) && !overlap(&again, &usual().pending.request())
    );
}

#[test]
fn with_no_quota_they_share_nothing() {
    let [a, b] = [(); 2].map(|()| usual().credential.present(&BARE, 0).unwrap());
    assert!(!overlap(&a, &b));
    let verified = verify_presentation(&a, usual().issuer.info(), &BARE).unwrap();
    assert_eq!((verified.attributes, verified.tag), (vec![], None));
}

#[test]
fn a_seed_that_repeats_does_not_repeat_the_masks() {
    // `H`, which follows the root, is a sum of masks alone.
    let masks = |credential: &Credential, policy: Policy, counter: u32| {
        let rules = resolve(&policy, credential.info());
        present(credential, &rules, counter, &[1; 32]).unwrap()[PROOF_AT + 32..][..21].to_vec()
    };
    let credential = &usual().credential;
    let first = masks(credential, policy(), 3);
    assert_eq!(masks(credential, policy(), 3), first);
    assert_ne!(masks(credential, policy(), 4), first);
    assert_ne!(masks(credential, Policy { nonce: &[0; 16], ..policy() }, 3), first);
    assert_ne!(masks(credential, Policy { show: &["tier"], ..policy() }, 3), first);

    // Issued again: the same statement and tag, with another signature.
    let response = usual().issuer.issue(&usual().pending.request(), &usual().named()).unwrap();
    assert_ne!(masks(&usual().pending.finalize(&response).unwrap(), policy(), 3), first);
}

#[test]
fn the_tag_depends_on_the_counter_and_not_on_the_nonce() {
    let tag = |policy: Policy, counter: u32| {
        let rules = resolve(&policy, usual().issuer.info());
        prepare(&usual().credential, &rules, counter, [counter as u8; 32]).0.tag
    };
    assert_eq!(tag(policy(), 3), tag(Policy { nonce: &[9; 16], show: &[], ..policy() }, 3));
    assert_ne!(tag(policy(), 3), tag(policy(), 4));
    assert_ne!(tag(policy(), 3), tag(Policy { audience: "other", ..policy() }, 3));
}

#[test]
fn a_proof_that_fails_is_withheld() {
    let mut damaged = usual().credential.to_bytes();
    *damaged.last_mut().unwrap() ^= 1;
    let outcome = binding::present(&damaged, &encode_policy(&[&[0; 5]]), 0, &[1; 32]);
    assert_eq!(outcome, Err(Error::ProofFailed));
}

/// A proof's length is a function of its layout and of its positions, which are a hash.
#[test]
fn the_shape_tells_neither_the_member_nor_the_place_in_the_list() {
    let list: Vec<u64> = (1..=60).map(|i| i << 54).collect();
    let (mut shapes, mut gaps) = (Vec::new(), HashSet::new());
    for choice in 0..6 {
        let mut world = World::new();
        world.revoked = Some(list.iter().map(|entry| entry.to_be_bytes()).collect());
        (world.witness.k[0], world.witness.counter) = (F::new(choice), F::new(choice));
        world.witness.places[0] = world.members[choice as usize % 3];
        gaps.insert(derive_handle(&hashes::holder(&world.witness.k)) >> 54);
        world.settle(HONEST);

        let gadgets = Gadgets(&|circuit| world.build(circuit));
        let filled = gadgets.fill(HONEST);
        let weights = gadgets.add_up(None).sums;
        let weights: Vec<E> = weights.iter().map(|sum| sum.total()).collect();
        shapes.push((filled.layout, filled.bits, filled.pairs, weights));

        // Whole siblings follow the fixed part, and the verifier reads both with the same layout.
        let fixed = count_fixed_bytes(Lengths::new(filled.table.len()));
        let proof = gadgets.prove(filled.table);
        assert_eq!(((proof.len() - fixed) % 32, gadgets.verify(&proof)), (0, Ok(())));
    }
    assert!(gaps.len() > 3 && shapes.iter().all(|shape| *shape == shapes[0]));
}

#[test]
fn each_cell_past_the_table_is_fresh() {
    let table = [[F::ZERO; LANES]; 1200];
    let Polynomials { rows, blind } = Polynomials::randomize(&table, &mut random("cells"));
    let Lengths { queries, .. } = Lengths::new(table.len());
    assert_eq!([rows.len(), blind.len()], [table.len() + MASK_CELLS + queries + 1; 2]);
    let blind = blind.iter().flat_map(|element| element.0);
    let drawn: Vec<F> = rows[table.len()..].as_flattened().iter().copied().chain(blind).collect();
    // Among 14,584 uniform elements, about 14 are repeats.
    let distinct: HashSet<u32> = drawn.iter().map(|x| x.value()).collect();
    assert!(drawn.len() - distinct.len() < 40);
}

/// Over Z_q.
fn find_rank(vectors: Vec<Vec<i64>>) -> usize {
    let mut basis: Vec<(usize, Vec<i64>)> = Vec::new();
    for mut vector in vectors {
        for (pivot, row) in &basis {
            let factor = Q - vector[*pivot];
            vector.iter_mut().zip(row).for_each(|(x, y)| *x = (*x + factor * y) % Q);
        }
        if let Some(pivot) = vector.iter().position(|&x| x != 0) {
            let scale = inverse(vector[pivot]);
            basis.push((pivot, vector.iter().map(|x| x * scale % Q).collect()));
        }
    }
    basis.len()
}

/// The dimension of what the masks add to `H` and the messages, while `u` and the challenges stay the
/// same. Only the first `count` of the five masks vary.
fn span_messages(count: usize) -> usize {
    let mut random = random("rank");
    let point = [(); ROUNDS].map(|()| random.draw_extension());
    let shares = Shares::new(&point);
    let cancel = -shares.blind.inverse();
    let mut draw_messages = || {
        let mut draw = |cell| if cell < 7 * count { random.draw() } else { F::ZERO };
        let rows: Vec<Row> = (0..MASK_CELLS).map(|cell| [cell; LANES].map(&mut draw)).collect();
        let blind = rows.iter().map(|row| shares.weigh_lanes(row).times(&cancel)).collect();
        let mut mask = Mask::new(&Polynomials { rows: rows.into_iter().collect(), blind }, 0);
        let mut sent = vec![mask.total()];
        for r in &point {
            sent.extend(mask.message());
            mask.fold(r);
        }
        sent.iter().flat_map(|element| numbers(&element.0)).collect()
    };
    find_rank((0..260).map(|_| draw_messages()).collect())
}

/// `H` and the messages have 252 elements of Z_q, and the last claim fixes 7 of them.
#[test]
fn the_masks_reach_every_run_of_messages_that_verifies() {
    assert_eq!(span_messages(5), 245);
    assert_eq!(span_messages(4), 196);
}
