//! Which notifications should be on screen: one for each request, or one summary of many.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use countersign_core::{Action, State, Verb, text};

use crate::{gates, strings};

const MAX_SINGLES: usize = 3;
const MAX_BODY_CHARS: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    Request(String),
    Summary,
    /// What arrived in quiet hours.
    Held,
    StillRunning,
}

/// Plain text.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub title: String,
    pub body: String,
}

#[derive(Default)]
pub struct Board {
    /// Every waiting request that has been seen, so that none is announced twice.
    seen: HashSet<String>,
    /// Those whose notification is not yet dismissed. Ids sort oldest first.
    announced: BTreeMap<String, Notice>,
    /// How many a summary has taken in. It does not count down: rewording would pop it up again.
    summarised: Option<usize>,
    quiet: bool,
    /// Those that arrived in quiet hours.
    held: BTreeSet<String>,
    /// How many were held when quiet hours ended.
    released: Option<usize>,
    pub says_still_running: bool,
}

impl Board {
    pub fn set_quiet(&mut self, quiet: bool) {
        if std::mem::replace(&mut self.quiet, quiet) && !quiet && !self.held.is_empty() {
            self.released = Some(self.held.len());
        }
    }

    /// Whether there is something to say when quiet hours end.
    pub fn is_holding(&self) -> bool {
        self.quiet && !self.held.is_empty()
    }

    pub fn record(&mut self, action: &Action) {
        if action.state != State::Staged {
            self.clear(&action.id);
        } else if !is_operators_own(action) && self.seen.insert(action.id.clone()) {
            if self.quiet {
                self.held.insert(action.id.clone());
                self.released = None;
                return;
            }
            self.announced.insert(action.id.clone(), single(action));
            self.summarised = match self.summarised {
                Some(count) => Some(count + 1),
                None => Some(self.announced.len()).filter(|&count| count > MAX_SINGLES),
            };
        }
    }

    /// `waiting` is all that waits at `gate`. What is new in it makes one notification at most.
    pub fn catch_up(&mut self, gate: &str, waiting: &[Action]) {
        let waits: HashSet<_> = waiting.iter().map(|action| &action.id).collect();
        let is_over = |id: &&String| gates::name_in(id) == Some(gate) && !waits.contains(id);
        let over: Vec<_> = self.seen.iter().filter(is_over).cloned().collect();
        over.iter().for_each(|id| self.clear(id));
        let before = self.announced.len();
        waiting.iter().for_each(|action| self.record(action));
        if self.announced.len() > before + 1 {
            self.summarised.get_or_insert(self.announced.len());
        }
    }

    fn clear(&mut self, id: &str) {
        self.seen.remove(id);
        self.announced.remove(id);
        self.summarised.take_if(|_| self.announced.is_empty());
        self.held.remove(id);
        self.released.take_if(|_| self.held.is_empty());
    }

    pub fn notices(&self) -> HashMap<Key, Notice> {
        let mut notices = match self.summarised {
            Some(count) => HashMap::from([(Key::Summary, summary(count))]),
            None => {
                self.announced.clone().into_iter().map(|(id, n)| (Key::Request(id), n)).collect()
            }
        };
        notices.extend(self.released.map(|count| (Key::Held, held(count))));
        notices.extend(self.says_still_running.then(|| (Key::StillRunning, still_running())));
        notices
    }

    /// Takes a notification off the board, and gives the request that a click on it opens.
    pub fn take(&mut self, key: &Key) -> Option<String> {
        match key {
            Key::Request(id) => {
                self.announced.remove(id);
                Some(id.clone())
            }
            Key::Summary => {
                self.summarised = None;
                std::mem::take(&mut self.announced).into_keys().next()
            }
            Key::Held => {
                self.released = None;
                std::mem::take(&mut self.held).pop_first()
            }
            Key::StillRunning => {
                self.says_still_running = false;
                None
            }
        }
    }
}

fn is_operators_own(action: &Action) -> bool {
    action.replaces.is_some() || matches!(action.headline.verb, Verb::Undo)
}

fn single(action: &Action) -> Notice {
    let mut agent = text::one_line(&action.agent);
    if let Some(gate) = gates::name_in(&action.id) {
        agent =
            strings::text("notification-from", [("agent", agent.into()), ("name", gate.into())]);
    }
    let verb: &str = action.headline.verb.into();
    Notice {
        title: strings::text(
            "notification-title",
            [("agent", agent.into()), ("verb", verb.into())],
        ),
        body: text::clip(&action.headline.subject, MAX_BODY_CHARS),
    }
}

