//! Reads the crate's byte formats, and writes their field elements.

use super::error::{Error, require};
use crate::field::{F, Q};

/// The first byte of everything that is stored.
pub const VERSION: u8 = 1;

/// The unread part of an argument.
pub struct Reader<'a> {
    name: &'static str,
    rest: &'a [u8],
}

impl<'a> Reader<'a> {
    /// Starts on the argument called `name`, and reads its version.
    pub fn new(name: &'static str, bytes: &'a [u8]) -> Result<Self, Error> {
        let mut reader = Self::unversioned(name, bytes);
        reader.version()?;
        Ok(reader)
    }

    /// Starts on the argument called `name`, at its first byte.
    pub fn unversioned(name: &'static str, bytes: &'a [u8]) -> Self {
        Self { name, rest: bytes }
    }

    /// Reads a version byte.
    pub fn version(&mut self) -> Result<(), Error> {
        let [version] = *self.array()?;
        require(version == VERSION, self.name, "has a version other than 1")
    }

    /// An error about the argument.
    pub fn error(&self, problem: &'static str) -> Error {
        Error::Argument { name: self.name, problem }
    }

    /// The next `len` bytes.
    pub fn bytes(&mut self, len: usize) -> Result<&'a [u8], Error> {
        self.rest.split_off(..len).ok_or_else(|| self.error("is cut short"))
    }

    /// The next `LEN` bytes.
    pub fn array<const LEN: usize>(&mut self) -> Result<&'a [u8; LEN], Error> {
        Ok(self.bytes(LEN)?.try_into().unwrap())
    }

    /// The next number of three bytes, low first.
    pub fn number(&mut self) -> Result<u32, Error> {
        let [a, b, c] = *self.array()?;
        Ok(u32::from_le_bytes([a, b, c, 0]))
    }

    /// The next `LEN` field elements.
    pub fn elements<const LEN: usize>(&mut self) -> Result<[F; LEN], Error> {
        let mut elements = [F::default(); LEN];
        for element in &mut elements {
            let number = self.number()?;
            require(number < Q, self.name, "holds a value outside the field")?;
            *element = F::new(number);
        }
        Ok(elements)
    }

    /// All that is left.
    pub fn rest(self) -> &'a [u8] {
        self.rest
    }

    /// Checks that nothing is left.
    pub fn finish(self) -> Result<(), Error> {
        require(self.rest.is_empty(), self.name, "has bytes past its end")
    }
}

/// `PackField`.
pub fn pack(elements: &[F]) -> Vec<u8> {
    // Growing would leave a copy behind.
    let mut bytes = Vec::with_capacity(3 * elements.len());
    for element in elements {
        bytes.extend_from_slice(&element.value().to_le_bytes()[..3]);
    }
    bytes
}
