//! `file.write`: a file's whole new content.

use std::collections::BTreeMap;
use std::sync::Arc;

use countersign_core::canonical::FileTarget;
use countersign_core::{Headline, Json, Verb};
use serde::Deserialize;

use super::{Request, RequestError, payload};
use crate::plan::{FileChange, FileRequest, Version};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Args {
    path: String,
    content: Option<String>,
    content_base64: Option<String>,
    /// Only policy reads it.
    #[serde(rename = "links")]
    _links: Option<BTreeMap<String, String>>,
}

struct FileWrite {
    path: String,
    bytes: Arc<[u8]>,
}

pub fn parse(args: &Json) -> Result<Request, RequestError> {
    request(args).map(Request::Files)
}

pub fn request(args: &Json) -> Result<Arc<dyn FileRequest>, RequestError> {
    let Args { path, content, content_base64, .. } = args.decode()?;
    let bytes = payload::read("content", content, content_base64)?;
    Ok(Arc::new(FileWrite { path, bytes: bytes.into() }))
}

impl FileRequest for FileWrite {
    fn paths(&self) -> Vec<String> {
        vec![self.path.clone()]
    }

    fn headline(&self, targets: &[FileTarget]) -> Headline {
        match targets.first() {
            Some(FileTarget { path, before: Some(_), .. }) => Headline::new(Verb::Change, path),
            Some(FileTarget { path, before: None, .. }) => Headline::new(Verb::Create, path),
            None => Headline::new(Verb::Write, &self.path),
        }
    }

    fn change(&self, files: &mut [FileChange]) -> Result<(), RequestError> {
        let file = &mut files[0];
        let mode = file.before.as_ref().and_then(|before| before.mode);
        file.after = Some(Version { bytes: self.bytes.clone(), mode });
        Ok(())
    }

    fn args_for(&self, files: &[FileChange]) -> Option<Json> {
        Some(payload::args(("path", &self.path), "content", &files[0].after.as_ref()?.bytes))
    }
}
