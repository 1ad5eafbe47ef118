//! Checks an exported chain offline. Signatures take most of the time, so they are checked a batch
//! at a time, on every core.

use std::num::NonZero;
use std::thread;

use super::{Entry, GENESIS, Head, Line, PURPOSE};
use crate::digest::Digest;
use crate::keys::PublicKey;
use crate::mark::{self, Subject};

/// Of lines whose signatures wait to be checked.
const BATCH_BYTES: usize = 256 * 1024;
/// Fewer entries are not worth a thread.
const MIN_SHARE: usize = 16;

/// The first place where a log stops being trustworthy.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct Break {
    pub line: u64,
    pub cause: String,
}

#[derive(Debug)]
pub struct Verified {
    pub gate: String,
    pub key: PublicKey,
    pub head: Head,
    pub marks: u64,
}

pub struct Verifier {
    pinned_key: Option<PublicKey>,
    /// Cleared once an entry has this hash.
    awaited_head: Option<Digest>,
    lines: u64,
    so_far: Option<Verified>,
    batch: Vec<Linked>,
    batch_bytes: usize,
}

/// An entry that follows from the one before it. Its signatures are not checked yet.
struct Linked {
    line: u64,
    entry: Entry,
    hash: Digest,
    sig: String,
}

impl Verifier {
    /// Without `key`, the log vouches for itself. Without `head`, a cut tail goes unnoticed.
    /// A log may go on past `head`.
    pub fn new(key: Option<PublicKey>, head: Option<Digest>) -> Self {
        Self {
            pinned_key: key,
            awaited_head: head,
            lines: 0,
            so_far: None,
            batch: Vec::new(),
            batch_bytes: 0,
        }
    }

    /// The break may be in an earlier line. Nothing is proven until [`Self::finish`].
    pub fn line(&mut self, text: &str) -> Result<(), Break> {
        self.lines += 1;
        let linked = match text.trim_start_matches('\u{feff}').trim() {
            "" => Ok(()),
            text => self.link(text).map_err(|cause| Break { line: self.lines, cause }),
        };
        if linked.is_err() || self.batch_bytes >= BATCH_BYTES {
            self.check_batch()?;
        }
        linked
    }

    pub fn finish(mut self) -> Result<Verified, Break> {
        self.check_batch()?;
        let cause = match (self.so_far, self.awaited_head) {
            (Some(verified), None) => return Ok(verified),
            (Some(Verified { head, .. }), Some(awaited)) => format!(
                "the log ends at entry {} without reaching the head {awaited}: its tail was cut",
                head.seq
            ),
            (None, _) => "the log has no entries".to_owned(),
        };
        Err(Break { line: self.lines.max(1), cause })
    }

    fn link(&mut self, text: &str) -> Result<(), String> {
        let unreadable = |error| format!("this is not an audit entry ({error})");
        let line: Line = serde_json::from_str(text).map_err(unreadable)?;
        if Digest::of(line.entry.get()) != line.hash {
            return Err("the entry was edited: it no longer matches its hash".into());
        }
        let entry: Entry = serde_json::from_str(line.entry.get()).map_err(unreadable)?;

        let head = self.so_far.as_ref().map_or(Head::EMPTY, |so_far| so_far.head);
        if entry.seq != head.seq + 1 {
            return Err(format!(
                "entry {} stands where entry {} belongs: lines were removed or reordered",
                entry.seq,
                head.seq + 1
            ));
        }
        if entry.prev != head.hash {
            return Err(format!("entry {} does not follow from the one before it", entry.seq));
        }

        let so_far = match &mut self.so_far {
            Some(so_far) => so_far,
            empty => empty.insert(genesis(&entry, self.pinned_key)?),
        };
        so_far.marks += u64::from(entry.record.mark.is_some());
        so_far.head = Head { seq: entry.seq, hash: line.hash };
        self.awaited_head.take_if(|awaited| *awaited == line.hash);
        self.batch.push(Linked { line: self.lines, entry, hash: line.hash, sig: line.sig });
        self.batch_bytes += text.len();
        Ok(())
    }

    /// Checks the signatures that wait. A batch that fails is kept, and fails every later check too.
    pub fn check_batch(&mut self) -> Result<(), Break> {
        let Some(log) = &self.so_far else { return Ok(()) };
        let check = |share: &[Linked]| share.iter().try_for_each(|linked| linked.check(log));
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let mut shares = self.batch.chunks(self.batch.len().div_ceil(cores).max(MIN_SHARE));
        let own = shares.next().unwrap_or_default();
        thread::scope(|scope| {
            let others = Vec::from_iter(shares.map(|share| scope.spawn(move || check(share))));
            check(own)?;
            others.into_iter().try_for_each(|other| other.join().expect("a check does not panic"))
        })?;
        self.batch.clear();
        self.batch_bytes = 0;
        Ok(())
    }
}

