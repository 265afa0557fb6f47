//! The security level and the limits on length, worked out from the shipped parameters as
//! `docs/proof.md` does.
//!
//! The control is that with one query fewer, the level falls below 128.

use std::sync::LazyLock;

use zkdilithium_proof::MAX_PRESENTATION_LENGTH;
use zkdilithium_proof::internals::argument::Layout;
use zkdilithium_proof::internals::argument::parameters::*;
use zkdilithium_proof::internals::field::{DEGREE, E, F, Q};
use zkdilithium_proof::internals::statement::circuit::Circuit;
use zkdilithium_proof::internals::statement::inputs::*;

use crate::support::count_fixed_bytes;
use crate::world::World;

const LEVEL: f64 = 128.0;

/// What the level depends on.
struct Shape {
    lengths: Lengths,
    /// Of the batch, as a polynomial in α, τ and β.
    degree: usize,
}

fn measure(limit: u32, constraint: &Constraint, revoked: Option<u64>) -> Shape {
    let mut world = World::new();
    world.counter = Range::new(Place::default(), limit - 1).unwrap();
    world.places.fill(constraint.clone());
    world.revoked = revoked.map(|count| (0..count).map(u64::to_be_bytes).collect());
    let mut circuit = Circuit::weighing(E::ONE, None);
    world.build(&mut circuit);
    let (layout, equations) = (circuit.layout(), circuit.weigher().unwrap().count);
    let degree = equations.max(layout.gate_count() + LANES - 1);
    Shape { lengths: Lengths::new(layout.cell_count()), degree }
}

static SMALLEST: LazyLock<Shape> = LazyLock::new(|| measure(1, &Constraint::Hidden, None));

/// No rule takes more cells or equations than a full set.
static LARGEST: LazyLock<Shape> = LazyLock::new(|| {
    let set = Members::new(vec![[F::ONE; _]; MAX_MEMBERS]).unwrap();
    measure(MAX_NUMBER + 1, &Constraint::OneOf(set), Some(MAX_HANDLES as u64))
});

/// The bits of the batch, of the weakest fold, and of the queries.
fn count_bits(coefficients: usize, queries: usize, degree: usize) -> [f64; 3] {
    let (n, field) = (DOMAIN as f64, DEGREE as f64 * f64::from(Q).log2());
    let (rate, h) = (coefficients as f64 / n, 10.5f64);
    let list = 5.0 / rate;
    let agreement =
        n * (2.0 * h.powi(5) + 3.0 * h * rate) / (3.0 * rate.powf(1.5)) + h / rate.sqrt();
    let folds = ROUND_WORK.iter().enumerate().map(|(round, &work)| {
        let pairs = (LANES >> (round + 1)).max(1) as f64;
        field - (pairs * agreement + ROUND_DEGREE as f64 * list).log2() + f64::from(work)
    });
    [
        field - (list * degree as f64).log2(),
        folds.fold(f64::INFINITY, f64::min),
        f64::from(QUERY_WORK) - queries as f64 * (1.1 * rate.sqrt()).log2(),
    ]
}

#[test]
fn the_smallest_and_the_largest_policy_have_128_bits() {
    for &Shape { lengths, degree } in [&*SMALLEST, &*LARGEST] {
        let bits = count_bits(lengths.coefficients, lengths.queries, degree);
        println!("{lengths:?}, degree {degree}: {bits:?}");
        assert!(bits.iter().all(|&bits| bits >= LEVEL), "{bits:?}");
        assert!(degree < 1 << 14);
    }
}

#[test]
fn every_number_of_cells_has_128_bits_and_no_row_has_a_query_to_spare() {
    for cells in SMALLEST.lengths.cells..=QUERIES[QUERIES.len() - 1].1 - MASK_CELLS {
        let Lengths { queries, coefficients, .. } = Lengths::new(cells);
        assert_eq!(coefficients, cells + MASK_CELLS + queries + 1);
        let bits = count_bits(coefficients, queries, 1 << 14);
        assert!(bits.iter().all(|&bits| bits >= LEVEL), "{cells} cells: {bits:?}");
    }
    for (queries, most) in QUERIES {
        assert_eq!(Lengths::new(most - MASK_CELLS).queries, queries);
        assert!(count_bits(most + queries, queries - 1, 1)[2] < LEVEL);
    }
}

/// The siblings of some leaves, from how many nodes at each depth lie above one.
fn count_siblings(occupied: impl Fn(u32) -> usize) -> usize {
    (1..=DOMAIN_BITS).map(|depth| 2 * occupied(depth - 1) - occupied(depth)).sum()
}

#[test]
fn no_presentation_is_too_long() {
    // More than any one policy can ask for: every place is both a full set and a long text that is shown.
    let claims = 1 + 32 + 36 + PLACE_COUNT * (2 + 1024);
    let siblings = count_siblings(|depth| LARGEST.lengths.queries.min(1 << depth));
    let longest = claims + count_fixed_bytes(LARGEST.lengths) + 32 * siblings;
    assert_eq!(MAX_PRESENTATION_LENGTH, 72_000);
    assert!(longest <= MAX_PRESENTATION_LENGTH, "{longest}");
}

/// The package refuses a shorter one unread. Leaves that lie close together share their siblings, so
/// this is a matter of chance.
#[test]
fn no_presentation_is_too_short() {
    const SHORTEST: usize = 40_000;
    const DEPTH: u32 = 8;
    let limits = include_str!("../../../../js/credentials/limits.ts");
    assert!(limits.contains("MIN_PRESENTATION_LENGTH = 40_000;"));

    let (fixed, queries) = (1 + 36 + count_fixed_bytes(SMALLEST.lengths), SMALLEST.lengths.queries);
    // The fewest siblings of leaves that lie below `spread` nodes at that depth.
    let fewest = |spread: usize| {
        count_siblings(|depth| {
            let above_leaves = queries.div_ceil(1 << (DOMAIN_BITS - depth));
            above_leaves.max(spread.div_ceil(1 << DEPTH.saturating_sub(depth)))
        })
    };
    let too_few = (1..queries).rfind(|&spread| fixed + 32 * fewest(spread) < SHORTEST).unwrap();
    // The chance that all leaves lie below some `too_few` of those nodes.
    let nodes = f64::from(1 << DEPTH);
    let choices: f64 = (0..too_few).map(|i| ((nodes - i as f64) / (i + 1) as f64).log2()).sum();
    let chance = choices + queries as f64 * (too_few as f64 / nodes).log2();
    assert!(chance < -64.0, "2^{chance}");
}
