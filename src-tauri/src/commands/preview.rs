//! The rows of an open card's preview.

use countersign_preview::sheet::{Found, Place, Search, Sheet, View, Window, WindowRequest};
use tauri::State;

use crate::desktop::Desktop;
use crate::problem::{Result, blocking};

#[tauri::command]
pub async fn preview_rows(
    desktop: State<'_, Desktop>,
    id: String,
    view: View,
    request: WindowRequest,
) -> Result<Window> {
    with_sheet(&desktop, &id, move |sheet| sheet.window(&view, &request)).await
}

#[tauri::command]
pub async fn preview_locate(
    desktop: State<'_, Desktop>,
    id: String,
    view: View,
    place: Place,
) -> Result<Option<usize>> {
    with_sheet(&desktop, &id, move |sheet| sheet.locate(&view, &place)).await
}

#[tauri::command]
pub async fn preview_find(
    desktop: State<'_, Desktop>,
    id: String,
    view: View,
    search: Search,
) -> Result<Option<Found>> {
    with_sheet(&desktop, &id, move |sheet| sheet.find(&view, &search)).await
}

async fn with_sheet<T: Send + 'static>(
    desktop: &Desktop,
    id: &str,
    read: impl FnOnce(&Sheet) -> T + Send + 'static,
) -> Result<T> {
    let derived = desktop.session()?.shown.get(id)?;
    blocking(move || Ok(read(derived.document.sheet()))).await
}
