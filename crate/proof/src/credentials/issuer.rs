//! The issuer, and what it publishes.

use core::fmt;
use std::sync::OnceLock;

use sha2::{Digest, Sha256};
use shake::{ExtendableOutput, Shake256, Update, XofReader};
use zkdilithium::{PUBLIC_KEY_LENGTH, SigningKey, VerifyingKey};

use super::error::{Error, require};
use super::reader::{Reader, VERSION, pack};
use super::schema::Schema;
use crate::secret::wipe_stack_after;
use crate::statement::inputs::Place;
use crate::statement::key::Key;
#[cfg(feature = "getrandom")]
use {super::hashes, super::seed::draw_seed, super::value::Value};

/// An issuer's public key and schema: all that holders and verifiers need of it.
#[derive(Clone)]
pub struct IssuerInfo {
    pub(crate) key: Box<VerifyingKey>,
    proving_key: OnceLock<Box<Key>>,
    schema: Schema,
    bytes: Vec<u8>,
    id: [u8; 32],
}

impl IssuerInfo {
    fn new(key: VerifyingKey, schema: Schema) -> Self {
        let bytes = [&[VERSION][..], &key.to_bytes(), &schema.to_bytes()].concat();
        let id = Sha256::digest(&bytes).into();
        Self { key: Box::new(key), proving_key: OnceLock::new(), schema, id, bytes }
    }

    /// Reads what [`IssuerInfo::as_bytes`] gives.
    ///
    /// # Errors
    /// If the bytes are malformed.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let mut reader = Reader::new("issuer info", bytes)?;
        let info = Self::read(&mut reader)?;
        reader.finish().map(|()| info)
    }

    /// Reads all but the version.
    pub(crate) fn read(reader: &mut Reader) -> Result<Self, Error> {
        let key = VerifyingKey::from_bytes(reader.bytes(PUBLIC_KEY_LENGTH)?);
        let key = key.map_err(|_| reader.error("has a malformed public key"))?;
        Ok(Self::new(key, Schema::read(reader)?))
    }

    /// The key as proofs need it, which is worked out for the first.
    pub(super) fn proving_key(&self) -> &Key {
        self.proving_key.get_or_init(|| Box::new(Key::new(&self.key)))
    }

    /// The encoding.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The SHA-256 of the encoding.
    pub fn id(&self) -> &[u8; 32] {
        &self.id
    }

    /// The attributes that each of this issuer's credentials has.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }
}

impl fmt::Debug for IssuerInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("IssuerInfo")
            .field("id", &format_args!("{:02x?}", self.id))
            .field("schema", &self.schema)
            .finish_non_exhaustive()
    }
}

/// Signs credentials.
///
/// Its key is derived from the seed and the schema, and is never handed out: a key that also signed
/// a μ of someone else's choice would sign any attributes for them.
pub struct Issuer {
    pub(super) key: Box<SigningKey>,
    info: IssuerInfo,
}

impl Issuer {
    /// The issuer of a schema. The seed must be secret and uniformly random.
    pub fn from_seed(seed: &[u8; 32], schema: Schema) -> Self {
        wipe_stack_after(|| {
            let input = Shake256::default().chain("zkdilithium credential key").chain(seed);
            let mut derived = [0; 32];
            input.chain(schema.to_bytes()).finalize_xof().read(&mut derived);
            let key = Box::new(SigningKey::from_seed(&derived));
            Self { info: IssuerInfo::new(key.verifying_key().clone(), schema), key }
        })
    }

    /// What holders and verifiers need.
    pub fn info(&self) -> &IssuerInfo {
        &self.info
    }

    /// The `holder` in a request. A new one is a new quota, so keep each account to one. It is also
    /// what a [revocation list](Issuer::revocation_list) is made from.
    ///
    /// # Errors
    /// If the request is malformed, or is for another issuer.
    pub fn holder(&self, request: &[u8]) -> Result<[u8; 36], Error> {
        self.read_request(request).map(|holder| pack(&holder).try_into().unwrap())
    }

    fn read_request(&self, request: &[u8]) -> Result<Place, Error> {
        let mut reader = Reader::new("request", request)?;
        require(reader.array()? == self.info.id(), "request", "is for another issuer")?;
        let holder = reader.elements()?;
        reader.finish().map(|()| holder)
    }

    /// The response to a request: a signature on its holder with these attributes, in any order.
    ///
    /// # Errors
    /// As for [`Issuer::holder`]; if the attributes are not exactly those of the schema, or a value
    /// is past its limit; or if the random source fails.
    #[cfg(feature = "getrandom")]
    pub fn issue(&self, request: &[u8], attributes: &[(&str, Value)]) -> Result<Vec<u8>, Error> {
        let (holder, schema) = (self.read_request(request)?, self.info.schema());
        let mut given = vec![None; schema.0.len()];
        for (name, value) in attributes {
            let index = schema.index(name)?;
            schema.0[index].check(value)?;
            if given[index].replace(value.clone()).is_some() {
                return Err(Error::attribute(name, "is given twice"));
            }
        }
        let values = given.into_iter().zip(&schema.0);
        let values = values
            .map(|(value, entry)| value.ok_or_else(|| Error::attribute(&entry.name, "is missing")));
        let values = values.collect::<Result<Vec<_>, _>>()?;

        let mu = hashes::mu(&self.info.key, &holder, &schema.places(&values));
        let signature = self.key.sign_mu(&mu, Some(&*draw_seed()?));
        let mut response = vec![VERSION];
        for value in &values {
            value.write(&mut response);
        }
        response.extend(signature.map_err(|_| Error::InvalidSignature)?.as_bytes());
        Ok(response)
    }
}

impl fmt::Debug for Issuer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Issuer").field("info", &self.info).finish_non_exhaustive()
    }
}
