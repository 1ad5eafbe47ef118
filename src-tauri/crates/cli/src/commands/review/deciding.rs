//! One action: shown a screen at a time, and open to approval only once all of it has been.

use std::io::{self, Write};

use anstream::stdout;
use countersign_client::Error;
use countersign_client::operator::Operator;
use countersign_core::mark::{self, Decision, MAX_REASON_CHARS};
use countersign_core::{Action, Digest, State};
use terminal_size::{Height, Width, terminal_size};

use super::inbox::{Heard, Inbox, say};
use crate::terminal::card::Card;
use crate::terminal::{self, ASK_REASON};

const ASK_DECISION: &str = "[a]pprove, [d]iscard or [b]ack:";
const ASK_WITHOUT_APPROVAL: &str = "[d]iscard or [b]ack:";
/// For a terminal that does not say.
const USUAL_SIZE: (Width, Height) = (Width(80), Height(24));
/// For the question under a screenful.
const SPARE_ROWS: usize = 3;

enum Choice {
    Approve,
    Discard(String),
    Back,
    /// It was decided elsewhere meanwhile.
    Gone,
}

impl Inbox {
    pub(super) async fn open(&mut self, listed: &Action) -> anyhow::Result<()> {
        let id = &listed.id;
        let (action, card) = match self.operator.detail(id).await {
            Ok(detail) if detail.action.state != State::Staged => {
                return Ok(ended(&detail.action)?);
            }
            Ok(detail) => (detail.action.clone(), Card::derive(&detail, listed.hash, id)),
            Err(error) if error.is_outage() => return Ok(say(&error.to_string())?),
            Err(error) => (listed.clone(), Err(error.into())),
        };
        let (hash, choice) = match card {
            Ok(card) => {
                let approvable = card.takes_approval && self.may_approve(&action);
                (card.hash, self.show(id, &card, approvable).await?)
            }
            Err(error) => {
                say(&format!("It has no preview that can be trusted: {error:#}."))?;
                (listed.hash, self.choose(id, false).await?)
            }
        };
        match choice {
            Choice::Approve if action.needs_passphrase() => match self.key.unlock().await {
                Ok(fresh) => self.send(&fresh.passphrase_typed(), id, hash, None).await?,
                Err(error) => say(&format!("Nothing was approved: {error:#}."))?,
            },
            Choice::Approve => self.send(&self.operator, id, hash, None).await?,
            Choice::Discard(reason) => self.send(&self.operator, id, hash, Some(&reason)).await?,
            Choice::Back => {}
            Choice::Gone => {
                writeln!(stdout())?;
                self.find_out(id).await?;
            }
        }
        Ok(())
    }

    async fn show(&mut self, id: &str, card: &Card, approvable: bool) -> anyhow::Result<Choice> {
        let (Width(columns), Height(rows)) = terminal_size().unwrap_or(USUAL_SIZE);
        let lines = card.lines(columns.into());
        let screenful = usize::from(rows).saturating_sub(SPARE_ROWS).max(1);
        let (mut unseen, mut count) = (&lines[..], screenful);
        writeln!(stdout())?;
        loop {
            let (shown, rest) = unseen.split_at(count.min(unseen.len()));
            shown.iter().try_for_each(|line| writeln!(stdout(), "{line}"))?;
            unseen = rest;
            if unseen.is_empty() {
                return self.choose(id, approvable).await;
            }
            let left = unseen.len();
            let question =
                format!("{left} more lines. Enter for more, [r]est, [d]iscard or [b]ack:");
            count = match self.ask(&question, Some(id)).await? {
                Heard::Line(line) if line.is_empty() => screenful,
                Heard::Line(line) if line.eq_ignore_ascii_case("r") => left,
                other => match self.decline(id, other).await? {
                    Some(choice) => return Ok(choice),
                    None => 0,
                },
            };
        }
    }

    async fn choose(&mut self, id: &str, approvable: bool) -> anyhow::Result<Choice> {
        self.keyboard.forget_type_ahead().await?;
        let question = if approvable { ASK_DECISION } else { ASK_WITHOUT_APPROVAL };
        loop {
            let heard = self.ask(question, Some(id)).await?;
            if approvable && matches!(&heard, Heard::Line(line) if line.eq_ignore_ascii_case("a")) {
                return Ok(Choice::Approve);
            } else if let Some(choice) = self.decline(id, heard).await? {
                return Ok(choice);
            }
        }
    }

    /// The answers that every question about an action takes. `None` for any other.
    async fn decline(&mut self, id: &str, heard: Heard) -> anyhow::Result<Option<Choice>> {
        let line = match heard {
            Heard::Line(line) => line.to_lowercase(),
            Heard::Gone => return Ok(Some(Choice::Gone)),
            Heard::End => return Ok(Some(Choice::Back)),
        };
        if line != "d" {
            return Ok(matches!(&*line, "b" | "q").then_some(Choice::Back));
        }
        loop {
            return Ok(Some(match self.ask(ASK_REASON, Some(id)).await? {
                Heard::Line(reason) if reason.chars().count() > MAX_REASON_CHARS => {
                    say(&format!("A reason has at most {MAX_REASON_CHARS} characters."))?;
                    continue;
                }
                Heard::Line(reason) => Choice::Discard(reason),
                Heard::Gone => Choice::Gone,
                Heard::End => Choice::Back,
            }));
        }
    }

    /// Approves, or with a reason, which may be empty, discards. A mark is never sent again.
    async fn send(
        &self,
        signer: &Operator,
        id: &str,
        hash: Digest,
        discard: Option<&str>,
    ) -> io::Result<()> {
        let decision = if discard.is_some() { Decision::Discard } else { Decision::Approve };
        let mark = signer.mark(id, hash, decision, discard);
        let jti = mark::unverified_claims(&mark).map_err(io::Error::other)?.jti;
        match signer.offer(id, mark).await {
            Ok(reply) => ended(&reply.action),
            Err(error @ Error::Unreachable { .. }) => say(&format!("Nothing was sent: {error}.")),
            Err(error) if error.may_have_counted() => {
                say(&format!("The answer was lost: {error}."))?;
                // Left alone, the mark could land after this has said that the action waits.
                match signer.void(id, &jti).await {
                    Ok(_) => self.find_out(id).await,
                    Err(error) => not_known(&error),
                }
            }
            Err(error) => say(&format!("The gate refused: {error}.")),
        }
    }

    async fn find_out(&self, id: &str) -> io::Result<()> {
        match self.operator.detail(id).await {
            Ok(detail) => ended(&detail.action),
            Err(error) => not_known(&error),
        }
    }
}

fn not_known(error: &Error) -> io::Result<()> {
    say(&format!("What became of it is not known: {error}."))
}

fn ended(action: &Action) -> io::Result<()> {
    if action.state == State::Staged {
        let tally = action.approvals.as_ref().map(|it| format!(": {}", it.in_words()));
        return say(&format!("It still waits{}.", tally.unwrap_or_default()));
    }
    terminal::outcome(action)?;
    action.decided_by.iter().try_for_each(|name| say(&format!("Decided by {name}.")))?;
    action.reason.iter().try_for_each(|reason| say(reason))
}
