//! What `connect` proposes in the settings file outlasts the window's other changes.

use super::{Document, Settings};
use crate::{Gate, blocking};

impl Gate {
    /// Rewrites the file for settings that have replaced `earlier`. Its changes to agents and MCP
    /// servers stay in it, and so are offered again.
    pub(super) async fn tidy_settings_file(&self, earlier: &Settings) {
        let (path, base) = (self.file_of(Document::Settings), self.0.home.path().to_owned());
        let (now, was) = (self.settings(), earlier.clone());
        let carried = blocking(move || {
            let file = Settings::load_over(&path, &was)?;
            let next = Settings {
                agents: merge(&was.agents, &now.agents, &file.agents, |it| &it.name),
                mcp_servers: merge(&was.mcp_servers, &now.mcp_servers, &file.mcp_servers, |it| {
                    &it.name
                }),
                ..Settings::clone(&now)
            };
            // As `connect` writes it. A copy of that would only replace one of what was typed.
            let Settings { agents, mcp_servers, operators, .. } = file;
            let untyped = Settings { agents, mcp_servers, operators, ..was }.to_yaml();
            Ok(next.checked(&base, &now).ok().map(|next| (next.to_yaml(), untyped)))
        });
        // Whatever does not load, as it is or merged, goes to the copy.
        match carried.await {
            Ok(Some((text, untyped))) => self.write_file(Document::Settings, text, untyped).await,
            _ => self.tidy_file(Document::Settings, earlier.to_yaml()).await,
        }
    }
}

/// The file has its way with each name that the window left alone.
fn merge<T: Clone + PartialEq>(was: &[T], now: &[T], file: &[T], name: fn(&T) -> &str) -> Vec<T> {
    let twin = |list: &[T], of: &T| list.iter().find(|it| name(it) == name(of)).cloned();
    let kept = now.iter().filter_map(|it| match twin(was, it).as_ref() == Some(it) {
        true => twin(file, it),
        false => Some(it.clone()),
    });
    let added = file.iter().filter(|it| twin(was, it).is_none() && twin(now, it).is_none());
    kept.chain(added.cloned()).collect()
}
