//! Checks that a remote gate's log goes on from the entry that a client remembers.

use super::{Entry, Head, Line, PURPOSE};
use crate::digest::Digest;
use crate::keys::PublicKey;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Departure {
    /// The log no longer reaches the remembered entry.
    Cut,
    Rewritten,
}

/// The head that `lines` end with. They must start with `from`, if that is given.
pub fn follow(from: Option<Head>, lines: &[String], key: PublicKey) -> Result<Head, Departure> {
    let mut last: Option<(Head, String)> = None;
    for text in lines {
        let (entry, line) = intact(text).ok_or(Departure::Rewritten)?;
        let head = Head { seq: entry.seq, hash: line.hash };
        let follows = match last {
            Some((last, _)) => entry.prev == last.hash && entry.seq == last.seq + 1,
            None => from.is_none_or(|from| from == head),
        };
        if !follows || i64::try_from(head.seq).is_err() {
            return Err(Departure::Rewritten);
        }
        last = Some((head, line.sig));
    }
    // Each hash covers all before it, so the last signature vouches for every line.
    let (head, sig) = last.ok_or(Departure::Cut)?;
    key.verifies(PURPOSE, head.hash.as_bytes(), &sig).then_some(head).ok_or(Departure::Rewritten)
}

fn intact(text: &str) -> Option<(Entry, Line<'_>)> {
    let line: Line = serde_json::from_str(text).ok()?;
    let entry = serde_json::from_str(line.entry.get()).ok()?;
    (Digest::of(line.entry.get()) == line.hash).then_some((entry, line))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::audit::Record;
    use crate::{SigningKey, Time};

    #[test]
    fn only_an_unbroken_signed_chain_from_the_remembered_entry_is_followed() {
        let key = SigningKey::from_seed([1; 32]);
        let append =
            |head: &mut Head, key| head.append(Record::default(), Time::from_millis(5), key);
        let mut head = Head::EMPTY;
        let first = append(&mut head, &key);
        let (remembered, mut forked) = (head, head);
        let (second, third) = (append(&mut head, &key), append(&mut head, &key));
        let stranger = SigningKey::from_seed([2; 32]);
        let forged = append(&mut forked, &stranger);
        let edited = second.replace(r#""actor":"""#, r#""actor":"x""#);
        let follow = |lines: &[&String]| {
            let lines: Vec<_> = lines.iter().copied().cloned().collect();
            follow(Some(remembered), &lines, key.public())
        };

        assert_eq!(follow(&[&first, &second, &third]), Ok(head));
        assert_eq!(follow(&[]), Err(Departure::Cut));
        for lines in [[&second, &third], [&first, &third], [&first, &forged], [&first, &edited]] {
            assert_eq!(follow(&lines), Err(Departure::Rewritten));
        }
    }
}
