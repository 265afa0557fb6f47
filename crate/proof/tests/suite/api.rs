//! Bad input gets an error that names the argument and the cause.

use zkdilithium_proof::{
    Bound, Credential, Date, Error, IssuerInfo, Kind, Pending, Policy, Quota, Schema, Value,
    binding, verify_presentation,
};

use crate::support::*;

#[test]
fn every_date_prints_and_parses_back() {
    let mut days = 0..;
    for year in 1900..=2599 {
        let february = if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) { 29 } else { 28 };
        for (month, len) in (1..).zip([31, february, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]) {
            let text = |day: u32| format!("{year}-{month:02}-{day:02}");
            let (first, last) = (days.next().unwrap(), days.nth(len as usize - 2).unwrap());
            for (day, number) in [(1, first), (len, last)] {
                assert_eq!(text(day).parse().map(Date::days), Ok(number));
                assert_eq!(Date::from_days(number).unwrap().to_string(), text(day));
            }
            assert!(text(0).parse::<Date>().is_err() && text(len + 1).parse::<Date>().is_err());
        }
    }
    assert_eq!(Date::from_days(days.next().unwrap()), None);
    for text in [
        "1899-12-31",
        "2600-01-01",
        "2026-13-01",
        "2026-00-01",
        "2026-1-01",
        "2026-+1-01",
        "2026-01-01-",
        "20260101",
        "",
        "２026-01-01",
    ] {
        says(text.parse::<Date>(), "YYYY-MM-DD");
    }
}

#[test]
fn schemas() {
    let schema =
        Schema::new(&[("b", Kind::Text), ("B", Kind::Date), ("a", Kind::Boolean)]).unwrap();
    assert!(schema.attributes().map(|(name, _)| name).eq(["B", "a", "b"]));
    assert!(Schema::new(&[(&"x".repeat(64), Kind::Text)]).is_ok());
    for name in ["", "a b", "é", &"x".repeat(65)] {
        says(Schema::new(&[(name, Kind::Text)]), "must be named by 1 to 64");
    }
    says(Schema::new(&[("a", Kind::Text), ("a", Kind::Date)]), "\"a\" is named twice");
    says(Schema::new(&[("a", Kind::Text); 16]), "schema has more than 15");
}

#[test]
fn issuing() {
    type Named<'a> = Vec<(&'a str, Value)>;
    let (case, request) = (usual(), usual().pending.request());
    let issue = |change: &dyn Fn(&mut Named)| {
        let mut attributes = case.named();
        change(&mut attributes);
        case.issuer.issue(&request, &attributes)
    };
    assert!(case.pending.finalize(&issue(&|list| list.reverse()).unwrap()).is_ok());
    assert_ne!(issue(&|_| {}), issue(&|_| {}), "issuing is hedged");
    says(issue(&|list| drop(list.pop())), "\"tier\" is missing");
    says(issue(&|list| list.push(list[0].clone())), "\"born\" is given twice");
    says(issue(&|list| list[0].0 = "age"), "\"age\" is not in the schema");
    says(issue(&|list| list[0].1 = Value::Integer(1)), "\"born\" has a value of another type");
    says(
        issue(&|list| list[2].1 = Value::Text("x".repeat(1025))),
        "\"name\" has a text of more than",
    );
    says(issue(&|list| list[3].1 = Value::Integer(261_983)), "\"tier\" has an integer above");

    assert_eq!(case.issuer.holder(&request).unwrap(), request[33..]);
    says(CASES[1].issuer.holder(&request), "request is for another issuer");
    says(
        case.issuer.holder(&[&request[..66], &[0xff; 3]].concat()),
        "request holds a value outside the field",
    );
}

#[test]
fn a_response_serves_only_its_own_request() {
    let response = bytes(&usual().json["response"]);
    let stranger = Pending::new(usual().issuer.info()).unwrap();
    assert_eq!(stranger.finalize(&response).unwrap_err(), Error::InvalidSignature);
    let renewal = Pending::with_secret(usual().issuer.info(), usual().credential.secret());
    assert_eq!(renewal.request(), usual().pending.request());
}

#[test]
fn each_format_has_one_length_and_one_version() {
    let case = usual();
    type Decoder<'a> = &'a dyn Fn(&[u8]) -> Result<(), Error>;
    let formats: [(&str, Vec<u8>, Decoder); 4] = [
        ("issuer info", case.issuer.info().as_bytes().to_vec(), &|b| {
            IssuerInfo::from_bytes(b).map(drop)
        }),
        ("request", case.pending.request(), &|b| case.issuer.holder(b).map(drop)),
        ("response", bytes(&case.json["response"]), &|b| case.pending.finalize(b).map(drop)),
        ("credential", case.credential.to_bytes().to_vec(), &|b| {
            Credential::from_bytes(b).map(drop)
        }),
    ];
    for (name, bytes, decode) in formats {
        assert_eq!(decode(&bytes), Ok(()));
        for len in (0..bytes.len()).step_by(37).chain([bytes.len() - 1]) {
            says(decode(&bytes[..len]), &format!("{name} is cut short"));
        }
        says(decode(&[&bytes[..], &[0]].concat()), &format!("{name} has bytes past its end"));
        says(decode(&[&[2], &bytes[1..]].concat()), &format!("{name} has a version other than 1"));
    }
}

