//! A whole statement with a witness, in which any value can be chosen.
//!
//! Its key has `t = 0`, so `c` does not change `w`, and `A` is a multiple of the identity. Anyone can
//! sign under such a key: a dry run gives the c̃ and the tag that fit whatever was filled.

use std::array::from_fn;

use zkdilithium_proof::internals::field::F;
use zkdilithium_proof::internals::statement::circuit::Circuit;
use zkdilithium_proof::internals::statement::gadgets::{revocation, sampler};
use zkdilithium_proof::internals::statement::inputs::{Constraint, Handles, Members, Place, Range};
use zkdilithium_proof::internals::statement::key::{Key, N, RANK};
use zkdilithium_proof::internals::statement::lane::wire;
use zkdilithium_proof::internals::statement::term::Term;
use zkdilithium_proof::internals::statement::{Statement, Witness};

use crate::checker::{Gadgets, Liar};
use crate::support::random;

/// The lanes of the permutations, in the order of `docs/proof.md`.
pub mod lane {
    pub const HOLDER: usize = 0;
    pub const TAG: usize = 1;
    pub const PLACES: usize = 2;
    pub const SAMPLER: usize = 10;
    pub const CHALLENGE: usize = 15;
    pub const LAST: usize = 58;
}

/// The counter takes the bits before this one, and the set's three members those from it on.
pub const MEMBER_BIT: usize = 4;

/// A limit of 10. Place 0 is the first of three members, place 1 is bounded from 100 to 200, place 2
/// is shown, place 3 is hidden, and the rest are unused.
pub struct World {
    pub key: Key,
    pub counter: Range,
    pub tag: Place,
    pub places: [Constraint; 15],
    pub members: [Place; 3],
    pub revoked: Option<Vec<[u8; 8]>>,
    pub witness: Witness,
}

impl World {
    /// It has yet to be settled.
    pub fn new() -> Self {
        let mut random = random("world");
        let mut draw = |number: u32| -> Place {
            from_fn(|i| if i == 0 { F::new(number) } else { random.draw() })
        };
        let (members, lowest, shown) = ([1, 2, 3].map(&mut draw), draw(100), draw(5));
        let mut places = [const { Constraint::Exactly([F::ZERO; _]) }; _];
        places[0] = Constraint::OneOf(Members::new(members.to_vec()).unwrap());
        places[1] = Constraint::Within(Range::new(lowest, 200).unwrap());
        places[2] = Constraint::Exactly(shown);
        places[3] = Constraint::Hidden;

        let mut witness = Witness { k: draw(77), counter: F::new(3), ..Witness::BLANK };
        witness.places[..4].copy_from_slice(&[members[0], lowest, shown, draw(9)]);
        let counter = Range::new(draw(0), 9).unwrap();
        witness.z = from_fn(|_| from_fn(|_| F::new(random.draw().value() % 100_000)));
        witness.z[0][0] = F::ONE;

        let columns = vec![[[F::ZERO; RANK]; N]; RANK + 1];
        let key = Key { columns, key_state: from_fn(|_| random.draw()) };
        let tag = Place::default();
        let mut world = Self { key, counter, tag, places, members, revoked: None, witness };
        world.set_first_w(1_234_567);
        world
    }

    /// Makes `A` this multiple of the identity. The first coefficient of `z` is 1.
    pub fn set_first_w(&mut self, w: i32) {
        for i in 0..RANK {
            self.key.columns[i][0][i] = F::signed(w);
        }
    }

    pub fn statement(&self) -> Statement<'_> {
        let revoked = self.revoked.as_ref().map(|list| Handles::new(list).unwrap());
        let (key, places) = (&self.key, self.places.clone());
        Statement { key, counter: self.counter, tag: self.tag, places, revoked }
    }

    pub fn build(&self, circuit: &mut Circuit) {
        self.statement().build(circuit, &self.witness);
    }

    /// Sets the tag and c̃ to what the hashes give in a liar's table.
    pub fn settle(&mut self, liar: Liar) {
        let filled = Gadgets(&|circuit| self.build(circuit)).fill(liar);
        let output = |lane| *filled.evaluate(lane).wires[wire::OUTPUT..].first_chunk().unwrap();
        (self.tag, self.witness.c_tilde) = (output(lane::TAG), output(lane::LAST));
    }
}

/// The sampler alone, on given outputs of its five permutations.
pub fn place_signs(circuit: &mut Circuit, samples: &[[u32; 9]; 5]) {
    sampler::place_signs(circuit, &samples.map(|row| row.map(|sample| F::new(sample).into())));
}

/// The revocation gadget alone, on a `holder` that starts with these elements.
pub fn exclude(circuit: &mut Circuit, holder: [u32; 3], list: &[u64]) {
    let entries: Vec<[u8; 8]> = list.iter().map(|handle| handle.to_be_bytes()).collect();
    let holder: [Term; 12] = from_fn(|i| F::new(holder[i % 3]).into());
    revocation::exclude(circuit, &holder, Handles::new(&entries).unwrap());
}

/// The smallest elements of a `holder` that has this handle.
pub fn split_handle(handle: u64) -> [u32; 3] {
    [0, 20, 40].map(|shift| (handle >> shift) as u32 & 0xf_ffff)
}
