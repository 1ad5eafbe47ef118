//! A document as lines that are safe to write to a terminal. Files take the form of a unified diff.

mod change;
mod requests;

use std::ops::Range;

use countersign_core::text::Piece;

use crate::diff::unified;
use crate::overview::{Body, Content, FileSummary, Operation};
use crate::section::{LineChange, Section, Side};
use crate::sheet::Sheet;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub tone: Tone,
    /// With its sign, if it has one. It holds no control character but the tab.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Heading,
    Context,
    Added,
    Removed,
}

pub fn lines(body: &Body, sheets: &[Sheet]) -> Vec<Line> {
    let mut out = Printer(Vec::new());
    match body {
        Body::Files { files } => {
            files
                .iter()
                .zip(sheets[0].sections())
                .for_each(|(file, section)| out.file(file, section));
        }
        Body::Command(command) => out.command(command, &sheets[0]),
        Body::Mail(mail) => out.mail(mail, sheets),
        Body::Http(request) => out.request(request, sheets),
        Body::Change(change) => out.change(change, sheets),
        Body::Fields { kind, tool } => {
            out.listing(format!("{kind} with"), &sheets[0]);
            if let Some(tool) = tool.as_ref().filter(|tool| !tool.description.is_empty()) {
                out.heading("its server describes it as".into());
                out.item(plain(&tool.description));
            }
        }
    }
    out.0
}

struct Printer(Vec<Line>);

impl Printer {
    fn heading(&mut self, text: String) {
        self.0.push(Line { tone: Tone::Heading, text });
    }

    fn listing(&mut self, heading: String, sheet: &Sheet) {
        let section = &sheet.sections()[0];
        self.heading(heading);
        self.lines(section, 0..section.source(Side::After).line_count(), LineChange::Same);
    }

    fn file(&mut self, file: &FileSummary, section: &Section) {
        let name = |side: &Option<Content>, path| match side {
            Some(_) => plain(path),
            None => "/dev/null".into(),
        };
        notes(file).into_iter().for_each(|note| self.heading(note));
        self.heading(format!(
            "--- {}",
            name(&file.before, file.source.as_ref().unwrap_or(&file.path))
        ));
        self.heading(format!("+++ {}", name(&file.after, &file.path)));
        for block in unified::blocks(&section.hunks, section.source(Side::After).line_count()) {
            self.heading(block.header);
            block.runs.into_iter().for_each(|(change, lines)| self.lines(section, lines, change));
        }
    }

    fn lines(&mut self, section: &Section, lines: Range<usize>, change: LineChange) {
        let (side, sign, tone) = match change {
            LineChange::Same => (Side::After, ' ', Tone::Context),
            LineChange::Removed => (Side::Before, '-', Tone::Removed),
            LineChange::Added => (Side::After, '+', Tone::Added),
        };
        let source = section.source(side);
        for line in lines {
            let mut text = String::from(sign);
            if let Some(branch) = section.branch(line) {
                text.push_str(&"  ".repeat(branch.depth.into()));
                text.push_str(if branch.quoted { "│ " } else { "" });
            }
            let content = section.content(side, line, change);
            for (at, character) in source.text()[content.clone()].char_indices() {
                match source.mark(content.start + at, character) {
                    Some(name) => text.push_str(&marked(&name)),
                    None => text.push(character),
                }
            }
            self.0.push(Line { tone, text });
            if section.is_unterminated(side, line) {
                let text = r"\ No newline at end of file".into();
                self.0.push(Line { tone: Tone::Context, text });
            }
        }
    }
}

/// What the lines of a diff cannot show.
fn notes(file: &FileSummary) -> Vec<String> {
    let mut notes = Vec::new();
    let verb = if file.operation == Operation::Rename { "renamed" } else { "copied" };
    notes.extend(file.source.iter().map(|path| format!("{verb} from {}", plain(path))));
    notes.extend(file.requested.iter().map(|path| format!("requested as {}", plain(path))));
    notes.extend(file.new_folders.iter().map(|path| format!("new folder {}", plain(path))));
    let mode = |side: &Option<Content>| side.as_ref().and_then(|content| content.mode.clone());
    match (mode(&file.before), mode(&file.after)) {
        (Some(old), Some(new)) if old != new => notes.push(format!("mode {old} becomes {new}")),
        (None, Some(new)) => notes.push(format!("mode {new}")),
        _ => {}
    }
    for (when, side) in [("before", &file.before), ("after", &file.after)] {
        if let Some(Content { size, binary: Some(digest), .. }) = side {
            notes.push(format!("binary {when}: {size} bytes, SHA-256 {digest}"));
        }
        if let Some(Content { image: Some(image), .. }) = side {
            notes.push(format!(
                "image {when}: {}, {} × {}",
                image.format, image.width, image.height
            ));
        }
    }
    if file.operation == Operation::Keep {
        notes.push("no change: the file already has this content".into());
    }
    if file.whitespace_only {
        notes.push("only whitespace or line endings change".into());
    }
    notes
}

fn plain(pieces: &[Piece]) -> String {
    let draw = |piece: &Piece| if piece.hidden { marked(&piece.text) } else { piece.text.clone() };
    pieces.iter().map(draw).collect()
}

fn with(lead: &str, text: &Option<Vec<Piece>>, end: &str) -> String {
    text.as_ref().map(|text| format!("{lead}{}{end}", plain(text))).unwrap_or_default()
}

fn marked(name: &str) -> String {
    format!("⟨{name}⟩")
}
