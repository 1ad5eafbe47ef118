//! Settings, policies and eval cases, and the scripts that rules read.

use std::fs;
use std::sync::LazyLock;

use countersign_core::Json;
use countersign_core::policy::{Case, PRESETS, Policy, Subject, Trial, Usage, propose};
use countersign_core::shell::{MAX_COMMANDS, Outline, Script};
use countersign_gate::Settings;
use jiff::tz::TimeZone;

use crate::{assert_printable, json, now, scratch, texts};

pub static DEFAULT: LazyLock<Policy> = LazyLock::new(|| load(PRESETS[0].text).unwrap());

/// A refusal names its cause, in text that is safe to print.
fn load(text: &str) -> Option<Policy> {
    let loaded = Policy::load(text, &TimeZone::UTC).inspect_err(|mistakes| {
        assert!(!mistakes.0.is_empty());
        assert_printable(&mistakes.to_string());
    });
    loaded.ok()
}

fn one_rule(effect: &str, when: &str) -> String {
    let rule = serde_json::json!({"id": "it", "effect": effect, "when": when});
    format!("rules: [{rule}]")
}

pub fn case(subject: Subject) -> Case {
    Case {
        subject,
        agent: "agent".into(),
        session: None,
        findings: Vec::new(),
        runtime_decides: true,
        restraint: None,
        now: now(),
    }
}

/// Ruling with and without the reasons comes to the same.
fn judge(policy: &Policy, request: &str) -> Option<()> {
    let trial: Trial = json(request)?.decode().ok()?;
    let subject = trial.subject("/project").ok()?;
    let (case, usage) = trial.case(subject, policy, now()).ok()?;
    let (explained, ruling) = (policy.decide(&case, &usage).ruling, policy.rule_on(&case, &usage));
    assert_eq!((explained.effect, explained.rule), (ruling.effect, ruling.rule));
    policy.daily_cap(&case, &usage);
    Some(())
}

/// A policy file, then an action.
pub fn policy(input: &[u8]) -> Option<()> {
    let [text, request] = texts(input)?;
    judge(&load(text)?, request)
}

/// A rule's condition, then an action.
pub fn expression(input: &[u8]) -> Option<()> {
    let [when, request] = texts(input)?;
    judge(&load(&one_rule("deny", when))?, request)
}

/// The condition that "always allow" proposes for a script loads as a rule.
pub fn shell(input: &[u8]) -> Option<()> {
    let [text] = texts(input)?;
    assert!(Script::of_text(text, "/project").commands.len() <= MAX_COMMANDS);
    Outline::of_text(text);
    let argv: Vec<_> = text.split(' ').map(str::to_owned).collect();
    Script::of_argv(&argv, "/project");
    Outline::of_argv(&argv);

    let request = serde_json::json!({"kind": "command.run", "args": {"script": text}});
    let subject = Json::of(&request).decode::<Trial>().unwrap().subject("/project").unwrap();
    if let Ok(when) = propose::condition(&subject) {
        assert!(load(&one_rule("allow", &when)).is_some(), "{when} does not load");
    }
    DEFAULT.decide(&case(subject), &Usage::default());
    Some(())
}

/// Settings are the same once written and read again, which is how the desktop signs them.
pub fn settings(input: &[u8]) -> Option<()> {
    let [text] = texts(input)?;
    let settings = Settings::from_yaml(text).ok()?;
    assert_eq!(Settings::from_yaml(&settings.to_yaml()), Ok(settings));
    Some(())
}

pub fn eval_case(input: &[u8]) -> Option<()> {
    let (_folder, path) = scratch();
    fs::write(path.join("cases.yaml"), input).unwrap();
    assert!(!countersign_demo::evals::from_folder(&path).ok()?.is_empty());
    Some(())
}
