//! Marks, audit lines and invitations.

use base64::prelude::*;
use countersign_client::pairing::Invitation;
use countersign_core::audit::{self, GENESIS, Head, Record, Verifier};
use countersign_core::mark::{self, Claims, Subject};
use countersign_core::{SigningKey, operator_token};

use crate::{now, texts};

fn key() -> SigningKey {
    SigningKey::from_seed([7; 32])
}

/// Claims, then text to put into the mark that they make. Only the mark as signed holds.
pub fn mark(input: &[u8]) -> Option<()> {
    let [claims, insert] = texts(input)?;
    let key_of = |_: &str| Some(key().public());
    assert!(operator_token::Signed::verify(insert, key_of).is_err());
    let claims: Claims = serde_json::from_str(claims).ok()?;
    let verify = |token: &str| {
        let subject = Subject { gate: "gate", action: "action", hash: claims.hash };
        mark::verify(token, key_of, subject, now())
    };
    let token = mark::sign(&claims, &key());
    assert!(operator_token::Signed::verify(&token, key_of).is_err(), "a mark is no token");
    let altered = spliced(&token, insert);
    assert!(altered.trim() == token || verify(&altered).is_err(), "{altered}");
    let verified = verify(&token).ok()?;
    assert!(verified.claims().exp >= now().seconds() && verified.claims().aud == "gate");
    Some(())
}

/// A record, then text to put into its line. An altered line holds only if its entry is the same.
pub fn audit(input: &[u8]) -> Option<()> {
    let [record, insert] = texts(input)?;
    let record: Record = serde_json::from_str(record).ok()?;
    let (key, mut head) = (key(), Head::EMPTY);
    let (event, actor) = (GENESIS.into(), "gate".into());
    let genesis = Record { event, actor, key: Some(key.public()), ..Record::default() };
    let [first, second] = [genesis, record].map(|record| head.append(record, now(), &key));
    assert_eq!(audit::read_line(&second).unwrap().1.hash, head.hash);
    let verified_head = |line: &str| {
        let mut verifier = Verifier::new(Some(key.public()), None);
        verifier.line(&first).unwrap();
        verifier.line(line).ok()?;
        Some(verifier.finish().ok()?.head.hash)
    };
    assert!(verified_head(&spliced(&second, insert)).is_none_or(|it| it == head.hash));
    assert_eq!(verified_head(&second)?, head.hash);
    Some(())
}

/// `text` with `insert` in it, at a place that depends on `insert`.
fn spliced(text: &str, insert: &str) -> String {
    let place = insert.bytes().fold(0, |sum, byte| (sum * 31 + usize::from(byte)) % text.len());
    let (before, after) = text.split_at(text.floor_char_boundary(place));
    [before, insert, after].concat()
}

/// What an invitation encodes. Its id, which names a folder, can leave none.
pub fn invitation(input: &[u8]) -> Option<()> {
    let _ = String::from_utf8_lossy(input).parse::<Invitation>();
    let pasted = format!("countersign-invitation-{}", BASE64_URL_SAFE_NO_PAD.encode(input));
    let invitation: Invitation = pasted.parse().ok()?;
    assert!(invitation.gate_id.chars().all(|it| it.is_ascii_hexdigit() || it == '-'));
    let written = invitation.to_string();
    assert_eq!(written.parse::<Invitation>().unwrap().to_string(), written);
    Some(())
}
