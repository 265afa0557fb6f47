//! Runs the constraints on a table of plain elements, and names the families that it breaks.

use std::collections::{BTreeMap, BTreeSet};

use p3_field::PrimeCharacteristicRing;
use zkdilithium_proof::internals::air::buses::Bus;
use zkdilithium_proof::internals::air::columns::Row;
use zkdilithium_proof::internals::air::layout::ROWS;
use zkdilithium_proof::internals::air::{self, Family, Sink, Window};
use zkdilithium_proof::internals::field::F;

use crate::world::World;

struct Broken(BTreeSet<Family>);

impl Sink<F> for Broken {
    #[inline]
    fn zero(&mut self, family: Family, value: F) {
        if value != F::ZERO {
            self.0.insert(family);
        }
    }
}

/// The messages of some rows whose counts do not add up to zero.
pub fn unbalanced(rows: &[Row<F>]) -> BTreeMap<(Bus, Vec<F>), F> {
    let mut counts = BTreeMap::new();
    for message in rows.iter().flat_map(air::messages) {
        *counts.entry((message.bus, message.fields)).or_default() += message.count;
    }
    counts.retain(|_, count| *count != F::ZERO);
    counts
}

impl World {
    /// The families that fail on the window that ends at `row`.
    pub fn broken_at(&self, row: usize) -> BTreeSet<Family> {
        let (before, row) = ((row + ROWS - 1) % ROWS, row % ROWS);
        let window =
            Window::new(&self.table[before], &self.table[row], &self.public[row], &self.tag);
        let mut broken = Broken(BTreeSet::new());
        air::constrain(&window, &mut broken);
        broken.0
    }

    /// The families that fail anywhere, buses included.
    pub fn broken(&self) -> BTreeSet<Family> {
        let buses = unbalanced(&self.table).into_keys().map(|(bus, _)| match bus {
            Bus::Memory => Family::MemoryBus,
            Bus::Transform => Family::TransformBus,
        });
        (0..ROWS).flat_map(|row| self.broken_at(row)).chain(buses).collect()
    }
}
