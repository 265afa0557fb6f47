//! A table with its public side, which a test may change at any stage of filling.
//!
//! A change to a hash changes `c`, and so would break the ring equation too. To leave only the gadget
//! under test broken, the later stages are filled again, and the public `t̂` and tag are then chosen
//! to fit.

use p3_field::PrimeCharacteristicRing;
use zkdilithium_proof::internals::air::columns::{Public, Table};
use zkdilithium_proof::internals::air::instance::Instance;
use zkdilithium_proof::internals::air::layout::{BALL, HOLDER, SLOTS, slot_rows};
use zkdilithium_proof::internals::air::ntt::{C, W};
use zkdilithium_proof::internals::air::poseidon::{self, ROUNDS, ROW_ROUNDS, State};
use zkdilithium_proof::internals::air::witness::Witness;
use zkdilithium_proof::internals::air::{self, Tag, inputs, ntt, sampler};
use zkdilithium_proof::internals::field::F;
use zkdilithium_proof::internals::prepare;
use zkdilithium_proof::{Credential, Policy};

use crate::support::{policy, usual};

#[derive(Clone)]
pub struct World {
    pub public: Vec<Public<F>>,
    pub tag: Tag,
    pub table: Table,
}

impl World {
    /// What the prover would fill in, after `change` has had its way with the inputs.
    pub fn new(
        credential: &Credential,
        policy: &Policy,
        counter: u32,
        change: impl FnOnce(&mut Instance, &mut Witness),
    ) -> Self {
        let rules = policy.resolve(credential.info().schema()).unwrap();
        let (_, mut instance, mut witness) = prepare(credential, &rules, counter, [0; 32]);
        change(&mut instance, &mut witness);
        let public = air::public_rows(&instance);
        Self { table: air::fill(&public, &instance, &witness), public, tag: instance.tag }
    }

    /// The usual credential and policy, changed.
    pub fn with(change: impl FnOnce(&mut Instance, &mut Witness)) -> Self {
        Self::new(&usual().credential, &policy(), 3, change)
    }

    pub fn honest() -> Self {
        Self::with(|_, _| {})
    }

    /// Applies `change`.
    pub fn then(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    /// Fills everything again, from the blocks of `w1` on.
    pub fn absorb_again(mut self) -> Self {
        inputs::fill_high_blocks(&mut self.table);
        self.hash_from(0)
    }

    /// Fills everything again, from the loading of `first` on.
    pub fn hash_from(mut self, first: usize) -> Self {
        for slot in first..SLOTS {
            inputs::load(&mut self.table, &self.public, slot);
            poseidon::permute(&mut self.table, slot);
        }
        self.tag = *poseidon::previous_output(&self.table, HOLDER).first_chunk().unwrap();
        sampler::take_samples(&mut self.table);
        self.draw()
    }

    /// Fills everything again, from a round of a slot on.
    pub fn rounds_from(mut self, slot: usize, round: usize) -> Self {
        poseidon::fill_rounds(&mut self.table, slot, round);
        self.hash_from(slot + 1)
    }

    /// Fills everything again, from the sampler's divisions on.
    pub fn draw(mut self) -> Self {
        sampler::draw(&mut self.table, &self.public);
        self.replay()
    }

    /// Fills everything again, from the sampler's memory on.
    pub fn replay(mut self) -> Self {
        sampler::replay(&mut self.table);
        self.transform()
    }

    /// Fills the transform again.
    pub fn transform(mut self) -> Self {
        ntt::fill(&mut self.table, &self.public);
        self.solve()
    }

    /// Chooses the `t̂` that makes the ring equation hold.
    pub fn solve(mut self) -> Self {
        for last in (0..SLOTS).map(|slot| slot_rows(slot).end - 1) {
            let factors = &mut self.public[last].ntt;
            for (m, values) in self.table[last].butterfly.iter().enumerate() {
                for i in 0..4 {
                    let a_z = F::dot_product(&factors.a_hat[m][i], values.first_chunk().unwrap());
                    factors.t_hat[m][i] = (a_z - values[W + i]) / values[C];
                }
            }
        }
        self
    }

    /// Makes the sampler's first nine samples these, by running its permutation backwards and
    /// adding what that needs to the public constant.
    pub fn with_samples(mut self, samples: [u32; 9]) -> Self {
        let mut state: State<F> = poseidon::previous_output(&self.table, BALL + 1);
        state[..9].copy_from_slice(&samples.map(F::new));
        for round in (0..ROUNDS).rev() {
            let constants = self.public[1 + round / ROW_ROUNDS].round_constants[round % ROW_ROUNDS];
            let outputs = poseidon::unmix(&state);
            state = std::array::from_fn(|i| outputs[i].inverse_or_zero() - constants[i]);
        }
        let first = slot_rows(BALL).start;
        for (i, constant) in self.public[first].inputs.constant.iter_mut().enumerate() {
            *constant += state[i] - self.table[first].sboxes[0][i];
        }
        self.hash_from(BALL)
    }
}
