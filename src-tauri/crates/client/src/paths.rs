//! Where a path really leads.

use std::path::{Path, PathBuf};

use countersign_core::paths::joined;

/// As many as Linux follows.
const MAX_LINKS: u8 = 40;

/// Unlike `canonicalize`, this also places what does not exist yet, even behind a link.
pub fn real(path: &Path) -> PathBuf {
    real_from(Path::new(""), path)
}

/// As [`real`], starting at a folder that is free of links.
pub fn real_from(base: &Path, path: &Path) -> PathBuf {
    follow(base, path, MAX_LINKS)
}

/// As [`real`], but a link at the end stays a link.
pub fn real_entry(path: &Path) -> PathBuf {
    match path.parent().zip(path.file_name()) {
        Some((folder, name)) => real(folder).join(name),
        None => real(path),
    }
}

fn follow(base: &Path, path: &Path, links: u8) -> PathBuf {
    let (mut real, mut rest) = (base.to_owned(), path.components());
    let missing = loop {
        let left = rest.as_path();
        let Some(component) = rest.next() else { break left };
        let next = joined(real.clone(), component.as_ref());
        match next.symlink_metadata() {
            Ok(found) if !found.is_symlink() => real = next,
            Ok(_) if links > 0 => {
                let target = next.read_link().unwrap_or_default();
                return follow(&real, &target.join(rest), links - 1);
            }
            _ => break left,
        }
    };
    // Gives the disk's own letter case where case is ignored.
    let spelt = (real != base).then(|| real.canonicalize().ok()).flatten();
    joined(spelt.unwrap_or(real), missing)
}
