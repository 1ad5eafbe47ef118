//! `file.restore`: an undo. Only the gate stages it, from an action that was applied.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use countersign_core::canonical::FileTarget;
use countersign_core::{Digest, Headline, Json, Verb};
use serde::{Deserialize, Serialize};

use super::{Request, RequestError, payload};
use crate::plan::{FileChange, FileRequest, Version};

pub const KIND: &str = "file.restore";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct FileRestore {
    /// The id and the subject of the action to undo.
    undoes: String,
    subject: String,
    files: Vec<Restored>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Restored {
    path: String,
    /// What that action left. `None`, here and below, is no file.
    expect_sha256: Option<Digest>,
    /// `None` if it left a new file with the system's usual permissions.
    expect_mode: Option<u32>,
    content_base64: Option<String>,
    mode: Option<u32>,
    /// They go again if they are empty.
    made_folders: Vec<String>,
}

/// The arguments that take `changes` back.
pub fn args(undoes: &str, subject: &str, changes: &[FileChange]) -> Json {
    let restored = |change: &FileChange| Restored {
        path: change.target.path.clone(),
        expect_sha256: change.after.as_ref().map(|after| Digest::of(&after.bytes)),
        expect_mode: change.after.as_ref().and_then(|after| after.mode),
        made_folders: change.target.new_folders.clone(),
        content_base64: change.before.as_ref().map(|before| BASE64_STANDARD.encode(&before.bytes)),
        mode: change.before.as_ref().and_then(|before| before.mode),
    };
    let files = changes.iter().filter(|change| change.before != change.after).map(restored);
    Json::of(&FileRestore {
        undoes: undoes.into(),
        subject: subject.into(),
        files: files.collect(),
    })
}

pub fn parse(args: &Json) -> Result<Request, RequestError> {
    match args.decode::<FileRestore>()? {
        restore if restore.files.is_empty() => {
            Err(RequestError::Target("it changed nothing, so there is nothing to undo".into()))
        }
        restore => Ok(Request::Files(Arc::new(restore))),
    }
}

impl FileRequest for FileRestore {
    fn paths(&self) -> Vec<String> {
        self.files.iter().map(|file| file.path.clone()).collect()
    }

    fn follows_links(&self) -> bool {
        false
    }

    fn headline(&self, _: &[FileTarget]) -> Headline {
        Headline::new(Verb::Undo, &self.subject)
    }

    fn change(&self, files: &mut [FileChange]) -> Result<(), RequestError> {
        for (file, restored) in files.iter_mut().zip(&self.files) {
            let found = file.target.before.map(|state| state.sha256);
            let mode = file.target.before.map(|state| state.mode);
            let has_other_mode =
                restored.expect_mode.is_some_and(|expected| mode != Some(expected));
            if found != restored.expect_sha256
                || has_other_mode
                || file.target.path != restored.path
            {
                return Err(RequestError::Target(format!(
                    "{} has changed since, and undoing would lose that change",
                    restored.path
                )));
            }
            file.vacated_folders.clone_from(&restored.made_folders);
            let bytes = restored
                .content_base64
                .clone()
                .map(|encoded| payload::read("content", None, Some(encoded)));
            file.after = bytes
                .transpose()?
                .map(|bytes| Version { bytes: bytes.into(), mode: restored.mode });
        }
        Ok(())
    }
}
