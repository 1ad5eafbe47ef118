//! Editing and undoing. Either stages a new action, which is then reviewed like any other.

use std::sync::Arc;

use countersign_core::api::Problem;
use countersign_core::{Blobs, Canonical, Digest};
use countersign_preview::change::ChangeEditor;
use countersign_preview::edit::{Choice, EditError, EditableFile, EditableHunk, Editor};
use countersign_preview::form::{Changes, Form, Page, Typable};
use serde::{Deserialize, Serialize};
use tauri::State;
use ts_rs::TS;

use crate::desktop::Desktop;
use crate::problem::{Result, blocking, problem};
use crate::shown::Editable;

/// Which editor suits an action.
#[derive(Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
#[ts(export)]
pub enum EditStart {
    Files {
        files: Vec<EditableFile>,
    },
    Form {
        mail: bool,
        page: Page,
    },
    /// The preview has its cells.
    Change,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export)]
pub enum Edit {
    Files(Vec<Choice>),
    Form(Changes),
}

#[tauri::command]
pub async fn edit_start(
    desktop: State<'_, Desktop>,
    id: String,
    hash: Digest,
) -> Result<EditStart> {
    with_editable(&desktop, &id, hash, |editable| {
        Ok(match editable {
            Editable::Files(editor) => EditStart::Files { files: editor.files() },
            Editable::Form(form) => EditStart::Form { mail: form.is_mail(), page: form.page(0) },
            Editable::Change(_) => EditStart::Change,
        })
    })
    .await
}

#[tauri::command]
pub async fn edit_fields(
    desktop: State<'_, Desktop>,
    id: String,
    hash: Digest,
    first: usize,
) -> Result<Page> {
    with_editable(&desktop, &id, hash, move |editable| Ok(form(editable)?.page(first))).await
}

#[tauri::command]
pub async fn edit_hunks(
    desktop: State<'_, Desktop>,
    id: String,
    hash: Digest,
    file: usize,
    first: usize,
) -> Result<Vec<EditableHunk>> {
    with_editable(&desktop, &id, hash, move |editable| files(editable)?.hunks(file, first)).await
}

#[tauri::command]
pub async fn edit_text(
    desktop: State<'_, Desktop>,
    id: String,
    hash: Digest,
    file: usize,
) -> Result<Typable> {
    let text = move |editable: &Editable| files(editable)?.text(file).map(Typable::new);
    with_editable(&desktop, &id, hash, text).await
}

/// Gives the id of the action that takes its place. It approves nothing.
#[tauri::command]
pub async fn edit(
    desktop: State<'_, Desktop>,
    id: String,
    hash: Digest,
    edit: Edit,
) -> Result<String> {
    let args = with_editable(&desktop, &id, hash, |editable| match edit {
        Edit::Files(choices) => files(editable)?.args(&choices),
        Edit::Form(changes) => match editable {
            Editable::Change(editor) => editor.args(changes),
            _ => form(editable)?.args(changes),
        },
    })
    .await?;
    desktop.session()?.gates.key(&id)?.edit(hash, args).await
}

/// Gives the id of the action that would take it back.
#[tauri::command]
pub async fn undo(desktop: State<'_, Desktop>, id: String) -> Result<String> {
    desktop.session()?.gates.key(&id)?.undo().await
}

type Edited<T> = std::result::Result<T, EditError>;

async fn with_editable<T: Send + 'static>(
    desktop: &Desktop,
    id: &str,
    hash: Digest,
    work: impl FnOnce(&Editable) -> Edited<T> + Send + 'static,
) -> Result<T> {
    let session = desktop.session()?;
    let derived = session.shown.exactly(id, hash)?;
    let derive = async || {
        let detail = session.gates.of(id)?.detail(id).await?;
        blocking(move || editable(&detail.canonical, &detail.before).map(Arc::new)).await
    };
    let editable = derived.editable.get_or_try_init(derive).await?.clone();
    blocking(move || work(&editable).map_err(refused)).await
}

fn editable(canonical: &Canonical, before: &Blobs) -> Result<Editable> {
    let proposal = canonical.read().map_err(refused)?;
    let rows = proposal.described().and_then(|it| ChangeEditor::new(&proposal.args, &it.items));
    if let Some(editor) = rows {
        return Ok(Editable::Change(editor));
    }
    // A tool that moves a file has no content to edit, but it has arguments.
    if proposal.files().is_empty() || proposal.tool().is_some_and(|tool| tool.files.len() > 1) {
        Form::new(&proposal.kind, proposal.args).map(Editable::Form).map_err(refused)
    } else {
        Editor::of(&proposal, before).map(Editable::Files).map_err(refused)
    }
}

fn files(editable: &Editable) -> Edited<&Editor> {
    match editable {
        Editable::Files(editor) => Ok(editor),
        _ => Err(EditError::NotFiles),
    }
}

fn form(editable: &Editable) -> Edited<&Form> {
    match editable {
        Editable::Form(form) => Ok(form),
        _ => Err(EditError::NoField(0)),
    }
}

fn refused(error: impl std::fmt::Display) -> Problem {
    problem("edit", error)
}
