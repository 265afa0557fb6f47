//! False tables. Each breaks the families that it names and no other, so dropping those would let it
//! through, and the real verifier refuses the real prover's proof of it.
//!
//! Those tables are the controls. Each family has one that breaks it alone, but for
//! `Σ (plus + minus) = 40`, for which none is known.

use std::collections::BTreeSet;

use zkdilithium_proof::internals::argument::Rejection;
use zkdilithium_proof::internals::credentials::hashes;
use zkdilithium_proof::internals::field::{F, Q};
use zkdilithium_proof::internals::statement::circuit::{Circuit, Site};
use zkdilithium_proof::internals::statement::family::Family;
use zkdilithium_proof::internals::statement::gadgets::revocation::derive_handle;
use zkdilithium_proof::internals::statement::lane::{DIGITS, cell};
use zkdilithium_proof::internals::statement::poseidon::POSEIDON;

use crate::checker::{Gadgets, HONEST};
use crate::world::{MEMBER_BIT, World, exclude, lane, place_signs, split_handle};

/// What a liar does to one cell.
#[derive(Clone, Copy)]
enum Edit {
    Set(Site, i32),
    Add(Site, i32),
    Negate(Site),
}
use Edit::{Add, Negate, Set};

fn apply(edits: &[Edit], site: Site, honest: F) -> F {
    edits.iter().fold(honest, |value, &edit| match edit {
        Set(at, x) if at == site => F::signed(x),
        Add(at, x) if at == site => value + F::signed(x),
        Negate(at) if at == site => -value,
        Set(..) | Add(..) | Negate(_) => value,
    })
}

struct Lie {
    name: String,
    breaks: Vec<Family>,
    build: Box<dyn Fn(&mut Circuit)>,
    edits: Vec<Edit>,
}

#[derive(Default)]
struct Lies(Vec<Lie>);

impl Lies {
    fn add(&mut self, name: &str, breaks: &[Family], edits: &[Edit], build: Build) {
        self.0.push(Lie { name: name.into(), breaks: breaks.into(), build, edits: edits.into() });
    }

    /// A lie in the whole statement, whose tag and c̃ are made to fit it.
    fn add_whole(&mut self, name: &str, family: Family, edits: &[Edit], change: Change) {
        self.add(name, &[family], edits, build_whole(edits, change, &|_| {}));
    }

    fn check(self) {
        let mut wrong = Vec::new();
        for Lie { name, breaks, build, edits } in self.0 {
            let gadgets = Gadgets(&*build);
            let filled = gadgets.fill(&|site, honest| apply(&edits, site, honest));
            let broken = gadgets.find_broken(&filled);
            let verdict = gadgets.verify(&gadgets.prove(filled.table));
            let expected = if breaks.is_empty() { Ok(()) } else { Err(Rejection::Sumcheck) };
            if verdict != expected || broken != breaks.into_iter().collect() {
                wrong.push(format!("{name}: breaks {broken:?}, and gets {verdict:?}"));
            }
        }
        assert!(wrong.is_empty(), "{wrong:#?}");
    }
}

type Build = Box<dyn Fn(&mut Circuit)>;
type Change<'a> = &'a dyn Fn(&mut World);

/// The whole statement, changed `before` and `after` it is settled.
fn build_whole(edits: &[Edit], before: Change, after: Change) -> Build {
    let mut world = World::new();
    before(&mut world);
    world.settle(&|site, honest| apply(edits, site, honest));
    after(&mut world);
    Box::new(move |circuit| world.build(circuit))
}

/// Sets a run of bits to a number, highest first.
fn set_bits(first: usize, count: usize, number: u32) -> Vec<Edit> {
    (0..count).map(|i| Set(Site::Bit(first + i), (number >> (count - 1 - i) & 1) as i32)).collect()
}

