//! Paths by their names alone, without a look at a disk.

use std::path::{Component, Path, PathBuf};

/// Takes out `.` and `..`. A relative path keeps each `..` that leads above its start.
pub fn joined(mut base: PathBuf, path: &Path) -> PathBuf {
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if base.file_name().is_some() => drop(base.pop()),
            Component::ParentDir if base.has_root() => {}
            other => base.push(other),
        }
    }
    base
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_root_stops_a_climb() {
        for (base, path, whole) in
            [("/a", "./b/../../../c", "/c"), ("a", "../../../c", "../../c"), ("/a", "/b/.", "/b")]
        {
            assert_eq!(joined(base.into(), path.as_ref()), Path::new(whole));
        }
    }
}
