//! What came of an action, in the shape that suits its kind.

use std::collections::BTreeMap;

use countersign_core::text::Piece;
use countersign_core::{Json, Performer};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::section::Side;
use crate::web_request::Header;
use crate::{excerpt, fields};

/// A little more than the gate keeps of a stream.
const MAX_TEXT_CHARS: usize = 70_000;
const MAX_FIELDS: usize = 300;
const MAX_FIELD_CHARS: usize = 1000;

#[derive(Debug, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
#[ts(export)]
pub enum Report {
    Command {
        /// `None` when it was stopped.
        exit_code: Option<i32>,
        stdout: Vec<Piece>,
        stderr: Vec<Piece>,
        truncated: bool,
    },
    Http {
        status: u16,
        phrase: Option<&'static str>,
        headers: Vec<Header>,
        body: Box<Report>,
        truncated: bool,
    },
    /// Those that did not change as meant come first.
    Files {
        files: Vec<FileResult>,
    },
    Fields {
        fields: Vec<Field>,
        /// How many lines are left out.
        more: usize,
    },
    Text {
        text: Vec<Piece>,
    },
}

#[derive(Debug, Serialize, TS)]
#[ts(export)]
pub struct FileResult {
    pub path: Vec<Piece>,
    pub state: FileState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, rename = "FileResultState")]
pub enum FileState {
    Unknown,
    Unchanged,
    Applied,
}

/// One line of a tree of fields.
#[derive(Debug, Serialize, TS)]
#[ts(export, rename = "ReportField")]
pub struct Field {
    pub depth: u8,
    /// It is one line of a string that has several.
    pub quoted: bool,
    pub label: Vec<Piece>,
    pub value: Vec<Piece>,
}

#[derive(Deserialize)]
struct Exit {
    exit_code: Option<i32>,
    stdout: String,
    stderr: String,
    truncated: bool,
}

#[derive(Deserialize)]
struct Answer {
    status: u16,
    headers: BTreeMap<String, String>,
    body: String,
    truncated: bool,
}

#[derive(Deserialize)]
struct Written {
    files: Vec<WrittenFile>,
}

#[derive(Deserialize)]
struct WrittenFile {
    path: String,
    state: FileState,
}

impl Report {
    /// An agent's report is always fields, so that it cannot pose as something the gate saw.
    pub fn new(kind: &str, performer: Performer, result: &Json) -> Self {
        let known = match kind {
            _ if performer == Performer::Agent => None,
            "command.run" => result.decode().ok().map(Self::command),
            "http.request" => result.decode().ok().map(Self::http),
            _ => result.decode().ok().map(Self::files),
        };
        known.unwrap_or_else(|| Self::fields(result))
    }

    fn command(Exit { exit_code, stdout, stderr, truncated }: Exit) -> Self {
        let [stdout, stderr] = [stdout, stderr].map(|text| excerpt::block(&text, MAX_TEXT_CHARS));
        Self::Command { exit_code, stdout, stderr, truncated }
    }

    fn http(Answer { status, headers, body, truncated }: Answer) -> Self {
        let body = match Json::parse(body.as_bytes()) {
            Ok(json) => Self::fields(&json),
            Err(_) => Self::Text { text: excerpt::block(&body, MAX_TEXT_CHARS) },
        };
        Self::Http {
            status,
            phrase: http::StatusCode::from_u16(status).ok().and_then(|it| it.canonical_reason()),
            headers: headers.iter().map(|(name, value)| Header::new(name, value)).collect(),
            body: Box::new(body),
            truncated,
        }
    }

    fn files(Written { mut files }: Written) -> Self {
        files.sort_by_key(|file| file.state);
        let shown = |WrittenFile { path, state }| FileResult {
            path: excerpt::line(&path, MAX_FIELD_CHARS),
            state,
        };
        Self::Files { files: files.into_iter().map(shown).collect() }
    }

    fn fields(json: &Json) -> Self {
        let section = fields::section(json);
        let source = section.source(Side::After);
        let fields = (0..source.line_count().min(MAX_FIELDS)).filter_map(|line| {
            let branch = section.branch(line)?;
            let text = source.text()[source.line(line)].strip_suffix('\n')?;
            let (label, value) = text.split_at(branch.label_bytes);
            let [label, value] = [label, value].map(|it| excerpt::line(it, MAX_FIELD_CHARS));
            Some(Field { depth: branch.depth, quoted: branch.quoted, label, value })
        });
        let more = source.line_count().saturating_sub(MAX_FIELDS);
        Self::Fields { fields: fields.collect(), more }
    }
}