#[test]
fn a_damaged_credential_is_refused() {
    let bytes = usual().credential.to_bytes();
    // All of the secret, the schema and the values, and some of the key and the signature.
    for at in (0..bytes.len()).filter(|at| *at < 34 || (3138..3190).contains(at) || at % 61 == 0) {
        let mut damaged = bytes.clone();
        damaged[at] ^= 1;
        assert!(Credential::from_bytes(&damaged).is_err(), "byte {at}");
    }
    let unsorted = [&usual().issuer.info().as_bytes()[..3105], b"\x02\x01b\0\x01a\0"].concat();
    says(IssuerInfo::from_bytes(&unsorted), "has a malformed schema");
}

#[test]
fn policies() {
    let bound = |name, min, max| [Bound { name, min, max }];
    let (one, two) = (Some(Value::Integer(1)), Some(Value::Integer(2)));
    let quota = |scope, limit| Policy { quota: Some(Quota { scope, limit }), ..BARE };
    for (policy, words) in [
        (Policy { audience: "", ..BARE }, "audience must have 1 to 255"),
        (Policy { audience: &"é".repeat(128), ..BARE }, "audience must have 1 to 255"),
        (Policy { nonce: &[0; 15], ..BARE }, "nonce must have 16 to 1024"),
        (Policy { nonce: &[0; 1025], ..BARE }, "nonce must have 16 to 1024"),
        (quota(&[0; 1025], 1), "scope must have at most 1024"),
        (quota(b"", 0), "limit must be from 1"),
        (quota(b"", 261_984), "limit must be from 1"),
        (Policy { show: &["age"], ..BARE }, "\"age\" is not in the schema"),
        (Policy { show: &["tier", "tier"], ..BARE }, "\"tier\" is named twice"),
        (
            Policy { show: &["tier"], bounds: &bound("tier", one.clone(), None), ..BARE },
            "\"tier\" is named twice",
        ),
        (Policy { bounds: &bound("tier", None, None), ..BARE }, "\"tier\" has a bound with no"),
        (
            Policy { bounds: &bound("tier", two, one.clone()), ..BARE },
            "\"tier\" has a minimum above",
        ),
        (
            Policy { bounds: &bound("tier", None, Some(Value::Integer(261_983))), ..BARE },
            "\"tier\" has an integer above",
        ),
        (
            Policy { bounds: &bound("born", one, None), ..BARE },
            "\"born\" has a value of another type",
        ),
        (
            Policy { bounds: &bound("name", Some("A".into()), None), ..BARE },
            "\"name\" is not an integer or a date",
        ),
    ] {
        says(usual().credential.present(&policy, 0), words);
        says(verify_presentation(&[], usual().issuer.info(), &policy), words);
    }

    says(usual().credential.present(&policy(), 10), "counter must be below the limit");
    says(usual().credential.present(&BARE, 1), "counter must be below the limit");
    for bounds in [
        bound("born", Some(date("1990-05-18")), None),
        bound("born", None, Some(date("1990-05-16"))),
    ] {
        let refusal = usual().credential.present(&Policy { bounds: &bounds, ..BARE }, 0);
        assert_eq!(refusal, Err(Error::PolicyNotMet { name: "born".to_owned() }));
    }
}

#[test]
fn the_bindings_check_their_policy() {
    let info = usual().issuer.info().as_bytes();
    let verify = |rest: &[&[u8]]| binding::verify(&[], info, &encode_policy(rest));
    let bound =
        |min: u32, max: u32| verify(&[&[2], &min.to_be_bytes(), &max.to_be_bytes(), &[0; 4]]);
    let list = |handles: [u64; 2]| {
        let handles = handles.map(u64::to_be_bytes);
        verify(&[&[0, 0, 0, 0, 1], &[0; 32], &[0, 0, 0, 2], handles.as_flattened()])
    };
    for well_formed in [verify(&[&[0; 5]]), bound(5, 5), list([1, (1 << 60) - 1])] {
        assert_eq!(well_formed, Err(Error::MalformedPresentation));
    }
    says(verify(&[&[0; 4]]), "policy is cut short");
    says(verify(&[&[0; 6]]), "policy has bytes past its end");
    says(verify(&[&[4, 0, 0, 0, 0]]), "policy has an unknown kind of rule");
    says(verify(&[&[0, 0, 0, 0, 2]]), "policy has an unknown kind of part");
    says(verify(&[&[3, 0, 0], &[0; 4]]), "\"born\" has an empty set");
    says(bound(0, 255_670), "\"born\" has a bound past");
    says(bound(6, 5), "\"born\" has a minimum above");
    for handles in [[2, 1], [1, 1], [1, 1 << 60]] {
        says(list(handles), "not strictly ascending and below 2^60");
    }
}

/// As the guide has always written it, with every field named.
#[test]
fn a_policy_is_a_literal_of_five_fields() {
    let literal = Policy {
        audience: "shop.example",
        nonce: NONCE,
        show: &["member"],
        bounds: &[Bound {
            name: "born",
            min: Some(date("1950-01-01")),
            max: Some(date("2008-12-25")),
        }],
        quota: Some(Quota { scope: b"this hour", limit: 10 }),
    };
    let verified = verify_presentation(&PRESENTATION, usual().issuer.info(), &literal).unwrap();
    assert_eq!(verified.tag.unwrap(), PRESENTATION[1..37]);
}
