//! The rules screen: the rules and grants in force, and what the history says about them.

use std::collections::HashMap;

use countersign_client::system;
use countersign_core::policy::replay::{Fired, Overview, Suggestion};
use countersign_core::policy::{Effect, Grant, PRESETS, RuleInfo};
use countersign_core::text;
use countersign_preview::form::Typable;
use serde::Serialize;
use tauri::State;
use ts_rs::TS;

use super::policy_draft::preset_of;
use crate::desktop::Desktop;
use crate::problem::Result;
use crate::session::Setup;

#[derive(Serialize, TS)]
#[ts(export)]
pub struct RulesView {
    policy: Typable,
    /// Where the policy is mirrored.
    file: Option<String>,
    /// The preset that it extends.
    preset: Option<&'static str>,
    presets: Vec<&'static str>,
    default_effect: Effect,
    /// In the order in which they win.
    rules: Vec<RuleView>,
    /// Latest first.
    grants: Vec<GrantView>,
}

#[derive(Serialize, TS)]
#[ts(export)]
pub struct RuleView {
    rule: RuleInfo,
    fired: Option<Fired>,
}

#[derive(Serialize, TS)]
#[ts(export)]
pub struct GrantView {
    /// Its text is safe to show as it is.
    grant: Grant,
    fired: Option<Fired>,
}

#[tauri::command]
pub async fn rules(desktop: State<'_, Desktop>) -> Result<RulesView> {
    let gate = &desktop.session()?.gate;
    let counts = gate.rule_counts().await?;
    let mut fired: HashMap<_, _> = counts.into_iter().map(|it| (it.rule.clone(), it)).collect();
    let (policy, settings, now) = (gate.policy(), gate.settings(), system::now());

    let mut rules = policy.rules();
    rules.sort_by_key(|rule| std::cmp::Reverse((rule.priority, rule.effect)));
    let rules = rules.into_iter().map(|rule| RuleView { fired: fired.remove(&rule.id), rule });
    let rules = rules.collect();
    let grants = settings.grants.iter().rev().filter(|grant| !grant.has_ended(now));
    let grants =
        grants.map(|grant| GrantView { fired: fired.remove(&grant.id), grant: shown(grant) });
    Ok(RulesView {
        policy: Typable::new(policy.text().to_owned()),
        file: gate.policy_file().map(|path| path.display().to_string()),
        preset: preset_of(policy.text()),
        presets: PRESETS.iter().map(|preset| preset.name).collect(),
        default_effect: policy.default_effect(),
        rules,
        grants: grants.collect(),
    })
}

#[tauri::command]
pub async fn suggestions(desktop: State<'_, Desktop>) -> Result<Vec<Suggestion>> {
    Ok(desktop.session()?.gate.suggestions().await?)
}

#[tauri::command]
pub async fn overview(desktop: State<'_, Desktop>, days: u32) -> Result<Overview> {
    Ok(desktop.session()?.gate.overview(days).await?)
}

#[tauri::command]
pub async fn revoke_grant(desktop: State<'_, Desktop>, id: String) -> Result<Setup> {
    desktop.session()?.edit_settings(|settings| settings.grants.retain(|kept| kept.id != id)).await
}

/// A grant quotes the agent whose action it was made from.
fn shown(grant: &Grant) -> Grant {
    Grant {
        kind: text::one_line(&grant.kind),
        when: text::plain(&grant.when),
        session: grant.session.as_deref().map(text::one_line),
        about: text::one_line(&grant.about),
        ..grant.clone()
    }
}
