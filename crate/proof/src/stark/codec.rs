//! The bytes of a proof.
//!
//! Plonky3's verifier may panic on a proof of the wrong shape. So the shape is not in the bytes:
//! decoding makes a blank proof of our one shape and fills it in. Only the number of Merkle
//! siblings varies, within a bound. Every proof has exactly one encoding.
//!
//! ```text
//! proof = be16(siblings in each committed tree) ‖ be16(siblings in FRI's tree)
//!       ‖ 5 roots ‖ the siblings, tree by tree ‖ the elements, at 23 bits each, low bit first
//! ```

use p3_batch_stark::proof::OpenedValuesWithLookups;
use p3_batch_stark::{BatchCommitments, BatchOpenedValues, BatchProof, OpenedValues};
use p3_field::PrimeCharacteristicRing;
use p3_fri::{BatchMultiOpening, CommitPhaseMultiStep, FriProof};
use p3_lookup::LookupTerminal;
use p3_merkle_tree::{MerkleCap, PrunedMerklePaths};

use super::Config;
use super::hash::Digest;
use super::parameters::{
    FRACTIONS, LOG_ARITY, LOG_CODEWORD, LOG_FINAL, LOG_MASKED_ROWS, QUERIES, QUOTIENT_CHUNKS,
    RANDOM_CODEWORDS, SALT,
};
use super::tree::salt_len;
use crate::air::columns::{Columns, Row};
use crate::field::{DEGREE, E, F, Q};

type Proof = BatchProof<Config>;

const ELEMENT_BITS: usize = Q.ilog2() as usize + 1;
const ARITY: usize = 1 << LOG_ARITY;

/// What one Merkle tree commits to.
#[derive(Clone, Copy)]
struct Batch {
    matrices: usize,
    /// Columns in each matrix, without the random ones.
    width: usize,
    /// At ζ, or at the next row's point too.
    points: usize,
}

const MASK: Batch = Batch { matrices: 1, width: DEGREE, points: 1 };
const TABLE: Batch = Batch { matrices: 1, width: Row::<F>::WIDTH, points: 2 };
const QUOTIENT: Batch = Batch { matrices: QUOTIENT_CHUNKS, width: DEGREE, points: 1 };
/// The fractions and their running sum.
const BUSES: Batch = Batch { matrices: 1, width: (FRACTIONS + 1) * DEGREE, points: 2 };
/// In the order that Plonky3 opens them.
const BATCHES: [Batch; 4] = [MASK, TABLE, QUOTIENT, BUSES];
const TREES: usize = BATCHES.len() + 1;

/// The elements of the base field in a proof.
const ELEMENTS: usize = {
    // The grinding witness, the final polynomial, and FRI's openings.
    let mut count = 1 + (DEGREE << LOG_FINAL) + QUERIES * ((ARITY - 1) * DEGREE + SALT);
    let mut i = 0;
    while i < BATCHES.len() {
        let Batch { matrices, width, points } = BATCHES[i];
        let columns = width + RANDOM_CODEWORDS;
        count += matrices * (columns * points * DEGREE + QUERIES * (columns + salt_len(matrices)));
        i += 1;
    }
    count
};

/// The most siblings that the queries can need in a tree of this depth.
///
/// The paths have `k` nodes on a level, and `k′` on the next, so `2k′ − k` siblings lie between
/// them. Summed over the levels, that is largest when the paths stay apart as long as they can.
const fn max_siblings(depth: usize) -> usize {
    let merged = QUERIES.ilog2() as usize + 1;
    (depth - merged) * QUERIES + ((1 << merged) - QUERIES)
}

const MAX_SIBLINGS: [usize; 2] =
    [max_siblings(LOG_CODEWORD), max_siblings(LOG_CODEWORD - LOG_ARITY)];

const fn encoded_len([committed, folded]: [usize; 2]) -> usize {
    let digests = TREES + BATCHES.len() * committed + folded;
    4 + size_of::<Digest>() * digests + (ELEMENTS * ELEMENT_BITS).div_ceil(8)
}

/// The length of the longest proof.
pub const MAX_PROOF_LENGTH: usize = encoded_len(MAX_SIBLINGS);

/// The bytes of a proof from Plonky3's prover.
pub fn encode(mut proof: Proof) -> Vec<u8> {
    let (commitments, fri) = (&proof.commitments, &proof.opening_proof.1);
    let paths = fri.input_openings.iter().map(|opening| &opening.opening_proof.1);
    let paths: Vec<_> = paths.chain([&fri.commit_phase_openings[0].opening_proof.1]).collect();
    let counts = [paths[0], paths[TREES - 1]].map(|path| path.sibling_hashes.len());
    let roots = [
        commitments.random.as_ref().unwrap(),
        &commitments.main,
        &commitments.quotient_chunks,
        commitments.permutation.as_ref().unwrap(),
        &fri.commit_phase_commits[0],
    ];

    let mut bytes = Vec::with_capacity(encoded_len(counts));
    bytes.extend(counts.iter().flat_map(|&count| (count as u16).to_be_bytes()));
    bytes.extend(roots.iter().flat_map(|root| root.roots()[0]));
    for path in paths {
        bytes.extend_from_slice(path.sibling_hashes.as_flattened());
    }
    let (mut pending, mut bits) = (0u64, 0);
    visit_elements(&mut proof, &mut |elements| {
        for element in elements {
            pending |= u64::from(element.value()) << bits;
            bits += ELEMENT_BITS;
            if bits >= 32 {
                bytes.extend((pending as u32).to_le_bytes());
                (pending, bits) = (pending >> 32, bits - 32);
            }
        }
    });
    bytes.extend(&pending.to_le_bytes()[..bits.div_ceil(8)]);
    bytes
}

