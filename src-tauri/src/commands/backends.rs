//! Backends in the settings, and their limits as the window's form holds them.

use std::path::Path;

use countersign_backends::csv;
use countersign_core::Json;
use countersign_core::guardrails::Guardrails;
use countersign_gate::backends::{self, Grade};
use countersign_gate::{BackendSettings, Secret, Settings};
use serde::{Deserialize, Serialize};
use tauri::{State, WebviewWindow};
use tauri_plugin_dialog::DialogExt;
use ts_rs::TS;

use super::services::EndpointView;
use super::settings::{full_path, put};
use crate::desktop::Desktop;
use crate::problem::{Result, blocking, problem};
use crate::secrets::{self, SecretInput};
use crate::strings;

#[derive(Serialize, TS)]
#[ts(export)]
pub struct BackendView {
    address: EndpointView,
    limits: LimitsForm,
}

#[derive(Serialize, Deserialize, TS)]
#[ts(export)]
pub struct LimitsForm {
    guardrails: bool,
    provenance: bool,
    /// Each setting by name. A list has commas between its entries.
    values: Vec<(String, String)>,
}

impl BackendView {
    pub fn new(backend: &BackendSettings) -> Self {
        Self { address: EndpointView::of_backend(backend), limits: LimitsForm::new(backend) }
    }
}

impl LimitsForm {
    fn new(BackendSettings { guardrails, provenance, .. }: &BackendSettings) -> Self {
        let Json::Object(settings) = Json::of(&guardrails.clone().unwrap_or_default()) else {
            unreachable!("guardrails are a struct")
        };
        let values = settings.into_iter().filter_map(|(name, value)| match value {
            Json::Number(text) | Json::String(text) => Some((name, text)),
            Json::Array(fields) => {
                Some((name, Vec::from_iter(fields.iter().filter_map(Json::as_str)).join(", ")))
            }
            _ => None,
        });
        Self { guardrails: guardrails.is_some(), provenance: *provenance, values: values.collect() }
    }

    /// What the form lacks stays as it is in `saved`.
    fn over(&self, saved: &Guardrails) -> Result<Guardrails> {
        let mut settings = Json::of(saved);
        for (name, text) in &self.values {
            let value = match (settings.get(name), Json::parse(text.as_bytes())) {
                (Some(Json::Array(_)), _) => {
                    let fields = text.split(',').map(str::trim).filter(|field| !field.is_empty());
                    Json::Array(fields.map(Json::from).collect())
                }
                (_, Ok(number @ Json::Number(_))) => number,
                _ => {
                    return Err(problem(
                        "limits",
                        format!("{name} must be a number, such as 20, and not “{text}”"),
                    ));
                }
            };
            settings.set(name, value);
        }
        settings.decode().map_err(|error| problem("limits", error))
    }
}

/// `replaces` names the backend that is being edited, here and in [`test_backend`].
#[tauri::command]
pub async fn save_backend(
    desktop: State<'_, Desktop>,
    replaces: Option<String>,
    name: String,
    url: String,
    bearer: SecretInput,
) -> Result<()> {
    let (session, replaces) = (desktop.session()?, replaces.as_deref());
    let url = address(&url)?;
    let save = |settings: &mut Settings, bearer| {
        let backend = BackendSettings { bearer, ..entered(settings, replaces, &name, &url) };
        put(&mut settings.backends, backend, |saved| Some(&*saved.name) == replaces);
    };
    secrets::save_entry(&session, bearer, |it| saved_bearer(it, replaces, &url), save).await
}

#[tauri::command]
pub async fn save_limits(
    desktop: State<'_, Desktop>,
    name: String,
    form: LimitsForm,
) -> Result<()> {
    let session = desktop.session()?;
    let saved = session.gate.settings().backend(&name).and_then(|it| it.guardrails.clone());
    let guardrails = form.guardrails.then(|| form.over(&saved.unwrap_or_default())).transpose()?;
    let edit = session.edit_settings(|settings| {
        if let Some(backend) = settings.backends.iter_mut().find(|it| it.name == name) {
            (backend.guardrails, backend.provenance) = (guardrails, form.provenance);
        }
    });
    edit.await.map(drop)
}

