//! Tests of whole documents, and what they share.

mod changes;
mod commands;
mod documents;
mod large;
mod mail;
mod properties;
mod reports;
mod rows;
mod tables;

use countersign_core::canonical::{FileState, FileTarget, Target};
use countersign_core::{Blobs, Json, Performer, Proposal};

use crate::Document;
use crate::plan::{FileChange, Version};
use crate::sheet::{Cell, Glyph, Lines, Part, Row, Search, View, WindowRequest};

fn derive(kind: &str, args: &str, target: Option<FileTarget>, before: &Blobs) -> Document {
    let proposal = Proposal {
        kind: kind.into(),
        args: Json::parse(args.as_bytes()).unwrap(),
        performer: Performer::Agent,
        target: target.map(|target| Target::Files(vec![target])),
    };
    Document::derive(&proposal.seal(), before).unwrap()
}

fn request(kind: &str, args: &str) -> Document {
    derive(kind, args, None, &Blobs::default())
}

fn targeted(kind: &str, args: &str, target: Target) -> Document {
    let args = Json::parse(args.as_bytes()).unwrap();
    let proposal =
        Proposal { kind: kind.into(), args, performer: Performer::Gate, target: Some(target) };
    Document::derive(&proposal.seal(), &Blobs::default()).unwrap()
}

fn printed(document: &Document) -> Vec<String> {
    document.lines().into_iter().map(|line| line.text).collect()
}

fn existing(path: &str, content: &[u8]) -> (FileTarget, Blobs) {
    let mut blobs = Blobs::default();
    let state =
        FileState { sha256: blobs.insert(content), size: content.len() as u64, mode: 0o644 };
    (FileTarget { path: path.into(), before: Some(state), new_folders: Vec::new() }, blobs)
}

fn change(path: &str, before: impl AsRef<[u8]>, after: impl AsRef<[u8]>) -> FileChange {
    let version = |bytes: &[u8]| Some(Version { bytes: bytes.into(), mode: Some(0o644) });
    let (target, _) = existing(path, before.as_ref());
    FileChange::new(target, version(before.as_ref()), version(after.as_ref()))
}

fn files(changes: &[FileChange]) -> Document {
    let paths: Vec<_> = changes.iter().map(|change| change.target.path.clone()).collect();
    Document::of_files(&paths, changes)
}

fn diff(before: impl AsRef<[u8]>, after: impl AsRef<[u8]>) -> Document {
    files(&[change("/w/a.txt", before, after)])
}

fn numbered(count: usize) -> String {
    (1..=count).map(|line| format!("line {line}\n")).collect()
}

fn folded(columns: usize) -> View {
    View { columns, split: false, unfolded: Vec::new() }
}

fn unfolded(columns: usize, split: bool) -> View {
    View { columns, split, unfolded: vec![Lines { section: 0, start: 0, end: usize::MAX }] }
}

fn from(first: usize, search: Option<Search>) -> WindowRequest {
    WindowRequest { first, count: 500, search, wait_for_colours: false }
}

fn rows(document: &Document, view: &View) -> Vec<Row> {
    let mut rows = Vec::new();
    loop {
        let window = document.sheets()[0].window(view, &from(rows.len(), None));
        rows.extend(window.rows);
        if rows.len() == window.total {
            return rows;
        }
    }
}

/// A row as text: `[changed words]`, `⟨marks⟩`, `·` and `→` for blanks that are drawn.
fn sketch(row: &Row) -> String {
    let half = |cell: &Option<Cell>| cell.as_ref().map(sketch_cell).unwrap_or_default();
    match row {
        Row::Heading { section } => format!("file {section}"),
        Row::Fold { lines } => format!("fold {}..{}", lines.start, lines.end),
        Row::Unified { cell } => sketch_cell(cell),
        Row::Split { before, after } => format!("{}|{}", half(before), half(after)),
    }
}

fn sketch_cell(cell: &Cell) -> String {
    let sign = match cell.part {
        Part::Start => [" ", "-", "+"][cell.change as usize],
        Part::Wrapped => "↪",
        Part::NoNewline => "no newline",
    };
    let spans = cell.spans.iter().map(|span| {
        let text = match span.glyph {
            Some(Glyph::Mark) => format!("⟨{}⟩", span.text),
            Some(Glyph::Spaces) => span.text.replace(' ', "·"),
            Some(Glyph::Tab) => "→".into(),
            None => span.text.clone(),
        };
        if span.changed { format!("[{text}]") } else { text }
    });
    format!("{sign}{}", spans.collect::<String>())
}

fn sketches(document: &Document, view: &View) -> Vec<String> {
    rows(document, view).iter().map(sketch).collect()
}
