//! What is wrong with a policy, and where.

use std::fmt;

use serde::Serialize;
use ts_rs::TS;

use crate::text;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[ts(export)]
pub struct Mistake {
    /// From 1. A grant is in no file, so its line is 0.
    pub line: usize,
    pub message: String,
}

/// In the order of their lines, and never empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistakes(pub Vec<Mistake>);

impl Mistake {
    pub(super) fn new(line: usize, message: impl AsRef<str>) -> Self {
        Self { line, message: text::one_line(&text::clip(message.as_ref(), 500)) }
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => f.write_str(&self.message),
            line => write!(f, "line {line}: {}", self.message),
        }
    }
}

impl fmt::Display for Mistakes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> = self.0.iter().map(Mistake::to_string).collect();
        f.write_str(&lines.join("\n"))
    }
}

impl std::error::Error for Mistakes {}

/// Says that `name` is no known `what`, and which known one is most like it.
pub(super) fn unknown(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = impl AsRef<str>>,
) -> String {
    let name = text::clip(name, 80);
    let lower = name.to_lowercase();
    let likeness = |other: &str| {
        let other = other.to_lowercase();
        strsim::jaro_winkler(&lower, &other)
            + strsim::normalized_damerau_levenshtein(&lower, &other)
    };
    let scored = known.into_iter().map(|other| (likeness(other.as_ref()), other));
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((_, nearest)) => {
            format!("unknown {what} `{name}`; the nearest is `{}`", nearest.as_ref())
        }
        None => format!("unknown {what} `{name}`"),
    }
}