#[tauri::command]
pub async fn remove_backend(desktop: State<'_, Desktop>, name: String) -> Result<()> {
    let session = desktop.session()?;
    let edit = session.edit_settings(|settings| settings.backends.retain(|one| one.name != name));
    edit.await.map(drop)
}

/// As `countersign backend check`, with its first problem as the error. It saves nothing.
#[tauri::command]
pub async fn test_backend(
    desktop: State<'_, Desktop>,
    replaces: Option<String>,
    name: String,
    url: String,
    bearer: SecretInput,
) -> Result<()> {
    let session = desktop.session()?;
    let (named, typed) =
        bearer.on_trial(saved_bearer(&session.gate.settings(), replaces.as_deref(), &url))?;
    let home = session.home.clone();
    let read =
        move || named.map(|it| it.read(&home).map_err(|why| problem("secret", why))).transpose();
    let bearer = blocking(read).await?.or(typed);
    let url = address(&url)?;
    let backend = entered(&session.gate.settings(), replaces.as_deref(), &name, &url);
    let remarks = backends::check(backend, bearer, &[]).await?;
    let first = remarks.into_iter().find(|remark| remark.grade == Grade::Problem);
    first.map_or(Ok(()), |it| Err(problem("backend", format!("{}; {}", it.what, it.fix))))
}

/// What the form lacks stays as it was saved. Its `url` may be the path of a list.
fn entered(settings: &Settings, replaces: Option<&str>, name: &str, url: &str) -> BackendSettings {
    let saved = replaces.and_then(|name| settings.backend(name)).cloned();
    let backend = saved.unwrap_or_else(|| BackendSettings::new("", ""));
    BackendSettings { name: name.trim().to_owned(), ..backend.at(url) }
}

/// A URL as it was typed, or the full path of a list.
fn address(typed: &str) -> Result<String> {
    if typed.contains("://") {
        return Ok(typed.trim().to_owned());
    } else if !csv::is_list(Path::new(typed.trim())) {
        return Err(problem("backend", "give a URL with https:// or http://, or a .csv file"));
    }
    Ok(full_path(typed, std::env::home_dir())?.display().to_string())
}

#[tauri::command]
pub async fn pick_list(window: WebviewWindow) -> Result<Option<String>> {
    let dialog = window.dialog().file().set_parent(&window).add_filter("CSV", &csv::EXTENSIONS);
    let dialog = dialog.set_title(strings::text("pick-list", []));
    blocking(|| Ok(dialog.blocking_pick_file().map(|file| file.to_string()))).await
}

fn saved_bearer(settings: &Settings, name: Option<&str>, url: &str) -> Option<Secret> {
    settings.backend(name?).filter(|saved| saved.url == url.trim())?.bearer.clone()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_form_gives_back_its_limits_or_names_its_mistake() {
        let usual = Guardrails::default();
        let with = |name: &str, text: &str| {
            let mut form = LimitsForm::new(&BackendSettings::new("shop", ""));
            form.values.iter_mut().find(|(key, _)| key == name).unwrap().1 = text.into();
            form.over(&usual)
        };
        assert_eq!(with("max_items", " 25 ").unwrap(), usual);
        assert_eq!(
            with("max_price_move_pct", "12.1").unwrap().max_price_move_pct.0.to_string(),
            "12.1"
        );
        assert_eq!(with("price_fields", "price, rate,").unwrap().price_fields, ["price", "rate"]);
        for (name, text) in [
            ("max_items", "2.5"),
            ("max_restock", ""),
            ("max_campaign_budget", "10,000"),
            ("max_promotion_pct", "-1"),
        ] {
            assert!(with(name, text).unwrap_err().message.contains(name), "{name}");
        }
    }
}