impl Linked {
    fn check(&self, log: &Verified) -> Result<(), Break> {
        let checked = match log.key.verifies(PURPOSE, self.hash.as_bytes(), &self.sig) {
            true => check_mark(&self.entry, log),
            false => Err(format!("entry {} is not signed by the gate's key", self.entry.seq)),
        };
        checked.map_err(|cause| Break { line: self.line, cause })
    }
}

fn genesis(entry: &Entry, pinned: Option<PublicKey>) -> Result<Verified, String> {
    let record = &entry.record;
    let key = record.key.filter(|_| record.event == GENESIS).ok_or("the log names no gate")?;
    if pinned.is_some_and(|pinned| pinned != key) {
        return Err(format!("the log is signed by {key}, not by the key you gave"));
    }
    Ok(Verified { gate: record.actor.clone(), key, head: Head::EMPTY, marks: 0 })
}

/// A mark must hold for its entry's action.
fn check_mark(entry: &Entry, log: &Verified) -> Result<(), String> {
    let record = &entry.record;
    let Some(token) = &record.mark else { return Ok(()) };
    let (action, hash) =
        record.action.as_deref().zip(record.hash).ok_or("the entry has a mark but no action")?;
    // Only the gate's own key speaks for a rule.
    let key = if record.actor == "gate" && record.event == "approve" {
        Some(log.key)
    } else {
        record.key
    };
    mark::verify(token, |_| key, Subject { gate: &log.gate, action, hash }, entry.at)
        .map_err(|error| format!("the mark in entry {} does not hold: {error}", entry.seq))?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::audit::Record;
    use crate::{SigningKey, Time};

    fn chain(seed: u8, last: Record) -> (Vec<String>, Head) {
        let key = SigningKey::from_seed([seed; 32]);
        let record = |event: &str| Record { event: event.into(), ..Record::default() };
        let first = Record { key: Some(key.public()), ..record(GENESIS) };
        let mut head = Head::EMPTY;
        let lines = [first, record("stage"), record("expire"), last]
            .map(|record| head.append(record, Time::from_millis(5), &key));
        (lines.to_vec(), head)
    }

    fn verify(lines: &[String], head: Option<Digest>) -> Result<Verified, Break> {
        let mut verifier = Verifier::new(Some(SigningKey::from_seed([1; 32]).public()), head);
        lines.iter().try_for_each(|line| verifier.line(line))?;
        verifier.finish()
    }

    #[test]
    fn a_whole_log_verifies_and_a_cut_one_does_not() {
        let (lines, head) = chain(1, Record::default());
        assert_eq!(verify(&lines, Some(head.hash)).unwrap().head, head);
        assert!(verify(&lines[..3], Some(head.hash)).unwrap_err().cause.contains("tail was cut"));
        assert!(verify(&[], None).is_err());
    }

    #[test]
    fn a_log_rewritten_under_another_key_is_caught() {
        let (mut lines, _) = chain(2, Record::default());
        assert!(verify(&lines, None).unwrap_err().cause.contains("not by the key you gave"));

        let (mut genuine, mut head) = chain(1, Record::default());
        let forger = SigningKey::from_seed([2; 32]);
        genuine.push(head.append(Record::default(), Time::from_millis(6), &forger));
        lines = genuine;
        assert_eq!(verify(&lines, None).unwrap_err().line, 5);
    }

    #[test]
    fn the_first_forged_entry_is_named_wherever_it_falls_in_a_batch() {
        let [key, forger] = [1, 2].map(|seed| SigningKey::from_seed([seed; 32]));
        let long = || Record { detail: Some("x".repeat(BATCH_BYTES / 50)), ..Record::default() };
        for first in [5, 40, 53, 54, 55, 90, 120] {
            let (mut lines, mut head) = chain(1, Record::default());
            for line in 5..=120 {
                let signer = if line < first { &key } else { &forger };
                lines.push(head.append(long(), Time::from_millis(6), signer));
            }
            assert_eq!(verify(&lines, None).unwrap_err().line, first);
            lines.push("no entry".into());
            assert_eq!(verify(&lines, None).unwrap_err().line, first);
        }
    }

    #[test]
    fn a_gate_cannot_log_a_mark_that_no_operator_made() {
        let (mark, action) = (Some("a.b.c".into()), Some("1".into()));
        let (lines, _) =
            chain(1, Record { mark, action, hash: Some(Digest::ZERO), ..Record::default() });
        assert!(verify(&lines, None).unwrap_err().cause.contains("mark in entry 4"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), ..Default::default() })]

        #[test]
        fn any_changed_character_is_found_on_its_line(
            index in 0..4usize,
            place: prop::sample::Index,
            character in "[a-z0-9]",
        ) {
            let (mut lines, head) = chain(1, Record::default());
            let place = place.index(lines[index].len());
            prop_assume!(lines[index][place..=place] != character);
            lines[index].replace_range(place..=place, &character);
            prop_assert_eq!(verify(&lines, Some(head.hash)).unwrap_err().line, index as u64 + 1);
        }
    }
}
