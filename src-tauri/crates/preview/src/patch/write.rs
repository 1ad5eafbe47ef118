//! Writes a plan as a git diff.

use std::ops::Range;

use bstr::ByteSlice;

use super::{binary, lines, names};
use crate::diff::{self, Hunk, unified};
use crate::plan::{self, Entry, FileChange, Version};
use crate::section::{CONTEXT, LineChange};
use crate::source;

const LONG_BYTES: usize = 256 * 1024;
/// Compared in one step.
const BLOCK_BYTES: usize = 256;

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
    // Of a long file, only the lines that differ and their context are split and compared.
    let (head, tail) = if old.len() > LONG_BYTES { equal_ends(old, new) } else { (0, 0) };
    let (above, below) = (&old[..head], &old[old.len() - tail..]);
    let (old, new) = (&old[head..old.len() - tail], &new[head..new.len() - tail]);
    let first = above.iter().filter(|byte| **byte == b'\n').count();
    let skipped = first.saturating_sub(CONTEXT);
    let mut leading = Vec::from_iter(lines(above).rev().take(CONTEXT));
    leading.reverse();

    let shift = |lines: Range<usize>| first + lines.start..first + lines.end;
    let shifted = |hunk: Hunk| Hunk { before: shift(hunk.before), after: shift(hunk.after) };
    let changes = Vec::from_iter(diff::compare(lines(old), lines(new)).into_iter().map(shifted));
    let [old, new] = [old, new].map(|side| {
        Vec::from_iter(leading.iter().copied().chain(lines(side)).chain(lines(below).take(CONTEXT)))
    });
    for block in unified::blocks(&changes, skipped + new.len()) {
        patch.extend(format!("{}\n", block.header).bytes());
        for (change, range) in block.runs {
            let (sign, side) = match change {
                LineChange::Same => (b' ', &new),
                LineChange::Removed => (b'-', &old),
                LineChange::Added => (b'+', &new),
            };
            for line in &side[range.start - skipped..range.end - skipped] {
                patch.push(sign);
                patch.extend(*line);
                if !line.ends_with(b"\n") {
                    patch.extend(b"\n\\ No newline at end of file\n");
                }
            }
        }
    }
}

/// How many bytes of whole lines both start with, and end with. It may miss the last few of them.
fn equal_ends(old: &[u8], new: &[u8]) -> (usize, usize) {
    let equal = |(old, new): (&[u8], &[u8])| (old == new).then_some(old.len());
    let head = old.chunks(BLOCK_BYTES).zip(new.chunks(BLOCK_BYTES)).map_while(equal).sum();
    let head = old[..head].rfind_byte(b'\n').map_or(0, |end| end + 1);
    let (old, new) = (&old[head..], &new[head..]);
    let tail: usize = old.rchunks(BLOCK_BYTES).zip(new.rchunks(BLOCK_BYTES)).map_while(equal).sum();
    (head, old[old.len() - tail..].find_byte(b'\n').map_or(0, |end| tail - end - 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(old: &str, new: &str) -> String {
        let mut patch = Vec::new();
        hunks(&mut patch, old.as_bytes(), new.as_bytes());
        String::from_utf8(patch).unwrap()
    }

    #[test]
    fn a_change_anywhere_in_a_long_file_has_its_numbers_and_its_context() {
        const COUNT: usize = 1100;
        let line = |number: usize| format!("{number:0255}\n");
        let text = |sign: &str, lines: Range<usize>| {
            String::from_iter(lines.map(|number| sign.to_owned() + &line(number)))
        };
        let old = text("", 0..COUNT);
        assert!(old.len() > LONG_BYTES);
        for at in [0, 1, 3, 4, 500, COUNT - 5, COUNT - 2, COUNT - 1] {
            let (start, end) = (at.saturating_sub(CONTEXT), COUNT.min(at + 1 + CONTEXT));
            let (above, below) = (text(" ", start..at), text(" ", at + 1..end));
            let (first, count, gone) = (start + 1, end - start, line(at));
            assert_eq!(
                written(&old, &old.replace(&gone, "x\n")),
                format!("@@ -{first},{count} +{first},{count} @@\n{above}-{gone}+x\n{below}")
            );
            assert_eq!(
                written(&old, &old.replace(&gone, "")),
                format!("@@ -{first},{count} +{first},{} @@\n{above}-{gone}{below}", count - 1)
            );
        }
        let end = format!("+{}\n\\ No newline at end of file\n", line(COUNT - 1).trim_end());
        assert!(written(&old, old.trim_end()).ends_with(&end));
    }
}
