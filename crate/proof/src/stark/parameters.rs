//! The proof's parameters. `docs/proof.md` gives the security level that a test computes from them.

use p3_fri::FriParameters;

use crate::air::layout::ROWS;
use crate::field::DEGREE;

/// The code's rate is 1/16.
pub const LOG_BLOWUP: usize = 4;
/// Places at which the verifier reads the codewords.
pub const QUERIES: usize = 43;
/// Work before the queries are drawn. The witness is one element, so it could not be much more.
pub const GRINDING_BITS: usize = 16;
/// FRI folds once, by 8.
pub const LOG_ARITY: usize = 3;
/// What is left after folding is sent as 128 coefficients.
pub const LOG_FINAL: usize = 7;
/// Random columns beside each committed matrix. They mask a sum over the extension.
pub const RANDOM_CODEWORDS: usize = DEGREE;
/// The fewest random elements in a Merkle leaf: 136 bits.
pub const SALT: usize = 6;

/// Masking puts a random row after each row of the table.
pub const LOG_MASKED_ROWS: usize = ROWS.ilog2() as usize + 1;
/// A codeword has 2¹⁴ values.
pub const LOG_CODEWORD: usize = LOG_MASKED_ROWS + LOG_BLOWUP;
/// The pieces of the quotient, for masked constraints of degree 4.
pub const QUOTIENT_CHUNKS: usize = 8;
/// The columns of fractions that the messages of a row take, at three messages of one bus to each.
pub const FRACTIONS: usize = 3;

const _: () = assert!(LOG_MASKED_ROWS - LOG_ARITY == LOG_FINAL);

/// What the transcript starts from, so that a proof holds for these parameters alone.
pub const ALL: [usize; 9] = [
    DEGREE,
    ROWS,
    LOG_BLOWUP,
    QUERIES,
    GRINDING_BITS,
    LOG_ARITY,
    LOG_FINAL,
    RANDOM_CODEWORDS,
    SALT,
];

/// The same, as Plonky3 takes them.
pub const fn fri<M>(mmcs: M) -> FriParameters<M> {
    FriParameters {
        log_blowup: LOG_BLOWUP,
        log_final_poly_len: LOG_FINAL,
        max_log_arity: LOG_ARITY,
        num_queries: QUERIES,
        batch_proof_of_work_bits: 0,
        commit_proof_of_work_bits: 0,
        query_proof_of_work_bits: GRINDING_BITS,
        mmcs,
    }
}
