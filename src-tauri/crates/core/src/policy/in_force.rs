//! A loaded policy: its rules, its grants, and what they need to be told.

use std::fmt;
use std::sync::Arc;

use jiff::tz::TimeZone;

use super::expression::{Source, Symbols, Vocabulary};
use super::kinds::LINE_COUNTS;
use super::rule::{Granted, Rule, RuleInfo};
use super::{Effect, Grant, Mistake, Mistakes, Window};
use crate::{Digest, Json, Time};

/// Cheap to clone.
#[derive(Clone)]
pub struct Policy {
    pub(super) book: Arc<Book>,
    pub(super) granted: Arc<[Granted]>,
    grants: Arc<[Grant]>,
    /// The book's, and after them the grants'.
    pub(super) symbols: Arc<Symbols>,
}

/// All that follows from the text.
pub(super) struct Book {
    pub text: String,
    pub digest: Digest,
    pub id: String,
    pub zone: TimeZone,
    pub default_effect: Effect,
    pub on_error: Effect,
    pub vars: Json,
    /// Each before all that it wins over.
    pub rules: Vec<Rule>,
    pub symbols: Arc<Symbols>,
}

/// What the rules for one kind read that costs something to find out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Needs {
    pub recent: Vec<Window>,
    pub spend: bool,
    pub line_counts: bool,
    /// A ruling may change with the time alone.
    pub now: bool,
}

impl Policy {
    pub(super) fn new(book: Book) -> Self {
        let symbols = Arc::clone(&book.symbols);
        Self { book: Arc::new(book), granted: Arc::new([]), grants: Arc::new([]), symbols }
    }

    /// The same rules, with these grants in place of any before.
    pub fn with_grants(&self, grants: &[Grant]) -> Result<Self, Mistakes> {
        let mut symbols = Symbols::clone(&self.book.symbols);
        let mut vocabulary =
            Vocabulary { symbols: &mut symbols, vars: &self.book.vars, kinds: None };
        let (mut granted, mut mistakes) = (Vec::new(), Vec::new());
        for grant in grants {
            match vocabulary.compile_test(&grant.when) {
                Ok(when) => granted.push(Granted { grant: grant.clone(), when }),
                Err(slips) => mistakes.extend(slips.iter().map(|slip| {
                    Mistake::new(0, format!("in the grant `{}`: {}", grant.id, slip.message))
                })),
            }
        }
        if !mistakes.is_empty() {
            return Err(Mistakes(mistakes));
        }
        granted.sort_by(|a, b| a.grant.id.cmp(&b.grant.id));
        let (book, symbols) = (Arc::clone(&self.book), Arc::new(symbols));
        Ok(Self { book, granted: granted.into(), grants: grants.into(), symbols })
    }

    /// As it was given.
    pub fn text(&self) -> &str {
        &self.book.text
    }

    pub fn id(&self) -> &str {
        &self.book.id
    }

    /// Of [`Self::text`].
    pub fn digest(&self) -> Digest {
        self.book.digest
    }

    pub fn zone(&self) -> &TimeZone {
        &self.book.zone
    }

    pub fn default_effect(&self) -> Effect {
        self.book.default_effect
    }

    pub fn grants(&self) -> &[Grant] {
        &self.grants
    }

    /// The policy's own in the order of the file, then those that it inherits.
    pub fn rules(&self) -> Vec<RuleInfo> {
        let mut rules: Vec<_> = self.book.rules.iter().map(|rule| rule.info.clone()).collect();
        rules.sort_by_key(|rule| (rule.inherited, rule.line));
        rules
    }

    pub(super) fn rules_for(&self, kind: &str) -> impl Iterator<Item = &Rule> {
        self.book.rules.iter().filter(move |rule| rule.covers(kind))
    }

    /// Whether any rule for `kind` has a say in who must approve.
    pub fn may_require(&self, kind: &str) -> bool {
        self.rules_for(kind).any(|rule| rule.required.is_some())
    }

    pub fn needs(&self, kind: &str) -> Needs {
        let granted = self.granted.iter().filter(|granted| granted.grant.kind == kind);
        let expressions =
            self.rules_for(kind).flat_map(Rule::expressions).chain(granted.map(|it| &it.when));
        let mut needs = Needs::default();
        for source in expressions.flat_map(|expression| &expression.reads.sources) {
            match source {
                Source::Recent(window) if !needs.recent.contains(window) => {
                    needs.recent.push(window.clone());
                }
                Source::SpendToday | Source::SpendWithCart => needs.spend = true,
                Source::Hour | Source::Minute | Source::Weekday => needs.now = true,
                Source::Facts(path) => {
                    needs.line_counts |= path.first().is_none_or(|it| LINE_COUNTS.contains(&&**it));
                }
                _ => {}
            }
        }
        needs
    }

    /// The arguments of every `recent()`, in rules and grants for any kind.
    pub fn windows(&self) -> impl Iterator<Item = &Window> {
        self.symbols.windows()
    }

    /// When "today" began, in the policy's timezone.
    pub fn day_start(&self, now: Time) -> Time {
        let start = now.timestamp().to_zoned_datetime(self.zone().clone()).start_of_day();
        Time::from_millis(start.map_or(i64::MIN, |start| start.timestamp().as_millisecond()))
    }
}

impl fmt::Debug for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Policy").field("id", &self.id()).finish_non_exhaustive()
    }
}
