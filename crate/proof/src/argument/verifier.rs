//! Checking a proof. The relation fixes every length but the number of siblings, and the positions
//! fix that, so no byte of a proof sizes anything.

use super::batch::Batch;
use super::commitment::{Shares, rebuild_leaves};
use super::hashing::Digest;
use super::parameters::{LANES, Lengths, QUERY_WORK, ROUND_DEGREE, ROUND_WORK};
use super::relation::{Layout, Relation};
use super::sumcheck::{self, Message};
use super::transcript::Transcript;
use super::{codec, tree};
use crate::field::simd::{Simd, dispatch};
use crate::field::{DEGREE, E};

/// Why a proof was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rejection {
    /// It is cut short, ends within a sibling, or holds something that is not an element.
    Malformed,
    /// A nonce does too little work. Any change of the statement shows here first.
    Work,
    /// The folded cells do not meet the sumcheck's last claim.
    Sumcheck,
    /// The leaves that agree with the folded cells are not those under the root.
    Opening,
}

/// Checks a proof of the relation whose hash is `statement`. Any bytes give a verdict.
///
/// # Errors
/// The first check that fails.
pub fn verify(relation: &impl Relation, statement: &Digest, proof: &[u8]) -> Result<(), Rejection> {
    dispatch!(S => verify_on::<S>(relation, statement, proof))
}

fn verify_on<S: Simd>(
    relation: &impl Relation,
    statement: &Digest,
    bytes: &[u8],
) -> Result<(), Rejection> {
    let mut proof = Reader { transcript: Transcript::new(statement), rest: bytes };
    let (root, total) = proof.receive(size_of::<Digest>(), 1)?;
    let batching = proof.transcript.challenges();

    // The rounds are read before the equations are added up, so that junk costs next to nothing.
    let (mut messages, mut point) = (Vec::<Message>::new(), Vec::new());
    for bits in ROUND_WORK {
        messages.push(*proof.receive(0, ROUND_DEGREE)?.1.first_chunk().unwrap());
        proof.check_work(bits)?;
        point.push(proof.transcript.challenges().draw_extension());
    }

    let batch = Batch::new(relation, batching);
    let Lengths { queries, coefficients, .. } = Lengths::new(batch.equations.layout.cell_count());
    let (_, folded) = proof.receive(0, coefficients)?;
    proof.check_work(QUERY_WORK)?;
    let opened = codec::unpack(proof.take(codec::packed_length(LANES * queries))?, LANES * queries);
    let (Some(opened), (siblings, [])) = (opened, proof.rest.as_chunks()) else {
        return Err(Rejection::Malformed);
    };

    let rounds = messages.iter().zip(&point);
    let claim = rounds.fold(total[0] - batch.equations.constant, |claim, (message, r)| {
        sumcheck::reduce_claim(claim, message, r)
    });
    if sumcheck::evaluate_summand::<S>(&batch, &folded, &point) != claim {
        return Err(Rejection::Sumcheck);
    }

    let positions = proof.transcript.challenges().draw_positions(queries);
    let leaves =
        rebuild_leaves::<S>(&folded, &Shares::new(&point), &positions, opened.as_chunks().0);
    match leaves.and_then(|leaves| tree::climb(&positions, leaves, siblings)) {
        Some(top) if top == root => Ok(()),
        _ => Err(Rejection::Opening),
    }
}

/// The unread part of a proof.
struct Reader<'a> {
    transcript: Transcript,
    rest: &'a [u8],
}

impl<'a> Reader<'a> {
    fn take(&mut self, len: usize) -> Result<&'a [u8], Rejection> {
        self.rest.split_off(..len).ok_or(Rejection::Malformed)
    }

    /// Reads a message of `len` bytes and `count` elements, and adds it to the transcript.
    fn receive(&mut self, len: usize, count: usize) -> Result<(&'a [u8], Vec<E>), Rejection> {
        let message = self.take(len + codec::packed_length(DEGREE * count))?;
        self.transcript.absorb(message);
        let (bytes, packed) = message.split_at(len);
        Ok((bytes, codec::unpack_extension(packed, count).ok_or(Rejection::Malformed)?))
    }

    fn check_work(&mut self, bits: u32) -> Result<(), Rejection> {
        let nonce = *self.take(4)?.first_chunk().unwrap();
        if self.transcript.check_work(nonce, bits) { Ok(()) } else { Err(Rejection::Work) }
    }
}
