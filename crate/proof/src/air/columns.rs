//! The columns, as structs with a name for each. Plonky3 sees the same memory as flat rows.

use core::ops::{Deref, DerefMut};
use core::slice;

use p3_field::PrimeCharacteristicRing;
use p3_matrix::dense::RowMajorMatrix;
use zeroize::Zeroize;

use super::layout::{ROWS, SLOT_ROWS};
use super::poseidon::{RATE, ROW_ROUNDS, State};
use super::{buses, inputs, ntt, ranges, sampler};
use crate::field::F;

/// One row of the prover's table: 260 columns.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Row<T> {
    /// The S-box outputs of three rounds. A slot's first row has the loaded state, nothing, and
    /// that state's preimage under MDS.
    pub sboxes: [State<T>; ROW_ROUNDS],
    /// Values that stay the same over a slot: what it absorbs, or what the sampler draws from.
    pub block: [T; RATE],
    /// The digits of bounded numbers.
    pub ranges: ranges::Digits<T>,
    /// The inputs or the outputs of one butterfly.
    pub butterfly: [ntt::Coefficients<T>; 4],
    /// One access to the sampler's memory.
    pub access: sampler::Access<T>,
    /// Copies of public columns.
    pub pinned: buses::Pinned<T>,
}

/// One row of the public columns, which the verifier computes for itself.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Public<T> {
    /// 1 at the row's place in its slot, and 0 at the other seven.
    pub phase: [T; SLOT_ROWS],
    /// The constants of the row's three rounds.
    pub round_constants: [State<T>; ROW_ROUNDS],
    /// How a slot's state is loaded.
    pub inputs: inputs::Selectors<T>,
    /// The bounds that pairs of `z` gadgets enforce.
    pub pairs: [ranges::Pair<T>; 2],
    /// What the sampler needs beside the pinned columns.
    pub sampler: sampler::Selectors<T>,
    /// The twiddles, and the issuer's key.
    pub ntt: ntt::Factors<T>,
    /// What steers the messages.
    pub pinned: buses::Pinned<T>,
}

/// The first public columns are the same in every slot.
pub const PERIODIC: usize = core::mem::offset_of!(Public<u8>, inputs);

/// A struct that is a row of cells.
///
/// # Safety
/// It must be `repr(C)`, and made of nothing but `Cell`, arrays, and other such structs.
pub unsafe trait Columns: Sized {
    /// What is in each column.
    type Cell;
    /// The number of columns.
    const WIDTH: usize = size_of::<Self>() / size_of::<Self::Cell>();

    /// Gives names to the cells of a row.
    #[inline(always)]
    fn of(cells: &[Self::Cell]) -> &Self {
        assert!(cells.len() == Self::WIDTH);
        // SAFETY: the struct is laid out as that many cells.
        unsafe { &*cells.as_ptr().cast() }
    }

    /// The cells, in order.
    #[inline(always)]
    fn cells(&self) -> &[Self::Cell] {
        // SAFETY: as above.
        unsafe { slice::from_raw_parts(core::ptr::from_ref(self).cast(), Self::WIDTH) }
    }

    /// The cells, to change.
    #[inline(always)]
    fn cells_mut(&mut self) -> &mut [Self::Cell] {
        // SAFETY: as above.
        unsafe { slice::from_raw_parts_mut(core::ptr::from_mut(self).cast(), Self::WIDTH) }
    }

    /// A row of zeros.
    fn zeros() -> Self
    where
        Self: Columns<Cell = F>,
    {
        // SAFETY: zero bytes are the zero of `F`.
        unsafe { core::mem::zeroed() }
    }
}

// SAFETY: see the definitions.
unsafe impl<T> Columns for Row<T> {
    type Cell = T;
}

// SAFETY: as above.
unsafe impl<T> Columns for Public<T> {
    type Cell = T;
}

// SAFETY: as above.
unsafe impl<T> Columns for buses::Pinned<T> {
    type Cell = T;
}

/// The prover's table. It holds the whole witness, so it wipes itself on drop.
#[derive(Clone)]
pub struct Table(RowMajorMatrix<F>);

impl Table {
    /// A table of zeros.
    pub fn zeros() -> Self {
        Self(RowMajorMatrix::new(F::zero_vec(ROWS * Row::<F>::WIDTH), Row::<F>::WIDTH))
    }

    /// The table as Plonky3 takes it.
    pub fn matrix(&self) -> &RowMajorMatrix<F> {
        &self.0
    }
}

impl Deref for Table {
    type Target = [Row<F>];

    fn deref(&self) -> &[Row<F>] {
        // SAFETY: the matrix has `ROWS` rows, each laid out as a `Row`.
        unsafe { slice::from_raw_parts(self.0.values.as_ptr().cast(), ROWS) }
    }
}

impl DerefMut for Table {
    fn deref_mut(&mut self) -> &mut [Row<F>] {
        // SAFETY: as above.
        unsafe { slice::from_raw_parts_mut(self.0.values.as_mut_ptr().cast(), ROWS) }
    }
}

impl Drop for Table {
    fn drop(&mut self) {
        self.0.values.as_mut_slice().zeroize();
    }
}
