//! A change to any one cell is noticed, apart from the free ones that `docs/proof.md` lists.
//!
//! The control is that each listed cell must turn out free.

use std::collections::BTreeSet;

use zkdilithium_model::{Q, inverse, poseidon};
use zkdilithium_proof::internals::argument::{LANES, Layout};
use zkdilithium_proof::internals::credentials::presentation::prepare;
use zkdilithium_proof::internals::field::{E, F};
use zkdilithium_proof::internals::statement::circuit::Site;
use zkdilithium_proof::internals::statement::lane::{DIGITS, Lane, cell};

use crate::checker::{Filled, Gadgets, HONEST, evaluate};
use crate::support::*;
use crate::world::{World, lane};

/// The listed cells, each as its lane and its index, for a table with a grid of two columns.
fn list_free_cells(filled: &Filled) -> BTreeSet<(usize, usize)> {
    let Lane { bits, pairs } = filled.layout;
    let factor = |pair: usize, side| (pair % LANES, cell::BIT + bits + 2 * (pair / LANES) + side);

    // The pools' unused ends. An unused bit is zero, and adding 1 leaves it a bit.
    let unused = (filled.bits..LANES * bits).map(|bit| (bit % LANES, cell::BIT + bit / LANES));
    let mut free: BTreeSet<_> = unused.collect();
    free.extend((filled.pairs..LANES * pairs).flat_map(|pair| [factor(pair, 0), factor(pair, 1)]));

    // The sampler's step `s` starts with the pair `s²`, which holds `r`. Every second one is then a gap.
    free.extend((0..40).map(|step| factor(step * step, 1)));
    let gaps = (0..40).flat_map(|step| (0..step).map(move |i| step * step + 1 + 2 * i));
    let is_zero = |(lane, index): (usize, usize)| filled.table[index][lane] == F::ZERO;
    let closed: Vec<usize> = gaps.filter(|&pair| is_zero(factor(pair, 0))).collect();
    assert!(!closed.is_empty(), "this case must have a sign that moves");
    free.extend(closed.into_iter().map(|pair| factor(pair, 1)));

    // The grid's last column has the last six pairs: a cell and a product for each limb.
    free.extend([6, 4, 2].map(|from_end| factor(filled.pairs - from_end, 1)));
    free
}

/// Adds 1 to each chosen cell in turn. Only its own lane has to be evaluated again.
fn change_cells(is_chosen: &dyn Fn(usize, usize) -> bool) {
    let case = case("one-cell-three-times");
    let list = case.issuer.revocation_list(&make_holders(30), 0, 1).unwrap();
    let tiers = [case.attributes[3].1.clone(), zkdilithium_proof::Value::Integer(1000)];
    let policy = policy().one_of("tier", &tiers).not_revoked(&list, 0);
    let rules = resolve(&policy, case.issuer.info());
    let (claim, witness) = prepare(&case.credential, &rules, 3, [0; 32]);
    let statement = claim.statement();
    let gadgets = Gadgets(&|circuit| statement.build(circuit, &witness));
    let (filled, equations) = (gadgets.fill(HONEST), gadgets.add_up(None));
    assert_eq!(gadgets.find_broken(&filled), BTreeSet::new());

    let mut unnoticed = BTreeSet::new();
    for (lane, honest) in (0..LANES).map(|lane| (lane, filled.read_lane(lane))) {
        let wires = filled.evaluate(lane).wires;
        for index in (0..honest.len()).filter(|&index| is_chosen(lane, index)) {
            let mut cells = honest.clone();
            cells[index] = cells[index] + F::ONE;
            let changed = evaluate(filled.layout, &cells);
            let moved = (0..wires.len()).filter(|&i| changed.wires[i] != wires[i]);
            let miss = moved.map(|i| equations.weight(i, lane) * (changed.wires[i] - wires[i]));
            if changed.gates.iter().all(|&gate| gate == [F::ZERO; 2])
                && miss.fold(E::ZERO, |sum, part| sum + part) == E::ZERO
            {
                unnoticed.insert((lane, index));
            }
        }
    }
    let free = list_free_cells(&filled);
    let differences: Vec<_> = unnoticed.symmetric_difference(&free).collect();
    assert!(differences.is_empty(), "(lane, cell): {differences:?}");
}

#[test]
fn the_pools_and_two_whole_lanes() {
    change_cells(&|lane, index| index >= cell::BIT || [0, LANES - 1].contains(&lane));
}

#[test]
fn thorough_every_cell() {
    change_cells(&|_, _| true);
}

/// A gate would notice a changed input by itself. Here the rest of the table follows the change, so
/// only that input's own equation can.
#[test]
fn thorough_each_input_of_each_kind_of_permutation_is_tied() {
    use lane::{CHALLENGE, HOLDER, LAST, PLACES, SAMPLER, TAG};
    for lane in [HOLDER, TAG, PLACES, PLACES + 1, PLACES + 2, SAMPLER, SAMPLER + 1, CHALLENGE, LAST]
    {
        for index in 0..35 {
            let site = Site::Fixed(lane, cell::INPUT + index);
            let liar = |at, honest| if at == site { honest + F::ONE } else { honest };
            let mut world = World::new();
            world.settle(&liar);
            // The holder may choose `k`, the bounded number and the hidden place.
            let is_free = (index < 12 && [HOLDER, PLACES + 2].contains(&lane))
                || (lane, index) == (PLACES + 1, 0);
            let is_accepted = Gadgets(&|circuit| world.build(circuit)).accepts(&liar);
            assert_eq!(is_accepted, is_free, "{site:?}");
        }
    }
}

/// On random cells, so that no gate can be missing, or read another cell than its own.
#[test]
fn the_gates_are_the_specified_polynomials() {
    let (layout, mut random) = (Lane { bits: 3, pairs: 2 }, random("gates"));
    let cells: Vec<F> = (0..layout.cell_count()).map(|_| random.draw()).collect();
    let plain = numbers(&cells);
    let product = |factors: &[i64]| factors.iter().fold(1, |all, x| (all * x).rem_euclid(Q));

    let mut expected = Vec::new();
    for sbox in 0..735 {
        let before = &plain[sbox / 35 * 35..][..35];
        let mixed = (0..35).map(|j| before[j] * inverse((sbox % 35 + j + 1) as i64)).sum::<i64>();
        let x = (if sbox < 35 { before[sbox] } else { mixed } + poseidon::CONSTANTS[sbox]) % Q;
        let y = plain[35 + sbox];
        expected.push([x, y].map(|factor| product(&[factor, (x * y - 1) % Q])));
    }
    let mut single = Vec::new();
    for digits in plain[cell::DIGIT..cell::POWER].chunks(21) {
        for (&d, (a, b)) in digits.iter().zip(DIGITS.map(|(a, b)| (i64::from(a), i64::from(b)))) {
            single.push(product(&[d, d - a, d - b, d - a - b]));
        }
        single.push(product(&[digits[17], digits[17] - 65536, digits[18..].iter().sum()]));
    }
    let p = &plain[cell::POWER..];
    single.extend((1..11).map(|i| (p[i] - p[i - 1] * p[if i < 7 { 0 } else { 6 }]).rem_euclid(Q)));
    single.extend(plain[cell::BIT..][..3].iter().map(|&b| product(&[b, b - 1])));
    expected.extend(single.into_iter().map(|gate| [gate, 0]));

    assert_eq!(numbers(evaluate(layout, &cells).gates.as_flattened()), expected.as_flattened());
    assert_eq!([layout.gate_count(), layout.gate_families().count()], [expected.len(); 2]);
}
