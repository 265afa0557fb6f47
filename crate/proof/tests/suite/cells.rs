//! Changing any one cell of an honest table is noticed, apart from the cells that nothing reads.

use std::collections::BTreeSet;
use std::mem::offset_of;

use p3_field::PrimeCharacteristicRing;
use zkdilithium_proof::internals::air::columns::{Columns, Row};
use zkdilithium_proof::internals::air::layout::ROWS;
use zkdilithium_proof::internals::field::F;

use crate::checker::unbalanced;
use crate::support::{case, policy};
use crate::world::World;

/// Why nothing reads a cell, if that is so. `docs/proof.md` has the same list.
fn why_free(world: &World, row: usize, column: usize) -> Option<&'static str> {
    let within = |start: usize, len: usize| column.checked_sub(start).filter(|&at| at < len);
    let (public, access) = (&world.public[row], &world.table[row].access);
    let (is_coefficient, is_step) =
        (public.pinned.is_coefficient == F::ONE, public.pinned.is_step == F::ONE);

    if within(offset_of!(Row<u8>, sboxes) + 35, 35).is_some() && public.phase[0] == F::ONE {
        Some("the middle of a slot's first row")
    } else if is_coefficient {
        None
    } else if let Some(at) = within(offset_of!(Row<u8>, ranges.z), 36) {
        (public.pairs[at / 18].on == F::ZERO).then_some("a z gadget that is not in use")
    } else if let Some(at) = within(offset_of!(Row<u8>, ranges.low), 36) {
        (!is_step || at >= 8)
            .then_some("a low gadget that is not in use, or the top digit of an age")
    } else if within(offset_of!(Row<u8>, ranges.high), 12).is_some() {
        Some("a high gadget that is not in use")
    } else if is_step {
        let in_place = access.address == public.pinned.position;
        (in_place && column == offset_of!(Row<u8>, access.value)).then_some("the value when r = p")
    } else {
        within(offset_of!(Row<u8>, access), 4).map(|_| "an access that is not in use")
    }
}

#[test]
fn only_the_listed_cells_are_free() {
    let mut world = World::new(&case("swap-with-itself").credential, &policy(), 3, |_, _| {});
    assert_eq!(world.broken(), [].into());
    let mut reasons = BTreeSet::new();
    for row in 0..ROWS {
        let sent = unbalanced(&world.table[row..=row]);
        for column in 0..Row::<F>::WIDTH {
            let reason = why_free(&world, row, column);
            // Once a kind of free cell has been seen to be free, the rest of that kind need no time.
            if reason.is_some_and(|reason| reasons.contains(reason)) {
                continue;
            }
            for change in [F::ONE, F::NEG_ONE] {
                world.table[row].cells_mut()[column] += change;
                let unnoticed = world.broken_at(row).is_empty()
                    && unbalanced(&world.table[row..=row]) == sent
                    && world.broken_at(row + 1).is_empty();
                world.table[row].cells_mut()[column] -= change;
                if unnoticed {
                    reasons.insert(
                        reason.unwrap_or_else(|| panic!("row {row}, column {column} is free")),
                    );
                }
            }
        }
    }
    assert_eq!(reasons.len(), 6, "{reasons:?}");
}
