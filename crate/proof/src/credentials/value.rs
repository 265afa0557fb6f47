//! The value of an attribute, and its encoding.

use zeroize::Zeroize;

use super::date::Date;
use super::error::Error;
use super::reader::Reader;
use super::schema::Kind;
use crate::statement::inputs::MAX_NUMBER;

const MAX_TEXT_LENGTH: usize = 1024;

/// The value of an attribute. [`Kind`] gives the limits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    /// A text.
    Text(String),
    /// An integer.
    Integer(u32),
    /// A date.
    Date(Date),
    /// A boolean.
    Boolean(bool),
}

impl Value {
    pub(crate) fn kind(&self) -> Kind {
        match self {
            Self::Text(_) => Kind::Text,
            Self::Integer(_) => Kind::Integer,
            Self::Date(_) => Kind::Date,
            Self::Boolean(_) => Kind::Boolean,
        }
    }

    /// The first element of the value's place.
    pub(crate) fn number(&self) -> u32 {
        match *self {
            Self::Text(_) => 0,
            Self::Integer(integer) => integer,
            Self::Date(date) => date.days(),
            Self::Boolean(boolean) => boolean.into(),
        }
    }

    /// What is hashed into the rest of its place.
    pub(crate) fn text(&self) -> &str {
        if let Self::Text(text) = self { text } else { "" }
    }

    /// Which limit the value is past, if any.
    pub(crate) fn problem(&self) -> Option<&'static str> {
        let too_long =
            (self.text().len() > MAX_TEXT_LENGTH).then_some("has a text of more than 1024 bytes");
        too_long.or((self.number() > MAX_NUMBER).then_some("has an integer above 261982"))
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        if let Self::Text(text) = self {
            out.extend((text.len() as u16).to_be_bytes());
            out.extend(text.as_bytes());
        } else {
            out.extend(&self.number().to_le_bytes()[..3]);
        }
    }

    /// The encoding of a value that is no secret.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write(&mut bytes);
        bytes
    }

    pub(crate) fn read(kind: Kind, reader: &mut Reader) -> Result<Self, Error> {
        let value = match kind {
            Kind::Text => {
                let len = u16::from_be_bytes(*reader.array()?);
                str::from_utf8(reader.bytes(len.into())?).ok().map(Self::from)
            }
            Kind::Integer => Some(Self::Integer(reader.number()?)),
            Kind::Date => Date::from_days(reader.number()?).map(Self::Date),
            Kind::Boolean => {
                Some(reader.number()?).filter(|&n| n < 2).map(|n| Self::Boolean(n == 1))
            }
        };
        let value = value.filter(|value| value.problem().is_none());
        value.ok_or_else(|| reader.error("holds a value that its attribute cannot have"))
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl Zeroize for Value {
    fn zeroize(&mut self) {
        match self {
            Self::Text(text) => text.zeroize(),
            Self::Integer(integer) => integer.zeroize(),
            Self::Date(date) => date.0.zeroize(),
            Self::Boolean(boolean) => boolean.zeroize(),
        }
    }
}
