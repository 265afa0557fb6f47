//! What gadgets are written with: cells to allocate, and equations to state.
//!
//! The same gadgets run in two modes. The prover *fills* the table from a witness, and no equation is
//! kept. Both sides *weigh* the equations, once β is known, and then no value is kept: every term
//! reads as zero. A gadget therefore cannot let a value decide what it allocates or ties.

use core::array::from_fn;

use super::family::Family;
use super::lane::{
    COEFFICIENTS, DIGITS, Lane, NUMBERS, POWERS, STORED_POWERS, cell, factor_power, wire,
};
use super::poseidon::{POSEIDON, State, WIDTH};
use super::term::{Term, Wire};
use super::weigher::Weigher;
use crate::argument::{Equations, LANES, Layout, Stride, Table};
use crate::field::{E, F, Q, Sum};
use crate::secret::{Wiped, equals, is_below};

/// A cell whose value the prover chooses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Site {
    /// A cell before the pools, by its lane and its index.
    Fixed(usize, usize),
    /// A bit, in the order of allocation.
    Bit(usize),
    /// A pair in the order of allocation, and which of its factors.
    Pair(usize, usize),
}

/// For tests: replaces the honest value of a cell. All that is filled later follows from the lie.
pub type Liar<'a> = &'a mut dyn FnMut(Site, F) -> F;

struct Filler<'a> {
    /// The cells before the pools.
    cells: Table,
    /// The value of each wire. The pools' cells are among them.
    values: Wiped<F>,
    liar: Option<Liar<'a>>,
}

impl Filler<'_> {
    #[inline(always)]
    fn choose(&mut self, site: Site, honest: F) -> F {
        self.liar.as_mut().map_or(honest, |liar| liar(site, honest))
    }

    #[inline(always)]
    fn set_cell(&mut self, lane: usize, index: usize, honest: F) -> F {
        self.cells[index][lane] = self.choose(Site::Fixed(lane, index), honest);
        self.cells[index][lane]
    }

    #[inline(never)]
    fn evaluate(&self, term: &Term) -> F {
        let parts = term.wires.iter();
        parts.fold(term.constant, |sum, &(Wire(index), factor)| sum + factor * self.values[index])
    }

    fn set_wire(&mut self, wire: Wire, value: F) {
        self.values[wire.0] = value;
    }
}

enum Mode<'a> {
    Fill(Filler<'a>),
    Weigh(Box<Weigher>),
}

impl Mode<'_> {
    /// Adds wires whose values, or weights, are zero.
    fn grow(&mut self, wires: usize) {
        match self {
            Self::Fill(filler) => {
                (filler.values.len()..wires).for_each(|_| filler.values.push(F::ZERO))
            }
            Self::Weigh(weigher) => weigher.sums.resize(wires, Sum::zero()),
        }
    }
}

/// Hands out the table's cells, and takes the equations on them.
pub struct Circuit<'a> {
    mode: Mode<'a>,
    // How many of each have been handed out.
    permutations: usize,
    coefficients: usize,
    powers: usize,
    bits: Pool<1>,
    pairs: Pool<3>,
    wires: usize,
}

/// Wires before the pools'. They come lane after lane, and the pools' follow as they are handed out.
const FIXED_WIRES: usize = LANES * wire::BIT;
/// Room for all wires of a usual statement.
const USUAL_WIRES: usize = FIXED_WIRES + LANES * 120;

fn locate(index: usize, lane: usize) -> Wire {
    assert!(lane < LANES, "the table has no lane left");
    Wire(lane * wire::BIT + index)
}

/// Items of `WIRES` wires each, which fill a row across the lanes and then start another.
#[derive(Default)]
struct Pool<const WIRES: usize> {
    /// How many have been handed out.
    count: usize,
    /// The first wire of each row.
    rows: Vec<usize>,
}

impl<const WIRES: usize> Pool<WIRES> {
    /// The number and the wires of the next item. A new row takes its wires from the end of all.
    #[inline(always)]
    fn take(&mut self, all: &mut usize, mode: &mut Mode) -> (usize, [Wire; WIRES]) {
        let (number, lane) = (self.count, self.count % LANES);
        self.count += 1;
        if lane == 0 {
            self.add_row(all, mode);
        }
        (number, from_fn(|i| Wire(self.rows[number / LANES] + WIRES * lane + i)))
    }

    #[cold]
    fn add_row(&mut self, all: &mut usize, mode: &mut Mode) {
        self.rows.push(*all);
        *all += WIRES * LANES;
        mode.grow(*all);
    }

    /// Where each of the pool's wires is.
    fn strides(&self) -> impl Iterator<Item = Stride> {
        let item = |&row| (row..row + WIRES).map(|start| Stride { start, step: WIRES });
        self.rows.iter().flat_map(item)
    }
}

/// The wires of one permutation.
#[derive(Clone, Copy)]
pub struct Permutation {
    lane: usize,
}

