//! An action's whole preview, derived from its canonical bytes and nothing else.

use std::sync::OnceLock;

use countersign_core::{Blobs, Canonical, Proposal};
use serde::Serialize;

use crate::change::Change;
use crate::command::Command;
use crate::mail::Mail;
use crate::overview::{self, AboutTool, Body, FileSummary, Preview};
use crate::print::{self, Line};
use crate::section::{Section, Side};
use crate::sheet::Sheet;
use crate::table::{Page, Table};
use crate::web_request::WebRequest;
use crate::{Request, RequestError, fields, plan};

pub struct Document {
    preview: Preview,
    sheets: Vec<Sheet>,
    /// One for each file, worked out when it is first asked for.
    tables: Vec<OnceLock<Option<Table>>>,
}

/// A document's sheets, as they are made. Its body names them by their place here.
#[derive(Default)]
pub(crate) struct Sheets(Vec<Sheet>);

impl Sheets {
    pub fn add(&mut self, section: Section) -> usize {
        self.0.push(Sheet::new(vec![section]));
        self.0.len() - 1
    }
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
        Self::of(&Request::parse(&proposal.kind, &proposal.args)?, &proposal, before)
    }

    /// For a caller that has read the canonical bytes already.
    pub fn of(
        request: &Request,
        proposal: &Proposal,
        before: &Blobs,
    ) -> Result<Self, RequestError> {
        let Proposal { kind, args, target, .. } = proposal;
        if let Some(request) = request.checked_files(proposal) {
            let changes = plan::plan(&**request, proposal.files(), before)?;
            return Ok(Self::of_files(&request.paths(), &changes));
        }
        let target = target.as_ref();
        let mut sheets = Sheets::default();
        if let Some(described) = proposal.described() {
            let change = Change::new(kind, args, described, &mut sheets);
            return Ok(Self::new(Body::Change(Box::new(change)), sheets.0));
        }
        let body = match request {
            Request::Command(run) => {
                sheets.add(Section::listing("sh", run.line().as_bytes()));
                Body::Command(Command::new(run, target))
            }
            Request::Email(email) => Body::Mail(Box::new(Mail::new(email, target, &mut sheets))),
            Request::Http(call) => Body::Http(WebRequest::new(call, args, target, &mut sheets)),
            _ => {
                sheets.add(fields::section(args));
                Body::Fields { kind: kind.clone(), tool: proposal.tool().map(AboutTool::new) }
            }
        };
        Ok(Self::new(body, sheets.0))
    }

    /// `requested` has the path of each change as the agent wrote it.
    pub(crate) fn of_files(requested: &[String], changes: &[plan::FileChange]) -> Self {
        let file = |entry: plan::Entry| overview::file(&requested[entry.file], entry, changes);
        let (files, sections) = plan::entries(changes).into_iter().map(file).unzip();
        Self::new(Body::Files { files }, vec![Sheet::new(sections)])
    }

    fn new(body: Body, sheets: Vec<Sheet>) -> Self {
        let tables = body.files().iter().map(|_| OnceLock::new()).collect();
        let checked = matches!(body, Body::Files { .. } | Body::Change(_));
        let preview = Preview { checked, sheets: sheets.iter().map(Sheet::shape).collect(), body };
        Self { preview, sheets, tables }
    }

    pub fn preview(&self) -> Preview {
        self.preview.clone()
    }

    /// The rows that the window draws. Files, a command and a call's fields have one sheet.
    pub fn sheets(&self) -> &[Sheet] {
        &self.sheets
    }

    /// A file's change by field or by cell, from row `first`. `None` if it has no such view.
    pub fn table(&self, file: usize, first: usize) -> Option<Page> {
        let (summary, section) = self.file(file)?;
        let sides = [Side::Before, Side::After].map(|side| section.source(side).bytes());
        let table = self.tables[file].get_or_init(|| Table::new(summary.table?, sides));
        Some(table.as_ref()?.page(first))
    }

    /// One side of a file, if it is an image that is safe to draw.
    pub fn image(&self, file: usize, side: Side) -> Option<&[u8]> {
        let (summary, section) = self.file(file)?;
        let image = [&summary.before, &summary.after][side as usize].as_ref()?.image?;
        image.drawable.then(|| section.source(side).bytes())
    }

    fn file(&self, file: usize) -> Option<(&FileSummary, &Section)> {
        Some((self.preview.body.files().get(file)?, &self.sheets[0].sections()[file]))
    }

    /// The whole preview for a terminal.
    pub fn lines(&self) -> Vec<Line> {
        print::lines(&self.preview.body, &self.sheets)
    }

    pub fn complete(&self) -> Complete {
        let text = self.lines().iter().flat_map(|line| [&line.text, "\n"]).collect();
        Complete { preview: self.preview(), text }
    }
}
