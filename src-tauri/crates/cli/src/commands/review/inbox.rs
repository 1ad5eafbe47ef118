//! The list of what waits, kept up to date while the operator is asked something.
//!
//! An action keeps its number for the whole run, and nothing opens by itself, so what is typed
//! never meets another action than the one it was meant for.

use std::collections::HashMap;
use std::io::{self, Write};
use std::time::Duration;

use anstream::stdout;
use countersign_client::operator::Operator;
use countersign_core::api::ActionPage;
use countersign_core::text::{clip, one_line};
use countersign_core::{Action, State};

use super::Key;
use crate::terminal::keyboard::Keyboard;
use crate::terminal::{self, BOLD, CYAN, DIM, YELLOW, card};

const POLL: Duration = Duration::from_secs(1);
const MAX_TITLE_CHARS: usize = 100;
const ASK_WHICH: &str = "A number, Enter for the next, [l]ist or [q]uit:";

pub struct Inbox {
    pub(super) key: Key,
    pub(super) operator: Operator,
    pub(super) keyboard: Keyboard,
    /// The oldest page of what waits.
    waiting: Vec<Action>,
    has_more: bool,
    numbers: HashMap<String, usize>,
    is_offline: bool,
}

pub(super) enum Heard {
    Line(String),
    /// The open action no longer waits.
    Gone,
    End,
}

impl Inbox {
    pub(super) fn new(key: Key, operator: Operator) -> Self {
        Self {
            key,
            operator,
            keyboard: Keyboard::default(),
            waiting: Vec::new(),
            has_more: false,
            numbers: HashMap::new(),
            is_offline: false,
        }
    }

    pub async fn run(mut self) -> anyhow::Result<()> {
        self.take(self.operator.list(&[State::Staged], None).await?);
        self.list()?;
        loop {
            let Heard::Line(line) = self.ask(ASK_WHICH, None).await? else { return Ok(()) };
            let chosen = match line.to_lowercase().as_str() {
                "q" | "quit" => return Ok(()),
                "l" | "list" => {
                    self.list()?;
                    continue;
                }
                "" => self.waiting.iter().find(|action| self.may_approve(action)),
                number => self.waiting.iter().find(|it| number.parse() == Ok(self.numbers[&it.id])),
            };
            match chosen.cloned() {
                Some(action) => {
                    self.open(&action).await?;
                    self.update(self.operator.list(&[State::Staged], None).await)?;
                    self.list()?;
                }
                None if line.is_empty() => say("Nothing waits for your approval.")?,
                None => say("That is not the number of anything that waits.")?,
            }
        }
    }

    pub(super) fn may_approve(&self, action: &Action) -> bool {
        let name = &self.key.paired.operator;
        action.approvals.as_ref().is_none_or(|approvals| approvals.may_approve(name).is_ok())
    }

    /// Follows the gate until a line is typed. News is held back while an action is `open`.
    pub(super) async fn ask(
        &mut self,
        question: &str,
        open: Option<&str>,
    ) -> anyhow::Result<Heard> {
        terminal::question(question, None)?;
        loop {
            let looked = async {
                tokio::time::sleep(POLL).await;
                self.operator.list(&[State::Staged], None).await
            };
            let page = tokio::select! {
                line = self.keyboard.line() => return Ok(line?.map_or(Heard::End, Heard::Line)),
                page = looked => page,
            };
            let news = self.update(page)?;
            if let Some(open) = open {
                if !self.waiting.iter().any(|action| action.id == open) {
                    return Ok(Heard::Gone);
                }
            } else if !news.is_empty() {
                writeln!(stdout(), "\n{}", news.join("\n"))?;
                terminal::question(question, None)?;
            }
        }
    }

    /// Gives a line for each change. An outage is waited out, and a refusal ends the review.
    fn update(
        &mut self,
        page: countersign_client::Result<ActionPage>,
    ) -> anyhow::Result<Vec<String>> {
        let was_offline = std::mem::replace(&mut self.is_offline, page.is_err());
        let mut news = Vec::new();
        match page {
            Ok(page) => {
                news.extend(was_offline.then(|| "The gate is back.".to_owned()));
                news.extend(self.take(page));
            }
            Err(error) if error.is_outage() => news.extend((!was_offline).then(offline)),
            Err(error) => return Err(error.into()),
        }
        Ok(news)
    }

    fn take(&mut self, ActionPage { actions, next, .. }: ActionPage) -> Vec<String> {
        for action in &actions {
            let next_number = self.numbers.len() + 1;
            self.numbers.entry(action.id.clone()).or_insert(next_number);
        }
        let before = std::mem::replace(&mut self.waiting, actions);
        self.has_more = next.is_some();
        let gone = before.iter().filter(|old| !self.waiting.iter().any(|it| it.id == old.id));
        let gone =
            gone.map(|it| format!("{DIM}{:>4}  no longer waits{DIM:#}", self.numbers[&it.id]));
        let changed = self.waiting.iter().filter(|action| {
            !before.iter().any(|old| old.id == action.id && old.approvals == action.approvals)
        });
        gone.chain(changed.map(|action| self.row(action))).collect()
    }

    fn list(&self) -> io::Result<()> {
        let count = self.waiting.len();
        let summary = match (count, self.has_more) {
            (0, _) => "Nothing waits".to_owned(),
            (_, false) => format!("{count} waiting"),
            (_, true) => format!("The oldest {count} of more that wait"),
        };
        let mut out = stdout().lock();
        writeln!(out, "\n{BOLD}{summary} at {}{BOLD:#}", one_line(&self.key.paired.name))?;
        self.waiting.iter().try_for_each(|action| writeln!(out, "{}", self.row(action)))?;
        if self.is_offline {
            writeln!(out, "{}", offline())?;
        }
        Ok(())
    }

    fn row(&self, action: &Action) -> String {
        let title = one_line(&clip(&card::title(&action.headline), MAX_TITLE_CHARS));
        let flagged = if action.flags.is_empty() { "" } else { "  flagged" };
        let tally = action.approvals.as_ref().map(|it| format!("  {}", one_line(&it.in_words())));
        format!(
            "{:>4}  {CYAN}{}{CYAN:#}  {title}{YELLOW}{flagged}{YELLOW:#}{DIM}{}{DIM:#}",
            self.numbers[&action.id],
            one_line(&action.agent),
            tally.unwrap_or_default()
        )
    }
}

fn offline() -> String {
    format!("{YELLOW}The gate cannot be reached, so the list may be out of date.{YELLOW:#}")
}

/// For text that may quote a gate or an agent.
pub(super) fn say(message: &str) -> io::Result<()> {
    writeln!(stdout(), "  {YELLOW}{}{YELLOW:#}", one_line(message))
}