impl Permutation {
    /// An element of its input.
    pub fn input(self, i: usize) -> Term {
        locate(wire::INPUT + i, self.lane).into()
    }

    /// An element of its output.
    pub fn output(self, i: usize) -> Term {
        locate(wire::OUTPUT + i, self.lane).into()
    }
}

impl<'a> Circuit<'a> {
    fn new(mut mode: Mode<'a>) -> Self {
        mode.grow(FIXED_WIRES);
        let (bits, pairs) = Default::default();
        Self { mode, permutations: 0, coefficients: 0, powers: 0, bits, pairs, wires: FIXED_WIRES }
    }

    /// A circuit that fills a table.
    pub fn filling(liar: Option<Liar<'a>>) -> Self {
        let cells = Table::filled([F::ZERO; LANES], cell::BIT);
        Self::new(Mode::Fill(Filler { cells, values: Wiped::with_capacity(USUAL_WIRES), liar }))
    }

    /// A circuit that adds up its equations. Tests may ask for `only` those of one family.
    pub fn weighing(beta: E, only: Option<Family>) -> Self {
        Self::new(Mode::Weigh(Box::new(Weigher::new(beta, only, USUAL_WIRES))))
    }

    /// Whether values are kept. If not, a gadget may skip the work of finding them.
    pub fn is_filling(&self) -> bool {
        matches!(self.mode, Mode::Fill(_))
    }

    /// The sum of the equations, unless this circuit is filling.
    pub fn weigher(&mut self) -> Option<&mut Weigher> {
        match &mut self.mode {
            Mode::Weigh(weigher) => Some(weigher),
            Mode::Fill(_) => None,
        }
    }

    /// A term's value.
    #[inline(always)]
    pub fn value(&self, term: &Term) -> F {
        if let Mode::Fill(filler) = &self.mode { filler.evaluate(term) } else { F::ZERO }
    }

    /// The equation `a − b = 0`.
    pub fn equal(&mut self, family: Family, a: &Term, b: &Term) {
        if let Some(weigher) = self.weigher() {
            let weight = weigher.draw(family);
            weigher.add(&weight, a);
            weigher.add(&-weight, b);
        }
    }

    /// A bit.
    pub fn bit(&mut self, value: u32) -> Term {
        let (index, [wire]) = self.bits.take(&mut self.wires, &mut self.mode);
        if let Mode::Fill(filler) = &mut self.mode {
            let value = filler.choose(Site::Bit(index), F::new(value));
            filler.set_wire(wire, value);
        }
        wire.into()
    }

    /// A number from 0 to `max`, as bits from the highest down. They weigh 1, 2, 4 and so on, but for
    /// the highest, which weighs just enough to make them all add up to `max`.
    pub fn number(&mut self, value: u32, max: u32) -> Term {
        assert!(max < Q, "a range that wraps round q bounds nothing");
        let (mut number, mut rest, mut most) =
            (Term::default(), value.cast_signed(), max.cast_signed());
        let count = u32::BITS - max.leading_zeros();
        number.wires.reserve(count as usize);
        for i in (0..count).rev() {
            let below = (1 << i) - 1;
            let (weight, is_set) = (most - below, is_below(below, rest));
            (rest, most) = (rest - weight * is_set, below);
            number.add_multiple(F::signed(weight), &self.bit(is_set.cast_unsigned()));
        }
        number
    }

    /// `count` bits, of which exactly one is set.
    pub fn choice(&mut self, chosen: u32, count: usize) -> Vec<Term> {
        let bits: Vec<Term> = (0..count as u32).map(|i| self.bit(equals(i, chosen))).collect();
        self.equal(Family::Choice, &Term::sum(&bits), &1.into());
        bits
    }

    /// Two cells that are tied to nothing yet, and their product.
    #[inline(always)]
    pub fn pair(&mut self, left: F, right: F) -> [Term; 3] {
        let (index, wires) = self.pairs.take(&mut self.wires, &mut self.mode);
        if let Mode::Fill(filler) = &mut self.mode {
            let left = filler.choose(Site::Pair(index, 0), left);
            let right = filler.choose(Site::Pair(index, 1), right);
            for (wire, value) in wires.into_iter().zip([left, right, left * right]) {
                filler.set_wire(wire, value);
            }
        }
        [wires[0].into(), wires[1].into(), wires[2].into()]
    }

    /// The product of two terms: a pair, with an equation for each factor.
    #[inline(always)]
    pub fn product(&mut self, family: Family, a: &Term, b: &Term) -> Term {
        let [left, right, product] = self.pair(self.value(a), self.value(b));
        self.equal(family, &left, a);
        self.equal(family, &right, b);
        product
    }

