//! The files that a call touches: where each really is, what it holds, and what it would hold.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use countersign_client::protected::expand_home;
use countersign_client::{bounded, paths};
use countersign_core::canonical::{FileState, FileTarget};
use countersign_core::{Blobs, Json};
use countersign_preview::case::tidy;
use countersign_preview::plan::{self, FileChange, Version};

use super::object;

/// For all the files of one call. Past it, a call is judged by its paths.
const MAX_READ_BYTES: u64 = 16 << 20;

/// `None` is no file.
pub type Content = Option<Arc<[u8]>>;

#[derive(Clone, PartialEq)]
enum Found {
    Read(Content),
    /// Too large, unreadable or no plain file. Its size and time stand for its content.
    Unread(Option<(u64, SystemTime)>),
}

#[derive(Clone)]
pub struct File {
    found: Found,
    pub after: Content,
    pub moved_from: Option<String>,
}

#[derive(Clone)]
pub struct Files {
    cwd: PathBuf,
    /// By absolute path, with links resolved.
    pub by_path: BTreeMap<String, File>,
    /// Each name that was opened through a link, with where it leads.
    pub links: BTreeMap<String, String>,
    /// Whether each `after` is known. If not, the call is shown as it is written.
    pub is_exact: bool,
    pub as_written: String,
    unspent_bytes: u64,
}

impl File {
    pub fn before(&self) -> Content {
        match &self.found {
            Found::Read(content) => content.clone(),
            Found::Unread(_) => None,
        }
    }

    pub fn changes(&self) -> bool {
        self.before() != self.after
    }

    pub fn is_read(&self) -> bool {
        matches!(self.found, Found::Read(_))
    }

    /// As it stands after the steps so far.
    pub fn text(&self) -> Option<&str> {
        str::from_utf8(self.after.as_ref()?).ok()
    }

    pub fn set(&mut self, text: &str) {
        self.after = Some(text.as_bytes().into());
    }

    /// Puts what it holds in `contents`.
    pub fn target(&self, path: &str, contents: &mut Blobs) -> FileTarget {
        let state = |bytes: Arc<[u8]>| FileState {
            size: bytes.len() as u64,
            sha256: contents.insert(bytes),
            mode: 0o644,
        };
        FileTarget { path: path.to_owned(), before: self.before().map(state), new_folders: vec![] }
    }

    /// Its target is only a path: patches read the versions, and hashing a large file is slow.
    pub fn change(&self, path: &str, after: Content) -> FileChange {
        let version = |bytes| Version { bytes, mode: None };
        let target = FileTarget { path: path.to_owned(), before: None, new_folders: vec![] };
        FileChange::new(target, self.before().map(version), after.map(version))
    }
}

impl Files {
    pub fn new(cwd: &str, as_written: String) -> Self {
        let (cwd, by_path) = (cwd.into(), BTreeMap::new());
        Self {
            cwd,
            by_path,
            links: BTreeMap::new(),
            is_exact: true,
            as_written,
            unspent_bytes: MAX_READ_BYTES,
        }
    }

    /// The file that writing to `name` would change.
    pub fn open(&mut self, name: &str) -> &mut File {
        self.named(name, self.locate(name))
    }

    /// The file that removing `name` would remove.
    pub fn open_entry(&mut self, name: &str) -> &mut File {
        self.named(name, self.locate_entry(name))
    }

    fn named(&mut self, name: &str, path: String) -> &mut File {
        let written = self.absolute(name).to_string_lossy().into_owned();
        if written != path {
            self.links.insert(written, path.clone());
        }
        self.at(path)
    }

    pub fn locate(&self, name: &str) -> String {
        paths::real(&self.absolute(name)).to_string_lossy().into_owned()
    }

    /// What removing `name` would remove: a link, and not the file behind it.
    pub fn locate_entry(&self, name: &str) -> String {
        paths::real_entry(&self.absolute(name)).to_string_lossy().into_owned()
    }

