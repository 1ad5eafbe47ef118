//! What the pages keep for the next time the window opens. It is never written to disk.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard};

use tauri::State;

/// JSON text by key, which only the pages read.
#[derive(Default)]
pub struct Kept(Mutex<HashMap<String, String>>);

impl Kept {
    /// Leaves text for the pages that load next.
    pub fn leave(&self, key: &str, text: &str) {
        self.entries().insert(key.to_owned(), serde_json::Value::from(text).to_string());
    }

    fn entries(&self) -> MutexGuard<'_, HashMap<String, String>> {
        self.0.lock().expect("no holder panics")
    }
}

#[tauri::command]
pub fn kept(kept: State<'_, Kept>) -> HashMap<String, String> {
    kept.entries().clone()
}

#[tauri::command]
pub fn keep(kept: State<'_, Kept>, key: String, json: Option<String>) {
    match json {
        Some(json) => kept.entries().insert(key, json),
        None => kept.entries().remove(&key),
    };
}
