//! "Always allow this": the narrowest grant that lets an action and its repeats go ahead.

mod literal;

use std::collections::BTreeSet;
use std::time::Duration;

use super::replay::Span;
use super::{Case, Decision, Effect, Grant, Policy, Subject, UNSANDBOXED, Usage};
use crate::Json;
use crate::backend::RESERVED_NAMES;
use crate::shell::Script;

const HOUR: Duration = Duration::from_secs(60 * 60);
/// Nobody would read a longer condition before agreeing to it.
const MAX_CHARS: usize = 2000;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum NoGrant {
    #[error("part of this command could not be understood, so no rule can allow it")]
    Opaque,
    #[error(
        "this command takes a value from a variable or another command, so the same words could do \
         something else next time"
    )]
    Dynamic,
    #[error(
        "the same input can order a different cart next time; to let small orders go ahead, write \
         a rule for this kind with an amount, such as \
         `cart.total <= 50 && spend.today_with_cart <= 200`"
    )]
    Order,
    #[error(
        "each repeat would pay out again; to let small refunds go ahead, write a rule for this \
         kind with an amount, such as \
         `double(facts.amount) <= 20 && recent('*.refund', '24h') < 5`"
    )]
    Refund,
    #[error("this is too long to spell out in a rule that a person would read")]
    TooLong,
    #[error("it holds a number with more digits than a rule can compare")]
    Inexact,
    #[error("the agent named no session; allow it for an hour or for good")]
    NoSession,
    #[error("the policy already lets this go ahead unasked")]
    Needless,
    #[error("the policy refuses this, and a grant cannot overrule that: {0}")]
    Denied(String),
    #[error("a grant would not stop the question: {0}")]
    StillAsks(String),
    #[error("no rule can be written for this: {0}")]
    Unwritable(String),
}

/// The condition of a grant, which is equal for actions that count as the same thing:
///
/// | Kind | Fixed | Free |
/// |---|---|---|
/// | A command | The whole line and its folder | |
/// | Files | The paths | The content |
/// | Mail | The recipients | The message |
/// | HTTP | Endpoint, method and path | Headers and body |
/// | A tool | Every argument | |
/// | A backend's change | The input, each new value and any post | The values before |
pub fn condition(subject: &Subject) -> Result<String, NoGrant> {
    let Subject { kind, args, facts, files, script, .. } = subject;
    let is_backends = kind.split_once('.').is_some_and(|(name, _)| !RESERVED_NAMES.contains(&name));
    let mut when = match (kind.as_str(), script, &files[..]) {
        _ if is_backends => business_change(subject)?,
        (_, Some(script), _) => command(args, script)?,
        ("email.send", ..) => equal(facts, "facts", &["recipients"])?,
        ("http.request", ..) => equal(args, "args", &["endpoint", "method", "path"])?,
        (_, _, []) => format!("args == {}", exact(args)?),
        (_, _, [path]) => format!("file.path == {}", literal::string(path)),
        (_, _, paths) => {
            let paths: BTreeSet<_> = paths.iter().map(|path| literal::string(path)).collect();
            format!("file.path in [{}]", Vec::from_iter(paths).join(", "))
        }
    };
    if subject.is_unsandboxed() {
        when += &format!(" && has(args.{UNSANDBOXED})");
    }
    if when.chars().nth(MAX_CHARS).is_some() { Err(NoGrant::TooLong) } else { Ok(when) }
}

/// The line is fixed as a whole: apart from its neighbours, a part can mean something else, as
/// `rm -r dist` does without the `cd` before it.
fn command(args: &Json, script: &Script) -> Result<String, NoGrant> {
    if script.opaque {
        return Err(NoGrant::Opaque);
    }
    if script.commands.iter().any(|command| command.dynamic || command.input.contains(['$', '`'])) {
        return Err(NoGrant::Dynamic);
    }
    equal(args, "args", &["script", "cwd"])
}

/// An input can be relative ("10% off") or name something that changes (a category, a draft), so
/// what the backend says it will do is fixed too.
fn business_change(Subject { args, items, facts, .. }: &Subject) -> Result<String, NoGrant> {
    let states = |fact| facts.get(fact).is_some_and(|value| *value != Json::Null);
    if states("cart") {
        return Err(NoGrant::Order);
    }
    if states("amount") {
        return Err(NoGrant::Refund);
    }
    let outcome = |item: &Json| {
        let parts = ["target", "field", "after"].map(|key| item.get(key).cloned());
        Json::Array(parts.map(Option::unwrap_or_default).into())
    };
    let outcomes = match items {
        Json::Array(items) => items.iter().map(outcome).collect(),
        _ => Vec::new(),
    };
    let mut when = format!(
        "args == {} && items.map(item, [item.target, item.field, item.after]) == {}",
        exact(args)?,
        exact(&Json::Array(outcomes))?
    );
    if states("post") {
        when += &format!(" && {}", equal(facts, "facts", &["post"])?);
    }
    Ok(when)
}

fn exact(value: &Json) -> Result<String, NoGrant> {
    literal::json(value).ok_or(NoGrant::Inexact)
}

fn equal(object: &Json, name: &str, keys: &[&str]) -> Result<String, NoGrant> {
    let test = |key: &&str| {
        let value = exact(object.get(key).unwrap_or(&Json::Null))?;
        Ok(format!("{name}.{key} == {value}"))
    };
    Ok(keys.iter().map(test).collect::<Result<Vec<_>, _>>()?.join(" && "))
}

/// A grant that starts at the case's time, and that `policy` is seen to honour for the case.
pub fn grant(
    policy: &Policy,
    (case, usage): (&Case, &Usage),
    span: Span,
    id: String,
    about: String,
) -> Result<Grant, NoGrant> {
    let Decision { ruling, considered, .. } = policy.decide(case, usage);
    match ruling.effect {
        Effect::Allow | Effect::Pass => return Err(NoGrant::Needless),
        Effect::Deny => return Err(NoGrant::Denied(ruling.reason)),
        Effect::RequireApproval => {}
    }
    let asking = considered.into_iter();
    let asking = asking.filter(|rule| rule.matched && rule.effect == Effect::RequireApproval);
    let mut grant = Grant {
        id,
        agent: case.agent.clone(),
        kind: case.subject.kind.clone(),
        when: condition(&case.subject)?,
        instead_of: asking.map(|rule| rule.rule).collect(),
        session: match span {
            Span::Session => Some(case.session.clone().ok_or(NoGrant::NoSession)?),
            Span::Hour | Span::Always => None,
        },
        until: (span == Span::Hour).then(|| case.now.plus(HOUR)),
        granted_at: case.now,
        about,
    };
    let honoured = |grant: &Grant| {
        let granted = policy.with_grants(std::slice::from_ref(grant));
        let granted = granted.map_err(|mistakes| NoGrant::Unwritable(mistakes.to_string()))?;
        let ruling = granted.rule_on(case, usage);
        match ruling.effect {
            Effect::Allow | Effect::Pass => Ok(()),
            Effect::RequireApproval | Effect::Deny => Err(NoGrant::StillAsks(ruling.reason)),
        }
    };
    honoured(&grant)?;
    // A rule that a lenient one outranked did not ask, so it keeps its say.
    for rule in grant.instead_of.clone() {
        let mut narrower = grant.clone();
        narrower.instead_of.retain(|other| *other != rule);
        if honoured(&narrower).is_ok() {
            grant = narrower;
        }
    }
    Ok(grant)
}

#[cfg(test)]
mod tests;