fn hashing() -> Lies {
    let mut lies = Lies::default();
    lies.add("the truth", &[], &[], build_whole(&[], &|_| {}, &|_| {}));
    for (name, family, lane, index) in [
        ("padding after k", Family::HolderPadding, lane::HOLDER, 12),
        ("the holder's domain", Family::HolderPadding, lane::HOLDER, 34),
        ("another k for the tag", Family::TagInput, lane::TAG, 11),
        ("another scope", Family::TagInput, lane::TAG, 13),
        ("padding after the scope", Family::TagInput, lane::TAG, 24),
        ("another holder", Family::Holder, lane::PLACES, 11),
        ("the key's capacity", Family::Capacity, lane::PLACES, 24),
        ("the last block's capacity", Family::Capacity, lane::PLACES + 7, 34),
        ("a bounded place's hash", Family::Place, lane::PLACES + 1, 11),
        ("a shown place", Family::Place, lane::PLACES + 1, 12),
        ("an unused place", Family::Place, lane::PLACES + 7, 23),
        ("the sampler's domain", Family::SamplerStart, lane::SAMPLER, 0),
        ("padding after c̃", Family::SamplerStart, lane::SAMPLER, 13),
        ("the sampler's capacity", Family::SamplerChain, lane::SAMPLER + 4, 34),
        ("another μ", Family::ChallengeChain, lane::CHALLENGE, 0),
        ("the challenge's capacity", Family::ChallengeChain, lane::CHALLENGE, 24),
        ("padding after w1", Family::ChallengeChain, lane::LAST, 16),
        ("a wrong inverse", Family::SBox, lane::PLACES, cell::SBOX + 40),
    ] {
        lies.add_whole(name, family, &[Add(Site::Fixed(lane, index), 1)], &|_| {});
    }

    let first_sbox = Site::Fixed(lane::HOLDER, cell::SBOX);
    let zero_input: Change = &|world| world.witness.k[0] = -POSEIDON.constants[0][0];
    lies.add("an S-box of zero", &[], &[], build_whole(&[], zero_input, &|_| {}));
    lies.add_whole("x = 0 and y ≠ 0", Family::SBox, &[Set(first_sbox, 5)], zero_input);
    lies.add_whole("x ≠ 0 and y = 0", Family::SBox, &[Set(first_sbox, 0)], &|_| {});

    let other_tag = build_whole(&[], &|_| {}, &|world| world.tag[11] = F::ONE);
    lies.add("another tag", &[Family::Tag], &[], other_tag);
    let forged = build_whole(&[], &|_| {}, &|world| world.witness.c_tilde[11] = F::ONE);
    lies.add("a forged signature", &[Family::Challenge], &[], forged);
    lies
}

