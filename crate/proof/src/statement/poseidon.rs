//! The scheme's Poseidon permutation, in a form that shows each S-box.

use core::array::from_fn;
use std::sync::LazyLock;

use zkdilithium::zk::prover;

use crate::field::{F, combine, invert_all};

/// Elements in the state.
pub const WIDTH: usize = 35;
/// Elements that a block adds to.
pub const RATE: usize = 24;
/// Rounds in a permutation.
pub const ROUNDS: usize = 21;

/// A state.
pub type State = [F; WIDTH];

/// The permutation's constants.
pub struct Poseidon {
    /// What each round adds before its S-boxes.
    pub constants: [State; ROUNDS],
    /// 1/1, 1/2, and so on. Row `i` of the MDS matrix starts at index `i`, and so does column `i`.
    pub reciprocals: [F; 2 * WIDTH],
}

/// The constants.
pub static POSEIDON: LazyLock<Poseidon> = LazyLock::new(|| Poseidon {
    constants: prover::round_constants().map(|round| round.map(F::signed)),
    reciprocals: invert_all(&from_fn(|i| F::new(i as u32 + 1))),
});

impl Poseidon {
    /// One permutation. `record` gets each round's S-box outputs.
    pub fn trace(&self, input: &State, mut record: impl FnMut(usize, &mut State)) -> State {
        self.constants.iter().enumerate().fold(*input, |state, (round, constants)| {
            let mut inverses = invert_all(&from_fn(|i| state[i] + constants[i]));
            record(round, &mut inverses);
            self.mix(&inverses)
        })
    }

    /// The MDS matrix times a state, a third of the rows at a time so that the sums fit in registers.
    fn mix(&self, state: &State) -> State {
        const THIRD: usize = WIDTH.div_ceil(3);
        let thirds: [[F; THIRD]; 3] = from_fn(|third| {
            let columns = self.reciprocals[THIRD * third..].array_windows();
            combine(columns.zip(state.iter().copied()))
        });
        *thirds.as_flattened().first_chunk().unwrap()
    }
}

/// One permutation.
pub fn permute(input: &State) -> State {
    POSEIDON.trace(input, |_, _| {})
}
