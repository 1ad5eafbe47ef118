//! `file.delete`: removes one file.

use std::sync::Arc;

use countersign_core::canonical::FileTarget;
use countersign_core::{Headline, Json, Verb};
use serde::Deserialize;

use super::{Request, RequestError};
use crate::plan::{FileChange, FileRequest};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FileDelete {
    path: String,
}

pub fn parse(args: &Json) -> Result<Request, RequestError> {
    Ok(Request::Files(Arc::new(args.decode::<FileDelete>()?)))
}

impl FileRequest for FileDelete {
    fn paths(&self) -> Vec<String> {
        vec![self.path.clone()]
    }

    /// Whoever deletes a link does not mean the file behind it.
    fn follows_links(&self) -> bool {
        false
    }

    fn headline(&self, targets: &[FileTarget]) -> Headline {
        Headline::new(Verb::Delete, targets.first().map_or(&self.path, |target| &target.path))
    }

    fn change(&self, files: &mut [FileChange]) -> Result<(), RequestError> {
        let file = &mut files[0];
        match file.after.take() {
            Some(_) => Ok(()),
            None => Err(RequestError::Target(format!("{} does not exist", file.target.path))),
        }
    }
}
