//! Making a proof.
//!
//! ```text
//! proof = root ‖ H ‖ 7 × (message ‖ nonce) ‖ u ‖ nonce ‖ the lanes' values in each leaf ‖ siblings
//! ```

use super::batch::Batch;
use super::commitment::{Polynomials, Shares};
use super::hashing::Digest;
use super::mask::Mask;
use super::parameters::{Lengths, QUERY_WORK, ROUND_WORK};
use super::relation::{Layout, Relation, Table};
use super::transcript::{Stream, Transcript};
use super::{codec, sumcheck};
use crate::field::simd::{Simd, dispatch};
use crate::field::{E, F};
use crate::secret::declassify;

/// A proof that `table` satisfies the relation whose hash is `statement`.
///
/// - `seed` must be secret, and must never serve two different proofs: they would give up the table.
/// - The table is not checked, and a proof of a false one shows what is false in it. So verify the
///   proof before it leaves.
pub fn prove(relation: &impl Relation, statement: &Digest, table: Table, seed: &Digest) -> Vec<u8> {
    let polynomials = Polynomials::randomize(&table, &mut Stream::new(seed, statement));
    let lengths = Lengths::new(table.len());
    drop(table);
    dispatch!(S => prove_on::<S>(relation, statement, &polynomials, lengths))
}

fn prove_on<S: Simd>(
    relation: &impl Relation,
    statement: &Digest,
    polynomials: &Polynomials,
    lengths: Lengths,
) -> Vec<u8> {
    let mut proof = Writer { transcript: Transcript::new(statement), bytes: Vec::new() };

    let (tree, mask) = (polynomials.commit::<S>(), Mask::new(polynomials, lengths.cells));
    proof.send(&declassify(tree.root()), &[mask.total()]);

    let batch = Batch::new(relation, proof.transcript.challenges());
    assert_eq!(batch.equations.layout.cell_count(), lengths.cells);
    let point = sumcheck::prove::<S>(&batch, polynomials, mask, |round, message| {
        proof.send(&[], message);
        proof.work(ROUND_WORK[round]);
        proof.transcript.challenges().draw_extension()
    });

    proof.send(&[], &polynomials.fold(&Shares::new(&point)));
    proof.work(QUERY_WORK);

    let positions = proof.transcript.challenges().draw_positions(lengths.queries);
    proof.write(polynomials.open::<S>(&positions).as_flattened().iter().copied());
    proof.bytes.extend(tree.collect_siblings(&positions).into_iter().flat_map(declassify));
    proof.bytes
}

/// A proof as it is written. Whatever goes into it is public from then on.
struct Writer {
    transcript: Transcript,
    bytes: Vec<u8>,
}

impl Writer {
    fn write(&mut self, elements: impl Iterator<Item = F>) {
        codec::pack(elements.map(declassify), &mut self.bytes);
    }

    /// Writes a message, and adds it to the transcript.
    fn send(&mut self, bytes: &[u8], elements: &[E]) {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(bytes);
        self.write(elements.iter().flat_map(|element| element.0));
        self.transcript.absorb(&self.bytes[start..]);
    }

    fn work(&mut self, bits: u32) {
        self.bytes.extend(self.transcript.work(bits));
    }
}
