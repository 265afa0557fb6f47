//! The table that a presentation proves, and its constraints. `docs/proof.md` is the overview.
//!
//! Each gadget has a file with its columns, its public columns, its constraints, how it is filled,
//! and why it is sound. A constraint sees one row and the row before it, and they wrap round.
//!
//! Filling has no branch, index or division on a secret. It checks nothing either: a false witness
//! gives a table that breaks a constraint.

pub mod buses;
pub mod columns;
pub mod inputs;
pub mod instance;
pub mod layout;
pub mod ntt;
pub mod poseidon;
pub mod ranges;
pub mod ring;
pub mod sampler;
pub mod term;
pub mod witness;

pub use self::buses::messages;
use self::columns::{Columns, Public, Row, Table};
use self::instance::Instance;
use self::layout::{ROWS, SLOTS};
use self::poseidon::State;
use self::term::Term;
use self::witness::Witness;
use crate::field::F;

/// Elements in a tag.
pub const TAG_LEN: usize = 12;
/// The rate-limit tag.
pub type Tag = [F; TAG_LEN];

/// The highest degree of a constraint, in the table's columns and the public ones together.
pub const MAX_DEGREE: usize = 4;

/// Declares [`Family`] with a list of its values.
macro_rules! families {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// A kind of constraint. For each, a test has a false table that only it rejects.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Family {
            $($(#[$doc])* $name,)*
        }

        impl Family {
            /// Every family.
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

families! {
    /// An S-box inverts an input that is not zero.
    Inverse,
    /// An S-box gives zero for zero.
    ZeroStaysZero,
    /// A permutation's first round reads the state that was loaded.
    Preimage,
    /// The loaded state is what the slot's inputs make it.
    Load,
    /// A slot's block is the same on all its rows, and `k` is the same in both its slots.
    Hold,
    /// The first permutation gives the public tag.
    Tag,
    /// The blocks that `Challenge` absorbs are the high parts of `w`, and then zeros.
    HighBlock,
    /// The digits of `z`, and of the numbers that borrow its columns.
    ZDigit,
    /// The top digit of the same.
    ZTop,
    /// The digits of the low part of `w`, and of a read's age.
    LowDigit,
    /// The top digit of the low part.
    LowTop,
    /// The digits of the high part.
    HighDigit,
    /// The top digit of the high part.
    HighTop,
    /// The low part is −1 only under a high part of zero.
    Wrap,
    /// Two numbers add up to a bound.
    Pair,
    /// The sampler reads what the hash gave.
    Samples,
    /// The sign bits are bits.
    SignBit,
    /// The sign bits are the low bits of the ninth sample.
    SignSplit,
    /// A step's sign is that of its bit.
    Sign,
    /// A step's address is the remainder of its sample.
    Remainder,
    /// A step reads nothing that is written after it.
    Age,
    /// Coefficient `n` of `c` comes from cell `n`.
    FinalAddress,
    /// The cells start as zero.
    InitialZero,
    /// The sampler's reads are its writes.
    MemoryBus,
    /// A butterfly's outputs follow from its inputs.
    Butterfly,
    /// Each layer of the transform reads what the one before it wrote.
    TransformBus,
    /// `ŵ = Â·ẑ − t̂·ĉ`.
    RingEquation,
    /// The columns that steer the messages equal the public ones.
    Pinned,
}

/// Takes the values that must be zero.
pub trait Sink<T> {
    /// One constraint.
    fn zero(&mut self, family: Family, value: T);
}

/// What the constraints of one row see.
pub struct Window<'a, T> {
    /// The row before.
    pub before: &'a Row<T>,
    /// The row itself.
    pub row: &'a Row<T>,
    /// Its public values.
    pub public: &'a Public<T>,
    /// The statement's tag.
    pub tag: &'a Tag,
    /// Poseidon's state after the row before.
    pub state: State<T>,
    /// The numbers in the row's four `z` gadgets.
    pub z: [T; 4],
    /// The numbers in its four high gadgets.
    pub high: [T; 4],
}

impl<'a, T: Term> Window<'a, T> {
    /// Computes what several gadgets share.
    #[inline(always)]
    pub fn new(before: &'a Row<T>, row: &'a Row<T>, public: &'a Public<T>, tag: &'a Tag) -> Self {
        let (mut z, mut high) = ([T::zero(); 4], [T::zero(); 4]);
        for i in 0..4 {
            (z[i], high[i]) =
                (ranges::number(&row.ranges.z[i]), ranges::number(&row.ranges.high[i]));
        }
        Self { before, row, public, tag, state: poseidon::mix(&before.sboxes[2]), z, high }
    }
}

/// All the constraints of one row, but for the balance of its [`messages`].
#[inline(always)]
pub fn constrain<T: Term>(window: &Window<T>, sink: &mut impl Sink<T>) {
    poseidon::constrain(window, sink);
    inputs::constrain(window, sink);
    ranges::constrain(window, sink);
    sampler::constrain(window, sink);
    ntt::constrain(window, sink);
    buses::constrain(window, sink);
}

/// How many values [`constrain`] gives. A test counts them.
pub const CONSTRAINTS: usize = 492;

/// The public columns of a statement, row by row.
pub fn public_rows(instance: &Instance) -> Vec<Public<F>> {
    let mut rows = vec![Public::zeros(); ROWS];
    poseidon::schedule(&mut rows);
    inputs::schedule(&mut rows, instance);
    sampler::schedule(&mut rows);
    ntt::schedule(&mut rows, &instance.key);
    rows
}

/// The table for a witness. Each stage reads what the earlier ones wrote.
pub fn fill(public: &[Public<F>], instance: &Instance, witness: &Witness) -> Table {
    let mut rows = Table::zeros();
    buses::pin(&mut rows, public);
    ranges::fill_coefficients(&mut rows, &witness.z, &witness.w);
    inputs::fill_places(&mut rows, instance, witness);
    inputs::fill_high_blocks(&mut rows);
    for slot in 0..SLOTS {
        inputs::load(&mut rows, public, slot);
        poseidon::permute(&mut rows, slot);
    }
    sampler::take_samples(&mut rows);
    sampler::draw(&mut rows, public);
    sampler::replay(&mut rows);
    ntt::fill(&mut rows, public);
    rows
}