    /// The next lane's permutation, whose input is tied to nothing yet.
    pub fn permutation(&mut self, input: &State) -> Permutation {
        let lane = self.permutations;
        self.permutations += 1;
        if let Mode::Fill(filler) = &mut self.mode {
            let input: State = from_fn(|i| filler.set_cell(lane, cell::INPUT + i, input[i]));
            let output = POSEIDON.trace(&input, |round, inverses| {
                for (i, y) in inverses.iter_mut().enumerate() {
                    *y = filler.set_cell(lane, cell::SBOX + WIDTH * round + i, *y);
                }
            });
            for i in 0..WIDTH {
                filler.set_wire(locate(wire::INPUT + i, lane), input[i]);
                filler.set_wire(locate(wire::OUTPUT + i, lane), output[i]);
            }
        }
        Permutation { lane }
    }

    /// The permutation of some terms: the next lane's, with an equation for each element of its input.
    pub fn permute(&mut self, family: Family, input: &[Term; WIDTH]) -> Permutation {
        let permutation = self.permutation(&from_fn(|i| self.value(&input[i])));
        for (i, term) in input.iter().enumerate() {
            self.equal(family, &permutation.input(i), term);
        }
        permutation
    }

    /// The next coefficient's three numbers, in the ranges that [`DIGITS`] gives them.
    pub fn coefficient(&mut self, numbers: [i32; 3]) -> [Wire; 3] {
        let (lane, slot) = (self.coefficients / COEFFICIENTS, self.coefficients % COEFFICIENTS);
        self.coefficients += 1;
        from_fn(|part| {
            let wire = locate(wire::NUMBER + NUMBERS.len() * slot + part, lane);
            if let Mode::Fill(filler) = &mut self.mode {
                let (mut rest, mut sum) = (numbers[part], F::ZERO);
                for i in NUMBERS[part].clone().rev() {
                    let digit = take_digit(rest, DIGITS[i]);
                    rest -= digit;
                    let index = cell::DIGIT + DIGITS.len() * slot + i;
                    sum = sum + filler.set_cell(lane, index, F::signed(digit));
                }
                filler.set_wire(wire, sum);
            }
            wire
        })
    }

    /// The next lane's x¹ to x⁴⁰, where x is tied to nothing yet.
    pub fn powers(&mut self, x: F) -> [Wire; POWERS] {
        let lane = self.powers;
        self.powers += 1;
        let wires = from_fn(|i| locate(wire::POWER + i, lane));
        if let Mode::Fill(filler) = &mut self.mode {
            let stored: [F; STORED_POWERS.len()] =
                from_fn(|i| filler.set_cell(lane, cell::POWER + i, x.pow(STORED_POWERS[i] as u32)));
            for (exponent, wire) in (1..).zip(wires) {
                let (first, second) = factor_power(exponent);
                filler.set_wire(wire, stored[first] * second.map_or(F::ONE, |i| stored[i]));
            }
        }
        wires
    }

    /// The layout that holds all that has been handed out.
    pub fn layout(&self) -> Lane {
        Lane { bits: self.bits.rows.len(), pairs: self.pairs.rows.len() }
    }

    /// The table of a circuit that is filling.
    pub fn into_table(mut self) -> Table {
        // The gates hold in every lane. Zeros meet all but the S-boxes', so spare lanes permute zeros.
        while self.permutations < LANES {
            self.permutation(&[F::ZERO; WIDTH]);
        }
        let mut table = Table::with_capacity(self.layout().cell_count());
        let Mode::Fill(Filler { cells, values, .. }) = self.mode else {
            unreachable!("only a circuit that is filling has a table");
        };
        cells.iter().for_each(|&row| table.push(row));
        // A pair's third wire is the product, which has no cell.
        let factors = self.pairs.strides().enumerate().filter(|(i, _)| i % 3 < 2);
        for Stride { start, step } in self.bits.strides().chain(factors.map(|(_, stride)| stride)) {
            table.push(from_fn(|lane| values[start + lane * step]));
        }
        table
    }

    /// The sum of a circuit that is weighing.
    pub fn into_equations(self) -> Equations<Lane> {
        let layout = self.layout();
        let Mode::Weigh(weigher) = self.mode else {
            unreachable!("only a circuit that is weighing has equations");
        };
        let fixed = (0..wire::BIT).map(|start| Stride { start, step: wire::BIT });
        let wires = fixed.chain(self.bits.strides()).chain(self.pairs.strides()).collect();
        Equations { layout, sums: weigher.sums, wires, constant: weigher.constant.total() }
    }
}

/// The largest of a digit's values that `rest` reaches, or its negative one if `rest` is negative.
#[inline(always)]
fn take_digit(rest: i32, (a, b): (i32, i32)) -> i32 {
    let reaches = |x: i32| is_below(x - 1, rest);
    if a < 0 {
        a * is_below(rest, 0) + b * reaches(b)
    } else {
        a * reaches(a) + (b - a) * reaches(b) + a * reaches(a + b)
    }
}
