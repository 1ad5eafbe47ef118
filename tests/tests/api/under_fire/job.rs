//! One request of an agent: what it asks for, what is to become of it, and what the gate has said.

use std::fs;
use std::path::Path;

use countersign_core::api::StageRequest;
use countersign_core::{Action, State};
use countersign_tests::backends::rows;
use countersign_tests::servers::ENDPOINT;
use countersign_tests::{file_write, request};
use fastrand::Rng;
use serde_json::json;

/// The session that a rule allows.
pub const TRUSTED: &str = "trusted";
const OLD: Option<&str> = Some("old\n");
const NEW: Option<&str> = Some("new\n");

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Write,
    Delete,
    Patch,
    Http,
    Mail,
    Backend,
}

impl Kind {
    pub const ALL: [Self; 6] =
        [Self::Write, Self::Delete, Self::Patch, Self::Http, Self::Mail, Self::Backend];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    Approve,
    Allow,
    Discard,
    Leave,
}

pub struct FileChange {
    pub name: String,
    pub before: Option<&'static str>,
    pub after: Option<&'static str>,
    /// What it held when the action had settled.
    pub found: Option<String>,
}

pub struct Job {
    /// Its idempotency key, and what its target knows it by.
    pub name: String,
    pub kind: Kind,
    pub fate: Fate,
    pub files: Vec<FileChange>,
    /// As the gate last told it.
    pub action: Option<Action>,
    /// Signed once, and offered until the gate answers.
    pub mark: Option<String>,
}

impl Job {
    pub fn new(number: u64, rng: &mut Rng) -> Self {
        use Fate::*;

        let kind = rng.choice(Kind::ALL).unwrap();
        let fates = [Approve, Approve, Approve, Approve, Allow, Allow, Discard, Leave];
        let versions = match kind {
            Kind::Write => vec![(OLD.filter(|_| rng.bool()), NEW)],
            Kind::Delete => vec![(OLD, None)],
            Kind::Patch => [vec![(OLD, NEW); 6], vec![(None, NEW), (OLD, None)]].concat(),
            Kind::Http | Kind::Mail | Kind::Backend => Vec::new(),
        };
        let name = format!("{kind:?}-{number}").to_lowercase();
        let file = |(index, (before, after))| FileChange {
            name: format!("{name}-{index}"),
            before,
            after,
            found: None,
        };
        let files = versions.into_iter().enumerate().map(file).collect();
        Self { name, kind, fate: rng.choice(fates).unwrap(), files, action: None, mark: None }
    }

    pub fn request(&self) -> StageRequest {
        let name = &self.name;
        let request = match self.kind {
            Kind::Write => file_write(&self.files[0].name, NEW.unwrap()),
            Kind::Delete => request("file.delete", json!({"path": self.files[0].name})),
            Kind::Patch => {
                let patch: String = self.files.iter().map(FileChange::diff).collect();
                request("file.patch", json!({"root": ".", "patch": patch}))
            }
            Kind::Http => request(
                "http.request",
                json!({"endpoint": ENDPOINT, "method": "POST", "path": format!("/{name}")}),
            ),
            Kind::Mail => request(
                "email.send",
                json!({"to": format!("{name}@acme.example"), "subject": name, "text": name}),
            ),
            Kind::Backend => request("shop.price_update", rows(&[(name, "price", "95.00")])),
        };
        StageRequest { session: (self.fate == Fate::Allow).then(|| TRUSTED.into()), ..request }
    }

    pub fn state(&self) -> Option<State> {
        self.action.as_ref().map(|action| action.state)
    }

    /// Whether a kill fell between the spending of its mark and the record of its outcome.
    pub fn was_cut_off(&self) -> bool {
        let reason = self.action.as_ref().and_then(|action| action.reason.as_deref());
        reason.is_some_and(|reason| reason.starts_with("the gate stopped"))
    }

    /// Makes the files as the action expects them. Afterwards, that would let it run once more.
    pub fn lay_out_files(&self, workspace: &Path) {
        for file in &self.files {
            let path = workspace.join(&file.name);
            match file.before {
                Some(content) => fs::write(path, content).unwrap(),
                None if path.exists() => fs::remove_file(path).unwrap(),
                None => {}
            }
        }
    }

    pub fn look_at_files(&mut self, workspace: &Path) {
        for file in &mut self.files {
            file.found = fs::read_to_string(workspace.join(&file.name)).ok();
        }
    }
}

impl FileChange {
    fn diff(&self) -> String {
        let name = &self.name;
        match (self.before, self.after) {
            (None, _) => format!("--- /dev/null\n+++ b/{name}\n@@ -0,0 +1 @@\n+new\n"),
            (_, None) => format!("--- a/{name}\n+++ /dev/null\n@@ -1 +0,0 @@\n-old\n"),
            _ => format!("--- a/{name}\n+++ b/{name}\n@@ -1 +1 @@\n-old\n+new\n"),
        }
    }
}
