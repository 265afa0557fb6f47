//! An issuer's public key, in the form that the equations need.

use zkdilithium::VerifyingKey;
use zkdilithium::zk::prover;

use super::poseidon::State;
use crate::field::F;
use crate::field::simd::{dispatch, kernel};

/// Coefficients in a polynomial.
pub const N: usize = 256;
/// Polynomials in `z`, and in `w`.
pub const RANK: usize = 4;

/// One coefficient of each of four polynomials.
pub type Coefficients = [F; RANK];

/// What verification needs of a public key.
#[derive(Clone)]
pub struct Key {
    /// The four columns of `A`, and then `−t`, as coefficients. With them `w` is one matrix times the
    /// vector of `z` and `c`. Entry `[j][n][i]` is coefficient `n` in row `i` of column `j`.
    pub columns: Vec<[Coefficients; N]>,
    /// `KeyState`.
    pub key_state: State,
}

impl Key {
    /// Converts a key.
    pub fn new(key: &VerifyingKey) -> Self {
        let mut columns = vec![[[F::ZERO; RANK]; N]; RANK + 1];
        for n in 0..N {
            let (a_hat, t) = (prover::a_hat(key, n), prover::t(key, n));
            for i in 0..RANK {
                for j in 0..RANK {
                    columns[j][n][i] = F::signed(a_hat[i][j]);
                }
                columns[RANK][n][i] = -F::signed(t[i]);
            }
        }
        let mut roots = [F::ZERO; N];
        F::root_of_unity((2 * N).ilog2()).inverse().write_powers(&mut roots);
        for column in &mut columns[..RANK] {
            dispatch!(S => kernel!(S, interpolate(column, &roots)));
        }
        Self { columns, key_state: prover::key_state(key).map(F::signed) }
    }
}

/// The inverse of the scheme's NTT, on four polynomials. `roots` are the powers of `1/ζ`.
#[inline(always)]
fn interpolate(values: &mut [Coefficients; N], roots: &[F; N]) {
    for half in (0..N.ilog2()).map(|layer| 1 << layer) {
        for (block, values) in (N / (2 * half)..).zip(values.chunks_exact_mut(2 * half)) {
            let root = roots[usize::from((block as u8).reverse_bits())];
            let (low, high) = values.split_at_mut(half);
            for (a, b) in low.as_flattened_mut().iter_mut().zip(high.as_flattened_mut()) {
                (*a, *b) = (*a + *b, (*a - *b) * root);
            }
        }
    }
    let scale = F::new(N as u32).inverse();
    values.as_flattened_mut().iter_mut().for_each(|x| *x = *x * scale);
}
