//! How the demo looks in a terminal.

use std::io::{self, Write};
use std::path::Path;

use anstream::stdout;
use countersign_core::audit::Verified;
use countersign_core::canonical::FileTarget;
use countersign_core::text::one_line;
use countersign_core::{Digest, State};
use countersign_demo::{Chapter, GUIDE, Remark};

use crate::terminal::card::Card;
use crate::terminal::{BOLD, CYAN, DIM, GREEN, YELLOW};

pub fn introduction(chapter: Chapter, project: &Path, plays_itself: bool) -> io::Result<()> {
    let setting = match chapter {
        Chapter::Store => {
            "Scripted agents run a small store, and you are the operator.\n\
             For files, commands and mail, run `countersign demo code`."
        }
        Chapter::Code => {
            "Two scripted agents work on a scratch project, and you are the operator.\n\
             Mail and requests go to sinks in this process, and no further."
        }
    };
    writeln!(
        stdout(),
        "{BOLD}Countersign demo{BOLD:#}\n{setting}\n\
         The gate, the signatures and the changes are real. The key is a throwaway.\n\
         {DIM}{} is removed at the end.{DIM:#}",
        one_line(&project.to_string_lossy())
    )?;
    if plays_itself {
        writeln!(stdout(), "{YELLOW}Input is not a terminal, so the demo plays itself.{YELLOW:#}")?;
    }
    Ok(())
}

pub fn remarks(turn: &[Remark]) -> io::Result<()> {
    writeln!(stdout())?;
    turn.iter().try_for_each(|Remark { speaker, text }| match *speaker {
        GUIDE => writeln!(stdout(), "\n{BOLD}{text}{BOLD:#}"),
        _ => writeln!(stdout(), "{CYAN}{speaker}:{CYAN:#} {}", one_line(text)),
    })
}

pub fn card(card: &Card) -> io::Result<()> {
    writeln!(stdout(), "\n{}", card.lines(usize::MAX).join("\n"))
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
