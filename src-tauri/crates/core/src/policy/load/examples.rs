//! Checks that a rule matches the examples that it should, and no others.

use serde_json::json;

use super::yaml::{Node, Reader};
use crate::policy::rule::Rule;
use crate::policy::{Policy, Trial};
use crate::{Json, Time, text};

/// Where an example runs, unless it says.
const FOLDER: &str = "/home/me/project";
/// A Monday, 12:00 UTC, for an example that states no time.
const NOW_MILLIS: i64 = 1_767_614_400_000;

pub fn check(reader: &mut Reader, node: &Node, rule: &Rule, policy: &Policy) {
    let fields = reader.fields(node, "`examples`", &["match", "not_match"]).unwrap_or_default();
    for (key, wanted) in [("match", true), ("not_match", false)] {
        for example in fields.get(key).map_or(&[][..], |node| reader.list(node, key)) {
            let json = reader.json(example);
            let fault = match matches(&json, rule, policy) {
                Ok(matched) if matched == wanted => continue,
                Ok(true) => "matches, and should not".to_owned(),
                Ok(false) => "does not match, and should".to_owned(),
                Err(cause) => format!("fails: {cause}"),
            };
            let shown = text::clip(&json.to_string(), 120);
            reader.refuse::<()>(example, format!("the example {shown} {fault}"));
        }
    }
}

/// A rule that asks or denies matches by any part; one that allows or passes needs them all.
fn matches(example: &Json, rule: &Rule, policy: &Policy) -> Result<bool, String> {
    let trial = match example {
        Json::String(text) => shorthand(text, rule)?.decode::<Trial>(),
        request => request.decode(),
    };
    let trial = trial.map_err(|error| error.to_string())?;
    if !rule.covers(&trial.kind) {
        return Ok(false);
    }
    let subject = trial.subject(FOLDER)?;
    let (case, usage) = trial.case(subject, policy, Time::from_millis(NOW_MILLIS))?;
    let scene = policy.scene(&case, &usage);
    let mut whole = None;
    let held: Result<Vec<_>, _> =
        scene.parts().map(|part| rule.holds(&scene.view(part), &mut whole)).collect();
    let held = held.map_err(|thrown| thrown.to_string())?;
    Ok(match rule.is_lenient() {
        true => !held.contains(&false) && !scene.is_opaque(),
        false => held.contains(&true),
    })
}

fn shorthand(text: &str, rule: &Rule) -> Result<Json, String> {
    let request = if rule.covers("command.run") && !rule.when.reads.file {
        json!({"kind": "command.run", "args": {"script": text}})
    } else if rule.covers("file.write") {
        json!({"kind": "file.write", "args": {"path": text, "content": ""}})
    } else if rule.covers("file.delete") {
        json!({"kind": "file.delete", "args": {"path": text}})
    } else {
        return Err("for this rule's kinds, an example is a map of `kind` and `args`".into());
    };
    Ok(Json::of(&request))
}
