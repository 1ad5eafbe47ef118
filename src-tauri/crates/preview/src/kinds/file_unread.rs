//! `file.patch` with `paths`: an agent's own edit of which no diff could be made. Policy still
//! judges its files, and `patch` is only shown.

use std::path::Path;

use countersign_core::canonical::FileTarget;
use countersign_core::{Headline, Verb};

use super::RequestError;
use crate::plan::{FileChange, FileRequest};

const MAX_PATHS: usize = 10_000;

pub struct Unread {
    root: String,
    paths: Vec<String>,
}

impl Unread {
    pub fn new(root: String, names: &[String]) -> Result<Self, RequestError> {
        if !(1..=MAX_PATHS).contains(&names.len()) {
            return Err(RequestError::Args(format!("paths: expected 1 to {MAX_PATHS} names")));
        }
        let below = |name| Path::new(&root).join(name).to_string_lossy().into_owned();
        Ok(Self { paths: names.iter().map(below).collect(), root })
    }
}

impl FileRequest for Unread {
    fn paths(&self) -> Vec<String> {
        self.paths.clone()
    }

    fn has_plan(&self) -> bool {
        false
    }

    fn headline(&self, _: &[FileTarget]) -> Headline {
        match &self.paths[..] {
            [only] => Headline::new(Verb::Write, only),
            _ => Headline::new(Verb::Patch, &self.root),
        }
    }

    fn change(&self, _: &mut [FileChange]) -> Result<(), RequestError> {
        Err(RequestError::Args("only its agent can perform a patch that has `paths`".into()))
    }
}
