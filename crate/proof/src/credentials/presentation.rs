//! Making and checking a presentation.
//!
//! ```text
//! presentation = 0x02 ‖ salt (32 bytes, with no quota) ‖ PackField(tag) ‖ shown values ‖ proof
//! ```

use core::array::from_fn;

use zkdilithium::zk::prover;

use super::claim::{Claim, Salt};
use super::credential::Credential;
use super::error::{Error, require};
use super::hashes;
use super::issuer::IssuerInfo;
use super::policy::AsPolicy;
use super::reader::{Reader, pack};
use super::rules::Rules;
use super::value::Value;
use crate::argument::{self, Digest, Rejection};
use crate::field::F;
use crate::secret::declassify;
use crate::statement::gadgets::revocation::derive_handle;
use crate::statement::{Statement, Witness};

/// A presentation's first byte.
const FORMAT: u8 = 2;

/// The most bytes that a presentation has. Longer input is refused unread.
pub const MAX_PRESENTATION_LENGTH: usize = 72_000;

/// What a valid presentation tells its verifier.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verified {
    /// The shown attributes, sorted by name.
    pub attributes: Vec<(String, Value)>,
    /// The tag, if the policy has a quota. Refusing a repeated tag is what enforces the limit.
    pub tag: Option<[u8; 36]>,
}

/// Checks a presentation. Any bytes give a verdict.
///
/// `info` must come from the issuer, whole: the signature does not cover the schema as such.
///
/// # Errors
/// [`Error::UnsupportedFormat`], [`Error::MalformedPresentation`] or [`Error::InvalidProof`] if the
/// presentation is refused. Others if the policy does not fit the schema, or its list has expired.
pub fn verify_presentation(
    presentation: &[u8],
    info: &IssuerInfo,
    policy: &impl AsPolicy,
) -> Result<Verified, Error> {
    let rules = policy.to_extended().resolve(info)?;
    let Claim { shown, tag, .. } = verify(presentation, info, &rules)?;
    let names = rules.keep_shown(&info.schema().0).map(|entry| entry.name.clone());
    Ok(Verified {
        attributes: names.zip(shown).collect(),
        tag: rules.scope.map(|_| pack(&tag).try_into().unwrap()),
    })
}

/// The claim that a presentation makes, unchecked, and its proof.
pub fn read_claim<'a, 'p>(
    presentation: &'p [u8],
    info: &'a IssuerInfo,
    rules: &'a Rules,
) -> Result<(Claim<'a>, &'p [u8]), Error> {
    let (&format, rest) = presentation.split_first().ok_or(Error::MalformedPresentation)?;
    if format != FORMAT {
        return Err(Error::UnsupportedFormat);
    }
    let read = || -> Result<_, Error> {
        require(presentation.len() <= MAX_PRESENTATION_LENGTH, "presentation", "is too long")?;
        let mut reader = Reader::unversioned("presentation", rest);
        let salt = if rules.scope.is_none() { *reader.array()? } else { Salt::default() };
        let tag = reader.elements()?;
        let entries = rules.keep_shown(&info.schema().0);
        let shown = entries.map(|entry| Value::read(entry.kind, &mut reader));
        let shown = shown.collect::<Result<_, _>>()?;
        Ok((Claim { info, rules, shown, salt, tag }, reader.rest()))
    };
    read().map_err(|_| Error::MalformedPresentation)
}

/// The claim that a presentation proves.
pub fn verify<'a>(
    presentation: &[u8],
    info: &'a IssuerInfo,
    rules: &'a Rules,
) -> Result<Claim<'a>, Error> {
    let (claim, proof) = read_claim(presentation, info, rules)?;
    match argument::verify(&claim.statement(), &claim.digest(), proof) {
        Ok(()) => Ok(claim),
        Err(Rejection::Malformed) => Err(Error::MalformedPresentation),
        Err(Rejection::Work | Rejection::Sumcheck | Rejection::Opening) => Err(Error::InvalidProof),
    }
}

/// The claim that a credential makes under a policy, and its witness. Neither is checked.
pub fn prepare<'a>(
    credential: &'a Credential,
    rules: &'a Rules,
    counter: u32,
    salt: Salt,
) -> (Claim<'a>, Witness) {
    let (info, k) = (credential.info(), hashes::holder_key(credential.secret()));
    let shown = rules.keep_shown(&credential.values).cloned().collect();
    let mut claim = Claim { info, rules, shown, salt, tag: Default::default() };
    // The tag is sent.
    claim.tag = declassify(hashes::tag(&k, counter, &claim.scope()));

    let (c_tilde, z) = prover::unpack(&credential.signature());
    let witness = Witness {
        k,
        counter: F::new(counter),
        places: info.schema().places(&credential.values),
        c_tilde: c_tilde.map(F::signed),
        z: from_fn(|i| from_fn(|n| F::signed(z[n][i]))),
    };
    (claim, witness)
}

/// Says why a witness does not meet its statement, if the policy is the cause.
/// The caller learns each answer anyway, but not which member matched, or where the handle lies.
fn check_policy(info: &IssuerInfo, statement: &Statement, witness: &Witness) -> Result<(), Error> {
    if let Some(list) = statement.revoked
        && declassify(list.count_equal(derive_handle(&hashes::holder(&witness.k)))) == 1
    {
        return Err(Error::Revoked);
    }
    let places = statement.places.iter().zip(&witness.places);
    for ((constraint, place), (name, _)) in places.zip(info.schema().attributes()) {
        if declassify(constraint.admits(place)) == 0 {
            return Err(Error::PolicyNotMet { name: name.to_owned() });
        }
    }
    Ok(())
}

/// Makes a presentation from 32 fresh bytes, and verifies it. The caller clears the stack.
pub fn present(
    credential: &Credential,
    rules: &Rules,
    counter: u32,
    fresh: &[u8; 32],
) -> Result<Vec<u8>, Error> {
    let is_in_range = declassify(counter < rules.limit());
    require(is_in_range, "counter", "must be below the limit, which is 1 with no quota")?;

    // Two proofs with the same masks and other challenges give the witness away. So the masks also
    // depend on the witness and the statement, in case the platform ever repeats its bytes.
    let mut secrets = blake3::Hasher::new_derive_key("zkdilithium presentation randomness");
    secrets.update(fresh).update(&counter.to_be_bytes()).update(&credential.to_bytes());
    let derive = |purpose: &[&[u8]]| -> Digest {
        blake3::keyed_hash(secrets.finalize().as_bytes(), &purpose.concat()).into()
    };

    let audience = rules.audience;
    // Where the salt counts, it is sent.
    let salt = declassify(derive(&[b"salt", &[audience.len() as u8], audience, rules.nonce]));
    let (claim, witness) = prepare(credential, rules, counter, salt);
    let (statement, digest) = (claim.statement(), claim.digest());
    check_policy(claim.info, &statement, &witness)?;

    let proof = argument::prove(
        &statement,
        &digest,
        statement.fill(&witness),
        &derive(&[b"masks", &digest]),
    );
    let salt = if rules.scope.is_none() { &salt[..] } else { &[] };
    let presentation = [&[FORMAT][..], salt, &claim.encode_disclosed(), &proof].concat();
    match verify(&presentation, claim.info, rules) {
        Ok(_) => Ok(presentation),
        Err(_) => Err(Error::ProofFailed),
    }
}
