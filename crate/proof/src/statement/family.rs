//! A name for each kind of constraint. For each, a test has a false table that it alone rejects.

/// Declares the enum, and a list of its variants that cannot fall behind it.
macro_rules! families {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// A kind of gate or of equation.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Family {
            $($(#[$doc])* $name,)*
        }

        impl Family {
            /// All of them.
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

families! {
    /// Gate: an S-box's output is the inverse of its input, and zero for zero.
    SBox,
    /// Gate: a digit of `z` has one of its four values.
    ZDigit,
    /// Gate: so has a digit of the low part of `w`.
    LowDigit,
    /// Gate: so has a digit of the high part of `w`.
    HighDigit,
    /// Gate: the low part is negative only where the high part is zero.
    Wrap,
    /// Gate: the stored powers are powers of the first.
    Power,
    /// Gate: a bit is 0 or 1.
    Bit,
    /// After `k`, the input that gives `holder` is `0²² ‖ 1`.
    HolderPadding,
    /// The input that gives the tag has the same `k`, a counter in range, and the scope.
    TagInput,
    /// That permutation's output starts with the tag.
    Tag,
    /// Absorbing the places leaves the sponge's capacity alone.
    Capacity,
    /// What is absorbed first is `holder`.
    Holder,
    /// Each place meets its constraint.
    Place,
    /// One bit of a choice is set.
    Choice,
    /// The sampler starts from `2 ‖ c̃ ‖ 0²²`.
    SamplerStart,
    /// Each of its permutations starts from the output of the last.
    SamplerChain,
    /// A sample is a quotient in range, times its divisor, plus a remainder.
    Division,
    /// The copy of a remainder is that remainder.
    Remainder,
    /// A sign's gap is its distance from the step's remainder.
    Gap,
    /// A sign whose gap is not zero stays where it is.
    Stay,
    /// A signed position is a sign times its position plus one.
    Signed,
    /// The stored powers are those of the signed positions.
    PowerBase,
    /// Exactly 40 bits of `c` are set.
    Weight,
    /// Those bits select numbers with the power sums of the signed positions.
    PowerSum,
    /// `A·z − c·t = w`.
    Ring,
    /// Each permutation of the challenge hash starts from the last, plus a block of μ or `w1`.
    ChallengeChain,
    /// That hash gives c̃.
    Challenge,
    /// An element of `holder` is its limb plus a multiple of 2²⁰.
    HandleSplit,
    /// For `q − 1`, which that sum cannot reach, the limb is zero.
    HandleLast,
    /// The grid's cells hold the entries of the chosen row.
    GridRow,
    /// The products take the two ends of the chosen gap.
    GridPick,
    /// The handle is above the gap's lower end.
    Above,
    /// The handle is below the gap's upper end.
    Below,
}
