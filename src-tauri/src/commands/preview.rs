//! The rows, tables and images of an open card's preview.

use countersign_preview::sheet::{Found, Place, Search, Sheet, View, Window, WindowRequest};
use countersign_preview::table::Page;
use countersign_preview::{Document, Side};
use tauri::State;
use tauri::ipc::Response;

use crate::desktop::Desktop;
use crate::problem::{Result, blocking, problem};

#[tauri::command]
pub async fn preview_rows(
    desktop: State<'_, Desktop>,
    id: String,
    sheet: usize,
    view: View,
    request: WindowRequest,
) -> Result<Window> {
    with_sheet(&desktop, &id, sheet, move |sheet| sheet.window(&view, &request)).await
}

#[tauri::command]
pub async fn preview_locate(
    desktop: State<'_, Desktop>,
    id: String,
    sheet: usize,
    view: View,
    place: Place,
) -> Result<Option<usize>> {
    with_sheet(&desktop, &id, sheet, move |sheet| sheet.locate(&view, &place)).await
}

#[tauri::command]
pub async fn preview_find(
    desktop: State<'_, Desktop>,
    id: String,
    sheet: usize,
    view: View,
    search: Search,
) -> Result<Option<Found>> {
    with_sheet(&desktop, &id, sheet, move |sheet| sheet.find(&view, &search)).await
}

#[tauri::command]
pub async fn preview_table(
    desktop: State<'_, Desktop>,
    id: String,
    file: usize,
    first: usize,
) -> Result<Option<Page>> {
    with_document(&desktop, &id, move |document| Some(document.table(file, first))).await
}

#[tauri::command]
pub async fn preview_image(
    desktop: State<'_, Desktop>,
    id: String,
    file: usize,
    side: Side,
) -> Result<Response> {
    let read = move |document: &Document| document.image(file, side).map(<[u8]>::to_vec);
    with_document(&desktop, &id, read).await.map(Response::new)
}

async fn with_sheet<T: Send + 'static>(
    desktop: &Desktop,
    id: &str,
    sheet: usize,
    read: impl FnOnce(&Sheet) -> T + Send + 'static,
) -> Result<T> {
    with_document(desktop, id, move |document| document.sheets().get(sheet).map(read)).await
}

async fn with_document<T: Send + 'static>(
    desktop: &Desktop,
    id: &str,
    read: impl FnOnce(&Document) -> Option<T> + Send + 'static,
) -> Result<T> {
    let derived = desktop.session()?.shown.get(id)?;
    let missing = || problem("not_shown", "this preview has no such part");
    blocking(move || read(&derived.document).ok_or_else(missing)).await
}
