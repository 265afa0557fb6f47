//! The witness: verification's equation, spelled out for a proof system.

use super::STATE_LENGTH;
use crate::backend::dispatch;
use crate::ball::sample_in_ball;
use crate::error::Error;
use crate::kernel::ntt::{self, Interleaved};
use crate::kernel::reduce::{REDUCIBLE, reduce, to_element};
use crate::keys::VerifyingKey;
use crate::mu::Mu;
use crate::params::{C_TILDE_LEN, GAMMA1, N, Q, RANK, TAU};
use crate::scheme::{Public, verify::decode};
use crate::secret::{SHALLOW, wipe_stack_after};
use crate::sig::Signature;
use crate::simd::{Lanes, vectorized};

/// 256 coefficients in `0..q`, lowest degree first.
pub type Polynomial = [u32; N];

/// What a prover needs to show that it holds a signature. All values lie in `0..q`.
///
/// With no reduction by the ring's modulus,
/// `Σ a[i][j]·z[j] − c·t[i] = qw[i]·(X²⁵⁶ + 1) + w[i]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Witness {
    /// The matrix `A`, by rows, in the coefficient domain.
    pub a: [[Polynomial; RANK]; RANK],
    /// From the public key.
    pub t: [Polynomial; RANK],
    /// From the signature.
    pub z: [Polynomial; RANK],
    /// The sponge's state after the key's hash.
    pub key_state: [u32; STATE_LENGTH],
    /// The challenge hash, from the signature.
    pub c_tilde: [u32; C_TILDE_LEN],
    /// The remainder: `A·z − c·t` in the ring.
    pub w: [Polynomial; RANK],
    /// The quotient.
    pub qw: [Polynomial; RANK],
}

// The products are summed whole, and reduced once.
const _: () = assert!(((RANK * N) as i64 * GAMMA1 as i64 + TAU as i64) * Q as i64 <= REDUCIBLE);

/// The witness for a valid signature on `mu`.
///
/// # Errors
/// [`Error::InvalidSignature`] unless the signature verifies.
pub fn witness(key: &VerifyingKey, signature: &Signature, mu: &Mu) -> Result<Witness, Error> {
    // The signature is its holder's secret. The result may lie on the stack twice on its way out.
    wipe_stack_after::<{ SHALLOW + 2 * size_of::<Witness>() }, _>(|| {
        if !key.is_valid_mu(mu, signature) {
            return Err(Error::InvalidSignature);
        }
        dispatch!(key.backend, l => build(l, &key.public, signature)).ok_or(Error::InvalidSignature)
    })
}

#[inline(never)]
fn build<L: Lanes>(l: L, public: &Public, signature: &Signature) -> Option<Witness> {
    let (c_tilde, z) = &decode(l, signature)?;
    let c = sample_in_ball(l, 1, &[*c_tilde; _])[0]?;
    let mut witness = Witness {
        a: [[[0; N]; RANK]; RANK],
        t: [[0; N]; RANK],
        z: [[0; N]; RANK],
        key_state: public.key_state.map(i32::cast_unsigned),
        c_tilde: c_tilde.map(i32::cast_unsigned),
        w: [[0; N]; RANK],
        qw: [[0; N]; RANK],
    };

    // `A·z − c·t` as four interleaved polynomials of degree below 511, by schoolbook multiplication.
    let mut sums = [0.0; 2 * RANK * N];
    let mut f = [0.0; RANK * N];
    for (j, column) in public.a.0.iter().enumerate() {
        convert(column, &mut f);
        reduce_all(l, &mut f);
        ntt::backward(l, &mut f);
        separate(&f, witness.a.each_mut().map(|row| &mut row[j]));
        for n in 0..N {
            add_multiple(l, &f, z[RANK * n + j].into(), &mut sums[RANK * n..]);
        }
    }
    convert(z, &mut f);
    separate(&f, witness.z.each_mut());
    convert(&public.t, &mut f);
    separate(&f, witness.t.each_mut());
    for (n, &c) in c.iter().enumerate() {
        add_multiple(l, &f, (-c).into(), &mut sums[RANK * n..]);
    }

    // Dividing by X²⁵⁶ + 1 leaves the upper half as the quotient.
    let (remainder, quotient) = sums.split_at_mut(RANK * N);
    reduce_all(l, quotient);
    for (low, high) in remainder.iter_mut().zip(&*quotient) {
        *low -= high;
    }
    reduce_all(l, remainder);
    separate(remainder, witness.w.each_mut());
    separate(quotient, witness.qw.each_mut());
    Some(witness)
}

#[inline(never)]
fn convert(from: &Interleaved<i32>, to: &mut Interleaved<f64>) {
    for (to, &from) in to.iter_mut().zip(from) {
        *to = from.into();
    }
}

#[inline(never)]
fn reduce_all<L: Lanes>(l: L, values: &mut [f64]) {
    vectorized!(
        l,
        for x in values.chunks_exact_mut(L::COUNT) {
            l.store(reduce(l, l.load(x)), x);
        }
    )
}

#[inline(never)]
fn add_multiple<L: Lanes>(l: L, f: &[f64], factor: f64, sums: &mut [f64]) {
    vectorized!(
        l,
        for (sum, x) in sums.chunks_exact_mut(L::COUNT).zip(f.chunks_exact(L::COUNT)) {
            l.store(l.mul_add(l.load(x), l.splat(factor), l.load(sum)), sum);
        }
    )
}

/// Splits four interleaved polynomials, with values in `−q..q`.
#[inline(never)]
fn separate(interleaved: &[f64], mut out: [&mut Polynomial; RANK]) {
    for (n, values) in interleaved.as_chunks::<RANK>().0.iter().enumerate() {
        for (polynomial, &x) in out.iter_mut().zip(values) {
            polynomial[n] = to_element(x).cast_unsigned();
        }
    }
}
