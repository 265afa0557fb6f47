//! False tables. Each breaks exactly one family of constraints, and each family has one, so
//! dropping any family would let a lie through.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

use p3_field::PrimeCharacteristicRing;
use zkdilithium_proof::internals::air::Family::{self, *};
use zkdilithium_proof::internals::air::columns::{Columns, Row};
use zkdilithium_proof::internals::air::instance::Known;
use zkdilithium_proof::internals::air::layout::*;
use zkdilithium_proof::internals::air::ranges::{
    HIGH_TOPS, LOW_TOPS, W_OFFSET, Z_OFFSET, Z_TOPS, split,
};
use zkdilithium_proof::internals::air::sampler::{Access, BITS};
use zkdilithium_proof::internals::air::{inputs, ntt, poseidon};
use zkdilithium_proof::internals::field::{F, Q};
use zkdilithium_proof::internals::stark::{Stark, codec};

use crate::world::World;

/// The row of coefficient 0, and those of the first two steps.
const COEFFICIENT: usize = coefficient_row(0);
const STEP: usize = step_row(FIRST_POSITION);
const NEXT_STEP: usize = STEP + 1;

/// The policy's bounds on `born`, as numbers.
const BORN: [u32; 2] = [18_262, 39_805];

type Lie = (Family, &'static str, World);

/// Changes one row of the honest table, and nothing else yet.
fn edit(row: usize, change: impl FnOnce(&mut Row<F>)) -> World {
    World::honest().then(|world| change(&mut world.table[row]))
}

/// Changes a slot's block on all its rows.
fn edit_block(world: World, slot: usize, at: usize, change: impl Fn(F) -> F) -> World {
    let value = change(world.table[slot_rows(slot).start].block[at]);
    world.then(|world| inputs::set_block(&mut world.table, slot, at, &[value]))
}

fn hashing() -> Vec<Lie> {
    let (first, last) = (slot_rows(20).start, W1.end - 1);
    let zero_input = {
        let constant = World::honest().public[1].round_constants[0][0];
        World::with(|_, witness| witness.k[0] = -constant).hash_from(0)
    };
    assert_eq!(zero_input.broken(), [].into());
    let loaded = |slot: usize, at: usize| {
        edit(slot_rows(slot).start, |row| row.sboxes[0][at] += F::ONE)
            .then(|world| poseidon::permute(&mut world.table, slot))
            .hash_from(slot + 1)
    };
    let plus_one = |x| x + F::ONE;
    vec![
        (
            Inverse,
            "an S-box output of zero",
            edit(first + 1, |row| row.sboxes[0][7] = F::ZERO).rounds_from(20, 1),
        ),
        (
            ZeroStaysZero,
            "an inverse of zero",
            zero_input.then(|world| world.table[1].sboxes[0][0] = F::ONE).rounds_from(TAG, 1),
        ),
        (
            Preimage,
            "rounds on another state",
            edit(first, |row| row.sboxes[2][0] += F::ONE).rounds_from(20, 0),
        ),
        (Load, "another scope for the tag", loaded(TAG, 13)),
        (Load, "another domain for the tag", loaded(TAG, 34)),
        (Load, "a holder that is not the hash of k", loaded(PLACES.start, 0)),
        (Load, "a bounded number other than the one in range", loaded(PLACES.start, 12)),
        (Load, "a bounded place of another attribute", loaded(PLACES.start, 13)),
        (Load, "a shown place other than the one stated", loaded(PLACES.start + 1, 0)),
        (Load, "an unused place that is not zero", loaded(PLACES.end - 1, 23)),
        (Load, "a changed capacity", loaded(20, 30)),
        (Load, "a capacity that is kept for the challenge", loaded(MU, 24)),
        (Load, "another c̃ for the sampler", loaded(BALL, 1)),
        (Hold, "another k for the tag", edit_block(World::honest(), TAG, 0, plus_one).hash_from(0)),
        (
            Hold,
            "a block that changes after it is absorbed",
            edit(first, |row| row.block[23] += F::ONE).hash_from(20),
        ),
        (Tag, "another tag", World::honest().then(|world| world.tag[11] += F::ONE)),
        (
            HighBlock,
            "a block other than w1",
            edit_block(World::honest(), 20, 5, plus_one).hash_from(20),
        ),
        (
            HighBlock,
            "padding that is not zero",
            edit_block(World::honest(), last, 16, plus_one).hash_from(last),
        ),
    ]
}

/// These change the witness or the statement, and keep the issuer's real key.
fn forgeries() -> Vec<Lie> {
    let shown = World::with(|instance, _| {
        let Known::Shown(place) = &mut instance.places[1] else { panic!("member is shown") };
        place[0] = F::ZERO;
    });
    let stranger = World::with(|_, witness| witness.k[0] += F::ONE).then(|world| {
        world.tag = *poseidon::previous_output(&world.table, HOLDER).first_chunk().unwrap();
    });
    vec![
        (
            RingEquation,
            "a changed hidden place",
            World::with(|_, witness| witness.places[2][5] += F::ONE),
        ),
        (
            RingEquation,
            "a changed number within its bounds",
            World::with(|_, witness| witness.places[0][0] += F::ONE),
        ),
        (RingEquation, "a changed shown place", shown),
        (RingEquation, "another holder", stranger),
        (RingEquation, "a changed z", World::with(|_, witness| witness.z[200][3] += F::ONE)),
        (RingEquation, "a changed w", World::with(|_, witness| witness.w[200][3] += F::ONE)),
        (
            RingEquation,
            "another key",
            World::with(|instance, _| instance.key.t_hat[255][3] += F::ONE),
        ),
    ]
}

fn ranges() -> Vec<Lie> {
    let z = |z: F| World::with(|_, witness| witness.z[0][0] = z).hash_from(0);
    let parts = |high: [F; 3], low: [F; 9]| {
        edit(COEFFICIENT, |row| (row.ranges.high[0], row.ranges.low[0]) = (high, low))
            .absorb_again()
    };
    let w = |high: i32, low: i32| parts(split(high, &HIGH_TOPS), split(low, &LOW_TOPS));
    let counter = |counter: F| World::with(|_, witness| witness.counter = counter).hash_from(0);
    let born =
        |born: u32| World::with(|_, witness| witness.places[0][0] = F::new(born)).hash_from(0);
    let unpaired = |world: World, slot: usize, half: usize| {
        world.then(|world| world.table[slot_rows(slot).start].ranges.z[2 * half + 1] = [F::ZERO; 9])
    };

    // The ends themselves are in range.
    let ends = [z(Z_OFFSET), z(-Z_OFFSET), w(55, 131_071), w(0, 0), w(0, -1)];
    let more = [counter(F::ZERO), counter(F::new(9)), born(BORN[0]), born(BORN[1])];
    for world in ends.into_iter().chain(more) {
        assert_eq!(world.broken(), [].into());
    }
    assert_eq!(w(56, 0).table[COEFFICIENT].ranges.w_coefficient(0), F::NEG_ONE - W_OFFSET);

    let z_top = edit(COEFFICIENT, |row| row.ranges.z[0] = split(261_983, &[Z_TOPS[3] + 1]));
    vec![
        (ZDigit, "z one too large", z(Z_OFFSET + F::ONE)),
        (ZDigit, "z one too small", z(-Z_OFFSET - F::ONE)),
        (ZTop, "z one too large, by its top digit", z_top.transform()),
        (HighDigit, "w1 = 56, a second decomposition of the special case", w(56, 0)),
        (HighDigit, "w1 = −1", w(-1, 5)),
        (HighTop, "w1 = 56, by its top digit", parts(split(56, &[41]), split(0, &LOW_TOPS))),
        (LowDigit, "low = 2¹⁷, a second decomposition", w(7, 1 << 17)),
        (LowDigit, "low = −2", w(0, -2)),
        (
            LowTop,
            "low = 2¹⁷, by its top digit",
            parts(split(0, &HIGH_TOPS), split(1 << 17, &[1 << 17])),
        ),
        (Wrap, "low = −1 under w1 = 1", w(1, -1)),
        (ZDigit, "a counter at the limit", counter(F::new(10))),
        (ZDigit, "a counter of −1", counter(F::NEG_ONE)),
        (
            Pair,
            "a counter at the limit, with a partner in range",
            unpaired(counter(F::new(10)), TAG, 1),
        ),
        (ZDigit, "one below the minimum", born(BORN[0] - 1)),
        (ZDigit, "one above the maximum", born(BORN[1] + 1)),
        (
            Pair,
            "one above the maximum, with a partner in range",
            unpaired(born(BORN[1] + 1), PLACES.start, 1),
        ),
    ]
}

/// Runs the steps in another order, with the times that their positions give them. So each read is
/// of a real write, but maybe of a later one, and then no age fits.
fn reorder(mut world: World, order: impl IntoIterator<Item = usize>) -> World {
    let mut cells = [(F::ZERO, 1); N];
    for p in order {
        let row = &mut world.table[step_row(p)];
        let address = row.access.address.value() as usize;
        cells[p] = (cells[address].0, 2 * p as i32);
        let (value, time) =
            std::mem::replace(&mut cells[address], (row.access.sign, 2 * p as i32 + 1));
        (row.access.value, row.access.time) = (value, F::signed(time));
        row.ranges.low[0] = split((2 * p as i32 - time).max(0), &LOW_TOPS);
    }
    for (n, (value, time)) in cells.into_iter().enumerate() {
        let access = &mut world.table[coefficient_row(n)].access;
        (access.value, access.time) = (value, F::signed(time));
    }
    world.transform()
}

fn sampler() -> Vec<Lie> {
    // The first step has a quotient of 5, and both it and the next go to cell 3. The signs differ.
    let samples = [5 * 217 + 3, 3, 10, 11, 12, 13, 14, 15, 0b10];
    let known = World::honest().with_samples(samples);
    let in_order = reorder(known.clone(), FIRST_POSITION..N);
    assert_eq!(in_order.broken(), [].into());
    assert_eq!(known.table[NEXT_STEP].access.time, F::new(2 * 216 + 1));

    let with_sample = |at: usize, sample: u32| {
        let mut samples = samples;
        samples[at] = sample;
        World::honest().with_samples(samples)
    };
    assert_eq!(with_sample(0, Q / 217 * 217 - 1).broken(), [].into());
    assert_eq!(with_sample(8, Q - 2).broken(), [].into());

    let divided = |quotient: u32, address: u32| {
        known.clone().then(|world| {
            let row = &mut world.table[STEP];
            row.ranges.set_pair(0, F::new(quotient), world.public[STEP].pairs[0].bound);
            row.access.address = F::new(address);
        })
    };
    let wrapped = Q + samples[0];
    let step = |change: fn(&mut Access<F>)| {
        known.clone().then(|world| change(&mut world.table[STEP].access))
    };
    let bit =
        |world: World, i: usize, value: F| edit_block(world, STEPS.start, BITS + i, |_| value);

    let stale = known.clone().then(|world| {
        let row = &mut world.table[NEXT_STEP];
        (row.access.value, row.access.time) = (F::ZERO, F::ONE);
        row.ranges.low[0] = split(2 * 217 - 1, &LOW_TOPS);
    });
    // The first step reads its own sign, and the next one the zero that the cell started with.
    let own_write = stale.clone().then(|world| {
        let row = &mut world.table[STEP];
        (row.access.value, row.access.time) = (row.access.sign, F::new(2 * 216 + 1));
        for (p, value) in [(216, F::ONE), (217, F::ZERO)] {
            assert_eq!(world.table[coefficient_row(p)].access.time, F::new(2 * p as u32));
            world.table[coefficient_row(p)].access.value = value;
        }
    });

    let untouched: Vec<usize> = (0..FIRST_POSITION)
        .map(coefficient_row)
        .filter(|&row| known.table[row].access.time == F::ONE)
        .collect();
    let cell = |change: fn(&mut Access<F>)| {
        known.clone().then(|world| change(&mut world.table[untouched[0]].access))
    };
    // Two rows send their coefficients under each other's keys.
    let (a, b) = (untouched[0], untouched[1]);
    let swap_digits = |world: &mut World| {
        (world.table[a].ranges, world.table[b].ranges) =
            (world.table[b].ranges, world.table[a].ranges);
    };
    let misplaced = known.clone().then(swap_digits).transform().then(swap_digits).then(|world| {
        (world.table[a].access, world.table[b].access) =
            (world.table[b].access, world.table[a].access);
    });

    let late = |p: usize| (FIRST_POSITION + 1..=p).chain([FIRST_POSITION]).chain(p + 1..N);
    vec![
        (
            Samples,
            "a sample that the hash did not give",
            edit_block(known.clone(), STEPS.start, 2, |x| x + F::ONE).draw(),
        ),
        (SignBit, "a sign bit of 2", bit(bit(known.clone(), 0, F::TWO), 1, F::ZERO).draw()),
        (SignSplit, "a flipped sign bit", bit(known.clone(), 0, F::ONE).draw()),
        (Sign, "a flipped sign", step(|access| access.sign = -access.sign).replay()),
        (Remainder, "another address", step(|access| access.address += F::ONE).replay()),
        (
            ZDigit,
            "a quotient and a remainder that wrap round q",
            divided(wrapped / 217, wrapped % 217).replay(),
        ),
        (ZDigit, "a sample on which the sampler fails", with_sample(0, Q / 217 * 217)),
        (ZDigit, "signs on which the sampler fails", with_sample(8, Q - 1)),
        (MemoryBus, "r > p, in a cell that nothing wrote", divided(4, 220).replay()),
        (Age, "r > p, in a cell that is written later", reorder(divided(4, 220), late(220))),
        (Age, "two reads out of order", reorder(known.clone(), late(217))),
        (Age, "a read of the step's own write", own_write.transform()),
        (MemoryBus, "a stale read", stale.transform()),
        (
            MemoryBus,
            "a coefficient of c that no step wrote",
            cell(|access| access.value = F::ONE).transform(),
        ),
        (
            InitialZero,
            "a cell that starts as 1",
            cell(|access| (access.value, access.sign) = (F::ONE, F::ONE)).transform(),
        ),
        (FinalAddress, "coefficients in another order than was hashed", misplaced),
    ]
}

fn transform() -> Vec<Lie> {
    let other_z = || edit(COEFFICIENT, |row| row.ranges.z[0] = split(12_345, &Z_TOPS));
    let silent = other_z().then(|world| {
        for row in world.table.iter_mut() {
            row.pinned.cells_mut().fill(F::ZERO);
        }
    });
    vec![
        (Butterfly, "a wrong output", edit(7, |row| row.butterfly[2][ntt::W] += F::ONE).solve()),
        (TransformBus, "a z in range that is not the one transformed", other_z()),
        (Pinned, "no messages at all", silent),
    ]
}

static LIES: LazyLock<Vec<Lie>> = LazyLock::new(|| {
    [hashing, forgeries, ranges, sampler, transform].iter().flat_map(|lies| lies()).collect()
});

#[test]
fn each_lie_breaks_its_family_alone() {
    let wrong: Vec<_> = (LIES.iter().map(|(family, name, world)| (family, name, world.broken())))
        .filter(|(family, _, broken)| *broken != [**family].into())
        .collect();
    assert_eq!(wrong, []);
}

#[test]
fn each_family_has_a_lie() {
    let needed: BTreeSet<Family> = LIES.iter().map(|lie| lie.0).collect();
    assert_eq!(needed, Family::ALL.iter().copied().collect());
}

fn is_accepted(world: &World) -> bool {
    let stark = Stark::new(&world.public, &world.tag, &[7; 32]);
    // With debug assertions, Plonky3's prover panics at a false table rather than prove it.
    match catch_unwind(AssertUnwindSafe(|| stark.prove(&world.table, &[8; 32]))) {
        Ok(proof) => stark.verify(&codec::decode(&proof.unwrap()).unwrap()),
        Err(_) if cfg!(debug_assertions) => false,
        Err(panic) => std::panic::resume_unwind(panic),
    }
}

/// The tests above run the constraints directly. This shows that Plonky3 enforces every family.
#[test]
fn the_verifier_rejects_a_proof_of_a_lie_of_each_family() {
    assert!(is_accepted(&World::honest().with_samples([1, 2, 3, 4, 5, 6, 7, 8, 9])));
    for family in Family::ALL {
        let (_, name, world) = LIES.iter().find(|lie| lie.0 == *family).unwrap();
        assert!(!is_accepted(world), "{name}");
    }
}
