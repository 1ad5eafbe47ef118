//! Where a path really leads.

use std::path::{Path, PathBuf};

/// Links that lead nowhere are followed this far. Each can lead through two more.
const MAX_LINKS: u8 = 12;

/// Unlike `canonicalize`, this also places what does not exist yet, even behind a link.
pub fn real(path: &Path) -> PathBuf {
    follow(path, MAX_LINKS)
}

/// As [`real`], but a link at the end stays a link.
pub fn real_entry(path: &Path) -> PathBuf {
    in_real_folder(path, MAX_LINKS)
}

fn follow(path: &Path, links_left: u8) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| {
        let entry = in_real_folder(path, links_left);
        match (entry.read_link(), entry.parent()) {
            (Ok(next), Some(folder)) if links_left > 0 => {
                follow(&folder.join(next), links_left - 1)
            }
            _ => entry,
        }
    })
}

fn in_real_folder(path: &Path, links_left: u8) -> PathBuf {
    let exists = |folder: &&Path| folder.symlink_metadata().is_ok();
    match path.ancestors().skip(1).find(exists) {
        Some(folder) => follow(folder, links_left).join(path.strip_prefix(folder).unwrap_or(path)),
        None => path.to_owned(),
    }
}
