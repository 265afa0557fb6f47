//! The public and the private side of a presentation, in field elements.
//!
//! A gadget is exact only on a well-formed statement: with an empty range or an unsorted list, false
//! statements would verify. So the types here cannot be built in any other form.

use super::key::{Key, N, RANK};
use crate::field::F;
use crate::secret::is_below;

/// Elements in a place, which is half a block of the sponge.
pub const PLACE_LEN: usize = 12;
/// Places in a credential.
pub const PLACE_COUNT: usize = 15;
/// The largest number that a place or a counter can have.
pub const MAX_NUMBER: u32 = 261_982;
/// The most members of a set.
pub const MAX_MEMBERS: usize = 256;
/// The most handles in a revocation list.
pub const MAX_HANDLES: usize = 1_000_000;
/// Bits in a handle.
pub const HANDLE_BITS: u32 = 60;

/// A number and eleven elements of a hash: an attribute, or the counter and its scope.
/// The holder's key, its `holder`, a tag and c̃ have the same length.
pub type Place = [F; PLACE_LEN];

/// The claim that the holder of `tag` has a credential under `key` that meets the constraints.
#[derive(Clone)]
pub struct Statement<'a> {
    /// The issuer's key.
    pub key: &'a Key,
    /// The counter's range, with the scope's hash as the rest of its place.
    pub counter: Range,
    /// The tag.
    pub tag: Place,
    /// What is claimed of each place.
    pub places: [Constraint; PLACE_COUNT],
    /// A list that the holder's handle is not in.
    pub revoked: Option<Handles<'a>>,
}

/// What only the holder knows. In a presentation the signature is a secret too.
/// It lives on the stack, which is cleared after a proof.
#[derive(Clone)]
pub struct Witness {
    /// The holder's key.
    pub k: Place,
    /// Which of the scope's tags this is.
    pub counter: F,
    /// The credential's places.
    pub places: [Place; PLACE_COUNT],
    /// From the signature.
    pub c_tilde: Place,
    /// From the signature.
    pub z: [[F; N]; RANK],
}

impl Witness {
    /// What the gadgets run on when only their equations are wanted.
    pub const BLANK: Self = Self {
        k: [F::ZERO; _],
        counter: F::ZERO,
        places: [[F::ZERO; _]; _],
        c_tilde: [F::ZERO; _],
        z: [[F::ZERO; _]; _],
    };
}

/// What a statement claims of one place.
#[derive(Clone)]
pub enum Constraint {
    /// Nothing.
    Hidden,
    /// All of it. A place that the schema does not use is zero.
    Exactly(Place),
    /// All but its number, which lies in a range.
    Within(Range),
    /// That it is one of several.
    OneOf(Members),
}

impl Constraint {
    /// 1 if a place meets this, and otherwise 0, with no branch on the place.
    pub fn admits(&self, place: &Place) -> u32 {
        match self {
            Self::Hidden => 1,
            Self::Exactly(expected) => compare(place, expected),
            Self::Within(Range { lowest, span }) => {
                let excess = (place[0] - lowest[0]).value().cast_signed();
                let is_within = is_below(excess, span.cast_signed() + 1).cast_unsigned();
                is_within & compare(&place[1..], &lowest[1..])
            }
            Self::OneOf(Members(members)) => {
                members.iter().fold(0, |found, member| found | compare(place, member))
            }
        }
    }
}

/// 1 if two runs of elements are the same, and otherwise 0, with no branch on either.
pub fn compare(a: &[F], b: &[F]) -> u32 {
    a.iter().zip(b).fold(1, |same, (a, &b)| same & a.equals(b))
}

/// The places that differ only in their number, from one number to another.
#[derive(Clone, Copy)]
pub struct Range {
    lowest: Place,
    span: u32,
}

impl Range {
    /// From the number of `lowest` to `max`, unless that is empty or goes past [`MAX_NUMBER`].
    pub fn new(lowest: Place, max: u32) -> Option<Self> {
        let span = max.checked_sub(lowest[0].value())?;
        (max <= MAX_NUMBER).then_some(Self { lowest, span })
    }

    /// The place with the smallest number.
    pub fn lowest(&self) -> &Place {
        &self.lowest
    }

    /// The largest number, less the smallest.
    pub fn span(&self) -> u32 {
        self.span
    }
}

/// The places of a set's members.
#[derive(Clone)]
pub struct Members(Vec<Place>);

impl Members {
    /// A set of 1 to [`MAX_MEMBERS`] places.
    pub fn new(places: Vec<Place>) -> Option<Self> {
        (1..=MAX_MEMBERS).contains(&places.len()).then_some(Self(places))
    }

    /// The places.
    pub fn places(&self) -> &[Place] {
        &self.0
    }
}

/// A revocation list's handles, as it stores them: eight bytes each, high first.
#[derive(Clone, Copy)]
pub struct Handles<'a>(&'a [[u8; 8]]);

impl<'a> Handles<'a> {
    /// At most [`MAX_HANDLES`] handles, which are strictly ascending and below 2⁶⁰.
    pub fn new(entries: &'a [[u8; 8]]) -> Option<Self> {
        Some(Self(entries)).filter(|handles| handles.is_well_formed())
    }

    /// Whether [`Handles::new`] would accept these.
    pub fn is_well_formed(self) -> bool {
        self.0.len() <= MAX_HANDLES
            && self.iter().is_sorted_by(|a, b| a < b)
            && self.iter().next_back().is_none_or(|last| last >> HANDLE_BITS == 0)
    }

    /// The handles, in order.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = u64> + ExactSizeIterator {
        self.0.iter().map(|&bytes| u64::from_be_bytes(bytes))
    }

    /// The handle at an index, if the list is that long.
    #[inline(always)]
    pub fn get(self, index: usize) -> Option<u64> {
        self.0.get(index).map(|&bytes| u64::from_be_bytes(bytes))
    }

    /// How many are below a handle. It reads them all, with no branch on the handle.
    pub fn count_below(self, handle: u64) -> u32 {
        // The shift is hidden from the compiler, which might otherwise compare and branch.
        let sign = core::hint::black_box(u64::BITS - 1);
        self.iter().map(|entry| entry.wrapping_sub(handle) >> sign).sum::<u64>() as u32
    }

    /// 1 if a handle is among these, and otherwise 0, with no branch on the handle.
    pub fn count_equal(self, handle: u64) -> u32 {
        self.count_below(handle + 1) - self.count_below(handle)
    }
}
