//! What the argument asks of a statement.
//!
//! - A *gate* is a polynomial in one lane's cells, of degree 4 at most, that is zero in every lane.
//! - A *double gate* is two gates of degree 3 at most, which share a weight. These come first.
//! - A *wire* is a polynomial of degree 2 at most that need not be zero.
//! - An *equation* is linear in the wires of any lanes.

use super::parameters::LANES;
use crate::field::simd::Floats;
use crate::field::{Base, Cell, E, Ext, F, Sum};
use crate::secret::Wiped;

/// One cell of every lane.
pub type Row = [F; LANES];

/// The cells, gates and wires that every lane has.
///
/// Gates and wires read *operands*: a lane's cells, and then some affine functions of them. Folding
/// two lanes commutes with such a function, so it is worked out once and folded along.
pub trait Layout: Copy {
    /// Cells in a lane.
    fn cell_count(self) -> usize;
    /// Operands of a lane, its cells included.
    fn operand_count(self) -> usize;
    /// Double gates in a lane.
    fn double_gate_count(self) -> usize;
    /// Gates in a lane, with each double gate counted once.
    fn gate_count(self) -> usize;
    /// Wires in a lane.
    fn wire_count(self) -> usize;

    /// Works out the operands that follow the cells.
    fn derive<V: Floats>(self, cells: &[Base<V>], derived: &mut [Base<V>]);
    /// Gives the values of each double gate, in order.
    fn evaluate_double_gates<T: Cell>(self, lane: &impl Operands<T>, gates: &mut impl Gates<T>);
    /// Gives the value of each other gate, in order.
    fn evaluate_gates<T: Cell>(self, lane: &impl Operands<T>, gates: &mut impl Gates<T>);
    /// Gives the value of each wire, in order.
    fn evaluate_wires<T: Cell>(self, lane: &impl Operands<T>, wires: &mut impl Wires<T>);
}

/// The operands of one lane.
pub trait Operands<T> {
    /// The operand at an index. It may come from [`Cell::extrapolate`], and so be unreduced.
    fn get(&self, index: usize) -> T;
}

/// Takes the values of a lane's gates.
pub trait Gates<T> {
    /// The next gate.
    fn gate(&mut self, value: T);
    /// The next gate, `(x + X·y)·common`. Over Z_q that holds only if both `x·common` and
    /// `y·common` are zero.
    fn double_gate(&mut self, x: T, y: T, common: T);
}

/// Takes the values of a lane's wires.
pub trait Wires<T> {
    /// The next wire.
    fn wire(&mut self, value: T);
}

/// A statement: a layout, and equations on its wires.
pub trait Relation {
    /// Its kind of layout.
    type Layout: Layout;

    /// Adds up the equations: the first times β, the second times β², and so on.
    fn batch_equations(&self, beta: E) -> Equations<Self::Layout>;
}

/// One linear combination of all equations. It holds if the weighted wires and the constant sum to zero.
pub struct Equations<L> {
    /// The layout, which may depend on the statement.
    pub layout: L,
    /// The weights, in whatever order the relation fills them best.
    pub sums: Vec<Sum<f64>>,
    /// For each wire, where its weights are.
    pub wires: Vec<Stride>,
    /// The constant.
    pub constant: E,
}

/// Where one wire of every lane is kept, in a longer list.
#[derive(Clone, Copy)]
pub struct Stride {
    /// The index for lane 0.
    pub start: usize,
    /// The distance from each lane to the next.
    pub step: usize,
}

impl<L> Equations<L> {
    /// A wire's weight in the lanes from `lane` on, one in each slot.
    #[inline(always)]
    pub fn weight<V: Floats>(&self, wire: usize, lane: usize) -> Ext<V> {
        let Stride { start, step } = self.wires[wire];
        Sum::load_totals(&self.sums[start + lane * step..], step)
    }
}

/// A witness: a row for each cell of the layout.
pub type Table = Wiped<Row>;