fn summary(count: usize) -> Notice {
    Notice {
        title: strings::text("notification-summary", [("count", count.into())]),
        body: strings::text("notification-summary-body", []),
    }
}

fn held(count: usize) -> Notice {
    Notice {
        title: strings::text("notification-held", [("count", count.into())]),
        ..summary(count)
    }
}

fn still_running() -> Notice {
    Notice {
        title: strings::text("notification-still-running", []),
        body: strings::text("notification-still-running-body", []),
    }
}

#[cfg(test)]
mod tests {
    use countersign_core::{Digest, Headline, Performer, Time};

    use super::*;

    fn action(number: usize, state: State) -> Action {
        let time = Time::from_millis(0);
        Action {
            id: format!("{number:04}"),
            kind: "file.write".into(),
            state,
            hash: Digest::ZERO,
            performer: Performer::Gate,
            agent: "builder".into(),
            session: None,
            note: None,
            headline: Headline::new(Verb::Change, "/site/index.html"),
            flags: Vec::new(),
            findings: Vec::new(),
            created_at: time,
            updated_at: time,
            expires_at: time,
            ruling: None,
            approvals: None,
            decided_by: None,
            reason: None,
            result: None,
            replaces: None,
            replaced_by: None,
            edited_by: None,
            folder: None,
            args: None,
            purged: false,
        }
    }

    #[test]
    fn a_request_has_a_notice_until_it_is_settled() {
        let mut board = Board::default();
        board.record(&action(1, State::Staged));
        let notice = &board.notices()[&Key::Request("0001".into())];
        assert_eq!(notice.title, "builder wants to change a file");
        assert_eq!(notice.body, "/site/index.html");
        board.record(&action(1, State::Discarded));
        assert!(board.notices().is_empty());
    }

    #[test]
    fn a_burst_is_one_summary_that_clears_with_its_last_request() {
        let mut board = Board::default();
        (0..500).for_each(|number| board.record(&action(number, State::Staged)));
        let notices = board.notices();
        assert_eq!((notices.len(), notices[&Key::Summary].title.as_str()), (1, "500 new requests"));
        (0..499).for_each(|number| board.record(&action(number, State::Applied)));
        assert_eq!(board.notices(), notices);
        board.record(&action(499, State::Expired));
        assert!(board.notices().is_empty());
    }

    #[test]
    fn a_summary_opens_the_oldest_request_that_still_waits() {
        let mut board = Board::default();
        (0..5).for_each(|number| board.record(&action(number, State::Staged)));
        board.record(&action(0, State::Applied));
        assert_eq!(board.take(&Key::Summary).as_deref(), Some("0001"));
        assert!(board.notices().is_empty());
    }

    #[test]
    fn what_still_waits_after_quiet_hours_gets_one_summary() {
        let mut board = Board::default();
        board.set_quiet(true);
        (0..3).for_each(|number| board.record(&action(number, State::Staged)));
        board.record(&action(0, State::Expired));
        assert!(board.notices().is_empty() && board.is_holding());

        board.set_quiet(false);
        let titles: Vec<_> = board.notices().into_values().map(|notice| notice.title).collect();
        assert_eq!(titles, ["2 requests arrived during quiet hours"]);
        assert_eq!(board.take(&Key::Held).as_deref(), Some("0001"));
        assert!(board.notices().is_empty());
    }

    #[test]
    fn quiet_hours_that_leave_nothing_waiting_end_in_silence() {
        let mut board = Board::default();
        board.set_quiet(true);
        board.record(&action(1, State::Staged));
        board.record(&action(1, State::Applied));
        board.set_quiet(false);
        assert!(board.notices().is_empty());
    }

    #[test]
    fn dismissed_requests_refreshes_and_undos_are_not_announced() {
        let mut board = Board::default();
        board.record(&action(1, State::Staged));
        board.take(&Key::Request("0001".into()));
        board.record(&action(1, State::Staged));
        board.record(&Action { replaces: Some("0000".into()), ..action(2, State::Staged) });
        let headline = Headline::new(Verb::Undo, "/site/index.html");
        board.record(&Action { headline, ..action(3, State::Staged) });
        assert!(board.notices().is_empty());
    }
}
