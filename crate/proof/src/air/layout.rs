//! Which rows do what. All of this is public, and the same for every statement.
//!
//! The table has 64 slots of 8 rows, and each slot is one Poseidon permutation. The other gadgets
//! use the same rows, in columns of their own.

use core::ops::Range;

/// Rows in a slot.
pub const SLOT_ROWS: usize = 8;
/// Slots in the table. The last four go on permuting, and nothing reads them.
pub const SLOTS: usize = 64;
/// Rows in the table.
pub const ROWS: usize = SLOTS * SLOT_ROWS;
/// Coefficients in a polynomial.
pub const N: usize = 256;

/// The slot that makes the tag from `k`, the counter and the scope.
pub const TAG: usize = 0;
/// The slot that makes `holder` from `k`.
pub const HOLDER: usize = 1;
/// The slots that absorb `holder` and the 15 places, and so make μ.
pub const PLACES: Range<usize> = 2..10;
/// The slot in which `Challenge` absorbs μ.
pub const MU: usize = 10;
/// The slots in which it absorbs `w1`, and so makes c̃.
pub const W1: Range<usize> = 11..54;
/// The slot in which `SampleInBall` first permutes c̃.
pub const BALL: usize = 54;
/// The slots that each hold eight steps of `SampleInBall`, on the output of the slot before.
pub const STEPS: Range<usize> = 55..60;

/// Coefficients in a slot of [`W1`]: four elements each fill a block of 24.
pub const SLOT_COEFFICIENTS: usize = 6;
/// The position that the first step of `SampleInBall` fills.
pub const FIRST_POSITION: usize = N - (STEPS.end - STEPS.start) * SLOT_ROWS;

/// The rows of a slot.
pub const fn slot_rows(slot: usize) -> Range<usize> {
    SLOT_ROWS * slot..SLOT_ROWS * (slot + 1)
}

/// The row that holds coefficient `n` of `z`, `w` and `c`.
pub const fn coefficient_row(n: usize) -> usize {
    SLOT_ROWS * (W1.start + n / SLOT_COEFFICIENTS) + n % SLOT_COEFFICIENTS
}

/// The row of the step that fills `position`.
pub const fn step_row(position: usize) -> usize {
    SLOT_ROWS * STEPS.start + position - FIRST_POSITION
}
