//! Each building block on a chosen back end, for this repository's tests and benchmarks.
//!
//! Vectors are interleaved: coefficient `n` of polynomial `i` is at `4n + i`. Functions that take
//! `count` run that many states side by side, in the layout that the scheme would use. They take
//! one input for each state, and return one output for each.

pub mod integer;

use crate::backend::{Backend, dispatch};
use crate::hash;
use crate::kernel::float::layout::{Batch, Layout, Paired, Single};
use crate::kernel::float::{invert, mds};
use crate::kernel::sparse::SparsePolynomial;
use crate::kernel::{ntt, reduce};
use crate::params::{C_TILDE_LEN, MU_LEN, N, SLOTS, WIDTH};
use crate::poly::form::{Canonical, Form, Unreduced};
use crate::poly::{self, Matrix};
use crate::poseidon::{self, Sponge};
use crate::simd::{Lanes, vectorized};
use crate::xof::Streams;
use crate::{Error, Mu, Signature, SigningKey, ball, rounding, sample, scheme};

pub use crate::encode::{FIELD, MASK, Packing, SMALL, bytes_to_field};
pub use crate::kernel::float::mds::SUM_BOUND;
pub use crate::kernel::reduce::{REDUCED, REDUCIBLE};
pub use crate::kernel::round_constants::ROUND_CONSTANTS;
pub use crate::poseidon::{MAX_STATES, State};
pub use crate::rounding::decompose;
pub use crate::sample::turns;

/// Four polynomials, in whichever form a function names.
pub type Vector = ntt::Interleaved<i32>;

fn in_form<F: Form>(v: &Vector) -> poly::Vector<F> {
    poly::Vector::build(|out| *out = *v)
}

/// One item for each lane. Those past the number of states are ignored.
pub type PerLane<T> = [T; MAX_STATES];

/// Every back end that can run here, and the vector one again on each kernel that it did not choose.
pub fn backends() -> impl Iterator<Item = Backend> {
    let other = |pinned: &Backend| label(*pinned) != label(Backend::best());
    Backend::available().chain(Backend::with_each_kernel().into_iter().flatten().filter(other))
}

/// The back end's name, with that of its kernel if it is the integer one or runs on AVX-512.
pub fn label(backend: Backend) -> &'static str {
    match (backend.name(), backend.is_integer()) {
        _ if backend.is_wide() => "avx2-wide",
        ("avx2", true) => "avx2-integer",
        ("neon", true) => "neon-integer",
        ("simd128", true) => "simd128-integer",
        (name, _) => name,
    }
}

/// The most states that run side by side.
pub fn most_states(backend: Backend) -> usize {
    dispatch!(backend, l => poseidon::most_states(l))
}

/// How many `f64` or Keccak lanes a vector has.
pub fn lanes(backend: Backend) -> usize {
    backend.lanes()
}

/// Applies `f` to `values`, whose length is a multiple of 4.
#[inline(always)]
fn map<L: Lanes>(l: L, values: &mut [f64], f: impl Fn(L::Floats) -> L::Floats) {
    vectorized!(
        l,
        for x in values.chunks_exact_mut(L::COUNT) {
            l.store(f(l.load(x)), x);
        }
    )
}

