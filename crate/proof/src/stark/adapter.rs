//! The constraints, as each of Plonky3's builders asks for them.

use std::borrow::Cow;

use p3_air::{Air, AirBuilder, BaseAir, DebugConstraintBuilder, SymbolicExpression, WindowAccess};
use p3_batch_stark::folder::{
    ProverConstraintFolderWithLookups, VerifierConstraintFolderWithLookups,
};
use p3_field::PrimeCharacteristicRing;
use p3_lookup::{Count, InteractionBuilder, InteractionSymbolicBuilder};

use super::Config;
use crate::air::columns::{Columns, PERIODIC, Public, Row};
use crate::air::layout::{ROWS, SLOT_ROWS};
use crate::air::term::{Linear, Term};
use crate::air::{self, Family, Sink, TAG_LEN, Window};
use crate::field::simd::{Lanes, dispatch};
use crate::field::{E, F};

/// The constraints, with the public columns of one statement.
#[derive(Clone, Default)]
pub struct Constraints {
    public: Vec<Vec<F>>,
}

impl Constraints {
    /// Plonky3 gives the public values of a window's first row, and the constraints read those of
    /// its second. So the columns start one row late.
    pub fn new(rows: &[Public<F>]) -> Self {
        let column = |column: usize| {
            let period = if column < PERIODIC { SLOT_ROWS } else { ROWS };
            (1..period + 1).map(|row| rows[row % ROWS].cells()[column]).collect()
        };
        Self { public: (0..Public::<F>::WIDTH).map(column).collect() }
    }

    /// Enough for the questions that are the same for every statement.
    pub fn blank() -> Self {
        Self { public: vec![vec![F::ZERO]; Public::<F>::WIDTH] }
    }
}

impl BaseAir<F> for Constraints {
    fn width(&self) -> usize {
        Row::<F>::WIDTH
    }

    fn num_public_values(&self) -> usize {
        TAG_LEN
    }

    fn num_periodic_columns(&self) -> usize {
        Public::<F>::WIDTH
    }

    fn periodic_columns(&self) -> Cow<'_, [Vec<F>]> {
        Cow::Borrowed(&self.public)
    }

    fn max_constraint_degree(&self) -> Option<usize> {
        Some(air::MAX_DEGREE)
    }
}

/// Passes each constraint to a builder.
struct Asserting<'a, B>(&'a mut B);

impl<T: Into<B::Expr>, B: AirBuilder> Sink<T> for Asserting<'_, B> {
    #[inline(always)]
    fn zero(&mut self, _: Family, value: T) {
        self.0.assert_zero(value);
    }
}

#[inline(always)]
fn window<'a, T: Term>([before, row, public]: [&'a [T]; 3], tag: &'a [F]) -> Window<'a, T> {
    Window::new(Row::of(before), Row::of(row), Public::of(public), tag.try_into().unwrap())
}

/// The prover evaluates them on the extended table, a vector of rows at a time.
impl Air<ProverConstraintFolderWithLookups<'_, Config>> for Constraints {
    fn eval(&self, builder: &mut ProverConstraintFolderWithLookups<'_, Config>) {
        let (main, public, tag) =
            (builder.inner.main.values, builder.inner.periodic_values, builder.inner.public_values);
        let (before, row) = main.split_at(Row::<F>::WIDTH);
        dispatch!(S => {
            let rows = [Lanes::<S>::view(before), Lanes::view(row), Lanes::view(public)];
            air::constrain(&window(rows, tag), &mut Asserting(builder));
        })
    }
}

/// The verifier evaluates them once, at a point of the extension.
impl Air<VerifierConstraintFolderWithLookups<'_, Config>> for Constraints {
    fn eval(&self, builder: &mut VerifierConstraintFolderWithLookups<'_, Config>) {
        let inner = &builder.inner;
        let rows = [inner.main.top.values, inner.main.bottom.values, inner.periodic_values];
        air::constrain(&window(rows, inner.public_values), &mut Asserting(builder));
    }
}

/// A debug build of Plonky3's prover checks the table before it proves it.
impl Air<DebugConstraintBuilder<'_, F, E>> for Constraints {
    fn eval(&self, builder: &mut DebugConstraintBuilder<'_, F, E>) {
        let (main, tag) = (builder.main(), builder.public_values().to_vec());
        let public = builder.periodic_values().to_vec();
        let rows = [main.current_slice(), main.next_slice(), &public];
        air::constrain(&window(rows, &tag), &mut Asserting(builder));
    }
}

/// Plonky3 takes the messages from a symbolic run. Of the constraints it takes only their number
/// and their degree, again for each proof and each verification, and building their expressions
/// for that would cost more than the rest of a verification. So it gets a stand-in for each, and
/// the degree from `max_constraint_degree`, which a test holds against the real ones.
impl Air<InteractionSymbolicBuilder<F, E>> for Constraints {
    fn eval(&self, builder: &mut InteractionSymbolicBuilder<F, E>) {
        for _ in 0..air::CONSTRAINTS {
            builder.assert_zero(SymbolicExpression::<F>::ZERO);
        }
        let main = builder.main();
        let cells: Vec<SymbolicExpression<F>> =
            main.current_slice().iter().map(|&cell| cell.into()).collect();
        for message in air::messages(Row::of(&cells)) {
            let count = Count::bounded(message.count, 1);
            builder.push_interaction(message.bus.name(), message.fields, count);
        }
    }
}

impl Linear for SymbolicExpression<F> {
    fn constant(x: F) -> Self {
        x.into()
    }

    fn combine<const N: usize>(terms: &[Self; N], weights: &[F; N]) -> Self {
        terms.iter().zip(weights).map(|(term, &weight)| term.clone() * weight).sum()
    }
}
