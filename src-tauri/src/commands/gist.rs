//! What one action will do, in a few lines, from its canonical bytes and nothing else.

use countersign_core::{Blobs, Canonical, Flag, Headline, text};
use countersign_preview::{Body, Document, FileSummary, flags};
use serde::Serialize;
use ts_rs::TS;

use crate::problem::Result;
use crate::shown;

const MAX_FILES: usize = 6;
const MAX_LINES: usize = 8;
const MAX_LINE_CHARS: usize = 240;

#[derive(Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
#[ts(export)]
pub enum Gist {
    /// The counts cover every file, listed or not.
    Files { files: Vec<FileSummary>, more: usize, added: usize, removed: usize },
    /// The start of the preview of anything else.
    Text { lines: Vec<String>, more: usize },
}

impl Gist {
    /// Also gives what the action's row ought to say, so that the row need not be trusted.
    pub fn derive(canonical: &Canonical, before: &Blobs) -> Result<(Self, Headline, Vec<Flag>)> {
        let (proposal, request, document) = shown::read(canonical, before)?;
        let headline = request.headline(&proposal);
        let flags = flags::flags(&request, &proposal, &headline, before);
        Ok((Self::of(&document), headline, flags))
    }

    fn of(document: &Document) -> Self {
        if let Body::Files { files, .. } = document.preview().body {
            return Self::Files {
                added: files.iter().map(|file| file.added).sum(),
                removed: files.iter().map(|file| file.removed).sum(),
                more: files.len().saturating_sub(MAX_FILES),
                files: files.into_iter().take(MAX_FILES).collect(),
            };
        }
        let lines = document.lines();
        let first = lines.iter().take(MAX_LINES).map(|it| text::clip(&it.text, MAX_LINE_CHARS));
        Self::Text { lines: first.collect(), more: lines.len().saturating_sub(MAX_LINES) }
    }
}