pub fn reduce(backend: Backend, values: &mut [f64]) {
    dispatch!(backend, l => map(l, values, #[inline(always)] |x| reduce::reduce(l, x)));
}

pub fn multiply(backend: Backend, values: &mut [f64], factors: &[f64]) {
    fn run<L: Lanes>(l: L, values: &mut [f64], factors: &[f64]) {
        let pairs = values.chunks_exact_mut(L::COUNT).zip(factors.chunks_exact(L::COUNT));
        vectorized!(
            l,
            for (x, y) in pairs {
                l.store(reduce::multiply(l, l.load(x), l.load(y)), x);
            }
        )
    }
    dispatch!(backend, l => run(l, values, factors));
}

/// Replaces each reduced value by its product with two reduced factors, as the S-box multiplies.
pub fn multiply_three(backend: Backend, values: &mut [f64], [a, b]: [f64; 2]) {
    dispatch!(backend, l => map(l, values, #[inline(always)] |x| {
        reduce::multiply_pair(l, reduce::pair(l, x, l.splat(a)), l.splat(b))
    }));
}

pub fn inverse(backend: Backend, values: &mut [f64]) {
    dispatch!(backend, l => map(l, values, #[inline(always)] |x| invert::inverse(l, x)));
}

pub fn high(backend: Backend, w: &Vector, out: &mut Vector) {
    *out = *dispatch!(backend, l => rounding::high(l, &in_form(w)));
}

/// Any integers, as elements of `0..q`.
pub fn reduce_integers(backend: Backend, v: &Vector) -> Vector {
    *dispatch!(backend, l => in_form::<Unreduced>(v).reduce(l))
}

/// The floating-point kernel's unreduced product of the 36 × 36 matrix with reduced slots.
pub fn mds(
    backend: Backend,
    count: usize,
    inputs: &PerLane<[f64; SLOTS]>,
) -> PerLane<[f64; SLOTS]> {
    fn run<L: Lanes, Y: Layout<L>>(l: L, inputs: &PerLane<[f64; SLOTS]>) -> PerLane<[f64; SLOTS]> {
        let (mut slots, mut outputs) = ([l.splat(0.0); SLOTS], *inputs);
        for vector in 0..Y::VECTORS {
            slots[vector] = l.floats(|lane| {
                let (state, slot) = Y::locate(vector, lane);
                inputs[state][slot]
            });
        }
        let (mut points, n) = (mds::Points::new(l), Y::COLUMNS);
        for i in 0..n {
            points.evaluate(l, i, [slots[i], slots[n + i], slots[2 * n + i]]);
        }
        points.multiply::<Y>(l);
        for i in 0..n {
            [slots[i], slots[n + i], slots[2 * n + i]] = points.combine(l, i);
        }
        for vector in 0..Y::VECTORS {
            for lane in 0..L::COUNT {
                let (state, slot) = Y::locate(vector, lane);
                outputs[state][slot] = l.float(&slots[vector], lane);
            }
        }
        outputs
    }
    dispatch!(backend, l => match l.wide() {
        _ if count == 1 => run::<_, Single>(l, inputs),
        Some(wide) => run::<_, Paired>(wide, inputs),
        None => run::<_, Batch>(l, inputs),
    })
}

/// Sponges in the given states.
fn sponge<L: Lanes>(l: L, count: usize, states: &PerLane<State>) -> Sponge<L> {
    let mut sponge = Sponge::new(l, count);
    sponge.add(states.each_ref().map(|state| &state[..]));
    sponge
}

/// The states after the rounds in `range`.
pub fn rounds(
    backend: Backend,
    count: usize,
    states: &PerLane<State>,
    range: core::ops::Range<usize>,
) -> PerLane<State> {
    dispatch!(backend, l => {
        let mut sponge = sponge(l, count, states);
        sponge.rounds(range);
        sponge.read(WIDTH)
    })
}

pub fn absorb(
    backend: Backend,
    count: usize,
    states: &PerLane<State>,
    inputs: PerLane<&[i32]>,
) -> PerLane<State> {
    dispatch!(backend, l => {
        let mut sponge = sponge(l, count, states);
        sponge.absorb(inputs);
        sponge.read(WIDTH)
    })
}

pub fn challenge(
    backend: Backend,
    count: usize,
    mus: &PerLane<[i32; MU_LEN]>,
    w1: &PerLane<Vector>,
) -> PerLane<[i32; C_TILDE_LEN]> {
    dispatch!(backend, l => {
        let mut sponge = Sponge::new(l, count);
        sponge.absorb(mus.each_ref().map(|mu| &mu[..]));
        hash::challenge(&mut sponge, w1.each_ref().map(in_form).each_ref())
    })
}

pub fn sample_in_ball(
    backend: Backend,
    count: usize,
    c_tildes: &PerLane<[i32; C_TILDE_LEN]>,
) -> PerLane<Option<[i8; N]>> {
    dispatch!(backend, l => ball::sample_in_ball(l, count, c_tildes))
}

/// [`zk::poseidon`](crate::zk::poseidon), which itself takes no back end.
pub fn poseidon(backend: Backend, state: &[u32]) -> Result<[u32; WIDTH], Error> {
    crate::zk::poseidon_on(backend, state)
}

pub fn key_state(backend: Backend, tr: &[u8; 32]) -> State {
    dispatch!(backend, l => hash::key_state(l, tr))
}

pub fn mu(backend: Backend, tr: &[u8; 32], message: &[u8]) -> [i32; MU_LEN] {
    let mut sponge = hash::MuSponge::new(&key_state(backend, tr));
    dispatch!(backend, l => {
        sponge.update(l, message);
        sponge.finish(l)
    })
}

/// Takes `|f| ≤ q`, and leaves the result unreduced.
pub fn ntt(backend: Backend, f: &mut ntt::Interleaved<f64>) {
    dispatch!(backend, l => ntt::forward(l, f));
}

/// Takes and returns reduced values.
pub fn inverse_ntt(backend: Backend, f: &mut ntt::Interleaved<f64>) {
    dispatch!(backend, l => ntt::backward(l, f));
}

/// `A·v`, for `Â` by columns and a centred `v`.
pub fn matrix_times(backend: Backend, columns: &[Vector; 4], v: &Vector) -> Vector {
    *dispatch!(backend, l => Matrix(columns.each_ref().map(in_form)).times(l, &in_form(v)))
}

/// `c·v`, unreduced, for `v` in `0..q`.
pub fn challenge_times(backend: Backend, c: &[i8; N], v: &Vector) -> Vector {
    *dispatch!(backend, l => in_form::<Canonical>(v).times(l, &SparsePolynomial::new(c)))
}

/// `Â`, by columns.
pub fn expand_a(backend: Backend, rho: &[u8; 32]) -> [Vector; 4] {
    let mut a = Matrix::ZERO;
    dispatch!(backend, l => sample::expand_a(l, rho, &mut a));
    a.0.map(|column| *column)
}

pub fn expand_s(backend: Backend, sigma: &[u8; 64]) -> [Vector; 2] {
    [0, 4].map(|first| *dispatch!(backend, l => sample::expand_s(l, sigma, first)))
}

pub fn expand_mask(backend: Backend, rho_prime: &[u8; 64], kappa: u16) -> Vector {
    let mut y = poly::Vector::ZERO;
    dispatch!(backend, l => sample::expand_mask(l, rho_prime, kappa, &mut y));
    *y
}

/// Block number `block`, from 0, of `SHAKE(seed ‖ le16(first + lane))`. It has `rate` bytes.
pub fn shake_block(
    backend: Backend,
    rate: usize,
    seed: &[u8],
    first: u16,
    block: usize,
) -> PerLane<[u8; 168]> {
    let mut out = [[0; _]; _];
    dispatch!(backend, l => {
        let mut streams = Streams::new(l, rate, seed, core::array::from_fn(|lane| first.wrapping_add(lane as u16)));
        (0..=block).for_each(|_| streams.advance());
        for (lane, out) in out[..backend.lanes()].iter_mut().enumerate() {
            streams.copy_block(lane, &mut out[..rate]);
        }
    });
    out
}

/// Signs with a given ρ', from a κ that is a multiple of 16.
pub fn sign_from(
    key: &SigningKey,
    mu: &Mu,
    rho_prime: &[u8; 64],
    kappa: u16,
) -> Result<Signature, Error> {
    let (verifying, kappas) = (key.verifying_key(), kappa..=*scheme::sign::KAPPAS.end());
    let parts = (&verifying.public, &key.secret);
    dispatch!(verifying.backend, l => scheme::sign::sign(l, parts, mu, rho_prime, kappas))
}

/// Signs one μ with each of several ρ', side by side, from a given κ.
pub fn sign_batch_from(
    key: &SigningKey,
    mu: &Mu,
    rho_primes: &[[u8; 64]],
    kappa: u16,
    signatures: &mut [Signature],
) -> Result<(), Error> {
    let (verifying, kappas) = (key.verifying_key(), kappa..=*scheme::sign::KAPPAS.end());
    let (parts, count) = ((&verifying.public, &key.secret), rho_primes.len());
    let input = |i: usize| (*mu, rho_primes[i]);
    let mut output = |i: usize, signature: &Signature| signatures[i].clone_from(signature);
    dispatch!(verifying.backend, l => scheme::sign_batch::sign_batch(l, parts, count, &input, &mut output, kappas))
}