    pub fn at(&mut self, path: String) -> &mut File {
        self.by_path.entry(path).or_insert_with_key(|path| {
            let found = look(path.as_ref(), &mut self.unspent_bytes);
            let file = File { found, after: None, moved_from: None };
            File { after: file.before(), ..file }
        })
    }

    /// Every runtime takes `..` out by the names alone, before it meets any link.
    fn absolute(&self, name: &str) -> PathBuf {
        tidy(&self.cwd.join(expand_home(name)).to_string_lossy()).into()
    }

    pub fn were_found_as(&self, other: &Self) -> bool {
        self.by_path.keys().eq(other.by_path.keys())
            && self.by_path.values().zip(other.by_path.values()).all(|(a, b)| a.found == b.found)
    }

    /// Each file that changes, with what it will hold.
    pub fn effect(&self) -> Option<Vec<(&String, &Content)>> {
        let changed = self.by_path.iter().filter(|(_, file)| file.changes());
        self.is_exact.then(|| changed.map(|(path, file)| (path, &file.after)).collect())
    }

    /// The arguments of a `file.patch`, if there is a diff to show.
    pub fn diff(&self, project: &str) -> Option<Json> {
        let is_known = self.by_path.values().all(File::is_read) && !self.effect()?.is_empty();
        let change = |(path, file): (&String, &File)| {
            let place = |from: &String| self.by_path.keys().position(|path| path == from);
            let origin = file.moved_from.as_ref().and_then(place);
            FileChange { origin, ..file.change(path, file.after.clone()) }
        };
        let (root, names) = self.names(project);
        let changes = || self.by_path.iter().map(change).collect::<Vec<_>>();
        is_known.then(|| plan::patch_args(&root, &names, &changes()))
    }

    /// The arguments of a `file.patch` that only names its files.
    pub fn unread(&self, project: &str) -> Json {
        let (root, names) = self.names(project);
        let paths = Json::Array(names.into_iter().map(Json::String).collect());
        object([
            ("root", Json::String(root)),
            ("paths", paths),
            ("patch", (*self.as_written).into()),
        ])
    }

    /// The project, or else the deepest folder that holds all the files, and their names below it.
    fn names(&self, project: &str) -> (String, Vec<String>) {
        let paths = || self.by_path.keys().map(Path::new);
        let holds_all = |root: &&Path| {
            paths().all(|path| path.starts_with(root) && path != *root) && root.is_dir()
        };
        let above = paths().take(1).flat_map(Path::ancestors);
        let root = [Path::new(project)].into_iter().chain(above).find(holds_all);
        let root = root.unwrap_or(Path::new("/"));
        let name = |path: &Path| {
            let name = path.strip_prefix(root).unwrap_or(path).to_string_lossy();
            name.replace(std::path::MAIN_SEPARATOR, "/")
        };
        (root.to_string_lossy().into_owned(), paths().map(name).collect())
    }
}

fn look(path: &Path, unspent_bytes: &mut u64) -> Found {
    let about = match path.symlink_metadata() {
        Ok(about) => about,
        Err(error) if error.kind() == ErrorKind::NotFound => return Found::Read(None),
        Err(_) => return Found::Unread(None),
    };
    if about.is_file()
        && about.len() <= *unspent_bytes
        && let Ok(file) = fs::File::open(path)
        && let Ok(bytes) = bounded::shared(file, about.len() as usize)
    {
        *unspent_bytes -= about.len();
        return Found::Read(Some(bytes));
    }
    Found::Unread(about.modified().ok().map(|time| (about.len(), time)))
}

/// Runs `edit` on the text with plain line feeds, and gives the file its own endings back.
/// Runtimes differ on a file that mixes them, so that has no answer.
pub fn with_line_feeds(text: &str, edit: impl FnOnce(&str) -> Option<String>) -> Option<String> {
    match text.matches('\r').count() {
        0 => edit(text),
        count if [count; 2] == ["\r\n", "\n"].map(|end| text.matches(end).count()) => {
            Some(with_crlf(&edit(&text.replace("\r\n", "\n"))?))
        }
        _ => None,
    }
}

pub fn with_crlf(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\n', "\r\n")
}
