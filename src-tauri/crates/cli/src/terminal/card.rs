//! An action as a card. What it says of the effect comes from the canonical bytes, hashed here.

use anstyle::Style;
use anyhow::ensure;
use countersign_core::api::Detail;
use countersign_core::interrupt::Interrupt;
use countersign_core::policy::Ruling;
use countersign_core::{Action, Digest, Flag, Headline};
use countersign_preview::flags::flags;
use countersign_preview::{Document, Line, Request, Tone};

use super::row::Row;
use super::{BOLD, DIM, GREEN, RED, YELLOW};

pub struct Card {
    /// Of the bytes that the rows were derived from.
    pub hash: Digest,
    /// False for an interrupt that takes another answer.
    pub takes_approval: bool,
    rows: Vec<Row>,
}

impl Card {
    /// `listed` is the hash under which it was listed. `aside` ends the line under the headline.
    pub fn derive(detail: &Detail, listed: Digest, aside: &str) -> anyhow::Result<Self> {
        let Detail { action, canonical, before, target_moved, .. } = detail;
        ensure!(canonical.hash() == listed, "what the gate sent does not match its hash");
        let proposal = canonical.read()?;
        let request = Request::parse(&proposal.kind, &proposal.args)?;
        let document = Document::of(&request, &proposal, before)?;
        let headline = request.headline(&proposal);
        let mut found = flags(&request, &proposal, &headline, before);
        found.retain(|flag| !action.flags.contains(flag));
        found.extend(&action.flags);

        let basis =
            if document.preview().checked { "Checked against the target" } else { "Request only" };
        let mut rows = vec![
            Row::new('┌').with(BOLD, &title(&headline)),
            row().with(DIM, &format!("{} · {basis} · {aside}", action.agent)),
        ];
        if let Some(Ruling { reason, .. }) = &action.ruling {
            rows.push(row().with(DIM, "Why it asks: ").with(Style::new(), reason));
        }
        for flag in found {
            rows.push(row().with(YELLOW, warning(flag)));
            for passage in detail.flagged.iter().filter(|_| flag == Flag::FlaggedText) {
                let lead = format!("  {} in {}: ", passage.family, passage.source);
                rows.push(row().with(DIM, &lead).with(Style::new(), &passage.excerpt));
            }
        }
        rows.push(row());
        rows.extend(preview(&document));
        rows.push(row());
        if *target_moved {
            let warning =
                "Its target has changed since this was staged. Approving will apply nothing.";
            rows.push(row().with(YELLOW, warning));
        }
        rows.extend(team(action));
        let note = action.note.as_deref().unwrap_or("nothing");
        rows.push(Row::new('└').with(DIM, "The agent claims: ").with(Style::new(), note));
        let takes_approval = proposal.interrupt().is_none_or(Interrupt::can_be_approved);
        Ok(Self { hash: canonical.hash(), takes_approval, rows })
    }

    pub fn lines(&self, columns: usize) -> Vec<String> {
        self.rows.iter().flat_map(|row| row.wrapped(columns)).collect()
    }
}

/// The headline's first line, and a sign if it has more.
pub fn title(Headline { verb, subject }: &Headline) -> String {
    match subject.split_once('↵') {
        Some((first_line, _)) => format!("{verb} {first_line} …"),
        None => format!("{verb} {subject}"),
    }
}

fn row() -> Row {
    Row::new('│')
}

fn preview(document: &Document) -> Vec<Row> {
    let draw = |run: &[Line]| match run {
        [Line { tone, text }] => {
            let style = match tone {
                Tone::Heading => DIM,
                Tone::Context => Style::new(),
                Tone::Added => GREEN,
                Tone::Removed => RED,
            };
            row().with_safe(style, text)
        }
        blank => row().with(YELLOW, &format!("⟨{} blank lines⟩", blank.len())),
    };
    let lines = document.lines();
    lines.chunk_by(|above, line| above == line && line.text.trim().is_empty()).map(draw).collect()
}

fn team(action: &Action) -> Vec<Row> {
    let mut rows = Vec::new();
    if let Some(editor) = &action.edited_by {
        rows.push(row().with(DIM, "Edited by: ").with(Style::new(), editor));
    }
    if let Some(approvals) = &action.approvals {
        rows.push(row().with(DIM, "Approvals: ").with(Style::new(), &approvals.in_words()));
        rows.extend(approvals.obstacle.iter().map(|why| row().with(YELLOW, why)));
    }
    rows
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
