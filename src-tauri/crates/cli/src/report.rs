//! What a check has found, a line for each finding, with how to mend it.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use anstyle::AnsiColor;
use countersign_core::text;

pub enum Finding {
    Fine(String),
    Warning { what: String, fix: String },
    Problem { what: String, fix: String },
}

impl Finding {
    pub fn warning(what: impl Display, fix: impl Display) -> Self {
        Self::Warning { what: what.to_string(), fix: fix.to_string() }
    }

    pub fn problem(what: impl Display, fix: impl Display) -> Self {
        Self::Problem { what: what.to_string(), fix: fix.to_string() }
    }
}

/// Prints each finding as it comes, since a check of a long log takes a while.
#[derive(Default)]
pub struct Report {
    has_problem: bool,
}

impl Report {
    pub fn exit_code(&self) -> ExitCode {
        if self.has_problem { ExitCode::FAILURE } else { ExitCode::SUCCESS }
    }

    pub fn add(&mut self, topic: &str, finding: Finding) -> io::Result<()> {
        self.has_problem |= matches!(finding, Finding::Problem { .. });
        let (label, colour, what, fix) = match finding {
            Finding::Fine(what) => ("ok", AnsiColor::Green, what, None),
            Finding::Warning { what, fix } => ("warning", AnsiColor::Yellow, what, Some(fix)),
            Finding::Problem { what, fix } => ("problem", AnsiColor::Red, what, Some(fix)),
        };
        let indented = |words: &str| text::plain(words).replace('\n', &format!("\n{:24}", ""));
        let style = colour.on_default();
        let mut out = anstream::stdout();
        writeln!(out, "{style}{label:<9}{style:#}{topic:<15}{}", indented(&what))?;
        fix.map_or(Ok(()), |fix| writeln!(out, "{:24}fix: {}", "", indented(&fix)))
    }
}
