//! The constraints hold exactly when the plain model accepts.

use std::collections::BTreeSet;
use std::ops::Range as Span;

use zkdilithium_model::poseidon::{absorb, permute};
use zkdilithium_model::ring::{add_product, norm};
use zkdilithium_model::sample::sample_in_ball;
use zkdilithium_model::{BETA, GAMMA1, Q, decompose, scheme};
use zkdilithium_proof::internals::credentials::presentation::prepare;
use zkdilithium_proof::internals::field::F;
use zkdilithium_proof::internals::statement::circuit::{Circuit, Site};
use zkdilithium_proof::internals::statement::gadgets::{ring, sampler};
use zkdilithium_proof::internals::statement::inputs::{Constraint, MAX_NUMBER, Range};
use zkdilithium_proof::internals::statement::lane::{DIGITS, NUMBERS, cell};
use zkdilithium_proof::internals::statement::{Statement, Witness};

use crate::checker::{Gadgets, HONEST};
use crate::support::*;
use crate::world::{World, exclude, split_handle};

/// The statement of `docs/proof.md`, without a list, in the model's arithmetic.
fn is_true(statement: &Statement, witness: &Witness) -> bool {
    let hash = |middle: &[i64], domain: i64| {
        permute(&[&numbers(&witness.k), middle, &[0; 10], &[domain]].concat())[..12].to_vec()
    };
    let mut scope = numbers(statement.counter.lowest());
    scope[0] = witness.counter.value().into();
    let is_met = |(constraint, place): (&Constraint, &[F; 12])| match constraint {
        Constraint::Hidden => true,
        Constraint::Exactly(expected) => place == expected,
        Constraint::OneOf(members) => members.places().contains(place),
        Constraint::Within(range) => {
            let min = range.lowest()[0].value();
            (min..=min + range.span()).contains(&place[0].value())
                && place[1..] == range.lowest()[1..]
        }
    };

    let signed = [hash(&[0; 12], 1), numbers(witness.places.as_flattened())].concat();
    let mu = absorb(&numbers(&statement.key.key_state), &signed);
    let (c_tilde, z) = (numbers(&witness.c_tilde), witness.z.each_ref().map(|f| numbers(f)));
    let is_signed = sample_in_ball(&c_tilde).is_some_and(|c| {
        let mut w = vec![vec![0; 256]; 4];
        for (column, factor) in statement.key.columns.iter().zip(z.iter().chain([&c])) {
            let rows = [0, 1, 2, 3].map(|i| numbers(&column.map(|entries| entries[i])));
            w = add_product(&w, 1, factor, &rows);
        }
        norm(&z) < GAMMA1 - BETA && scheme::challenge(&mu[..24], &w) == c_tilde
    });
    is_signed
        && witness.counter.value() <= statement.counter.span()
        && hash(&scope, 2) == numbers(&statement.tag)
        && statement.places.iter().zip(&witness.places).all(is_met)
}

/// The verdict of the constraints and of the model, which must be the same.
#[track_caller]
fn judge(statement: &Statement, witness: &Witness) -> bool {
    let is_accepted = Gadgets(&|circuit| statement.build(circuit, witness)).accepts(HONEST);
    assert_eq!(is_accepted, is_true(statement, witness));
    is_accepted
}

#[test]
fn real_signatures_whole_and_with_one_value_changed() {
    let mut random = random("changes");
    for (index, case) in CASES.iter().enumerate() {
        let rules = resolve(&BARE, case.issuer.info());
        let (claim, mut witness) = prepare(&case.credential, &rules, 0, [0; 32]);
        let statement = claim.statement();
        assert!(judge(&statement, &witness));
        let Witness { k, places, c_tilde, z, .. } = &mut witness;
        let parts = [k, places.as_flattened_mut(), c_tilde, z.as_flattened_mut()];
        let part = parts.into_iter().nth(index % 4).unwrap();
        let at = random.draw().value() as usize % part.len();
        part[at] = part[at] + F::ONE;
        assert!(!judge(&statement, &witness));
    }
}

#[test]
fn values_at_and_past_their_edges() {
    let judge_changed = |change: &dyn Fn(&mut World)| {
        let mut world = World::new();
        change(&mut world);
        world.settle(HONEST);
        judge(&world.statement(), &world.witness)
    };
    for z in [-130_992, -130_991, 130_991, 130_992] {
        let verdict = judge_changed(&|world| world.witness.z[3][255] = F::signed(z));
        assert_eq!(verdict, z.abs() == 130_991);
    }
    for w in [-65_537, -65_536, -65_535, -1, 65_536, 65_537] {
        assert!(judge_changed(&|world| world.set_first_w(w)));
    }
    for (min, max) in [(0, 0), (7, 7), (100, 228), (0, MAX_NUMBER)] {
        for number in [min as i32 - 1, min as i32, max as i32, max as i32 + 1] {
            let verdict = judge_changed(&|world| {
                let place = &mut world.witness.places[1];
                place[0] = F::new(min);
                world.places[1] = Constraint::Within(Range::new(*place, max).unwrap());
                place[0] = F::signed(number);
            });
            assert_eq!(verdict, (min as i32..=max as i32).contains(&number));
        }
    }
}

