//! A policy as it is typed. Only the text of the latest backtest can be saved, and only over the
//! policy that it was written to replace.

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard};

use countersign_core::api::{Problem, StageRequest};
use countersign_core::policy::replay::Backtest;
use countersign_core::policy::{Mistake, Mistakes, PRESETS, Policy, Ruling};
use countersign_core::{Digest, Json, Performer, text};
use countersign_gate::Gate;
use serde::Serialize;
use serde_json::json;
use tauri::State;
use ts_rs::TS;

use crate::desktop::Desktop;
use crate::problem::{Result, blocking, problem};

/// The digest of the text that was last backtested, and the text that it would replace.
#[derive(Default)]
pub struct Reviewed(Mutex<Option<(Digest, String)>>);

impl Reviewed {
    fn latest(&self) -> MutexGuard<'_, Option<(Digest, String)>> {
        self.0.lock().expect("no holder panics")
    }
}

#[derive(Serialize, TS)]
#[ts(export)]
pub struct DraftCheck {
    mistakes: Vec<Mistake>,
    preset: Option<&'static str>,
}

#[tauri::command]
pub async fn check_policy(desktop: State<'_, Desktop>, text: String) -> Result<DraftCheck> {
    let preset = preset_of(&text);
    let loaded = load(&desktop.session()?.gate, text).await?;
    Ok(DraftCheck { preset, mistakes: loaded.err().map(|found| found.0).unwrap_or_default() })
}

/// Changes what the text extends, and nothing else in it.
#[tauri::command]
pub fn choose_preset(mut text: String, preset: &str) -> String {
    if let Some(name) = top_level_value(&text, "extends") {
        text.replace_range(name, &format!(" {preset}"));
    } else if let Some(version) = top_level_value(&text, "version") {
        let rest = &text[version.end..];
        let line_end = version.end + rest.find(['\r', '\n']).unwrap_or(rest.len());
        text.insert_str(line_end, &format!("\nextends: {preset}"));
    } else {
        text = format!("version: 1\nextends: {preset}\n{}", text.trim_start_matches('\u{feff}'));
    }
    text
}

/// As if the agent were about to run the script itself, in the first workspace.
#[tauri::command]
pub async fn try_command(
    desktop: State<'_, Desktop>,
    text: String,
    agent: String,
    script: String,
) -> Result<Ruling> {
    let gate = &desktop.session()?.gate;
    let draft = load_sound(gate, text).await?;
    let cwd = gate.settings().workspaces.first().map(|folder| folder.display().to_string());
    let cwd = cwd.ok_or_else(|| problem("workspace", "add a workspace first"))?;
    let mut request =
        StageRequest::new("command.run", Json::of(&json!({ "script": script, "cwd": cwd })));
    request.performer = Some(Performer::Agent);
    request.runtime_decides = true;
    let ruling = gate.try_policy(draft, &agent, request).await?.ruling;
    Ok(Ruling { reason: text::one_line(&ruling.reason), ..ruling })
}

#[tauri::command]
pub async fn review_policy(
    desktop: State<'_, Desktop>,
    text: String,
    replaces: String,
) -> Result<Backtest> {
    let session = desktop.session()?;
    if session.gate.policy().text() != replaces {
        return Err(overtaken());
    }
    let digest = Digest::of(&text);
    let draft = load_sound(&session.gate, text).await?;
    let backtest = session.gate.backtest(draft).await?;
    *session.reviewed.latest() = Some((digest, replaces));
    Ok(backtest)
}

#[tauri::command]
pub async fn save_policy(desktop: State<'_, Desktop>, text: String) -> Result<()> {
    let session = desktop.session()?;
    let reviewed = session.reviewed.latest().clone();
    let (_, replaced) = reviewed
        .filter(|(digest, _)| *digest == Digest::of(&text))
        .ok_or_else(|| problem("not_shown", "this text has not been backtested"))?;
    let saved = session.gate.save_policy_over(&session.signer, text, Some(&replaced)).await?;
    saved.then_some(()).ok_or_else(overtaken)
}

/// Read from the text, so that a draft with mistakes has one too.
pub fn preset_of(text: &str) -> Option<&'static str> {
    let named = text[top_level_value(text, "extends")?].trim().trim_matches(['"', '\'']);
    PRESETS.iter().map(|preset| preset.name).find(|name| *name == named)
}

/// What follows `key:` on its line, short of any comment. A YAML library would drop the comments.
fn top_level_value(text: &str, key: &str) -> Option<Range<usize>> {
    let mut line_end = 0;
    text.split_inclusive('\n').find_map(|line| {
        line_end += line.len();
        let rest = line.trim_start_matches('\u{feff}').strip_prefix(key)?;
        let rest = rest.trim_start_matches(' ').strip_prefix(':')?;
        let value = rest.split_once(" #").map_or(rest, |(value, _)| value).trim_end();
        let start = line_end - rest.len();
        Some(start..start + value.len())
    })
}

fn overtaken() -> Problem {
    problem("policy_changed", "the policy in force changed after this draft was begun")
}

async fn load(gate: &Gate, text: String) -> Result<std::result::Result<Policy, Mistakes>> {
    let gate = gate.clone();
    blocking(move || Ok(gate.load_policy(&text))).await
}

async fn load_sound(gate: &Gate, text: String) -> Result<Arc<Policy>> {
    load(gate, text).await?.map(Arc::new).map_err(|mistakes| problem("policy", mistakes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn choosing_a_preset_keeps_the_rest_of_the_text() {
        for (before, after) in [
            ("extends: default  # mine\nrules: []\n", "extends: back-office  # mine\nrules: []\n"),
            (
                "\u{feff}extends: 'default'\r\nid: a\r\n",
                "\u{feff}extends: back-office\r\nid: a\r\n",
            ),
            ("version: 1\nextends:", "version: 1\nextends: back-office"),
            (
                "---\nversion: 1 # one\nvars:\n  extends: 2\n",
                "---\nversion: 1 # one\nextends: back-office\nvars:\n  extends: 2\n",
            ),
            ("", "version: 1\nextends: back-office\n"),
        ] {
            assert_eq!(choose_preset(before.into(), "back-office"), after);
            assert_eq!(preset_of(after), Some("back-office"));
        }
        assert_eq!(preset_of("extends: \"default\"\n"), Some("default"));
        assert_eq!(preset_of("# extends: default\nextends: other\n"), None);
    }
}
