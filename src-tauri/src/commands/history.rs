//! Exports of the history and the audit log, and the check of that log.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use countersign_core::{Action, Digest, text};
use countersign_gate::Query;
use serde::Serialize;
use tauri::{State, WebviewWindow};
use tauri_plugin_dialog::DialogExt;
use tempfile::NamedTempFile;
use tokio::runtime::Handle;
use ts_rs::TS;

use super::view::View;
use crate::desktop::Desktop;
use crate::gates::Origin;
use crate::problem::{Result, blocking, problem};
use crate::strings;

type Column = (&'static str, fn(&Action) -> String);

const COLUMNS: [Column; 16] = [
    ("id", |it| it.id.clone()),
    ("asked_at", |it| it.created_at.to_string()),
    ("changed_at", |it| it.updated_at.to_string()),
    ("state", |it| it.state.to_string()),
    ("agent", |it| it.agent.clone()),
    ("session", |it| it.session.clone().unwrap_or_default()),
    ("kind", |it| it.kind.clone()),
    ("subject", |it| it.headline.subject.clone()),
    ("note", |it| it.note.clone().unwrap_or_default()),
    ("decided_by", |it| it.decided_by.clone().unwrap_or_default()),
    ("reason", |it| it.reason.clone().unwrap_or_default()),
    ("policy", |it| it.ruling.as_ref().map(|it| it.effect.to_string()).unwrap_or_default()),
    ("cause", |it| it.ruling.as_ref().map(|it| it.cause.to_string()).unwrap_or_default()),
    ("rule", |it| it.ruling.as_ref().and_then(|it| it.rule.clone()).unwrap_or_default()),
    ("purged", |it| it.purged.to_string()),
    ("hash", |it| it.hash.to_string()),
];

#[derive(Serialize, TS)]
#[ts(export)]
pub struct AuditCheck {
    entries: u64,
    marks: u64,
    key: String,
    head: Digest,
}

#[tauri::command]
pub async fn check_audit(desktop: State<'_, Desktop>) -> Result<AuditCheck> {
    let log = desktop.session()?.gate.log();
    // It checks a signature for every entry.
    let verified = blocking(move || Ok(Handle::current().block_on(log.verify())?)).await?;
    let (head, key) = (verified.head, verified.key.to_string());
    Ok(AuditCheck { entries: head.seq, marks: verified.marks, key, head: head.hash })
}

/// Gives the path that was written, or nothing if the operator cancelled.
#[tauri::command]
pub async fn export_audit(
    desktop: State<'_, Desktop>,
    window: WebviewWindow,
) -> Result<Option<String>> {
    let log = desktop.session()?.gate.log();
    save(window, "export-audit-title", "countersign-audit.jsonl", async move |file| {
        log.export(&mut BufWriter::new(file)).await?;
        Ok(())
    })
    .await
}

#[tauri::command]
pub async fn export_history(
    desktop: State<'_, Desktop>,
    window: WebviewWindow,
    view: View,
) -> Result<Option<String>> {
    let gates = desktop.session()?.gates.all();
    save(window, "export-history-title", "countersign-history.csv", async move |file| {
        write_csv(&gates, view.query(), file).await
    })
    .await
}

/// The file appears whole or not at all, and only its owner can read it.
async fn save(
    window: WebviewWindow,
    title: &str,
    name: &str,
    write: impl AsyncFnOnce(&mut File) -> Result<()> + Send + 'static,
) -> Result<Option<String>> {
    let dialog = window.dialog().file().set_parent(&window);
    let dialog = dialog.set_title(strings::text(title, [])).set_file_name(name);
    blocking(move || {
        let Some(chosen) = dialog.blocking_save_file() else { return Ok(None) };
        let path = chosen.into_path().map_err(|error| problem("export", error))?;
        let unwritten =
            |error| problem("export", format!("cannot write {}: {error}", path.display()));
        let folder = path.parent().unwrap_or(Path::new("."));
        let mut file = NamedTempFile::new_in(folder).map_err(unwritten)?;
        Handle::current().block_on(write(file.as_file_mut()))?;
        file.as_file().sync_all().map_err(unwritten)?;
        file.persist(&path).map_err(|error| unwritten(error.error))?;
        Ok(Some(path.display().to_string()))
    })
    .await
}

async fn write_csv(gates: &[Origin], query: Query, out: impl Write) -> Result<()> {
    let unwritten = |error: csv::Error| problem("export", format!("cannot export: {error}"));
    let mut csv = csv::Writer::from_writer(out);
    csv.write_record(COLUMNS.map(|(name, _)| name)).map_err(unwritten)?;
    for gate in gates {
        let write = |action: Action| {
            csv.write_record(COLUMNS.map(|(_, read)| inert(&read(&action)))).map_err(unwritten)
        };
        gate.each(query.clone(), write).await?;
    }
    csv.flush().map_err(|error| unwritten(error.into()))
}

/// Text that no spreadsheet takes for a formula. In many locales they split cells at `;`, where
/// the quotes around a field no longer hold, so what follows one is guarded as well.
fn inert(cell: &str) -> String {
    let guard = |part: &'_ str| {
        let start = part.trim_start_matches(|it: char| it.is_whitespace() || it == '"');
        let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    text::one_line(cell).split(';').map(guard).collect::<Vec<_>>().join(";")
}

#[cfg(test)]
mod tests {
    use super::inert;

    #[test]
    fn no_cell_starts_a_formula() {
        for formula in ["=1+1", "+1", "-1", "@SUM(A1)", "  =1", "\"=1", "＝1"] {
            assert_eq!(inert(formula), format!("'{formula}"));
            assert_eq!(inert(&format!("a;{formula}")), format!("a;'{formula}"));
        }
        assert!(!inert("\t=1\r\n=2").contains(['\t', '\r', '\n']));
        assert_eq!(inert("a = b; c - d"), "a = b; c - d");
    }
}
