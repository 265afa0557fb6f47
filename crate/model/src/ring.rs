//! The ring, with the transform as plain evaluation.

use std::sync::LazyLock;

use crate::{Q, centered, inverse, pow};

/// 256 coefficients.
pub type Poly = Vec<i64>;

/// Powers of ζ.
static POWERS: LazyLock<Vec<i64>> =
    LazyLock::new(|| (0..512).map(|e| pow(pow(3, (Q - 1) / 512), e)).collect());

/// The power of ζ at which output `i` evaluates.
fn point(i: usize) -> usize {
    2 * usize::from((i as u8).reverse_bits()) + 1
}

/// `NTT(f)`.
pub fn ntt(f: &[i64]) -> Poly {
    let at = |i| (0..256).map(|n| f[n] * POWERS[point(i) * n % 512]).sum::<i64>();
    (0..256).map(|i| at(i).rem_euclid(Q)).collect()
}

/// The polynomial whose transform is `f`.
pub fn inverse_ntt(f: &[i64]) -> Poly {
    let at = |n| (0..256).map(|i| f[i] * POWERS[(512 - point(i)) * n % 512]).sum::<i64>();
    (0..256).map(|n| at(n).rem_euclid(Q) * inverse(256) % Q).collect()
}

/// `f·g`, by the schoolbook method.
pub fn multiply(f: &[i64], g: &[i64]) -> Poly {
    let term = |n: usize, i: usize| if i <= n { f[i] * g[n - i] } else { -f[i] * g[256 + n - i] };
    (0..256).map(|n| (0..256).map(|i| term(n, i)).sum::<i64>().rem_euclid(Q)).collect()
}

/// `A·v`, for `Â` by rows.
pub fn matrix_times(a_hat: &[Vec<Poly>], v: &[Poly]) -> Vec<Poly> {
    let v_hat: Vec<Poly> = v.iter().map(|f| ntt(f)).collect();
    let dot = |row: &[Poly], n: usize| (0..4).map(|j| row[j][n] * v_hat[j][n]).sum::<i64>() % Q;
    a_hat.iter().map(|row| inverse_ntt(&(0..256).map(|n| dot(row, n)).collect::<Poly>())).collect()
}

/// `u + sign·c·v`.
pub fn add_product(u: &[Poly], sign: i64, c: &[i64], v: &[Poly]) -> Vec<Poly> {
    let add =
        |f: &Poly, g: Poly| f.iter().zip(g).map(|(x, y)| (x + sign * y).rem_euclid(Q)).collect();
    u.iter().zip(v).map(|(f, g)| add(f, multiply(c, g))).collect()
}

/// `‖v‖∞`.
pub fn norm(v: &[Poly]) -> i64 {
    v.iter().flatten().map(|&x| centered(x).abs()).max().unwrap()
}