fn ranges() -> Lies {
    /// Sets the digits of a coefficient of lane 0, from the one at `first` on.
    fn set_digits(coefficient: usize, first: usize, digits: &[i32]) -> Vec<Edit> {
        let site = |i| Site::Fixed(0, cell::DIGIT + DIGITS.len() * coefficient + i);
        (first..).zip(digits).map(|(i, &digit)| Set(site(i), digit)).collect()
    }
    let mut lies = Lies::default();

    // The lowest digit is 4 or −1, so that the sum is the number that the other equations have.
    let past_z = |z: i32| move |world: &mut World| world.witness.z[0][1] = F::signed(z);
    lies.add_whole("z = 130992", Family::ZDigit, &set_digits(1, 0, &[4]), &past_z(130_992));
    let below = set_digits(1, 0, &[-1, 0, 0, 0, 0, 0, 0, 0, 0]);
    lies.add_whole("z = −130992", Family::ZDigit, &below, &past_z(-130_992));
    lies.add_whole("a long z that is cut to length", Family::Ring, &[], &past_z(130_992));

    // Other splits of w, which give other high parts. Each is the nine low digits, and the three high.
    for (name, family, digits) in [
        ("low = 2¹⁷", Family::LowDigit, [4, 12, 48, 192, 768, 3072, 12288, 49152, 65536, 3, 0, 0]),
        ("low = −2", Family::LowDigit, [-1, 0, 0, 0, 0, 0, 0, 0, -1, 0, 0, 0]),
        ("high = 56", Family::HighDigit, [0, 0, 0, 0, 0, 0, 0, 0, 0, 4, 12, 40]),
        ("high = −1", Family::HighDigit, [1, 0, 0, 0, 0, 0, 0, 0, 0, -1, 0, 0]),
        ("low = −1 and high = 5", Family::Wrap, [0, 0, 0, 0, 0, 0, 0, 0, -1, 1, 4, 0]),
    ] {
        let (low, high): (i32, i32) = (digits[..9].iter().sum(), digits[9..].iter().sum());
        let w = (high << 17) + low - 65535;
        lies.add_whole(name, family, &set_digits(0, 9, &digits), &|world| world.set_first_w(w));
    }
    let w_of_zero: Change = &|world| world.set_first_w(0);
    lies.add_whole("another w", Family::Ring, &set_digits(0, 18, &[1]), w_of_zero);

    let count = |counter: i32| move |world: &mut World| world.witness.counter = F::signed(counter);
    for counter in [10, -1] {
        let input = Set(Site::Fixed(lane::TAG, 12), counter);
        lies.add_whole(&format!("counter {counter}"), Family::TagInput, &[input], &|_| {});
    }
    let lowest_bit = Site::Bit(MEMBER_BIT - 1);
    lies.add_whole("counter 9 + 1", Family::Bit, &[Set(lowest_bit, 2)], &count(9));
    lies.add_whole("counter 0 − 1", Family::Bit, &[Set(lowest_bit, -1)], &count(0));

    let bound = |number: u32| move |world: &mut World| world.witness.places[1][0] = F::new(number);
    lies.add_whole("below the minimum", Family::Place, &[], &bound(99));
    lies.add_whole("above the maximum", Family::Place, &[], &bound(201));
    let lowest_bit = Site::Bit(MEMBER_BIT + 3 + 6);
    lies.add_whole("the maximum + 1", Family::Bit, &[Set(lowest_bit, 2)], &bound(201));
    lies
}

fn sets() -> Lies {
    let mut lies = Lies::default();
    for (name, family, bits) in [
        ("no member", Family::Choice, [0, 0, 0]),
        ("two members", Family::Choice, [1, 1, 0]),
        ("a line through two members", Family::Bit, [2, -1, 0]),
    ] {
        let edits = [0, 1, 2].map(|i| Set(Site::Bit(MEMBER_BIT + i), bits[i]));
        lies.add_whole(name, family, &edits, &|world| {
            let terms = bits.map(F::signed).into_iter().zip(world.members);
            world.witness.places[0] = std::array::from_fn(|i| {
                terms.clone().fold(F::ZERO, |sum, (bit, member)| sum + bit * member[i])
            });
        });
    }
    lies.add_whole("a stranger", Family::Place, &[], &|world| {
        world.witness.places[0][0] = F::new(2)
    });
    lies
}

