//! A compiled rule or grant, and whether it holds for one part of an action.

use std::time::Duration;

use rust_decimal::Decimal;
use serde::Serialize;
use ts_rs::TS;

use super::expression::{Expression, Part, Thrown, View};
use super::kinds::Glob;
use super::{Case, Effect, Grant};
use crate::team::Requirement;
use crate::text;

const MAX_REASON_CHARS: usize = 600;

/// A rule as it was written.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct RuleInfo {
    pub id: String,
    pub effect: Effect,
    pub priority: i32,
    /// `["*"]` if it names none.
    pub actions: Vec<String>,
    pub when: Option<String>,
    pub reason: Option<String>,
    /// In the preset's text, if it is inherited.
    pub line: usize,
    pub inherited: bool,
}

pub(super) struct Rule {
    pub info: RuleInfo,
    pub globs: Vec<Glob>,
    pub when: Expression,
    pub reason: Vec<Piece>,
    pub ttl: Option<Duration>,
    pub limit: Option<Limit>,
    /// A rule that has one holds whatever the priorities, and no grant silences it.
    pub required: Option<Requirement>,
}

#[derive(PartialEq)]
pub(super) enum Piece {
    Text(String),
    Value(Box<Expression>),
}

#[derive(PartialEq)]
pub(super) struct Limit {
    pub max: Decimal,
    pub amount: Expression,
}

pub(super) type Outcome = Result<bool, Thrown>;

impl Rule {
    pub fn covers(&self, kind: &str) -> bool {
        self.globs.iter().any(|glob| glob.covers(kind))
    }

    /// A rule about commands is not even considered for a mail, nor stored with it.
    pub fn has_a_part_in(&self, Case { subject, .. }: &Case) -> bool {
        let reads = &self.when.reads;
        (!reads.command || subject.script.is_some()) && (!reads.file || !subject.files.is_empty())
    }

    /// Whether it can spare the operator a question.
    pub fn is_lenient(&self) -> bool {
        self.info.effect < Effect::RequireApproval
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        let in_reason = self.reason.iter().filter_map(|piece| match piece {
            Piece::Text(_) => None,
            Piece::Value(value) => Some(&**value),
        });
        in_reason.chain([&self.when]).chain(self.limit.as_ref().map(|limit| &limit.amount))
    }

    /// `whole` keeps an outcome that is the same for every part.
    pub fn holds(&self, view: &View, whole: &mut Option<Outcome>) -> Outcome {
        holds(&self.when, view, whole, self.is_lenient(), self.is_lenient())
    }

    pub fn rules_like(&self, other: &Self) -> bool {
        let key = |rule: &Self| (rule.info.effect, rule.info.priority, rule.ttl);
        self.info.id == other.info.id
            && key(self) == key(other)
            && self.required == other.required
            && (&self.globs, &self.when) == (&other.globs, &other.when)
            && (&self.reason, &self.limit) == (&other.reason, &other.limit)
    }

    /// Its own reason with the values filled in, if it has one.
    pub fn explain(&self, view: &View) -> Option<String> {
        let mut reason = String::new();
        for piece in &self.reason {
            match piece {
                Piece::Text(text) => reason.push_str(text),
                Piece::Value(value) => reason.push_str(&text::one_line(&value.show(view))),
            }
        }
        (!reason.is_empty()).then(|| text::clip(&reason, MAX_REASON_CHARS))
    }
}

/// If `wary`, it must also hold of the part alone.
fn holds(
    when: &Expression,
    view: &View,
    whole: &mut Option<Outcome>,
    lenient: bool,
    wary: bool,
) -> Outcome {
    let reads = &when.reads;
    let is_command = matches!(view.part, Part::Command(_));
    // `commands.all(...)` is true of an action that has no commands, such as any file write.
    let needs_command = reads.command || wary && reads.commands;
    if needs_command && !is_command || reads.file && !matches!(view.part, Part::File(_)) {
        return Ok(false);
    }
    let held = match reads.part() {
        true => when.test(view, false, lenient)?,
        false => whole.get_or_insert_with(|| when.test(view, false, lenient)).clone()?,
    };
    let has_neighbours = is_command || view.scene.case.subject.files.len() > 1;
    let must_hold_alone = wary && reads.wide && has_neighbours;
    Ok(held && (!must_hold_alone || when.test(view, true, lenient).unwrap_or(false)))
}

pub(super) struct Granted {
    pub grant: Grant,
    pub when: Expression,
}

impl Granted {
    pub fn applies_to(&self, case: &Case) -> bool {
        let Self { grant, .. } = self;
        grant.agent == case.agent
            && grant.kind == case.subject.kind
            && (grant.session.is_none() || grant.session == case.session)
            && !grant.has_ended(case.now)
    }

    /// A grant pins a whole script through `args`, so only `commands` is also tried part by part.
    pub fn holds(&self, view: &View, whole: &mut Option<Outcome>) -> Outcome {
        holds(&self.when, view, whole, true, self.when.reads.commands)
    }
}
