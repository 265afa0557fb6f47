//! `E = Z_q[X]/(X⁷ − 3)`, a field of 159 bits, from which the verifier's challenges come.

use core::array::from_fn;
use core::fmt;
use core::ops::{Add, Mul, Neg, Sub};

use super::base::{Base, F, Q};
use super::simd::{Floats, MAX_SLOTS};

/// Coordinates in an element.
pub const DEGREE: usize = 7;

/// `X⁷`.
const WRAP: f64 = 3.0;

/// A coordinate of a product is as large as this many products in Z_q: one, and six that wrap.
pub(super) const PRODUCT_SIZE: usize = 1 + (DEGREE - 1) * WRAP as usize;

/// An element in each slot of `V`, as the coefficients of 1, X, … X⁶.
#[derive(Clone, Copy)]
pub struct Ext<V>(pub [Base<V>; DEGREE]);

/// One element.
pub type E = Ext<f64>;

/// The coordinates of an element before they are reduced.
pub(super) type Wide<V> = [V; DEGREE];

/// An array with `$value` for each coordinate `$i`. It is spelled out because a loop or a closure
/// would leave it to the compiler whether a kernel's vectors stay in registers.
macro_rules! coordinates {
    ($i:ident => $value:expr) => {
        coordinates!($i => $value; 0 1 2 3 4 5 6)
    };
    ($i:ident => $value:expr; $($n:literal)*) => {
        [$({
            let $i: usize = $n;
            $value
        }),*]
    };
}
pub(super) use coordinates;

/// `sum + a·b`, with nothing reduced.
#[inline(always)]
pub(super) fn multiply_add<V: Floats>(a: &Wide<V>, b: &Wide<V>, sum: &Wide<V>) -> Wide<V> {
    let mut product = *sum;
    coordinates!(k => {
        let mut direct = sum[k];
        for i in 0..k + 1 {
            direct = a[i].mul_add(V::read(&b[k - i]), direct);
        }
        if k + 1 < DEGREE {
            let mut wrapped = a[k + 1].mul(V::read(&b[DEGREE - 1]));
            for i in k + 2..DEGREE {
                wrapped = a[i].mul_add(V::read(&b[k + DEGREE - i]), wrapped);
            }
            direct = wrapped.mul_add(V::splat(WRAP), direct);
        }
        direct.write(&mut product[k]);
    });
    product
}

/// `a·(a + x)` for an `x` in Z_q, with nothing reduced. It takes 28 products in place of 49.
#[inline(always)]
pub(super) fn square<V: Floats>(a: &Wide<V>, x: V) -> Wide<V> {
    // The factors of `a[i]·a[j]`, for `i < j` and for `i = j`.
    let (mut twice, mut once) = (coordinates!(i => a[i].add(a[i])), *a);
    (twice[0], once[0]) = (twice[0].add(x), once[0].add(x));
    let mut product = *a;
    coordinates!(k => {
        let [mut direct, mut wrapped] = [V::splat(-0.0); 2];
        for i in 0..DEGREE {
            let j = (k + DEGREE - i) % DEGREE;
            if i <= j {
                let sum = if i + j == k { &mut direct } else { &mut wrapped };
                *sum = if i == j { once[i] } else { twice[i] }.mul_add(a[j], *sum);
            }
        }
        wrapped.mul_add(V::splat(WRAP), direct).write(&mut product[k]);
    });
    product
}

/// Zero, for [`multiply_add`]. Adding −0 changes no float, so the compiler leaves it out.
#[inline(always)]
pub(super) fn nothing<V: Floats>() -> Wide<V> {
    [V::splat(-0.0); DEGREE]
}

/// `X·a`, up to three times as large as `a`.
#[inline(always)]
pub(super) fn shift<V: Floats>(a: &Wide<V>) -> Wide<V> {
    [a[6].mul(V::splat(WRAP)), a[0], a[1], a[2], a[3], a[4], a[5]]
}