fn sampler() -> Lies {
    // Step `s` has the remainder `3s + 1`, and its sign is minus if `s` is even.
    let usual: [[u32; 9]; 5] = std::array::from_fn(|n| {
        std::array::from_fn(|j| match (8 * n + j) as u32 {
            _ if j == 8 => 0x755,
            step => 1000 * (217 + step) + 3 * step + 1,
        })
    });
    let build = |changes: &[(usize, u32)]| -> Build {
        let mut samples = usual;
        changes.iter().for_each(|&(j, sample)| samples[0][j] = sample);
        Box::new(move |circuit| place_signs(circuit, &samples))
    };
    // The first step's remainder and quotient follow 8 signs and their quotient of 15 bits.
    let (remainder, quotient) = (8 + 15, 8 + 15 + 8);
    let c = Gadgets(&*build(&[])).fill(HONEST).bits - 512;
    let (plus, minus) = (|n: usize| Site::Bit(c + 2 * n), |n: usize| Site::Bit(c + 2 * n + 1));
    // Step `s` starts at pair `s²`, so the pair of step 1's gap is 2, and the signed positions follow 40².
    let (gap, free, signed) = (Site::Pair(2, 0), Site::Pair(2, 1), 1600);

    let mut lies = Lies::default();
    lies.add("the truth", &[], &[], build(&[]));
    let past = [set_bits(remainder, 8, 255), vec![Set(Site::Bit(remainder + 7), 2)]].concat();
    lies.add("r = p + 1", &[Family::Bit], &past, build(&[(0, 217_000)]));
    let copy = Set(Site::Pair(0, 0), 217);
    lies.add("a copy of r that is p + 1", &[Family::Remainder], &[copy], build(&[(0, 217_000)]));

    // 5 + q = 33825·217 + 13, and the largest quotient is 33824.
    let mut wrapped = set_bits(remainder, 8, 13);
    lies.add("the remainder of 5 + q", &[Family::Division], &wrapped, build(&[(0, 5)]));
    wrapped.push(Set(Site::Bit(quotient + 15), 2));
    lies.add("a quotient that wraps round q", &[Family::Bit], &wrapped, build(&[(0, 5)]));
    lies.add("the last good samples", &[], &[], build(&[(0, Q / 217 * 217 - 1), (8, Q - 2)]));
    lies.add("a position that fails", &[Family::Division], &[], build(&[(0, Q / 217 * 217)]));
    lies.add("signs that fail", &[Family::Division], &[], build(&[(8, Q - 1)]));
    lies.add("another sign", &[Family::Division], &[Set(Site::Bit(0), 0)], build(&[]));

    lies.add("a sign that moves", &[Family::Stay], &[Set(free, 0)], build(&[]));
    // Both signs are then at 1, so both of that coefficient's bits are set.
    let collision = [(1, 218_001)];
    lies.add("a sign that moves when it should", &[], &[], build(&collision));
    lies.add(
        "a sign that stays",
        &[Family::Gap],
        &[Set(gap, 1), Set(free, 216)],
        build(&collision),
    );
    lies.add(
        "a sign turned round",
        &[Family::Signed],
        &[Negate(Site::Pair(signed, 0))],
        build(&[]),
    );

    let turned = [Set(plus(1), 1), Set(minus(1), 0)];
    lies.add("a coefficient turned round", &[Family::PowerSum], &turned, build(&[]));
    let odd = [0, 2, 4, 6, 8, 10].map(|i| Negate(Site::Fixed(0, cell::POWER + i)));
    lies.add("with its powers", &[Family::PowerBase], &[&turned[..], &odd].concat(), build(&[]));
    let both = [Set(plus(1), 1), Set(plus(4), 0)];
    lies.add("both bits of a coefficient", &[Family::PowerSum], &both, build(&[]));
    lies.add("powers that are not", &[Family::Power], &shift_powers(), build(&[]));

    let extra = [Set(plus(0), 1)];
    lies.add("a 41st bit", &[Family::Weight, Family::PowerSum], &extra, build(&[]));
    let erased = [Set(Site::Pair(signed, 0), 0)];
    lies.add("39 bits", &[Family::Weight, Family::Signed], &erased, build(&[]));
    lies
}

/// Changes x³⁵ in the first seven lanes of [`sampler`], and no power sum.
///
/// For seven distinct numbers, `Σ x^j / Π (x − y)` is zero for each `j` below 6, where `y` runs over
/// the other six. The wires x³⁵ to x⁴⁰ are that cell times x⁰ to x⁵.
fn shift_powers() -> Vec<Edit> {
    let numbers = [-2, 5, -8, 11, -14, 17, -20].map(F::signed);
    let shift = |(lane, &x): (usize, &F)| {
        let product = numbers.iter().filter(|&&y| y != x).fold(F::ONE, |all, &y| all * (x - y));
        Add(Site::Fixed(lane, cell::POWER + 10), product.inverse().value() as i32)
    };
    numbers.iter().enumerate().map(shift).collect()
}

