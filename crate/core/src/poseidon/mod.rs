//! The Poseidon sponge.

pub mod constants;

use core::marker::PhantomData;

use crate::kernel::invert::inverse;
use crate::kernel::layout::{Layout, Single};
use crate::kernel::mds::SUM_BOUND;
use crate::kernel::reduce::{REDUCED, REDUCIBLE, multiply, reduce, to_element};
use crate::kernel::round::{Constants, Fractions};
use crate::params::{Q, RATE, WIDTH};
use crate::simd::{Lanes, MAX_LANES, vectorized};
use constants::ROUND_CONSTANTS;

/// A state, as elements of `0..q`.
pub type State = [i32; WIDTH];

// A round reduces the last MDS sum, an absorbed element and a round constant together.
const _: () = assert!(SUM_BOUND + (Q as i64 + REDUCED) * REDUCED <= REDUCIBLE);

/// `Y::STATES` sponges that run in step.
///
/// Each state is a list of unreduced numerators over one non-zero denominator, so that only
/// [`Sponge::read`] has to invert anything.
pub struct Sponge<L: Lanes, Y> {
    l: L,
    states: Fractions<L>,
    layout: PhantomData<Y>,
}

impl<L: Lanes, Y: Layout<L>> Sponge<L, Y> {
    /// Sponges in the all-zero state.
    #[inline(always)]
    pub fn new(l: L) -> Self {
        vectorized!(l, Self { l, states: Fractions::new::<Y>(l), layout: PhantomData })
    }

    /// Adds `inputs[k]`, at most 35 elements of `0..q`, to the front of state `k`.
    #[inline(never)]
    pub fn add(&mut self, inputs: [&[i32]; MAX_LANES]) {
        let l = self.l;
        let vectors = (inputs[0].len() + Y::SPAN - 1) >> Y::SPAN.ilog2();
        vectorized!(
            l,
            for (vector, sum) in self.states.numerators[..vectors].iter_mut().enumerate() {
                let input = l.floats(|lane| {
                    let (state, slot) = Y::locate(vector, lane);
                    inputs[state].get(slot).map_or(0.0, |&x| x.into())
                });
                *sum = l.mul_add(input, self.states.denominator, *sum);
            }
        )
    }

    /// Absorbs `inputs[k]` into state `k`. The lists have one length.
    pub fn absorb(&mut self, inputs: [&[i32]; MAX_LANES]) {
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
        self.rounds(&ROUND_CONSTANTS);
    }

    /// Runs a round for each list of constants.
    pub fn rounds(&mut self, constants: &[Constants]) {
        self.states.rounds::<Y>(self.l, constants);
    }

    /// The first `len` elements of each state. The rest of the result is not meaningful.
    #[inline(never)]
    pub fn read(&self, len: usize) -> [State; MAX_LANES] {
        let l = self.l;
        let vectors = (len + Y::SPAN - 1) >> Y::SPAN.ilog2();
        vectorized!(l, {
            let mut states = [[0; WIDTH]; MAX_LANES];
            let scale = inverse(l, self.states.denominator);
            for (vector, &sum) in self.states.numerators[..vectors].iter().enumerate() {
                let value = multiply(l, reduce(l, sum), scale);
                for lane in 0..L::COUNT {
                    let (state, slot) = Y::locate(vector, lane);
                    if let Some(element) = states[state].get_mut(slot) {
                        *element = to_element(l.float(&value, lane));
                    }
                }
            }
            states
        })
    }
}

/// `Absorb(state, input)`.
#[inline(never)]
pub fn absorb<L: Lanes>(l: L, state: &State, input: &[i32]) -> State {
    let mut sponge = Sponge::<L, Single>::new(l);
    sponge.add([state; _]);
    sponge.absorb([input; _]);
    sponge.read(WIDTH)[0]
}