impl<V: Floats> Ext<V> {
    /// The value at `at` of the line through `low` at 0 and `high` at 1.
    #[inline(always)]
    pub fn between(low: &Self, high: &Self, at: Base<V>) -> Self {
        Self::reduce(coordinates!(i => high.0[i].0.sub(low.0[i].0).mul_add(at.0, low.0[i].0)))
    }

    #[inline(always)]
    pub(super) fn reduce(wide: Wide<V>) -> Self {
        Self(coordinates!(i => Base::reduce(wide[i])))
    }

    #[inline(always)]
    pub(super) fn wide(&self) -> Wide<V> {
        coordinates!(i => self.0[i].0)
    }

    /// `x` in every slot.
    #[inline(always)]
    pub fn splat(x: &E) -> Self {
        Self(coordinates!(i => Base::splat(x.0[i])))
    }

    /// The first elements of a slice, one in each slot.
    #[inline(always)]
    pub fn load(elements: &[E]) -> Self {
        Self(coordinates!(i => {
            let mut slots = [F::ZERO; MAX_SLOTS];
            for (slot, element) in slots.iter_mut().zip(&elements[..V::SLOTS]) {
                *slot = element.0[i];
            }
            Base::load(&slots)
        }))
    }

    /// The first `HALF` slots, and the next `HALF`, each repeated to fill a vector.
    #[inline(always)]
    pub fn repeat_halves<const HALF: usize>(&self) -> [Self; 2] {
        let mut halves = [*self; 2];
        for (side, half) in halves.iter_mut().enumerate() {
            half.0 = coordinates!(i => {
                let slots = self.0[i].0.to_array();
                Base(V::from_array(from_fn(|slot| slots[HALF * side + slot % HALF])))
            });
        }
        halves
    }

    /// The element in one slot.
    #[inline(always)]
    pub fn slot(&self, slot: usize) -> E {
        Ext(coordinates!(i => self.0[i].slot(slot)))
    }
}

impl E {
    /// 0.
    pub const ZERO: Self = Self([F::ZERO; DEGREE]);
    /// 1.
    pub const ONE: Self = Self::embed(F::ONE);

    /// An element of Z_q.
    pub const fn embed(x: F) -> Self {
        let mut element = Self::ZERO;
        element.0[0] = x;
        element
    }

    /// `X·self`.
    pub fn times_x(self) -> Self {
        Self::reduce(shift(&self.wide()))
    }

    /// `self` times 1, X, … X⁶. To multiply by it is to combine these rows.
    pub fn to_matrix(self) -> [Self; DEGREE] {
        let mut rows = [self; DEGREE];
        for i in 1..DEGREE {
            rows[i] = rows[i - 1].times_x();
        }
        rows
    }

    /// `self·other`, as a call. The operator is inlined, which only a kernel should pay for.
    #[inline(never)]
    pub fn times(&self, other: &Self) -> Self {
        *self * *other
    }

    /// The inverse. Zero stays zero.
    pub fn inverse(self) -> Self {
        // Raising to the power q multiplies X by a seventh root of unity. An element times its six
        // images under that map lies in Z_q, where it is cheap to invert.
        let root = F::small(WRAP as i32).pow((Q - 1) / DEGREE as u32);
        let (mut image, mut images) = (self, Self::ONE);
        for _ in 1..DEGREE {
            image = Self(from_fn(|i| image.0[i] * root.pow(i as u32)));
            images = images.times(&image);
        }
        images * images.times(&self).0[0].inverse()
    }
}

/// For public values: this may branch.
impl PartialEq for E {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl fmt::Debug for E {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<V: Floats> Add for Ext<V> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(coordinates!(i => self.0[i] + other.0[i]))
    }
}

impl<V: Floats> Sub for Ext<V> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(coordinates!(i => self.0[i] - other.0[i]))
    }
}

impl<V: Floats> Mul for Ext<V> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self::reduce(multiply_add(&self.wide(), &other.wide(), &nothing()))
    }
}

impl<V: Floats> Mul<Base<V>> for Ext<V> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: Base<V>) -> Self {
        Self(coordinates!(i => self.0[i] * factor))
    }
}

impl Neg for E {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(coordinates!(i => -self.0[i]))
    }
}
