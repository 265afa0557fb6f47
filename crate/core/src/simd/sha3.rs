//! Two Keccak states at once on the SHA3 extension of Arm, through the `keccak` crate.

use keccak::{Backend, BackendClosure, Keccak, ParState1600};

use super::Lanes;

struct Permute<'a, L: Lanes> {
    lanes: L,
    state: &'a mut [L::Words; 25],
    done: &'a mut bool,
}

impl<L: Lanes> BackendClosure for Permute<'_, L> {
    #[inline(always)]
    fn call_once<B: Backend>(self) {
        let mut states = ParState1600::<B>::default();
        // The crate offers two states at a time only where it has found the extension.
        if states.len() != L::COUNT {
            return;
        }
        for (lane, state) in states.iter_mut().enumerate() {
            *state = self.state.map(|words| self.lanes.word(&words, lane));
        }
        B::get_par_f1600()(&mut states);
        *self.state = core::array::from_fn(|i| self.lanes.words(|lane| states[lane][i]));
        *self.done = true;
    }
}

/// Permutes `state` and returns `true` if the processor has the extension.
pub fn permute<L: Lanes>(lanes: L, state: &mut [L::Words; 25]) -> bool {
    let mut done = false;
    Keccak::new().with_backend(Permute { lanes, state, done: &mut done });
    done
}
