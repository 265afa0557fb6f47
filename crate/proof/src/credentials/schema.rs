//! The names and the types of an issuer's attributes.

use zeroize::Zeroizing;

use super::date::Date;
use super::error::{Error, require};
use super::hashes;
use super::reader::Reader;
use super::value::Value;
use crate::field::F;
use crate::statement::inputs::MAX_NUMBER;
use crate::statement::inputs::{PLACE_COUNT, Place};

/// The type of an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Up to 1,024 bytes of UTF-8, which are not normalised.
    Text = 0,
    /// 0 to 261,982.
    Integer = 1,
    /// 1900-01-01 to 2599-12-31.
    Date = 2,
    /// False or true.
    Boolean = 3,
}

impl Kind {
    const ALL: [Self; 4] = [Self::Text, Self::Integer, Self::Date, Self::Boolean];

    /// The largest number of a type that a policy can bound.
    pub(crate) fn largest_bound(self) -> Option<u32> {
        match self {
            Self::Integer => Some(MAX_NUMBER),
            Self::Date => Some(Date::LAST.days()),
            Self::Text | Self::Boolean => None,
        }
    }
}

/// One attribute of a schema.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub name: String,
    pub kind: Kind,
}

impl Entry {
    fn is_name(name: &str) -> bool {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte);
        (1..=64).contains(&name.len()) && name.bytes().all(is_allowed)
    }

    fn to_bytes(&self) -> Vec<u8> {
        [&[self.name.len() as u8], self.name.as_bytes(), &[self.kind as u8]].concat()
    }

    /// The place of this attribute with a value.
    pub fn place(&self, number: u32, text: &str) -> Place {
        hashes::place(F::new(number), "zkdilithium attribute", &[&self.to_bytes(), text.as_bytes()])
    }

    /// Checks that a value is one that this attribute can have.
    pub fn check(&self, value: &Value) -> Result<(), Error> {
        let problem = (value.kind() != self.kind).then_some("has a value of another type");
        problem
            .or(value.problem())
            .map_or(Ok(()), |problem| Err(Error::attribute(&self.name, problem)))
    }
}

/// Up to 15 attributes. Every credential of an issuer has all of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Schema(pub(crate) Vec<Entry>);

impl Schema {
    /// The schema with these attributes, in any order.
    ///
    /// # Errors
    /// If there are more than 15, if a name is repeated, or if one is not 1 to 64 ASCII letters,
    /// digits, `_`, `-` or `.`.
    pub fn new(attributes: &[(&str, Kind)]) -> Result<Self, Error> {
        require(attributes.len() <= PLACE_COUNT, "schema", "has more than 15 attributes")?;
        let mut entries: Vec<Entry> = Vec::new();
        for &(name, kind) in attributes {
            if !Entry::is_name(name) {
                let problem = "must be named by 1 to 64 ASCII letters, digits, '_', '-' or '.'";
                return Err(Error::attribute(name, problem));
            }
            match entries.binary_search_by(|entry| entry.name.as_str().cmp(name)) {
                Ok(_) => return Err(Error::attribute(name, "is named twice")),
                Err(at) => entries.insert(at, Entry { name: name.to_owned(), kind }),
            }
        }
        Ok(Self(entries))
    }

    /// The attributes, sorted by name.
    pub fn attributes(&self) -> impl ExactSizeIterator<Item = (&str, Kind)> {
        self.0.iter().map(|entry| (entry.name.as_str(), entry.kind))
    }

    /// Where the attribute called `name` is.
    pub(crate) fn index(&self, name: &str) -> Result<usize, Error> {
        let index = self.0.iter().position(|entry| entry.name == name);
        index.ok_or_else(|| Error::attribute(name, "is not in the schema"))
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        [self.0.len() as u8].into_iter().chain(self.0.iter().flat_map(Entry::to_bytes)).collect()
    }

    pub(crate) fn read(reader: &mut Reader) -> Result<Self, Error> {
        let [count] = *reader.array()?;
        let mut attributes = Vec::new();
        for _ in 0..count {
            let [len] = *reader.array()?;
            let name = str::from_utf8(reader.bytes(len.into())?).ok();
            let [kind] = *reader.array()?;
            let attribute = name.zip(Kind::ALL.get(usize::from(kind)).copied());
            attributes.push(attribute.ok_or_else(|| reader.error("has a malformed schema"))?);
        }
        let schema =
            Self::new(&attributes).ok().filter(|schema| schema.attributes().eq(attributes));
        schema.ok_or_else(|| reader.error("has a malformed schema"))
    }

    /// Reads a value for each attribute.
    pub(crate) fn read_values(&self, reader: &mut Reader) -> Result<Zeroizing<Vec<Value>>, Error> {
        // Growing would leave a copy behind.
        let mut values = Zeroizing::new(Vec::with_capacity(self.0.len()));
        for entry in &self.0 {
            values.push(Value::read(entry.kind, reader)?);
        }
        Ok(values)
    }

    /// The places of a credential with these values. Those that the schema does not use are zero.
    pub(crate) fn places(&self, values: &[Value]) -> [Place; PLACE_COUNT] {
        let mut places = [Place::default(); PLACE_COUNT];
        for ((place, entry), value) in places.iter_mut().zip(&self.0).zip(values) {
            *place = entry.place(value.number(), value.text());
        }
        places
    }
}
