//! The Poseidon sponge, on whichever kernel and layout suits the back end and the number of states.

use core::ops::Range;

use crate::kernel::float::invert::inverse;
use crate::kernel::float::layout::{Batch, Paired, Single};
use crate::kernel::float::round::Fractions;
use crate::kernel::integer;
use crate::kernel::reduce::{multiply, to_element};
use crate::kernel::round_constants::ROUND_CONSTANTS;
use crate::params::{RATE, ROUNDS, SLOTS, WIDTH};
use crate::simd::{Lanes, vectorized};

pub use crate::kernel::MAX_STATES;

/// A state, as elements of `0..q`.
pub type State = [i32; WIDTH];

/// The most sponges that run in step on this back end. That many cost the least for each.
#[inline(always)]
pub fn most_states<L: Lanes>(l: L) -> usize {
    if l.quads().is_some() { integer::LANES } else { L::COUNT }
}

/// The states, as the kernel in use holds them.
#[expect(clippy::large_enum_variant, reason = "there is no heap")]
enum Kernel<L: Lanes> {
    Float(Fractions<L>),
    /// Several states on AVX-512.
    Wide(Fractions<L::Wide>),
    Integer(integer::round::Fractions),
}

/// Up to [`most_states`] sponges that run in step.
///
/// Each state is a list of numerators over one non-zero denominator, so that only
/// [`Sponge::read`] has to invert anything.
pub struct Sponge<L: Lanes> {
    l: L,
    count: usize,
    kernel: Kernel<L>,
}

/// Calls a method of a sponge's kernel: with the first arguments if that is the floating-point
/// one, and with the second if it is the integer one.
macro_rules! on_kernel {
    ($sponge:ident.$method:ident($($float:expr),*; $($integer:expr),*)) => {
        // The compiler knows when a back end has no `quads` or `wide`, and leaves that kernel out.
        match (&mut $sponge.kernel, $sponge.l.quads(), $sponge.l.wide()) {
            (Kernel::Integer(states), Some(q), _) => states.$method(q, $($integer),*),
            (Kernel::Wide(states), _, Some(wide)) => states.$method::<Paired>(wide, $($float),*),
            (Kernel::Integer(_) | Kernel::Wide(_), ..) => unreachable!(),
            (Kernel::Float(states), ..) if $sponge.count == 1 || L::COUNT == 1 => {
                states.$method::<Single>($sponge.l, $($float),*)
            }
            (Kernel::Float(states), ..) => states.$method::<Batch>($sponge.l, $($float),*),
        }
    };
}

impl<L: Lanes> Sponge<L> {
    /// `count` sponges in the all-zero state.
    #[inline(never)]
    pub fn new(l: L, count: usize) -> Self {
        debug_assert!((1..=most_states(l)).contains(&count));
        // Each arm builds a whole sponge, so that the compiler builds it where the caller keeps it.
        let sponge = |kernel| Self { l, count, kernel };
        match (l.quads(), l.wide()) {
            (Some(q), _) => {
                vectorized!(q, sponge(Kernel::Integer(integer::round::Fractions::new(q, count))))
            }
            _ if count == 1 => vectorized!(l, sponge(Kernel::Float(Fractions::new::<Single>(l)))),
            (_, Some(w)) => vectorized!(w, sponge(Kernel::Wide(Fractions::new::<Paired>(w)))),
            _ => vectorized!(l, sponge(Kernel::Float(Fractions::new::<Batch>(l)))),
        }
    }

    /// Adds `inputs[k]`, at most 35 elements of `0..q`, to the front of state `k`. The lists have
    /// one length. The kernels' bounds allow two calls before the first permutation, and one after each.
    #[inline(never)]
    pub fn add(&mut self, inputs: [&[i32]; MAX_STATES]) {
        on_kernel!(self.add(&inputs; &inputs));
    }

    /// Absorbs `inputs[k]` into state `k`. The lists have one length.
    #[inline(never)]
    pub fn absorb(&mut self, inputs: [&[i32]; MAX_STATES]) {
        let (mut start, len) = (0, inputs[0].len());
        while start < len {
            let end = len.min(start + RATE);
            self.add(inputs.map(|input| &input[start..end]));
            self.permute();
            start = end;
        }
    }

    /// Permutes every state.
    pub fn permute(&mut self) {
        self.rounds(0..ROUNDS);
    }

    /// Runs the rounds in `range`, which must not be empty.
    #[inline(never)]
    pub fn rounds(&mut self, range: Range<usize>) {
        on_kernel!(self.rounds(&ROUND_CONSTANTS[range]; range));
    }

    /// The first `len` elements of each state. The rest of the result is not meaningful.
    #[inline(never)]
    pub fn read(&mut self, len: usize) -> [State; MAX_STATES] {
        let (l, mut states) = (self.l, [[0; WIDTH]; MAX_STATES]);
        let fractions: [[i32; SLOTS]; MAX_STATES] = on_kernel!(self.fractions(len;));
        vectorized!(l, {
            // Whatever the kernel's layout was, dividing takes a state in each lane.
            for first in (0..self.count).step_by(L::COUNT) {
                let slots = |slot: usize| l.floats(|lane| fractions[first + lane][slot].into());
                let scale = inverse(l, slots(WIDTH));
                for slot in 0..len {
                    let value = multiply(l, slots(slot), scale);
                    for lane in 0..L::COUNT {
                        states[first + lane][slot] = to_element(l.float(&value, lane));
                    }
                }
            }
        });
        states
    }
}

/// `Absorb(state, input)`.
#[inline(never)]
pub fn absorb<L: Lanes>(l: L, state: &State, input: &[i32]) -> State {
    let mut sponge = Sponge::new(l, 1);
    sponge.add([state; _]);
    sponge.absorb([input; _]);
    sponge.read(WIDTH)[0]
}
