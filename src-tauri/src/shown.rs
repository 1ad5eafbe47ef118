//! The previews that the window has open. Only what is here can be approved.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use countersign_core::interrupt::{Answer, Interrupt};
use countersign_core::text;
use countersign_core::{Blobs, Canonical, Digest, Headline, Json, Performer, Proposal};
use countersign_preview::change::ChangeEditor;
use countersign_preview::edit::Editor;
use countersign_preview::form::Form;
use countersign_preview::kinds::{SETTINGS, file_restore};
use countersign_preview::{Document, Request, plan};
use serde::Serialize;
use tokio::sync::OnceCell;
use ts_rs::TS;

use crate::gates;
use crate::problem::{Result, problem};

/// Enough to step back and forth without deriving a large diff again.
const CAPACITY: usize = 8;

/// All that a card says about the effect, taken from the canonical bytes and not from their row.
pub struct Derived {
    pub hash: Digest,
    pub headline: Headline,
    pub performer: Performer,
    pub document: Document,
    pub effect: Consequence,
    pub undoable: bool,
    pub interrupt: Option<Interrupt>,
    /// Made when the operator first edits it.
    pub editable: OnceCell<Arc<Editable>>,
}

/// What approving would do, for the card's first line.
#[derive(Clone, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
#[ts(export)]
pub enum Consequence {
    Files {
        count: usize,
    },
    Undo {
        of: Option<String>,
    },
    Settings,
    Command,
    Mail {
        count: usize,
    },
    Request,
    Backend {
        backend: String,
    },
    Tool,
    Mcp {
        server: String,
        tool: String,
    },
    Accept {
        server: String,
    },
    /// Resumes a paused runtime, as request `number` of a batch of `count`.
    Resume {
        number: usize,
        count: usize,
    },
    Reply {
        number: usize,
        count: usize,
    },
    /// The interrupt takes another answer than approval.
    NeedsAnswer,
    Unanswerable {
        why: String,
    },
}

pub enum Editable {
    Files(Editor),
    Form(Form),
    Change(ChangeEditor),
}

impl Consequence {
    fn new(request: &Request, proposal: &Proposal) -> Self {
        match request {
            Request::Files(_) if proposal.kind == SETTINGS => Self::Settings,
            Request::Files(_) if proposal.kind == file_restore::KIND => Self::Undo {
                of: proposal.args.get("undoes").and_then(Json::as_str).map(Into::into),
            },
            Request::Files(files) => Self::Files { count: files.paths().len() },
            Request::Command(_) => Self::Command,
            Request::Email(email) => Self::Mail { count: email.recipients().count() },
            Request::Http(_) => Self::Request,
            Request::Backend(call) => Self::Backend { backend: call.backend.clone() },
            Request::Mcp(call) if proposal.performer == Performer::Gate => {
                Self::Mcp { server: call.server.clone(), tool: call.tool.clone() }
            }
            Request::Accept(acceptance) => Self::Accept { server: acceptance.server.clone() },
            Request::Mcp(_) | Request::Tool(_) => {
                proposal.interrupt().map_or(Self::Tool, Self::of_interrupt)
            }
        }
    }

    fn of_interrupt(interrupt: &Interrupt) -> Self {
        let (number, count) = (interrupt.position + 1, interrupt.batch);
        match &interrupt.unanswerable {
            Some(why) => Self::Unanswerable { why: text::one_line(why) },
            None if !interrupt.can_be_approved() => Self::NeedsAnswer,
            None if interrupt.answer == Answer::Respond => Self::Reply { number, count },
            None => Self::Resume { number, count },
        }
    }
}

/// What the canonical bytes ask for, and how that looks.
pub fn read(canonical: &Canonical, before: &Blobs) -> Result<(Proposal, Request, Document)> {
    let untrusted = |error| problem("no_preview", error);
    let proposal = canonical.read().map_err(|error| problem("no_preview", error))?;
    let request = Request::parse(&proposal.kind, &proposal.args).map_err(untrusted)?;
    let document = Document::of(&request, &proposal, before).map_err(untrusted)?;
    Ok((proposal, request, document))
}

impl Derived {
    pub fn new(canonical: &Canonical, before: &Blobs) -> Result<Self> {
        let (proposal, request, document) = read(canonical, before)?;
        let headline = request.headline(&proposal);
        Ok(Self {
            hash: canonical.hash(),
            headline,
            performer: proposal.performer,
            document,
            effect: Consequence::new(&request, &proposal),
            undoable: plan::is_undoable(&proposal),
            interrupt: proposal.interrupt().cloned(),
            editable: OnceCell::new(),
        })
    }
}

/// By action id, the latest used last.
#[derive(Default)]
pub struct Shown(Mutex<VecDeque<(String, Arc<Derived>)>>);

impl Shown {
    pub fn insert(&self, id: &str, derived: Arc<Derived>) {
        let mut open = self.0.lock().expect("no holder panics");
        open.retain(|(other, _)| other != id);
        if open.len() == CAPACITY {
            open.pop_front();
        }
        open.push_back((id.to_owned(), derived));
    }

    pub fn clear(&self) {
        self.0.lock().expect("no holder panics").clear();
    }

    pub fn forget_gate(&self, name: &str) {
        self.0.lock().expect("no holder panics").retain(|(id, _)| gates::name_in(id) != Some(name));
    }

    pub fn get(&self, id: &str) -> Result<Arc<Derived>> {
        let open = self.0.lock().expect("no holder panics");
        let found = open.iter().find(|(other, _)| other == id).map(|(_, derived)| derived.clone());
        found.ok_or_else(|| problem("not_shown", "this preview is not open; select it again"))
    }

    /// The preview of `id`, if it is the one that `hash` names.
    pub fn exactly(&self, id: &str, hash: Digest) -> Result<Arc<Derived>> {
        let derived = Some(self.get(id)?).filter(|derived| derived.hash == hash);
        derived.ok_or_else(|| problem("not_shown", "this is not what was shown; review it again"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tool(name: &str) -> Arc<Derived> {
        let args = Json::parse(b"{}").unwrap();
        let proposal = Proposal {
            kind: format!("tool.{name}"),
            args,
            performer: Performer::Agent,
            target: None,
        };
        Arc::new(Derived::new(&proposal.seal(), &Blobs::default()).unwrap())
    }

    #[test]
    fn a_preview_answers_only_to_its_own_id_and_hash() {
        let (shown, read, erase) = (Shown::default(), tool("read"), tool("erase"));
        shown.insert("first", read.clone());
        assert_eq!(shown.exactly("first", read.hash).unwrap().headline.subject, "read");
        assert!(shown.exactly("first", erase.hash).is_err());
        assert!(shown.exactly("second", read.hash).is_err());
    }

    #[test]
    fn the_preview_used_longest_ago_makes_room() {
        let shown = Shown::default();
        for id in (0..CAPACITY).chain([0, CAPACITY]) {
            shown.insert(&id.to_string(), tool("read"));
        }
        assert!(shown.get("0").is_ok());
        assert!(shown.get("1").is_err());
    }
}
