//! What policy said about an action, made safe to show: a reason or a value may quote an agent.

use countersign_core::policy::{Cause, Considered, Effect, Ruling};
use countersign_core::text::{self, Piece};
use countersign_core::{Action, State};
use serde::Serialize;
use ts_rs::TS;

use crate::desktop::Desktop;
use crate::problem::Result;

const MAX_QUOTED_CHARS: usize = 600;

#[derive(Serialize, TS)]
#[ts(export)]
pub struct Why {
    effect: Effect,
    cause: Cause,
    rule: Option<String>,
    /// The words of a rule, a guardrail or provenance. The window has its own for every other cause.
    reason: Option<Vec<Piece>>,
}

impl Why {
    pub fn of(action: &Action) -> Option<Self> {
        let Ruling { effect, rule, cause, reason } = action.ruling.as_ref()?;
        // A rule had allowed it, and by the time it came to run, policy would have asked.
        if action.state == State::Refused
            && action.decided_by.is_none()
            && by_rule(action).is_none()
        {
            return None;
        }
        let is_the_rules = matches!(
            cause,
            Cause::Rule | Cause::Error | Cause::OverAmount | Cause::Guardrail | Cause::Provenance
        );
        Some(Self {
            effect: *effect,
            cause: *cause,
            rule: rule.as_deref().map(text::one_line),
            reason: (is_the_rules && !reason.is_empty()).then(|| quote(reason)),
        })
    }

    pub fn allowed_by(rule: Option<&str>) -> Self {
        let cause = if rule.is_some() { Cause::Rule } else { Cause::Default };
        Self { effect: Effect::Allow, cause, rule: rule.map(text::one_line), reason: None }
    }
}

/// `Allow` or `Deny`, if policy had the last word on the action and not a person.
pub fn by_rule(action: &Action) -> Option<Effect> {
    let effect = action.ruling.as_ref()?.effect;
    matches!(effect, Effect::Allow | Effect::Deny).then_some(effect)
}

/// The action's reason, unless policy refused it: then [`Why`] gives that.
pub fn other_reason(action: &Action) -> Option<&str> {
    action.reason.as_deref().filter(|_| by_rule(action) != Some(Effect::Deny))
}

#[derive(Serialize, TS)]
#[ts(export)]
pub struct ConsideredRule {
    rule: String,
    effect: Effect,
    matched: bool,
    values: Vec<(String, Vec<Piece>)>,
    error: Option<Vec<Piece>>,
}

/// Those that failed or matched come first.
#[tauri::command]
pub async fn considered(
    desktop: tauri::State<'_, Desktop>,
    id: String,
) -> Result<Vec<ConsideredRule>> {
    let mut rules = desktop.session()?.gates.of(&id)?.considered(&id).await?;
    rules.sort_by_key(|rule| (rule.error.is_none(), !rule.matched));
    let show = |Considered { rule, effect, matched, values, error }| ConsideredRule {
        rule: text::one_line(&rule),
        effect,
        matched,
        values: values.iter().map(|(name, value)| (text::one_line(name), quote(value))).collect(),
        error: error.as_deref().map(quote),
    };
    Ok(rules.into_iter().map(show).collect())
}

/// On one line, so that nothing in it can pose as the next thing that the app says.
fn quote(words: &str) -> Vec<Piece> {
    text::reveal(&text::clip(words, MAX_QUOTED_CHARS).replace('\n', "↵"))
}