#[test]
fn a_number_has_just_the_values_up_to_its_maximum() {
    for max in (0..70).chain(216..=256).chain([28_671, MAX_NUMBER]) {
        let mut circuit = Circuit::filling(None);
        for value in (0..=max).step_by(max as usize / 300 + 1).chain([max]) {
            let number = circuit.number(value, max);
            assert_eq!(circuit.value(&number), F::new(value));
            // No weight is negative, so no choice of bits gives more than all of them do.
            let weights = number.wires.iter().map(|(_, weight)| u64::from(weight.value()));
            assert_eq!((weights.sum::<u64>(), number.constant), (max.into(), F::ZERO));
        }
    }
}

#[test]
fn the_sampler_gives_the_models_challenge() {
    let mut random = random("challenges");
    for _ in 0..40 {
        let (c_tilde, mut circuit) = ([(); 12].map(|()| random.draw()), Circuit::filling(None));
        let (_, c) = sampler::sample_in_ball(&mut circuit, &c_tilde);
        let c: Vec<F> = c.iter().map(|term| circuit.value(term)).collect();
        let expected = sample_in_ball(&numbers(&c_tilde)).unwrap();
        assert_eq!(c, expected.iter().map(|&x| F::signed(x as i32)).collect::<Vec<_>>());
    }
}

#[test]
fn a_handle_passes_exactly_when_it_is_not_in_the_list() {
    const TOP: u64 = (1 << 60) - 1;
    let edges = [0, 1, (1 << 20) - 1, 1 << 20, (1 << 40) - 1, 1 << 40, TOP - 1, TOP];
    let spread = |len: u64| (1..=len).map(|i| TOP / 99 * i).collect::<Vec<_>>();
    // Lists of 13 and 52 are the first with two and three columns. Those of 13 and 53 fill their grid.
    for list in
        [vec![], vec![0], vec![TOP], vec![1 << 20, 1 << 40], spread(13), spread(52), spread(53)]
    {
        let ends = [list.first(), list.get(2), list.last()].into_iter().flatten();
        let near = ends.flat_map(|&entry| [entry.saturating_sub(1), entry, TOP.min(entry + 1)]);
        let far = if list.len() < 3 { &edges[..] } else { &[TOP] };
        for handle in near.chain(far.iter().copied()).collect::<BTreeSet<_>>() {
            // The high bits of an element do not count, and q − 1 is the last with a limb of zero.
            let holder =
                split_handle(handle).map(|limb| limb + (if limb == 0 { 7 } else { 6 } << 20));
            let is_accepted = Gadgets(&|circuit| exclude(circuit, holder, &list)).accepts(HONEST);
            assert_eq!(is_accepted, !list.contains(&handle), "{handle} in {list:?}");
        }
    }
}

/// Every sum that the gates allow some digits to have.
fn add_digits(digits: Span<usize>) -> Vec<i32> {
    let mut sums = vec![0];
    for &(a, b) in &DIGITS[digits] {
        sums = [0, a, b, a + b].iter().flat_map(|x| sums.iter().map(move |sum| sum + x)).collect();
        sums.sort_unstable();
        sums.dedup();
    }
    sums
}

#[test]
fn the_digits_give_the_norm_and_decompose_for_every_element() {
    let [z, low, high] = NUMBERS.map(add_digits);
    let largest = (GAMMA1 - BETA - 1) as i32;
    assert!(z.iter().map(|z| z - ring::MAX_Z).eq(-largest..=largest));

    // Where the high part is not zero, a gate leaves the top digit of the low part two of its values.
    let rest = add_digits(NUMBERS[1].start..NUMBERS[1].end - 1);
    let tops = [0, DIGITS[NUMBERS[1].end - 1].1];
    let unwrapped: Vec<i32> =
        tops.iter().flat_map(|top| rest.iter().map(move |x| x + top)).collect();
    let mut is_reached = vec![false; Q as usize];
    for high in high {
        for &low in if high == 0 { &low } else { &unwrapped } {
            let w = i64::from((high << ring::LOW_BITS) + low - ring::LOW_OFFSET).rem_euclid(Q);
            assert_eq!(decompose(w).1, i64::from(high));
            assert_eq!(ring::decompose(F::new(w as u32)), (low, high));
            is_reached[w as usize] = true;
        }
    }
    assert!(!is_reached.contains(&false));
}

#[test]
fn every_number_in_range_is_filled_with_digits_that_the_gates_allow() {
    let all: Vec<i32> = (0..=2 * ring::MAX_Z).collect();
    let mut check_digit = |site, digit: F| {
        let Site::Fixed(_, index) = site else { panic!("a coefficient takes only digits") };
        let (a, b) = DIGITS[(index - cell::DIGIT) % DIGITS.len()];
        assert!([0, a, b, a + b].map(F::signed).contains(&digit));
        // The low part's top digit is −1 once, for the low part −1, and never 65535.
        assert!(a > 0 || digit != F::signed(a + b));
        digit
    };
    for table in all.chunks(1024) {
        let mut circuit = Circuit::filling(Some(&mut check_digit));
        for &z in table {
            let parts = [z, (z - 1) % (1 << 17), z % 56];
            let filled = circuit.coefficient(parts).map(|wire| circuit.value(&wire.into()));
            assert_eq!(filled, parts.map(F::signed));
        }
    }
}
