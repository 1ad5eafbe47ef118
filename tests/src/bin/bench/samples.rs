//! A request of each built-in kind, at the usual size and at ten times that.

use std::fs;
use std::hint::black_box;
use std::path::Path;

use countersign_core::Digest;
use countersign_core::api::StageRequest;
use countersign_tests::request;
use countersign_tests::servers::ENDPOINT;
use serde_json::{Value, json};

use crate::bare::content;

/// What each size below is multiplied by.
pub const SCALES: [usize; 2] = [1, 10];
pub const TEXT_BYTES: usize = 4 << 10;
pub const PATCHED_FILES: usize = 3;
const SCRIPT_LINES: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Write,
    Delete,
    Patch,
    Command,
    Mail,
    Http,
}

pub struct Sample {
    pub kind: Kind,
    pub scale: usize,
    pub name: &'static str,
    /// The gate's own MCP tool for it.
    pub tool: &'static str,
}

impl Sample {
    pub fn all() -> impl Iterator<Item = Self> {
        let kinds = [
            (Kind::Write, "file.write", "countersign_write_file"),
            (Kind::Delete, "file.delete", "countersign_delete_file"),
            (Kind::Patch, "file.patch", "countersign_patch_files"),
            (Kind::Command, "command.run", "countersign_run_command"),
            (Kind::Mail, "email.send", "countersign_send_email"),
            (Kind::Http, "http.request", "countersign_http_request"),
        ];
        let sized = |(kind, name, tool)| SCALES.map(|scale| Self { kind, scale, name, tool });
        kinds.into_iter().flat_map(sized)
    }

    pub fn of(kind: Kind, scale: usize) -> Self {
        Self::all().find(|sample| (sample.kind, sample.scale) == (kind, scale)).unwrap()
    }

    pub fn title(&self) -> String {
        let size = match self.kind {
            Kind::Patch => format!("{} files", PATCHED_FILES * self.scale),
            Kind::Command => format!("{} lines", SCRIPT_LINES * self.scale),
            _ => format!("{} KiB", TEXT_BYTES * self.scale / 1024),
        };
        format!("{}, {size}", self.name)
    }

    pub fn text(&self, number: usize) -> String {
        content(number, TEXT_BYTES * self.scale)
    }

    pub fn script(&self, number: usize) -> String {
        format!("test -d . && echo {number}\n").repeat(SCRIPT_LINES * self.scale)
    }

    /// Writes the files that it changes. No two numbers give the same request.
    pub fn args(&self, workspace: &Path, number: usize) -> Value {
        let (text, kept, path) = (self.text(number), self.text(0), workspace.join("sample.txt"));
        match self.kind {
            Kind::Write => {
                fs::write(&path, format!("old\n{kept}")).unwrap();
                json!({ "path": path, "content": format!("new {number}\n{kept}") })
            }
            Kind::Delete => {
                fs::write(&path, text).unwrap();
                json!({ "path": path })
            }
            Kind::Patch => {
                let (old, line) = (format!("old\n{}", &kept[..TEXT_BYTES]), &kept[..64]);
                let hunk = format!("@@ -1,2 +1,2 @@\n-old\n+new {number}\n {line}");
                let change = |file| {
                    fs::write(workspace.join(format!("{file}.txt")), &old).unwrap();
                    format!("--- a/{file}.txt\n+++ b/{file}.txt\n{hunk}")
                };
                let patch: String = (0..PATCHED_FILES * self.scale).map(change).collect();
                json!({ "root": workspace, "patch": patch })
            }
            Kind::Command => json!({ "script": self.script(number), "cwd": workspace }),
            Kind::Mail => json!({ "to": "a@acme.example", "subject": "Your order", "text": text }),
            Kind::Http => {
                json!({ "endpoint": ENDPOINT, "method": "POST", "path": "/orders", "body": text })
            }
        }
    }

    /// Reads and hashes the files that it changes, as any look at the target must.
    pub fn look(&self, workspace: &Path) {
        let hash = |name: &str| {
            black_box(Digest::of(fs::read(workspace.join(name)).unwrap()));
        };
        match self.kind {
            Kind::Write | Kind::Delete => hash("sample.txt"),
            Kind::Patch => {
                (0..PATCHED_FILES * self.scale).for_each(|it| hash(&format!("{it}.txt")))
            }
            Kind::Command | Kind::Mail | Kind::Http => {}
        }
    }

    pub fn request(&self, workspace: &Path, number: usize) -> StageRequest {
        request(self.name, self.args(workspace, number))
    }
}
