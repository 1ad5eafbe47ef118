//! Showing an action and asking about it in a terminal, for `review` and the demos.
//! Colour is dropped where it is not wanted.

pub mod card;
pub mod keyboard;
mod row;

use std::io::{self, Write};

use anstream::stdout;
use anstyle::{AnsiColor, Style};
use countersign_core::text::one_line;
use countersign_core::{Action, Json, State};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const RED: Style = AnsiColor::Red.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const CYAN: Style = AnsiColor::Cyan.on_default();

pub const ASK_REASON: &str = "Why not? The agent will hear it:";

pub fn question(question: &str, scripted_answer: Option<&str>) -> io::Result<()> {
    let mut out = stdout();
    write!(out, "{BOLD}{question}{BOLD:#} ")?;
    if let Some(answer) = scripted_answer {
        writeln!(out, "{answer} {DIM}(scripted){DIM:#}")?;
    }
    out.flush()
}

pub fn outcome(Action { state, result, .. }: &Action) -> io::Result<()> {
    let style = if matches!(state, State::Applied | State::Approved) { GREEN } else { YELLOW };
    writeln!(stdout(), "  Outcome: {style}{state}{style:#}")?;
    let output = result.as_ref().and_then(|result| result.get("stdout")).and_then(Json::as_str);
    let mut lines = output.unwrap_or_default().lines();
    lines.try_for_each(|line| writeln!(stdout(), "  {DIM}│{DIM:#} {}", one_line(line)))
}
