//! Patches, diffs and the tables of a changed file.

use countersign_core::canonical::{FileState, FileTarget, Target};
use countersign_core::{Blobs, Json, Proposal};
use countersign_preview::Request;
use countersign_preview::edit::{Choice, Editor};
use countersign_preview::plan::{self, FileChange, Version};
use countersign_preview::table::{Format, Table};

use crate::cards::{proposal, show};
use crate::{parts, texts};

/// A `file.patch`, worked out against files that exist only in memory.
pub struct Patched {
    proposal: Proposal,
    before: Blobs,
    pub files: Vec<FileChange>,
}

impl Patched {
    pub fn new<'a>(args: Json, content_of: impl Fn(&str) -> Option<&'a [u8]>) -> Option<Self> {
        let Request::Files(request) = Request::parse("file.patch", &args).ok()? else {
            panic!("a patch is a file request")
        };
        let mut before = Blobs::default();
        let target = |path: String| target(&path, content_of(&path), &mut before);
        let targets: Vec<_> = request.paths().into_iter().map(target).collect();
        let files = plan::plan(&*request, &targets, &before).ok()?;
        let proposal = proposal("file.patch", args, Some(Target::Files(targets)));
        Some(Self { proposal, before, files })
    }

    fn contents(&self) -> Vec<(&str, Option<&[u8]>)> {
        let changed = self.files.iter().filter(|file| bytes(&file.before) != bytes(&file.after));
        let mut contents = Vec::from_iter(changed.map(|it| (&*it.target.path, bytes(&it.after))));
        contents.sort();
        contents
    }
}

fn bytes(version: &Option<Version>) -> Option<&[u8]> {
    version.as_ref().map(|version| &*version.bytes)
}

fn target(path: &str, content: Option<&[u8]>, blobs: &mut Blobs) -> FileTarget {
    let state =
        |it: &[u8]| FileState { sha256: blobs.insert(it), size: it.len() as u64, mode: 0o644 };
    FileTarget { path: path.into(), before: content.map(state), new_folders: Vec::new() }
}

/// A file's text, then a patch. Every file holds that text, except those named `new`.
/// A patch that applies stays below its root, has a card, and does the same when written anew.
pub fn patch(input: &[u8]) -> Option<()> {
    let [content, patch] = texts(input)?;
    let content_of = |path: &str| (!path.contains("new")).then_some(content.as_bytes());
    let args = Json::of(&serde_json::json!({"root": "/w", "patch": patch}));
    let patched = Patched::new(args, content_of)?;
    let name = |file: &FileChange| file.target.path.strip_prefix("/w/").unwrap().to_owned();
    let names: Vec<_> = patched.files.iter().map(name).collect();
    assert!(names.iter().all(|name| name.split('/').all(|step| step != "..")), "{names:?}");
    show(&patched.proposal, &patched.before).expect("a patch that applies has a card");
    if !patched.contents().is_empty() {
        let written = plan::patch_args("/w", &names, &patched.files);
        let again = Patched::new(written.clone(), content_of);
        assert_eq!(again.as_ref().map(Patched::contents), Some(patched.contents()), "{written}");
    }
    Some(())
}

/// Two contents. The patch between them gives the second, and so does an operator's edit.
pub fn diff(input: &[u8]) -> Option<()> {
    let [before, after] = parts::<2>(input).filter(|[before, after]| before != after)?;
    let version = |it: &[u8]| Some(Version { bytes: it.into(), mode: Some(0o644) });
    let file = target("/w/a", Some(before), &mut Blobs::default());
    let change = FileChange::new(file, version(before), version(after));
    let applied = |args| Patched::new(args, |_| Some(before)).expect("its own patch applies");
    let patched = applied(plan::patch_args("/w", &["a".into()], &[change]));
    assert_eq!(patched.contents(), [("/w/a", Some(after))]);
    show(&patched.proposal, &patched.before).expect("a patch that applies has a card");

    let editor = Editor::of(&patched.proposal, &patched.before).unwrap();
    if let Ok(args) = editor.args(&[Choice::LeaveOutHunks { file: 0, hunks: vec![0] }]) {
        assert_ne!(applied(args).contents(), patched.contents());
    }
    let retyped = Choice::Retype { file: 0, text: editor.text(0).ok()? };
    assert!(editor.args(&[retyped]).is_err(), "text that was left alone changed");
    Some(())
}

/// Two versions of a CSV or JSON file. No version differs from itself.
pub fn table(input: &[u8]) -> Option<()> {
    let [before, after] = parts(input)?;
    let format = if before.starts_with(b"{") { Format::Json } else { Format::Csv };
    if let Some(same) = Table::new(format, [before, before]) {
        let counts = same.page(0).counts;
        assert_eq!([counts.added, counts.removed, counts.changed], [0; 3]);
    }
    let page = Table::new(format, [before, after])?.page(0);
    assert!(page.rows.len() <= page.page_rows);
    Some(())
}
