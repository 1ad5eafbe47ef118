//! An action's whole preview, derived from its canonical bytes and nothing else.

use countersign_core::{Blobs, Canonical};
use serde::Serialize;

use crate::overview::{self, Body, Preview};
use crate::print::{self, Line};
use crate::section::{Section, Side};
use crate::sheet::Sheet;
use crate::source::Source;
use crate::{Request, RequestError, fields, plan};

pub struct Document {
    preview: Preview,
    sheet: Sheet,
}

/// The preview in one piece, for the operator API.
#[derive(Debug, Serialize)]
pub struct Complete {
    #[serde(flatten)]
    pub preview: Preview,
    /// What [`Document::lines`] gives, joined: for files, a unified diff.
    pub text: String,
}

impl Document {
    /// `before` holds the earlier content of every file that `canonical` names by digest.
    pub fn derive(canonical: &Canonical, before: &Blobs) -> Result<Self, RequestError> {
        let proposal =
            canonical.read().map_err(|error| RequestError::Inconsistent(error.to_string()))?;
        Ok(match Request::parse(&proposal.kind, &proposal.args)? {
            Request::Files(request) if proposal.target.is_some() => {
                let changes = plan::plan(&*request, proposal.files(), before)?;
                Self::of_files(&request.paths(), &changes)
            }
            Request::Command(command) => Self::request_only(
                Body::Command { folder: overview::reveal_path(&command.cwd) },
                Section::script(&command.line()),
            ),
            Request::Files(_) | Request::Email(_) | Request::Http(_) | Request::Tool(_) => {
                Self::request_only(
                    Body::Fields { kind: proposal.kind },
                    fields::section(&proposal.args),
                )
            }
        })
    }

    /// `requested` has the path of each change as the agent wrote it.
    pub(crate) fn of_files(requested: &[String], changes: &[plan::FileChange]) -> Self {
        let file = |entry: plan::Entry| overview::file(&requested[entry.file], entry, changes);
        let (files, sections) = plan::entries(changes).into_iter().map(file).unzip();
        Self::new(true, Body::Files { files }, sections)
    }

    fn request_only(body: Body, section: Section) -> Self {
        Self::new(false, body, vec![section])
    }

    fn new(checked: bool, body: Body, sections: Vec<Section>) -> Self {
        let sources =
            sections.iter().flat_map(|it| [it.source(Side::Before), it.source(Side::After)]);
        let last_line = sources.map(Source::line_count).max().unwrap_or(0);
        Self { preview: Preview { checked, last_line, body }, sheet: Sheet::new(sections) }
    }

    pub fn preview(&self) -> Preview {
        self.preview.clone()
    }

    /// The rows that the window draws.
    pub fn sheet(&self) -> &Sheet {
        &self.sheet
    }

    /// The whole preview for a terminal.
    pub fn lines(&self) -> Vec<Line> {
        print::lines(&self.preview.body, self.sheet.sections())
    }

    pub fn complete(&self) -> Complete {
        let text = self.lines().iter().flat_map(|line| [&line.text, "\n"]).collect();
        Complete { preview: self.preview(), text }
    }
}