/// The proof with this encoding, if there is one.
pub fn decode(bytes: &[u8]) -> Option<Proof> {
    let (&[a, b, c, d], rest) = bytes.split_first_chunk()?;
    let counts = [[a, b], [c, d]].map(|count| usize::from(u16::from_be_bytes(count)));
    if counts[0] > MAX_SIBLINGS[0] || counts[1] > MAX_SIBLINGS[1] {
        return None;
    }
    if bytes.len() != encoded_len(counts) {
        return None;
    }
    let (digests, packed) = rest.split_at(rest.len() - (ELEMENTS * ELEMENT_BITS).div_ceil(8));
    let mut proof = blank(digests.as_chunks().0, counts[0]);

    let mut words = packed
        .chunks(4)
        .map(|chunk| chunk.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)));
    let (mut pending, mut bits, mut largest) = (0, 0, 0);
    visit_elements(&mut proof, &mut |elements| {
        for element in elements {
            if bits < ELEMENT_BITS {
                pending |= words.next().unwrap_or(0) << bits;
                bits += 32;
            }
            let value = pending as u32 & ((1 << ELEMENT_BITS) - 1);
            (pending, bits) = (pending >> ELEMENT_BITS, bits - ELEMENT_BITS);
            (*element, largest) = (F::new(value), largest.max(value));
        }
    });
    // What is pending now is the padding of the last byte.
    (largest < Q && pending == 0).then_some(proof)
}

/// A proof with these roots and siblings, whose elements are all zero.
///
/// Those that [`visit_elements`] passes over stay zero, as they are in every valid proof: the
/// buses' total, and the witnesses of the stages that have no grinding.
fn blank(digests: &[Digest], siblings_in_each: usize) -> Proof {
    let (roots, siblings) = digests.split_at(TREES);
    let root = |tree: usize| MerkleCap::new(vec![roots[tree]]);
    let path = |siblings: &[Digest]| PrunedMerklePaths { sibling_hashes: siblings.to_vec() };
    let at_queries = |rows: usize, len: usize| vec![vec![vec![F::ZERO; len]; rows]; QUERIES];
    let at_point = |batch: Batch| vec![E::ZERO; batch.width];

    let input_openings = BATCHES.iter().enumerate().map(|(tree, batch)| BatchMultiOpening {
        opened_values: at_queries(batch.matrices, batch.width + RANDOM_CODEWORDS),
        opening_proof: (
            at_queries(batch.matrices, salt_len(batch.matrices)),
            path(&siblings[tree * siblings_in_each..][..siblings_in_each]),
        ),
    });
    let fri = FriProof {
        batch_pow_witness: F::ZERO,
        commit_phase_commits: vec![root(TREES - 1)],
        commit_pow_witnesses: vec![F::ZERO],
        input_openings: input_openings.collect(),
        commit_phase_openings: vec![CommitPhaseMultiStep {
            sibling_values: vec![vec![E::ZERO; ARITY - 1]; QUERIES],
            opening_proof: (
                at_queries(1, SALT),
                path(&siblings[BATCHES.len() * siblings_in_each..]),
            ),
        }],
        final_poly: vec![E::ZERO; 1 << LOG_FINAL],
        query_pow_witness: F::ZERO,
    };
    let random_at_points = BATCHES
        .map(|batch| vec![vec![vec![E::ZERO; RANDOM_CODEWORDS]; batch.points]; batch.matrices]);
    let opened = OpenedValuesWithLookups {
        base_opened_values: OpenedValues {
            trace_local: at_point(TABLE),
            trace_next: Some(at_point(TABLE)),
            preprocessed: None,
            quotient_chunks: vec![at_point(QUOTIENT); QUOTIENT.matrices],
            random: Some(at_point(MASK)),
        },
        permutation_local: at_point(BUSES),
        permutation_next: at_point(BUSES),
    };
    Proof {
        commitments: BatchCommitments {
            random: Some(root(0)),
            main: root(1),
            quotient_chunks: root(2),
            permutation: Some(root(3)),
        },
        opened_values: BatchOpenedValues { instances: vec![opened] },
        opening_proof: (random_at_points.into(), fri),
        lookup_terminals: vec![Some(LookupTerminal(E::ZERO))],
        degree_bits: vec![LOG_MASKED_ROWS],
        lookup_pow_witness: Some(F::ZERO),
        ood_pow_witness: F::ZERO,
    }
}

/// Passes every element that is sent to `visit`, in the order of the encoding.
fn visit_elements(proof: &mut Proof, visit: &mut dyn FnMut(&mut [F])) {
    let (random_at_points, fri) = &mut proof.opening_proof;
    let opened = &mut proof.opened_values.instances[0];
    let base = &mut opened.base_opened_values;
    let folding = &mut fri.commit_phase_openings[0];

    let mut lists: Vec<&mut Vec<E>> = vec![&mut base.trace_local];
    lists.extend(&mut base.trace_next);
    lists.extend([&mut opened.permutation_local, &mut opened.permutation_next]);
    lists.extend(&mut base.quotient_chunks);
    lists.extend(&mut base.random);
    lists.extend(random_at_points.iter_mut().flatten().flatten());
    lists.push(&mut fri.final_poly);
    lists.extend(&mut folding.sibling_values);
    for element in lists.into_iter().flatten() {
        visit(&mut element.0);
    }

    let mut tables = vec![&mut folding.opening_proof.0];
    for opening in &mut fri.input_openings {
        tables.extend([&mut opening.opened_values, &mut opening.opening_proof.0]);
    }
    for row in tables.into_iter().flatten().flatten() {
        visit(row);
    }
    visit(core::slice::from_mut(&mut fri.query_pow_witness));
}
