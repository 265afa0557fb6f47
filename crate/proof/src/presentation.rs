//! Making and checking a presentation.
//!
//! ```text
//! presentation = 0x01 ‖ salt (32 bytes, with no quota) ‖ PackField(tag) ‖ shown values ‖ proof
//! ```

use crate::air::instance::Instance;
use crate::air::witness::Witness;
use crate::credential::Credential;
use crate::error::{Error, require};
use crate::issuer::IssuerInfo;
use crate::policy::{Policy, Rule, Rules};
use crate::reader::{Reader, VERSION, pack};
use crate::stark::Stark;
use crate::statement::{Salt, Statement};
use crate::value::Value;
use crate::{air, hashes};

/// The most bytes that a presentation has. Longer input is refused unread.
pub const MAX_PRESENTATION_LENGTH: usize = 145_000;

/// A proof's length depends on where its queries fall. Any proof leaves room for 10,000 bytes of
/// shown text. With all 15 texts shown at their longest, about half fit, so the prover tries
/// again: the queries are public, and independent of the witness.
const ATTEMPTS: u8 = 100;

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
/// `info` must come from the issuer, whole. The same key under another schema has other tags.
///
/// # Errors
/// [`Error::MalformedPresentation`] or [`Error::InvalidProof`] if the presentation is refused.
/// Others if the policy does not fit the schema.
pub fn verify_presentation(
    presentation: &[u8],
    info: &IssuerInfo,
    policy: &Policy,
) -> Result<Verified, Error> {
    let rules = policy.resolve(info.schema())?;
    let Statement { shown, tag, .. } = verify(presentation, info, &rules)?;
    let names = shown_only(&rules, &info.schema().0).map(|entry| entry.name.clone());
    Ok(Verified {
        attributes: names.zip(shown).collect(),
        tag: policy.quota.map(|_| pack(&tag).try_into().unwrap()),
    })
}

/// Of one item for each attribute, those of the shown attributes.
fn shown_only<'a, T>(rules: &Rules, items: &'a [T]) -> impl Iterator<Item = &'a T> {
    items.iter().zip(&rules.attributes).filter(|(_, rule)| **rule == Rule::Shown).map(|pair| pair.0)
}

/// Appends the tag and the shown values.
pub fn write_claims(statement: &Statement, out: &mut Vec<u8>) {
    out.extend(pack(&statement.tag));
    for value in &statement.shown {
        value.write(out);
    }
}

/// The statement that a presentation proves.
pub fn verify<'a>(
    presentation: &[u8],
    info: &'a IssuerInfo,
    rules: &'a Rules,
) -> Result<Statement<'a>, Error> {
    let read = || -> Result<_, Error> {
        require(presentation.len() <= MAX_PRESENTATION_LENGTH, "presentation", "is too long")?;
        let mut reader = Reader::new("presentation", presentation)?;
        let salt = if rules.quota.is_none() { *reader.array()? } else { Salt::default() };
        let tag = reader.elements()?;
        let shown =
            shown_only(rules, &info.schema().0).map(|entry| Value::read(entry.kind, &mut reader));
        let shown = shown.collect::<Result<_, _>>()?;
        Ok((Statement { info, rules, shown, salt, tag }, reader.rest()))
    };
    let (statement, proof) = read().map_err(|_| Error::MalformedPresentation)?;
    let proof = crate::stark::codec::decode(proof).ok_or(Error::MalformedPresentation)?;
    let public = air::public_rows(&statement.instance());
    let is_valid = Stark::new(&public, &statement.tag, &statement.binding()).verify(&proof);
    if is_valid { Ok(statement) } else { Err(Error::InvalidProof) }
}

/// The statement that a credential makes under a policy, and its witness. Neither is checked.
pub fn prepare<'a>(
    credential: &'a Credential,
    rules: &'a Rules,
    counter: u32,
    salt: Salt,
) -> (Statement<'a>, Instance, Witness) {
    let (info, k) = (credential.info(), hashes::holder_key(credential.secret()));
    let shown = shown_only(rules, &credential.values).cloned().collect();
    let mut statement = Statement { info, rules, shown, salt, tag: Default::default() };
    statement.tag = hashes::tag(&k, counter, &statement.scope());
    let (instance, places) = (statement.instance(), info.schema().places(&credential.values));
    let witness = Witness::new(&instance.key, &credential.signature(), &k, counter, &places);
    (statement, instance, witness)
}

/// Runs `prove`, which handles a credential's secrets, and then clears the stack.
pub fn secretly<R>(prove: impl FnOnce() -> R) -> R {
    // This value has unused bytes, which keep whatever was on the stack when it was made. It lives
    // for ever, so it must be made before any secret is there.
    std::sync::LazyLock::force(&crate::stark::BUSES);
    crate::wipe::wipe_stack_after(prove)
}

/// Makes a presentation from 32 fresh bytes, and verifies it.
pub fn present(
    credential: &Credential,
    rules: &Rules,
    counter: u32,
    fresh: &[u8; 32],
) -> Result<Vec<u8>, Error> {
    require(
        counter < rules.limit(),
        "counter",
        "must be below the limit, which is 1 with no quota",
    )?;
    for ((name, value), rule) in credential.attributes().zip(&rules.attributes) {
        if matches!(*rule, Rule::Bounded { min, max } if !(min..=max).contains(&value.number())) {
            return Err(Error::PolicyNotMet { name: name.to_owned() });
        }
    }

    // Two proofs with the same masks and other challenges give the witness away. So the masks also
    // depend on the witness and the statement, in case the platform ever repeats its bytes.
    let mut secrets = blake3::Hasher::new_derive_key("zkdilithium presentation randomness");
    secrets.update(fresh).update(&counter.to_be_bytes()).update(&credential.to_bytes());
    let derive = |purpose: &[&[u8]]| {
        *blake3::keyed_hash(secrets.finalize().as_bytes(), &purpose.concat()).as_bytes()
    };

    let salt = derive(&[b"salt", &[rules.audience.len() as u8], rules.audience, rules.nonce]);
    let (statement, instance, witness) = prepare(credential, rules, counter, salt);
    let (public, binding) = (air::public_rows(&instance), statement.binding());
    let table = air::fill(&public, &instance, &witness);
    let stark = Stark::new(&public, &statement.tag, &binding);

    let mut header = vec![VERSION];
    if rules.quota.is_none() {
        header.extend(salt);
    }
    write_claims(&statement, &mut header);
    for attempt in 0..ATTEMPTS {
        let proof = stark.prove(&table, &derive(&[b"masks", &[attempt], &binding]));
        let presentation = [&header[..], &proof.ok_or(Error::ProofFailed)?].concat();
        if presentation.len() <= MAX_PRESENTATION_LENGTH {
            let checked = verify(&presentation, credential.info(), rules).is_ok();
            return if checked { Ok(presentation) } else { Err(Error::ProofFailed) };
        }
    }
    Err(Error::ProofFailed)
}
