//! What the reference filesystem server's `write_file`, `edit_file` and `move_file` do to files.
//!
//! It follows that server's `lib.js` to the byte. Arguments that it cannot be sure of have no plan.
//! As there, `..` is taken out of a path before its links are followed.

use std::sync::Arc;

use countersign_core::canonical::FileTarget;
use countersign_core::{Headline, Json, Verb, text};
use serde::Deserialize;
use serde_json::json;

use super::RequestError;
use crate::case::tidy;
use crate::plan::{FileChange, FileRequest, Version};

/// Each is a pass over the whole file.
const MAX_EDITS: usize = 200;
/// Earlier versions of the server, which give the same version number, expand these in `newText`.
const PATTERNS: [&str; 4] = ["$$", "$&", "$`", "$'"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WriteFile {
    path: String,
    content: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct EditFile {
    path: String,
    edits: Vec<Edit>,
    #[serde(default)]
    dry_run: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Edit {
    old_text: String,
    new_text: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MoveFile {
    source: String,
    destination: String,
}

pub fn parse(tool: &str, args: &Json) -> Option<Arc<dyn FileRequest>> {
    Some(match tool {
        "write_file" => Arc::new(args.decode::<WriteFile>().ok()?),
        "edit_file" => Arc::new(args.decode().ok().filter(EditFile::is_certain)?),
        "move_file" => Arc::new(args.decode::<MoveFile>().ok()?),
        _ => return None,
    })
}

impl FileRequest for WriteFile {
    fn paths(&self) -> Vec<String> {
        vec![tidy(&self.path)]
    }

    fn headline(&self, targets: &[FileTarget]) -> Headline {
        let FileTarget { path, before, .. } = &targets[0];
        Headline::new(if before.is_some() { Verb::Change } else { Verb::Create }, path)
    }

    fn change(&self, files: &mut [FileChange]) -> Result<(), RequestError> {
        replace(&mut files[0], &self.content);
        Ok(())
    }

    fn args_for(&self, files: &[FileChange]) -> Option<Json> {
        let content = str::from_utf8(&files[0].after.as_ref()?.bytes).ok()?;
        Some(Json::of(&json!({"path": self.path, "content": content})))
    }
}

impl EditFile {
    fn is_certain(&self) -> bool {
        let is_plain = |edit: &Edit| !PATTERNS.iter().any(|it| edit.new_text.contains(it));
        !self.dry_run && self.edits.len() <= MAX_EDITS && self.edits.iter().all(is_plain)
    }
}

impl FileRequest for EditFile {
    fn paths(&self) -> Vec<String> {
        vec![tidy(&self.path)]
    }

    fn headline(&self, targets: &[FileTarget]) -> Headline {
        Headline::new(Verb::Change, &targets[0].path)
    }

    fn change(&self, files: &mut [FileChange]) -> Result<(), RequestError> {
        let file = &mut files[0];
        let mut content = read(existing(file)?);
        for Edit { old_text, new_text } in &self.edits {
            content =
                edited(&content, &with_lf(old_text), &with_lf(new_text)).ok_or_else(|| {
                    let (path, old) = (&file.target.path, text::clip(old_text, 200));
                    RequestError::Target(format!("{path} does not hold the oldText {old:?}"))
                })?;
        }
        replace(file, &content);
        Ok(())
    }

    /// One edit of the whole file, which cannot match in another place than is meant.
    fn args_for(&self, files: &[FileChange]) -> Option<Json> {
        let (old, new) = (read(files[0].before.as_ref()?), read(files[0].after.as_ref()?));
        Some(Json::of(&json!({"path": self.path, "edits": [{"oldText": old, "newText": new}]})))
    }
}

impl FileRequest for MoveFile {
    fn paths(&self) -> Vec<String> {
        vec![tidy(&self.source), tidy(&self.destination)]
    }

    fn headline(&self, targets: &[FileTarget]) -> Headline {
        Headline::new(Verb::Change, &targets[0].path)
    }

    fn change(&self, files: &mut [FileChange]) -> Result<(), RequestError> {
        existing(&files[0])?;
        if files[1].before.is_some() {
            return Err(RequestError::Target(format!("{} already exists", files[1].target.path)));
        }
        (files[1].after, files[1].origin) = (files[0].after.take(), Some(0));
        Ok(())
    }
}

fn existing(file: &FileChange) -> Result<&Version, RequestError> {
    let missing = || RequestError::Target(format!("{} does not exist", file.target.path));
    file.before.as_ref().ok_or_else(missing)
}

fn replace(file: &mut FileChange, content: &str) {
    let mode = file.before.as_ref().and_then(|before| before.mode).map(|mode| mode & 0o777);
    file.after = Some(Version { bytes: content.as_bytes().into(), mode });
}

fn read(version: &Version) -> String {
    with_lf(&String::from_utf8_lossy(&version.bytes))
}

fn with_lf(text: &str) -> String {
    text.replace("\r\n", "\n")
}

/// The first exact match, or else the first lines that match apart from the space around each.
fn edited(content: &str, old: &str, new: &str) -> Option<String> {
    if content.contains(old) {
        return Some(content.replacen(old, new, 1));
    }
    let trimmed = |text: &str| {
        let lines = text.split('\n').flat_map(|line| [line.trim_matches(is_space), "\n"]);
        ["\n"].into_iter().chain(lines).collect::<String>()
    };
    let searched = trimmed(content);
    let first = searched[..searched.find(&trimmed(old))?].matches('\n').count();

    let (lines, old): (Vec<_>, Vec<_>) = (content.split('\n').collect(), old.split('\n').collect());
    let base = indent(lines[first]);
    let width = |line: &str| indent(line).chars().count();
    let shift = |(at, line): (usize, &str)| {
        let deeper = match (old.get(at).map_or(0, |it| width(it)), width(line)) {
            _ if at == 0 => 0,
            (0, _) | (_, 0) => return line.to_owned(),
            (was, is) => is.saturating_sub(was),
        };
        format!("{base}{}{}", " ".repeat(deeper), line.trim_start_matches(is_space))
    };
    let new = new.split('\n').enumerate().map(shift).collect::<Vec<_>>().join("\n");
    Some([&lines[..first], &[&*new], &lines[first + old.len()..]].concat().join("\n"))
}

fn indent(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches(is_space).len()]
}

/// As JavaScript has it.
fn is_space(character: char) -> bool {
    character == '\u{feff}' || character.is_whitespace() && character != '\u{85}'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_operators_text_becomes_arguments_that_give_that_text() {
        let version = |text: &str| Some(Version { bytes: text.as_bytes().into(), mode: None });
        let target = FileTarget { path: "/a".into(), before: None, new_folders: Vec::new() };
        let file = |after| FileChange::new(target.clone(), version("x\r\nx\r\n"), version(after));
        for (tool, args) in [
            ("write_file", json!({"path": "/a", "content": ""})),
            ("edit_file", json!({"path": "/a", "edits": [{"oldText": "x", "newText": "y"}]})),
        ] {
            let edited = parse(tool, &Json::of(&args)).unwrap().args_for(&[file("x\nz\n")]);
            let mut files = [file("")];
            parse(tool, &edited.unwrap()).unwrap().change(&mut files).unwrap();
            assert_eq!(files[0].after, version("x\nz\n"));
        }
    }
}
