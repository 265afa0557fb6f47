//! Four ways to multiply modulo q, each over 1024 independent pairs.
//!
//! The integer ways are plain loops, vectorised as far as the compiler can for the back end's
//! instruction set. The floating-point way is the kernels' own.

use std::array::from_fn;
use std::hint::black_box;

use zkdilithium::{Backend, internals, zk};

use crate::Workload;

const Q: i64 = zk::MODULUS as i64;
const LEN: usize = 1024;

#[inline(always)]
fn remainder(a: i32, b: i32) -> i32 {
    (u64::from(a as u32) * u64::from(b as u32) % Q as u64) as i32
}

/// `a·b / 2³²`.
#[inline(always)]
fn montgomery(a: i32, b: i32) -> i32 {
    // q = 1 + 7·2²⁰, so its inverse modulo 2³² is 1 − 7·2²⁰.
    let product = i64::from(a) * i64::from(b);
    let multiple = (product as i32).wrapping_mul(2 - Q as i32);
    ((product - i64::from(multiple) * Q) >> 32) as i32
}

/// In `0..2q`.
#[inline(always)]
fn barrett(a: i32, b: i32) -> i32 {
    let product = u64::from(a as u32) * u64::from(b as u32);
    let quotient = (u64::from((product >> 16) as u32) * ((1 << 48) / Q as u64)) >> 32;
    (product as u32).wrapping_sub((quotient as u32).wrapping_mul(Q as u32)) as i32
}

#[inline(always)]
fn multiply_all(values: &mut [i32; LEN], factors: &[i32; LEN], f: impl Fn(i32, i32) -> i32) {
    for (x, &y) in values.iter_mut().zip(factors) {
        *x = f(*x, y);
    }
}

/// `scale` is what a result must be multiplied by to give the true product.
fn integer(
    name: &'static str,
    backend: Backend,
    scale: i64,
    f: impl Fn(i32, i32) -> i32 + Copy + 'static,
) -> Workload {
    let factors: [i32; LEN] = from_fn(|i| 1 + i as i32 * 7001);
    for x in factors {
        assert_eq!((i64::from(f(x, x)) * scale - i64::from(x).pow(2)) % Q, 0, "{name}");
    }
    let (mut values, avx2) = (factors, backend.name() == "avx2");
    Workload::new(name, 1, move || {
        if avx2 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: a back end exists only where it can run.
            return unsafe { with_avx2(black_box(&mut values), black_box(&factors), f) };
        }
        multiply_all(black_box(&mut values), black_box(&factors), f);
    })
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi2")]
fn with_avx2(values: &mut [i32; LEN], factors: &[i32; LEN], f: impl Fn(i32, i32) -> i32) {
    multiply_all(values, factors, f);
}

pub fn workloads(backend: Backend) -> Vec<Workload> {
    let factors: [f64; LEN] = from_fn(|i| 1.0 + i as f64 * 3001.0);
    let mut values = factors;
    vec![
        integer("1024 products: %", backend, 1, remainder),
        integer("1024 products: Montgomery", backend, 1 << 32, montgomery),
        integer("1024 products: Barrett", backend, 1, barrett),
        Workload::new("1024 products: floating point", 1, move || {
            internals::multiply(backend, black_box(&mut values), black_box(&factors));
        }),
    ]
}