fn revocation() -> Lies {
    // Thirty handles have 31 gaps, in 16 rows of 2. The last gap of the grid is padding.
    const STEP: u64 = (1000 << 40) + (77 << 20) + 5;
    let list: [u64; 30] = std::array::from_fn(|i| (i as u64 + 1) * STEP);
    let build = |handle: u64| -> Build {
        Box::new(move |circuit| exclude(circuit, split_handle(handle), &list))
    };
    // Each element of `holder` takes `last`, three bits of `top`, and 20 of its limb.
    let (last, top, limb, rows) = (0, 1, 4, 3 * 24);
    let choose = |gap: usize| {
        [set_bits(rows, 16, 1 << (15 - gap / 2)), set_bits(rows + 16, 2, 2 >> (gap % 2))].concat()
    };

    let mut lies = Lies::default();
    lies.add("the truth", &[], &[], build(list[0] + 1));
    for index in [0, 1, 14, 29] {
        let name = |side: &str| format!("entry {index}, in the gap {side} it");
        lies.add(&name("below"), &[Family::Below], &choose(index), build(list[index]));
        lies.add(&name("above"), &[Family::Above], &choose(index + 1), build(list[index]));
    }
    lies.add("the padding", &[Family::Above], &choose(31), build(list[29]));
    lies.add("two rows", &[Family::Choice], &[Set(Site::Bit(rows), 1)], build(list[2]));

    // Pair 6 has the low limb of the first entry, and pair 7 multiplies it by its gap's pick.
    lies.add("another entry", &[Family::GridRow], &[Add(Site::Pair(6, 0), 1)], build(list[0]));
    lies.add("another end", &[Family::GridPick], &[Add(Site::Pair(7, 0), 1)], build(list[0]));

    // The first entry's low limb is 5. Each of these makes it 6, which is not in the list.
    let six = |more: &[Edit]| [&set_bits(limb, 20, 6), more].concat();
    lies.add("another limb", &[Family::HandleSplit], &six(&[]), build(list[0]));
    let less_one = six(&[Set(Site::Bit(last), 1)]);
    lies.add("5 = 6 − 1", &[Family::HandleLast], &less_one, build(list[0]));
    let seven = six(&[0, 1, 2].map(|i| Set(Site::Bit(top + i), [1, 1, 2][i])));
    lies.add("5 + q = 7·2²⁰ + 6", &[Family::Bit], &seven, build(list[0]));

    lies.add_whole("a revoked holder", Family::Below, &[], &|world| {
        world.revoked = Some(vec![derive_handle(&hashes::holder(&world.witness.k)).to_be_bytes()]);
    });
    lies
}

#[test]
fn about_hashing() {
    hashing().check();
}

#[test]
fn about_ranges() {
    ranges().check();
}

#[test]
fn about_sets() {
    sets().check();
}

#[test]
fn about_the_sampler() {
    sampler().check();
}

#[test]
fn about_revocation() {
    revocation().check();
}

/// The weight is the exception. It is a premise of Newton's identities, but a table that broke it
/// alone would need two different sets of numbers from ±1 to ±256 with the same 40 power sums modulo
/// q. There are 2⁵¹² sets and 2⁹¹² lists of sums, and none is known. "39 bits" gets round that with one
/// more lie, and meets all the power sums.
#[test]
fn each_family_has_a_lie_of_its_own() {
    let lies = [hashing(), ranges(), sets(), sampler(), revocation()];
    let breaks = lies.iter().flat_map(|lies| &lies.0).map(|lie| &lie.breaks);
    let alone: BTreeSet<Family> = breaks.filter(|all| all.len() == 1).map(|all| all[0]).collect();
    let missing: Vec<_> = Family::ALL.iter().filter(|family| !alone.contains(family)).collect();
    assert_eq!(missing, [&Family::Weight]);
}
