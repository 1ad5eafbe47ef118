//! Writes a plan as a git diff.

use super::{binary, lines, names};
use crate::diff::{self, unified};
use crate::plan::{self, Entry, FileChange, Version};
use crate::section::LineChange;
use crate::source;

/// `paths` has each change's name below the root. Files that do not change are left out.
pub fn write(paths: &[String], changes: &[FileChange]) -> Vec<u8> {
    let mut patch = Vec::new();
    for entry in plan::entries(changes) {
        if changes[entry.file].before != changes[entry.file].after {
            file(&mut patch, paths, changes, entry);
        }
    }
    patch
}

fn file(patch: &mut Vec<u8>, paths: &[String], changes: &[FileChange], entry: Entry) {
    let source = entry.source.unwrap_or(entry.file);
    let (before, after) = (changes[source].before.as_ref(), changes[entry.file].after.as_ref());
    let (from, to) = (&paths[source], &paths[entry.file]);
    let (old_name, new_name) =
        (names::quote(&format!("a/{from}")), names::quote(&format!("b/{to}")));

    let mut header = format!("diff --git {old_name} {new_name}\n");
    header += &match (before.map(git_mode), after.map(git_mode)) {
        (None, Some(new)) => format!("new file mode {new}\n"),
        (Some(old), None) => format!("deleted file mode {old}\n"),
        (Some(old), Some(new)) if old != new => format!("old mode {old}\nnew mode {new}\n"),
        _ => String::new(),
    };
    if entry.source.is_some() {
        let verb = if entry.is_rename { "rename" } else { "copy" };
        header += &format!("{verb} from {}\n{verb} to {}\n", names::quote(from), names::quote(to));
    }

    let (before, after) = (before.map(|it| &*it.bytes), after.map(|it| &*it.bytes));
    let (old, new) = (before.unwrap_or_default(), after.unwrap_or_default());
    let is_text = |bytes: &[u8]| !bytes.contains(&0) && !source::is_binary(bytes);
    patch.extend(header.bytes());
    if old != new && is_text(old) && is_text(new) {
        for (sign, name, side) in [("---", &old_name, before), ("+++", &new_name, after)] {
            let name = side.map_or("/dev/null", |_| name);
            let end = if name.contains(' ') { "\t" } else { "" };
            patch.extend(format!("{sign} {name}{end}\n").bytes());
        }
        hunks(patch, old, new);
    } else if old != new {
        patch.extend(binary::write(before, after).bytes());
    }
}

fn git_mode(version: &Version) -> &'static str {
    if version.mode.is_some_and(|mode| mode & 0o100 != 0) { "100755" } else { "100644" }
}

fn hunks(patch: &mut Vec<u8>, old: &[u8], new: &[u8]) {
    let changes = diff::compare(lines(old), lines(new));
    let (old, new): (Vec<_>, Vec<_>) = (lines(old).collect(), lines(new).collect());
    for block in unified::blocks(&changes, new.len()) {
        patch.extend(format!("{}\n", block.header).bytes());
        for (change, range) in block.runs {
            let (sign, side) = match change {
                LineChange::Same => (b' ', &new),
                LineChange::Removed => (b'-', &old),
                LineChange::Added => (b'+', &new),
            };
            for line in &side[range] {
                patch.push(sign);
                patch.extend(*line);
                if !line.ends_with(b"\n") {
                    patch.extend(b"\n\\ No newline at end of file\n");
                }
            }
        }
    }
}
