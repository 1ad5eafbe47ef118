//! The engine through its public face: text in, rulings out.

mod deciding;
mod grants;
mod loading;
mod properties;
mod spellings;
mod values;

use jiff::tz::TimeZone;
use serde_json::{Value, json};

use super::*;
use crate::{Json, Time};

#[track_caller]
fn load(text: &str) -> Policy {
    Policy::load(text, &TimeZone::UTC).unwrap_or_else(|mistakes| panic!("{mistakes}\nin\n{text}"))
}

/// One rule, on the second line.
fn rule(effect: &str, when: &str) -> String {
    format!("rules:\n- {{id: it, effect: {effect}, when: {}}}\n", json!(when))
}

/// `request` is JSON, as a value or as text.
fn case(policy: &Policy, request: impl ToString) -> (Case, Usage) {
    let trial: Trial = Json::parse(request.to_string().as_bytes()).unwrap().decode().unwrap();
    let subject = trial.subject("/project").unwrap();
    trial.case(subject, policy, Time::from_millis(0)).unwrap()
}

fn decide(policy: &Policy, request: impl ToString) -> Decision {
    let (case, usage) = case(policy, request);
    policy.decide(&case, &usage)
}

/// Effect, cause and rule, as one line.
fn outline(Ruling { effect, cause, rule, .. }: &Ruling) -> String {
    format!("{effect} {cause} {}", rule.as_deref().unwrap_or("-"))
}

fn ruled(policy: &Policy, request: impl ToString) -> String {
    outline(&decide(policy, request).ruling)
}

fn script(text: &str) -> Value {
    json!({"kind": "command.run", "args": {"script": text}})
}

fn patch(paths: &[impl serde::Serialize]) -> Value {
    json!({"kind": "file.patch", "facts": {"paths": paths}})
}

fn order(total: &str, today: &str) -> Value {
    let cart = json!({"total": total, "currency": "eur", "categories": ["paper"]});
    json!({"kind": "shop.checkout", "facts": {"cart": cart}, "spend": {"today": today}})
}
