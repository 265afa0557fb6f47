//! Policies as the vector files write them.

use serde_json::Value as Json;
use zkdilithium_proof::{Bound, Error, ExtendedPolicy, Policy, Quota, Value};

use crate::support::{bytes, read_number};

/// The fields of an object, which may be missing.
pub fn read_fields(json: &Json) -> impl Iterator<Item = (&str, &Json)> {
    json.as_object().into_iter().flatten().map(|(name, field)| (name.as_str(), field))
}

/// Runs `action` on a policy. `read` gives a value from its attribute's name and its JSON.
pub fn with_policy(
    json: &Json,
    read: &dyn Fn(&str, &Json) -> Result<Value, Error>,
    action: &dyn Fn(&ExtendedPolicy) -> Result<(), Error>,
) -> Result<(), Error> {
    let (nonce, scope) =
        (bytes(&json["nonce"]), json["scope"].as_str().map(|_| bytes(&json["scope"])));
    let names = json["show"].as_array().into_iter().flatten();
    let show: Vec<&str> = names.map(|name| name.as_str().unwrap()).collect();
    let (mut bounds, mut sets) = (Vec::new(), Vec::new());
    for (name, ends) in read_fields(&json["bounds"]) {
        let [min, max] =
            ["min", "max"].map(|end| ends.get(end).map(|json| read(name, json)).transpose());
        bounds.push(Bound { name, min: min?, max: max? });
    }
    for (name, members) in read_fields(&json["oneOf"]) {
        let members = members.as_array().unwrap().iter().map(|json| read(name, json));
        sets.push((name, members.collect::<Result<Vec<_>, _>>()?));
    }

    let audience = json["audience"].as_str().unwrap();
    let quota = scope.as_ref().map(|scope| Quota { scope, limit: read_number(&json["limit"]) });
    let mut policy = ExtendedPolicy::from(Policy {
        audience,
        nonce: &nonce,
        show: &show,
        bounds: &bounds,
        quota,
    });
    for (name, members) in &sets {
        policy = policy.one_of(name, members);
    }
    if let Some(name) = json["issuerName"].as_str() {
        policy = policy.issuer_name(name);
    }
    action(&policy)
}
