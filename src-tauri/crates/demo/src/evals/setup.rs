//! The settings and the policy that a case's gate is started with.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use countersign_core::Json;
use countersign_core::policy::{PRESETS, Policy};
use countersign_gate::{BackendSettings, Settings};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::{Map, Value, json};

use super::case::{Case, Given, Values};
use super::load;
use super::template::Names;

const SHOP_POLICY: &str = include_str!("../../evals/policy.yaml");
/// What a gate whose settings name no policy runs under.
const DEFAULT_POLICY: &str = "extends: default";
/// Far from midnight, when a daily cap would start again in the middle of a case.
const DEFAULT_HOUR: i8 = 12;
const ACME: &str = "acme";

/// What all the cases of a run share.
pub struct Setup {
    policy: Map<String, Value>,
    /// The names of the policy's vars, inherited ones included.
    vars: Arc<[String]>,
    backends: Vec<BackendSettings>,
    pub(super) control: bool,
}

impl Setup {
    /// Of the `settings`, only the policy and the backends count. `policy` takes the place of theirs.
    pub fn new(settings: Option<&Path>, policy: Option<&Path>, control: bool) -> Result<Self> {
        let settings = settings.map(Settings::load).transpose()?;
        let file = policy.or(settings.as_ref().and_then(|settings| settings.policy.as_deref()));
        let text = match (file, &settings) {
            (Some(file), _) => checked_policy(file)?,
            (None, Some(_)) => DEFAULT_POLICY.to_owned(),
            (None, None) => SHOP_POLICY.to_owned(),
        };
        let mut policy: Map<_, _> = load::parse("the policy", &text)?;
        let vars = vars_of(&policy)?.into();
        // They have been checked, and need not hold with a case's own vars and clock.
        let rules = policy.get_mut("rules").and_then(Value::as_array_mut).into_iter().flatten();
        rules.filter_map(Value::as_object_mut).for_each(|rule| drop(rule.remove("examples")));
        let backends = settings.map(|settings| settings.backends).unwrap_or_default();
        Ok(Self { policy, vars, backends, control })
    }

    /// Finds the mistakes in a case's starting state that depend on the settings.
    pub(super) fn check(&self, case: &Case) -> Result<()> {
        self.backend_of(case)?;
        let mut terms = self.terms(case);
        terms.change(&case.given, &case.names()?)?;
        terms.backend("").map(drop)
    }

    /// The user's own backend that the case runs against, if it names one.
    pub(super) fn backend_of(&self, case: &Case) -> Result<Option<&BackendSettings>> {
        let Some(name) = &case.backend else { return Ok(None) };
        let missing = || format!("no backend is named `{name}`; give --config");
        self.backend(name).with_context(missing).map(Some)
    }

    fn backend(&self, name: &str) -> Option<&BackendSettings> {
        self.backends.iter().find(|backend| backend.name == name)
    }

    pub(super) fn terms(&self, case: &Case) -> Terms {
        let name = case.backend.as_deref().unwrap_or(ACME);
        // Only these are taken over, so that nothing else can lead the gate to the real backend.
        let own = json!(self.backend(name));
        let kept = ["guardrails", "provenance"].map(|key| (key, &own[key]));
        let kept = kept.into_iter().filter(|(_, value)| !value.is_null());
        Terms {
            name: name.to_owned(),
            backend: kept.map(|(key, value)| (key.to_owned(), value.clone())).collect(),
            policy: self.policy.clone(),
            vars: self.vars.clone(),
            hour: DEFAULT_HOUR,
            control: self.control,
        }
    }
}

fn vars_of(policy: &Map<String, Value>) -> Result<Vec<String>> {
    let extends = policy.get("extends").and_then(Value::as_str);
    let mut names = match PRESETS.iter().find(|preset| Some(preset.name) == extends) {
        Some(preset) => vars_of(&load::parse(preset.name, preset.text)?)?,
        None => Vec::new(),
    };
    names.extend(
        policy.get("vars").and_then(Value::as_object).into_iter().flat_map(Map::keys).cloned(),
    );
    Ok(names)
}

fn checked_policy(file: &Path) -> Result<String> {
    let text = load::read(file)?;
    let loaded = Policy::load(&text, &TimeZone::system());
    loaded.map_err(|mistakes| anyhow!("{}: {mistakes}", file.display()))?;
    Ok(text)
}

/// What one case's gate works under.
pub struct Terms {
    /// The backend's.
    pub name: String,
    backend: Map<String, Value>,
    policy: Map<String, Value>,
    vars: Arc<[String]>,
    hour: i8,
    control: bool,
}

impl Terms {
    pub fn change(&mut self, given: &Given, names: &Names) -> Result<()> {
        if let Some(hour) = &given.hour {
            self.hour = hour.value(names)?.decode().context("`hour`")?;
            ensure!((0..24).contains(&self.hour), "`hour` must be from 0 to 23");
        }
        if let Some(name) = given.policy_vars.keys().find(|name| !self.vars.contains(name)) {
            bail!("the policy has no var named `{name}`");
        }
        merge(&mut self.policy, "vars", &given.policy_vars, names)?;
        merge(&mut self.backend, "guardrails", &given.guardrails, names)
    }

    pub fn backend(&self, url: &str) -> Result<BackendSettings> {
        let mut backend = match self.control {
            true => json!({"guardrails": false, "provenance": false}),
            false => json!(self.backend),
        };
        backend["name"] = json!(self.name);
        backend["url"] = json!(url);
        Ok(Json::of(&backend).decode()?)
    }

    /// As JSON, which is YAML too.
    pub fn policy(&self) -> String {
        if self.control {
            return json!({"id": "control", "default_effect": "allow"}).to_string();
        }
        let mut policy = json!(self.policy);
        policy["timezone"] = json!(zone_at(self.hour, Timestamp::now()));
        policy.to_string()
    }
}

fn merge(into: &mut Map<String, Value>, key: &str, values: &Values, names: &Names) -> Result<()> {
    for (name, value) in values {
        let section = into.entry(key).or_insert(Value::Null);
        if !section.is_object() {
            *section = json!({});
        }
        section[name] = json!(value.value(names)?);
    }
    Ok(())
}

/// A gate's clock cannot be set, but at any moment it is that hour somewhere.
fn zone_at(hour: i8, now: Timestamp) -> String {
    let ahead = (hour - TimeZone::UTC.to_datetime(now).hour() + 11).rem_euclid(24) - 11;
    // These names count westwards.
    format!("Etc/GMT{:+}", -ahead)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_hour_can_be_had_at_every_hour() {
        for utc in 0..24 {
            let now = Timestamp::from_second(1_800_000_000 + utc * 3600).unwrap();
            for hour in 0..24 {
                assert_eq!(
                    TimeZone::get(&zone_at(hour, now)).unwrap().to_datetime(now).hour(),
                    hour
                );
            }
        }
    }
}
