//! Works out every file's content and mode after a patch.

use std::collections::HashSet;

use super::{Body, MAX_RESULT_BYTES, Operation, Part, Patch, Result, names, place, too_large};
use crate::plan::{FileChange, Version};

const EXECUTABLE: u32 = 0o111;

/// Ends the work on a patch that would take long, whatever makes it so.
pub struct Budget {
    comparisons: usize,
    bytes: usize,
}

impl Budget {
    pub fn compare(&mut self, lines: usize) -> Result<()> {
        let why = "takes too long to place, as the file repeats itself; give right line numbers";
        self.comparisons = self.comparisons.checked_sub(lines).ok_or(why)?;
        Ok(())
    }

    fn rewrite(&mut self, bytes: usize) -> Result<()> {
        let why = "the patch rewrites large files too many times; squash it";
        self.bytes = self.bytes.checked_sub(bytes).ok_or(why)?;
        Ok(())
    }
}

/// Within one commit, as in git, renames and copies read the files as the commit found them.
struct Commit<'a> {
    paths: &'a [String],
    files: &'a mut [FileChange],
    found: Vec<(Option<Version>, Option<usize>)>,
    /// Files that a rename takes away, so that another may take their place.
    leaving: HashSet<usize>,
    written: HashSet<usize>,
    is_u0: bool,
}

impl Patch {
    /// `files` has one entry for each of `paths`.
    pub fn apply(&self, files: &mut [FileChange]) -> Result<()> {
        files.iter().try_for_each(|file| names::outside_git(&file.target.path))?;
        let mut budget = Budget { comparisons: 200_000_000, bytes: 4 * MAX_RESULT_BYTES };
        for parts in &self.commits {
            let leaving = parts.iter().filter_map(|part| match part.operation {
                Operation::RenameFrom(source) => Some(source),
                _ => None,
            });
            let mut commit = Commit {
                paths: &self.paths,
                found: files.iter().map(|file| (file.after.clone(), file.origin)).collect(),
                files,
                leaving: leaving.collect(),
                written: HashSet::new(),
                is_u0: parts
                    .iter()
                    .any(|it| matches!(&it.body, Body::Text(it) if place::need_no_context(it))),
            };
            for part in parts {
                let path = &self.paths[part.file];
                commit.apply(part, &mut budget).map_err(|why| format!("{path}: {why}"))?;
            }
        }
        let sizes = files.iter().flat_map(|file| &file.after).map(|after| after.bytes.len());
        if sizes.sum::<usize>() > MAX_RESULT_BYTES { Err(too_large()) } else { Ok(()) }
    }

    pub fn ends_by_deleting(&self) -> bool {
        let last = self.commits.iter().flatten().next_back();
        last.is_some_and(|part| matches!(part.operation, Operation::Delete))
    }
}

impl Commit<'_> {
    fn apply(&mut self, part: &Part<usize>, budget: &mut Budget) -> Result<()> {
        let present = self.files[part.file].after.clone();
        let is_free = present.is_none()
            || self.leaving.contains(&part.file) && !self.written.contains(&part.file);
        let nothing = Version { bytes: [].into(), mode: None };
        let before = match part.operation {
            Operation::Change | Operation::Delete => present.ok_or("there is no such file")?,
            Operation::ChangeOrCreate => present.unwrap_or(nothing),
            _ if !is_free => return Err("the patch creates it, but it exists already".into()),
            Operation::Create => {
                self.files[part.file].origin = None;
                nothing
            }
            Operation::RenameFrom(source) | Operation::CopyFrom(source) => {
                self.take(source, part)?
            }
        };

        let bytes = match &part.body {
            Body::Text(hunks) if hunks.is_empty() => before.bytes.clone(),
            Body::Text(hunks) => place::apply(&before.bytes, hunks, self.is_u0, budget)?.into(),
            Body::Binary(binary) => binary.apply(&before.bytes)?.into(),
        };
        budget.rewrite(bytes.len().max(before.bytes.len()))?;
        self.written.insert(part.file);
        self.files[part.file].after = match part.operation {
            Operation::Delete if bytes.is_empty() => None,
            Operation::Delete => {
                return Err("the patch deletes it, but does not remove all of its content".into());
            }
            _ => Some(Version { bytes, mode: mode(before.mode, part.executable) }),
        };
        Ok(())
    }

    /// What a rename or a copy starts from.
    fn take(&mut self, source: usize, part: &Part<usize>) -> Result<Version> {
        let now = &self.files[source];
        let (version, origin) = match self.found[source].clone() {
            (Some(version), origin) => (version, origin),
            (None, _) => {
                let missing = || format!("its source, {}, does not exist", self.paths[source]);
                (now.after.clone().ok_or_else(missing)?, now.origin)
            }
        };
        let is_replaced = self.found[source].0.is_some() && self.written.contains(&source);
        if matches!(part.operation, Operation::RenameFrom(_)) && !is_replaced {
            self.files[source].after = None;
        }
        self.files[part.file].origin = origin.or(Some(source));
        // The new file belongs to the gate's user, to whom set-id bits must not pass.
        Ok(Version { mode: version.mode.map(|mode| mode & 0o777), ..version })
    }
}

/// Git knows only whether a file is executable. Whoever may read it may then run it.
fn mode(present: Option<u32>, executable: Option<bool>) -> Option<u32> {
    match (present, executable) {
        (None, Some(true)) => Some(0o755),
        (Some(mode), Some(true)) if mode & 0o100 == 0 => Some(mode | 0o100 | (mode & 0o044) >> 2),
        (Some(mode), Some(false)) => Some(mode & !EXECUTABLE),
        _ => present,
    }
}
