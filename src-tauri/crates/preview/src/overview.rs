//! What a card says about an action before any of its rows: small, whatever the action's size.

use std::path::Path;

use countersign_core::Digest;
use countersign_core::canonical::ToolTarget;
use countersign_core::text::{self, Piece};
use serde::Serialize;
use ts_rs::TS;

use crate::change::Change;
use crate::command::Command;
use crate::image::Image;
use crate::kinds::mcp_call::{self, Claims};
use crate::mail::Mail;
use crate::plan::{Entry, FileChange, Version};
use crate::section::{Section, Side};
use crate::sheet::Shape;
use crate::source::{self, Source};
use crate::table::Format;
use crate::web_request::WebRequest;

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export)]
pub struct Preview {
    /// Whether it was checked against the target. If not, it shows the request only.
    pub checked: bool,
    pub sheets: Vec<Shape>,
    pub body: Body,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
#[ts(export, rename = "PreviewBody")]
pub enum Body {
    Files { files: Vec<FileSummary> },
    Command(Command),
    Mail(Box<Mail>),
    Http(WebRequest),
    Change(Box<Change>),
    Fields { kind: String, tool: Option<AboutTool> },
}

/// What an MCP server says of the tool that is called.
#[derive(Clone, Debug, Serialize, TS)]
#[ts(export)]
pub struct AboutTool {
    pub description: Vec<Piece>,
    pub read_only: bool,
    pub destructive: bool,
}

impl AboutTool {
    const MAX_CHARS: usize = 2000;

    pub(crate) fn new(ToolTarget { definition, .. }: &ToolTarget) -> Self {
        let Claims { read_only, destructive, .. } = mcp_call::claims(definition);
        let description = text::clip(mcp_call::description(definition).trim(), Self::MAX_CHARS);
        Self { description: text::reveal(&description), read_only, destructive }
    }
}

impl Body {
    pub fn files(&self) -> &[FileSummary] {
        match self {
            Self::Files { files } => files,
            _ => &[],
        }
    }
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export)]
pub struct FileSummary {
    pub path: Vec<Piece>,
    /// The path as the agent wrote it, if a link or `..` took it somewhere else.
    pub requested: Option<Vec<Piece>>,
    pub operation: Operation,
    /// The file that it is renamed from, or else copied from.
    pub source: Option<Vec<Piece>>,
    pub added: usize,
    pub removed: usize,
    /// The sides differ in spaces, tabs and line endings alone.
    pub whitespace_only: bool,
    /// Missing folders that will be made, outermost first.
    pub new_folders: Vec<Vec<Piece>>,
    pub before: Option<Content>,
    pub after: Option<Content>,
    /// What its name says that it is, if that can be compared by field or by cell.
    pub table: Option<Format>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, rename = "FileOperation")]
pub enum Operation {
    Create,
    Change,
    Delete,
    Rename,
    /// The file already is what it would become.
    Keep,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export, rename = "FileContent")]
pub struct Content {
    pub size: usize,
    /// Permission bits in octal. `None` for a new file, which gets the system's usual ones.
    pub mode: Option<String>,
    /// The SHA-256 of content that is not text, and so has no rows.
    pub binary: Option<Digest>,
    pub image: Option<Image>,
}

pub fn file(requested: &str, entry: Entry, changes: &[FileChange]) -> (FileSummary, Section) {
    let change = &changes[entry.file];
    let path = &change.target.path;
    let [(before, old), (after, new)] = entry.sides(changes).map(read);
    let section = Section::diff(path, old, new);
    let operation = match (&change.before, &change.after) {
        _ if entry.is_rename => Operation::Rename,
        (old, new) if old == new => Operation::Keep,
        (None, _) => Operation::Create,
        (_, None) => Operation::Delete,
        _ => Operation::Change,
    };
    let is_text = |side: &Option<Content>| side.as_ref().is_some_and(|it| it.binary.is_none());
    let ink = |side| section.source(side).bytes().iter().filter(|it| !it.is_ascii_whitespace());
    let as_written = Path::new(path).ends_with(requested.trim_start_matches("./"))
        && (Path::new(requested).is_relative() || Path::new(requested) == Path::new(path));
    let summary = FileSummary {
        path: reveal_path(path),
        requested: (!as_written).then(|| reveal_path(requested)),
        operation,
        source: entry.source.map(|source| reveal_path(&changes[source].target.path)),
        added: section.hunks.iter().map(|hunk| hunk.after.len()).sum(),
        removed: section.hunks.iter().map(|hunk| hunk.before.len()).sum(),
        whitespace_only: is_text(&before)
            && is_text(&after)
            && !section.hunks.is_empty()
            && ink(Side::Before).eq(ink(Side::After)),
        new_folders: change.target.new_folders.iter().map(|path| reveal_path(path)).collect(),
        table: Format::of(path)
            .filter(|_| [&before, &after].into_iter().all(|it| it.is_none() || is_text(it))),
        before,
        after,
    };
    (summary, section)
}

fn read(version: Option<&Version>) -> (Option<Content>, Source) {
    let Some(Version { bytes, mode }) = version else { return (None, Source::default()) };
    let binary = source::is_binary(bytes).then(|| Digest::of(bytes));
    let image = binary.and_then(|_| Image::of(bytes));
    let source = if binary.is_some() { Source::binary } else { Source::new }(bytes.clone());
    let mode = mode.map(|mode| format!("{mode:03o}"));
    (Some(Content { size: bytes.len(), mode, binary, image }), source)
}

/// In a path, a line break or a tab is as much a disguise as any hidden character.
pub fn reveal_path(path: &str) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut drawn = 0;
    for (at, character) in path.char_indices().filter(|(_, it)| it.is_ascii_control()) {
        pieces.extend(text::reveal(&path[drawn..at]));
        pieces.push(Piece { text: text::name(character), hidden: true });
        drawn = at + 1;
    }
    pieces.extend(text::reveal(&path[drawn..]));
    pieces
}
