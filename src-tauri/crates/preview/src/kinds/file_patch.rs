//! `file.patch`: a unified or git diff of any number of files below one folder.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use countersign_core::canonical::FileTarget;
use countersign_core::{Headline, Json, Verb};
use serde::Deserialize;

use super::file_unread::Unread;
use super::{Request, RequestError, payload};
use crate::patch::Patch;
use crate::plan::{self, FileChange, FileRequest};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Args {
    root: String,
    patch: Option<String>,
    /// For the diff of a text that is not UTF-8.
    patch_base64: Option<String>,
    paths: Option<Vec<String>>,
    /// Only policy and the flags read these.
    #[serde(rename = "links")]
    _links: Option<BTreeMap<String, String>>,
    #[serde(rename = "unsandboxed")]
    _unsandboxed: Option<bool>,
}

struct FilePatch {
    root: String,
    patch: Patch,
}

pub fn parse(args: &Json) -> Result<Request, RequestError> {
    let Args { root, patch, patch_base64, paths, .. } = args.decode()?;
    if root.is_empty() {
        return Err(RequestError::Args("root: expected a folder, such as `.`".into()));
    }
    if let Some(names) = paths {
        return Ok(Request::Files(Arc::new(Unread::new(root, &names)?)));
    }
    let patch = Patch::parse(&payload::read("patch", patch, patch_base64)?, &root)
        .map_err(|why| RequestError::Args(format!("patch: {why}")))?;
    Ok(Request::Files(Arc::new(FilePatch { root, patch })))
}

/// The folders above a resolved path, innermost first. The last is the root.
fn folders<'a>(resolved: &'a str, name: &str) -> Vec<&'a str> {
    let above = Path::new(resolved).ancestors().skip(1).take(name.split('/').count());
    above.filter_map(Path::to_str).collect()
}

impl FileRequest for FilePatch {
    fn paths(&self) -> Vec<String> {
        let root = self.root.trim_end_matches('/');
        self.patch.paths.iter().map(|path| format!("{root}/{path}")).collect()
    }

    fn root(&self) -> Option<&str> {
        Some(&self.root)
    }

    fn follows_links(&self) -> bool {
        false
    }

    fn headline(&self, targets: &[FileTarget]) -> Headline {
        let (names, first) = (&self.patch.paths, targets.first());
        if names.len() > 1 {
            let root = first.and_then(|target| folders(&target.path, &names[0]).pop());
            return Headline::new(Verb::Patch, root.unwrap_or(&self.root));
        }
        let verb = match first {
            _ if self.patch.ends_by_deleting() => Verb::Delete,
            Some(FileTarget { before: Some(_), .. }) => Verb::Change,
            Some(FileTarget { before: None, .. }) => Verb::Create,
            None => Verb::Write,
        };
        Headline::new(verb, first.map_or(&self.paths()[0], |target| &target.path))
    }

    fn change(&self, files: &mut [FileChange]) -> Result<(), RequestError> {
        self.patch.apply(files).map_err(RequestError::Target)?;
        for (file, name) in files.iter_mut().zip(&self.patch.paths) {
            if file.before.is_some() && file.after.is_none() {
                let below_root = folders(&file.target.path, name).into_iter().rev().skip(1);
                file.vacated_folders = below_root.map(str::to_owned).collect();
            }
        }
        Ok(())
    }

    fn args_for(&self, files: &[FileChange]) -> Option<Json> {
        Some(plan::patch_args(&self.root, &self.patch.paths, files))
    }
}
