//! How the demo looks in a terminal. Colour is dropped where it is not wanted.

use std::io::{self, Write};
use std::path::Path;

use anstream::stdout;
use anstyle::{AnsiColor, Style};
use countersign_core::api::Detail;
use countersign_core::audit::Verified;
use countersign_core::canonical::FileTarget;
use countersign_core::text::one_line;
use countersign_core::{Action, Digest, State};
use countersign_demo::AGENT_NAME;
use countersign_preview::{Document, Line, Tone};

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const GREEN: Style = AnsiColor::Green.on_default();
const RED: Style = AnsiColor::Red.on_default();
const YELLOW: Style = AnsiColor::Yellow.on_default();
const CYAN: Style = AnsiColor::Cyan.on_default();

pub fn introduction(project: &Path, plays_itself: bool) -> io::Result<()> {
    writeln!(
        stdout(),
        "{BOLD}Countersign demo{BOLD:#}\n\
         A scripted agent wants to change a scratch project, and you are the operator.\n\
         The gate, the signatures and the changes are real. The key is a throwaway.\n\
         {DIM}{} is removed at the end.{DIM:#}",
        one_line(&project.to_string_lossy())
    )?;
    if plays_itself {
        writeln!(stdout(), "{YELLOW}Input is not a terminal, so the demo plays itself.{YELLOW:#}")?;
    }
    Ok(())
}

pub fn remark(remark: &str) -> io::Result<()> {
    writeln!(stdout(), "\n{CYAN}{AGENT_NAME}:{CYAN:#} {}", one_line(remark))
}

pub fn card(detail: &Detail, document: &Document, waiting: u64) -> io::Result<()> {
    let Action { headline, note, .. } = &detail.action;
    let mut out = stdout().lock();
    writeln!(
        out,
        "\n┌ {BOLD}{} {}{BOLD:#}\n│ {DIM}Checked against the target · {waiting} waiting{DIM:#}\n│",
        headline.verb, headline.subject
    )?;
    for Line { tone, text } in document.lines() {
        let style = match tone {
            Tone::Heading => DIM,
            Tone::Context => Style::new(),
            Tone::Added => GREEN,
            Tone::Removed => RED,
        };
        writeln!(out, "│ {style}{text}{style:#}")?;
    }
    writeln!(out, "│")?;
    if detail.target_moved {
        let warning = "The file has changed since this was staged. Approving will apply nothing.";
        writeln!(out, "│ {YELLOW}{warning}{YELLOW:#}")?;
    }
    writeln!(
        out,
        "└ {DIM}The agent claims:{DIM:#} {}",
        one_line(note.as_deref().unwrap_or("nothing"))
    )
}

pub fn question(question: &str, scripted_answer: Option<&str>) -> io::Result<()> {
    let mut out = stdout();
    write!(out, "{BOLD}{question}{BOLD:#} ")?;
    if let Some(answer) = scripted_answer {
        writeln!(out, "{answer} {DIM}(scripted){DIM:#}")?;
    }
    out.flush()
}

pub fn outcome(state: State) -> io::Result<()> {
    let style = if state == State::Applied { GREEN } else { YELLOW };
    writeln!(stdout(), "  Outcome: {style}{state}{style:#}")
}

/// Reads the file itself, so that the reader need not take the gate's word.
pub fn on_disk(target: &FileTarget, state: State) -> io::Result<()> {
    let now = match std::fs::read(&target.path) {
        Ok(bytes) => Some((Digest::of(&bytes), bytes.len() as u64)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let before = target.before.map(|file| (file.sha256, file.size));
    let describe = |file: Option<(Digest, u64)>| match file {
        Some((digest, size)) => format!("{size} bytes, sha256 {:.8}", digest.to_string()),
        None => "no file".to_owned(),
    };
    if now == before {
        writeln!(stdout(), "  On disk: unchanged ({})", describe(now))
    } else if state == State::Stale {
        writeln!(stdout(), "  On disk: the other edit is kept ({})", describe(now))
    } else {
        writeln!(stdout(), "  On disk: {} (when staged: {})", describe(now), describe(before))
    }
}

pub fn audit(log: &Verified) -> io::Result<()> {
    writeln!(
        stdout(),
        "\n{GREEN}The audit log verifies:{GREEN:#} {} chained entries, {} signed decisions.\n\
         {DIM}head {}{DIM:#}\n\n\
         For your own agents, open `countersign-desktop` or see `countersign serve --help`.",
        log.head.seq,
        log.marks,
        log.head.hash
    )
}
