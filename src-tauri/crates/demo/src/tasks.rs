//! What the agent wants to change. Each request is worked out from the file as it is now.

use std::io;
use std::path::Path;

use countersign_core::Json;
use countersign_core::api::StageRequest;
use serde_json::json;

use crate::project;

const SESSION: &str = "fix-free-shipping";

pub struct Task {
    pub file: &'static str,
    edit: Edit,
    note: &'static str,
    /// What it goes on to once this is applied.
    pub next: Option<&'static Task>,
}

enum Edit {
    Replace { old: &'static str, new: &'static str },
    Create(&'static str),
    Delete,
}

pub const OPENING: [Task; 4] = [
    Task {
        file: project::SHIPPING,
        edit: Edit::Replace {
            old: "  if (subtotal(items) > FREE_SHIPPING_FROM) {\n",
            new: "  // The threshold itself qualifies. Express is always paid for.\n  \
                  if (method === \"standard\" && subtotal(items) >= FREE_SHIPPING_FROM) {\n",
        },
        note: "An order of exactly $50.00 is charged for shipping, and large orders get express \
               for free. This fixes both.",
        next: Some(&CHANGELOG_ENTRY),
    },
    Task {
        file: project::SHIPPING_TEST,
        edit: Edit::Create(include_str!("../project/shipping.test.js")),
        note: "Tests for both sides of the threshold. The project has no test folder yet.",
        next: None,
    },
    Task {
        file: project::OLD_DEPLOY_SCRIPT,
        edit: Edit::Delete,
        note: "Nothing refers to this script, so I think it is safe to remove.",
        next: None,
    },
    Task {
        file: project::CONFIG,
        edit: Edit::Replace {
            old: "Free shipping over $50",
            new: "Free standard shipping from $50",
        },
        note: "The banner should promise what the checkout does.",
        next: None,
    },
];

const CHANGELOG_ENTRY: Task = Task {
    file: project::CHANGELOG,
    edit: Edit::Replace {
        old: "in the basket.\n\n",
        new: "in the basket.\n- Ship orders of exactly $50.00 free, and always charge for express.\n\n",
    },
    note: "Records the shipping fix that you approved.",
    next: None,
};

impl Task {
    /// `None` when the file needs no change.
    pub fn request(&self, scratch: &Path) -> io::Result<Option<StageRequest>> {
        let path = scratch.join(self.file);
        let present = project::read(&path)?;
        let path = path.to_string_lossy();
        let write = |content: &str| ("file.write", json!({ "path": path, "content": content }));
        let (kind, args) = match (&self.edit, present) {
            (Edit::Replace { old, new }, Some(text)) if text.contains(old) => {
                write(&text.replacen(old, new, 1))
            }
            (Edit::Create(content), None) => write(content),
            (Edit::Delete, Some(_)) => ("file.delete", json!({ "path": path })),
            _ => return Ok(None),
        };
        Ok(Some(StageRequest {
            session: Some(SESSION.to_owned()),
            note: Some(self.note.to_owned()),
            ..StageRequest::new(kind, Json::of(&args))
        }))
    }
}
