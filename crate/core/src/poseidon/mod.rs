//! The Poseidon sponge.

pub mod constants;

use core::marker::PhantomData;

use crate::kernel::invert::{Tree, add_and_invert, inverse};
use crate::kernel::layout::{Layout, SLOTS, Single, Slots};
use crate::kernel::mds::{self, Points, SUM_BOUND};
use crate::kernel::reduce::{REDUCED, REDUCIBLE, multiply, reduce, to_element};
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
    numerators: Slots<L>,
    denominator: L::Floats,
    tree: Tree<L>,
    points: Points<L>,
    layout: PhantomData<Y>,
}

impl<L: Lanes, Y: Layout<L>> Sponge<L, Y> {
    /// Sponges in the all-zero state.
    #[inline(always)]
    pub fn new(l: L) -> Self {
        vectorized!(
            l,
            Self {
                l,
                numerators: [l.splat(0.0); SLOTS],
                denominator: l.splat(1.0),
                tree: Tree::new(l),
                points: Points::new(l),
                layout: PhantomData,
            }
        )
    }

    /// Adds `inputs[k]`, at most 35 elements of `0..q`, to the front of state `k`.
    #[inline(never)]
    pub fn add(&mut self, inputs: [&[i32]; MAX_LANES]) {
        let l = self.l;
        let vectors = (inputs[0].len() + Y::SPAN - 1) >> Y::SPAN.ilog2();
        vectorized!(
            l,
            for (vector, sum) in self.numerators[..vectors].iter_mut().enumerate() {
                let input = l.floats(|lane| {
                    let (state, slot) = Y::locate(vector, lane);
                    inputs[state].get(slot).map_or(0.0, |&x| x.into())
                });
                *sum = l.mul_add(input, self.denominator, *sum);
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
    #[inline(never)]
    pub fn rounds(&mut self, constants: &[[f64; SLOTS]]) {
        vectorized!(
            self.l,
            for constants in constants {
                self.round(constants);
            }
        )
    }

    #[inline(always)]
    fn round(&mut self, constants: &[f64; SLOTS]) {
        let Self { l, numerators, denominator, tree, points, .. } = self;
        let (l, last) = (*l, Y::VECTORS - 1);
        let state_only = l.floats(|lane| f64::from(Y::locate(last, lane).1 < WIDTH));

        add_and_invert::<L, Y>(l, numerators, constants, denominator, tree);
        *denominator = match Y::SPAN {
            1 => numerators[last],
            span => l.splat(l.float(numerators[last], span - 1)),
        };
        // The matrix has a row and a column for the spare slot, and neither may count.
        numerators[last] = numerators[last] * state_only;
        mds::multiply::<L, Y>(l, numerators, points);
        numerators[last] = numerators[last] * state_only;
    }

    /// The first `len` elements of each state. The rest of the result is not meaningful.
    #[inline(never)]
    pub fn read(&self, len: usize) -> [State; MAX_LANES] {
        let l = self.l;
        let vectors = (len + Y::SPAN - 1) >> Y::SPAN.ilog2();
        vectorized!(l, {
            let mut states = [[0; WIDTH]; MAX_LANES];
            let scale = inverse(l, self.denominator);
            for (vector, &sum) in self.numerators[..vectors].iter().enumerate() {
                let value = multiply(l, reduce(l, sum), scale);
                for lane in 0..L::COUNT {
                    let (state, slot) = Y::locate(vector, lane);
                    if let Some(element) = states[state].get_mut(slot) {
                        *element = to_element(l.float(value, lane));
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
