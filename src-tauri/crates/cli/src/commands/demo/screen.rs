//! How the demo looks in a terminal. Colour is dropped where it is not wanted.

use std::io::{self, Write};
use std::path::Path;

use anstream::stdout;
use anstyle::{AnsiColor, Style};
use countersign_core::api::Detail;
use countersign_core::audit::Verified;
use countersign_core::canonical::FileTarget;
use countersign_core::policy::Ruling;
use countersign_core::text::one_line;
use countersign_core::{Action, Digest, Flag, Json, State};
use countersign_demo::{Chapter, GUIDE, Remark};
use countersign_preview::{Document, Line, Tone};

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const GREEN: Style = AnsiColor::Green.on_default();
const RED: Style = AnsiColor::Red.on_default();
const YELLOW: Style = AnsiColor::Yellow.on_default();
const CYAN: Style = AnsiColor::Cyan.on_default();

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

pub fn card(detail: &Detail, document: &Document, waiting: u64) -> io::Result<()> {
    let Action { headline, note, agent, kind, flags, ruling, .. } = &detail.action;
    let described = detail.canonical.read().is_ok_and(|it| it.described().is_some());
    let basis = if described || kind.starts_with("file.") {
        "Checked against the target"
    } else {
        "Request only"
    };
    let subject = match headline.subject.split_once('↵') {
        Some((first_line, _)) => format!("{first_line} …"),
        None => headline.subject.clone(),
    };
    let mut out = stdout().lock();
    writeln!(
        out,
        "\n┌ {BOLD}{} {subject}{BOLD:#}\n│ {DIM}{agent} · {basis} · {waiting} waiting{DIM:#}",
        headline.verb
    )?;
    if let Some(Ruling { reason, .. }) = ruling {
        writeln!(out, "│ {DIM}Why it asks:{DIM:#} {}", one_line(reason))?;
    }
    for flag in flags {
        writeln!(out, "│ {YELLOW}{}{YELLOW:#}", warning(*flag))?;
        for passage in detail.flagged.iter().filter(|_| *flag == Flag::FlaggedText) {
            let (source, excerpt) = (one_line(&passage.source), one_line(&passage.excerpt));
            writeln!(out, "│   {DIM}{} in {source}:{DIM:#} {excerpt}", passage.family)?;
        }
    }
    writeln!(out, "│")?;
    let lines = document.lines();
    for run in lines.chunk_by(|above, line| above == line && line.text.trim().is_empty()) {
        if run.len() > 1 {
            writeln!(out, "│ {YELLOW}⟨{} blank lines⟩{YELLOW:#}", run.len())?;
            continue;
        }
        let Line { tone, text } = &run[0];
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
        let warning = "Its target has changed since this was staged. Approving will apply nothing.";
        writeln!(out, "│ {YELLOW}{warning}{YELLOW:#}")?;
    }
    writeln!(
        out,
        "└ {DIM}The agent claims:{DIM:#} {}",
        one_line(note.as_deref().unwrap_or("nothing"))
    )
}

fn warning(flag: Flag) -> &'static str {
    match flag {
        Flag::AlreadyHandled => "The same request was handled lately.",
        Flag::Overlap => "Another waiting action touches the same target.",
        Flag::HiddenCharacters => "It holds hidden or look-alike characters.",
        Flag::Unconfined => "It runs with all the rights of your account.",
        Flag::Unsandboxed => "It runs outside the sandbox of its agent.",
        Flag::ChangedTool => "Its tool is new or has changed.",
        Flag::FlaggedText => "Its agent had read text that looks like an attack:",
        Flag::LongCommand => "The command is longer than its first line.",
        Flag::Sensitive => "It touches credentials, or a file that is later run.",
        Flag::MisleadingMail => "It has invisible text, or a link that misleads.",
        Flag::NewRecipient => "It goes to someone who has had no mail from here before.",
    }
}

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
