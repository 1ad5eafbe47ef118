//! Whether a command would change Countersign's own files, wherever those are kept.

use std::path::{Path, PathBuf};

use wildmatch::WildMatch;

use super::Subject;
use crate::shell::Command;

impl Subject {
    /// `locate` makes a path absolute and resolves its links, as they are in `places`.
    pub fn writes_to(&self, places: &[PathBuf], locate: impl Fn(&str) -> PathBuf) -> bool {
        let reaches = |path: &str, as_tree: bool| {
            let located = locate(path);
            path.starts_with("$COUNTERSIGN_HOME")
                || path.starts_with("${COUNTERSIGN_HOME")
                || places.iter().any(|place| overlaps(&located, place, as_tree))
        };
        self.script.iter().flat_map(|script| &script.commands).any(|command| {
            let mut writes = command.writes.iter().enumerate();
            writes.any(|(index, path)| reaches(path, takes_tree(command, index)))
        })
    }
}

/// Whether all that lies below this one of its `writes` goes too. The first of `mv` is its target.
fn takes_tree(command: &Command, index: usize) -> bool {
    !command.removes.is_empty() || command.program == "mv" && index > 0
}

/// `path` may hold a shell's wildcards, which do not match a leading dot.
fn overlaps(path: &Path, place: &Path, as_tree: bool) -> bool {
    let agree = path.iter().zip(place).all(|(pattern, name)| {
        let (pattern, name) = (pattern.to_string_lossy(), name.to_string_lossy());
        pattern == name
            || pattern.contains(['*', '?'])
                && (pattern.starts_with('.') || !name.starts_with('.'))
                && WildMatch::new(&pattern).matches(&name)
    });
    agree && (as_tree || path.iter().count() >= place.iter().count())
}
