//! Finds a path to Countersign's own data or settings among the arguments of a tool.
//!
//! Only the tool knows which of its arguments are paths and how it reads them, so each text is
//! tried in every usual way. Nothing is opened.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

use countersign_core::Json;
use countersign_core::policy::Subject;
use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;

use countersign_core::paths::joined;

use crate::paths;

/// Far above `PATH_MAX`. A longer text is a document, which would be slow to compose.
const MAX_PATH_BYTES: usize = 32 * 1024;

/// Both lists hold absolute paths without links.
pub struct Guard {
    pub places: Vec<PathBuf>,
    /// Where a relative path may start.
    pub bases: Vec<PathBuf>,
}

impl Guard {
    /// The first key or text, at any depth, that leads into a protected place.
    pub fn named_in<'a>(&self, args: &'a Json) -> Option<&'a str> {
        let check = |text: &'a String| self.names(text).then_some(text.as_str());
        match args {
            Json::String(text) => check(text),
            Json::Array(items) => items.iter().find_map(|item| self.named_in(item)),
            Json::Object(fields) => {
                fields.iter().find_map(|(key, value)| check(key).or_else(|| self.named_in(value)))
            }
            _ => None,
        }
    }

    /// Whether it is a tool that names a protected place, or a command that changes one.
    pub fn is_reached_by(&self, subject: &Subject) -> bool {
        let is_tool = subject.kind.starts_with("tool.") || subject.kind.starts_with("mcp.");
        is_tool && self.named_in(&subject.args).is_some()
            || subject.writes_to(&self.places, |path| paths::real(&expand_home(path)))
    }

    pub fn names(&self, text: &str) -> bool {
        self.compare(text, |path, place| path.starts_with(place))
    }

    /// Whether it is a folder above a protected place, which a move would take along.
    pub fn holds(&self, text: &str) -> bool {
        self.compare(text, |path, place| place.starts_with(path))
    }

    fn compare(&self, text: &str, fits: impl Fn(&Path, &Path) -> bool) -> bool {
        let path = match from_url(text) {
            Some(path) => path,
            None => expand_home(&abridged(text)),
        };
        let root = [PathBuf::new()];
        let bases = if path.is_absolute() { &root[..] } else { &self.bases[..] };
        let is_fit = |real: PathBuf| {
            let real = composed(real);
            self.places.iter().any(|place| fits(&real, &composed(place.clone())))
        };
        // The system follows a link before the `..` after it, and many programs do not.
        let climbs = path.components().any(|it| it == Component::ParentDir);
        bases.iter().any(|base| {
            is_fit(paths::real_from(base, &path))
                || climbs && is_fit(paths::real(&joined(base.clone(), &path)))
        })
    }
}

/// With the user's home folder in the place of a leading `~`.
pub fn expand_home(text: &str) -> PathBuf {
    let in_home =
        Path::new(text).strip_prefix("~").ok().and_then(|it| Some(std::env::home_dir()?.join(it)));
    in_home.unwrap_or_else(|| text.into())
}

/// Cuts each name that is longer than any path. It leads nowhere either way, and is slow to walk.
fn abridged(text: &str) -> String {
    let mut abridged = String::new();
    for name in text.split('/') {
        // On Windows it may still be several names.
        let is_cut = name.len() > MAX_PATH_BYTES && !name.contains(MAIN_SEPARATOR);
        abridged +=
            if is_cut { &name[..name.ceil_char_boundary(MAX_PATH_BYTES + 1)] } else { name };
        abridged.push('/');
    }
    abridged.pop();
    abridged
}

fn from_url(text: &str) -> Option<PathBuf> {
    let rest = text.get(..5).filter(|it| it.eq_ignore_ascii_case("file:")).map(|_| &text[5..])?;
    let path = rest.strip_prefix("//").map_or(rest, |it| it.trim_start_matches(|it| it != '/'));
    let path = percent_decode_str(path.split(['?', '#']).next()?).decode_utf8_lossy();
    Some(if cfg!(windows) { path.trim_start_matches('/') } else { &path }.into())
}

/// Some tools and disks take a name in another Unicode form for the same one.
fn composed(path: PathBuf) -> PathBuf {
    match path.to_str() {
        Some(text) if text.len() <= MAX_PATH_BYTES && !text.is_ascii() => {
            text.nfc().collect::<String>().into()
        }
        _ => path,
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    use serde_json::json;

    use super::*;

    #[test]
    fn every_spelling_of_a_protected_path_is_found_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let top = folder.path().canonicalize().unwrap();
        let (own, work) = (top.join("caf\u{e9}/own"), top.join("work"));
        fs::create_dir_all(own.join("deep")).unwrap();
        fs::create_dir_all(work.join("a/b")).unwrap();
        symlink(own.join("deep"), work.join("inward")).unwrap();
        symlink("../caf\u{e9}/own/new", work.join("dangling")).unwrap();
        symlink("a/b", work.join("down")).unwrap();
        symlink("loop", work.join("loop")).unwrap();
        let guard = Guard { places: vec![own], bases: vec![work] };

        let top = top.display();
        for path in [
            &format!("{top}/caf\u{e9}/own"),
            &format!("{top}/cafe\u{301}/own/key"),
            &format!("file://localhost{top}/caf%C3%A9/own?x"),
            &format!("{}inward", "./".repeat(5000)),
            &format!("{}/../inward", "\u{e9}".repeat(MAX_PATH_BYTES)),
            &format!("inward/{}", "x".repeat(2 * MAX_PATH_BYTES)),
            "dangling",
            "inward/../key",
            "down/../inward/key",
            "missing\n/../inward",
        ] {
            assert_eq!(guard.named_in(&Json::of(&json!({"a": [1, {"b": path}]}))), Some(path));
        }
        for path in ["", ".", "/", "loop", "down/x", "../caf\u{e9}/owner", "a\0b", "file:", "~x"] {
            assert!(!guard.names(path), "{path}");
        }
        assert!(guard.holds("../caf\u{e9}") && !guard.holds("a"));
    }
}
