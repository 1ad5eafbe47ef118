//! Finds each file's header and body in a patch, and passes over the prose around them.

use std::collections::HashMap;

use super::binary::Binary;
use super::hunk::{self, Hunk};
use super::reader::Reader;
use super::{Body, MAX_FILES, MAX_RESULT_BYTES, Operation, Part, Patch, Result};
use super::{cite, names, too_large};

/// A series of commits names the same files again and again.
const MAX_PARTS: usize = 10 * MAX_FILES;

impl Patch {
    pub fn parse(text: &[u8], root: &str) -> Result<Self> {
        let mut reader = Reader::new(text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text));
        let mut files = Files { root, paths: Vec::new(), known: HashMap::new() };
        let (mut commits, mut parts) = (Vec::new(), Vec::new());
        let (mut count, mut inflated) = (0, 0usize);
        while reader.peek().is_some() {
            if reader.at_mail() && !parts.is_empty() {
                commits.push(std::mem::take(&mut parts));
            }
            let line = reader.number;
            let part = part(&mut reader).and_then(|it| it.map(|it| files.number(it)).transpose());
            let Some(part) = part.map_err(|why| format!("at line {line}: {why}"))? else {
                continue;
            };
            if let Body::Binary(binary) = &part.body {
                inflated = inflated.saturating_add(binary.size);
            }
            count += 1;
            if inflated > MAX_RESULT_BYTES {
                return Err(too_large());
            } else if files.paths.len() > MAX_FILES || count > MAX_PARTS {
                return Err(format!(
                    "it may name at most {MAX_FILES} files, in at most {MAX_PARTS} diffs"
                ));
            }
            parts.push(part);
        }
        if count == 0 {
            return Err("it holds no diff: expected `diff --git`, or `---`, `+++` and `@@`".into());
        }
        commits.push(parts);
        files.check_nesting()?;
        Ok(Self { paths: files.paths, commits })
    }
}

struct Files<'a> {
    root: &'a str,
    paths: Vec<String>,
    known: HashMap<String, usize>,
}

impl Files<'_> {
    fn number(&mut self, part: Part<String>) -> Result<Part<usize>> {
        let Part { file, operation, executable, body } = part;
        let operation = match operation {
            Operation::Change => Operation::Change,
            Operation::ChangeOrCreate => Operation::ChangeOrCreate,
            Operation::Create => Operation::Create,
            Operation::Delete => Operation::Delete,
            Operation::RenameFrom(source) => Operation::RenameFrom(self.index(&source)?),
            Operation::CopyFrom(source) => Operation::CopyFrom(self.index(&source)?),
        };
        Ok(Part { file: self.index(&file)?, operation, executable, body })
    }

    fn index(&mut self, name: &str) -> Result<usize> {
        Ok(*self.known.entry(names::confine(name, self.root)?).or_insert_with_key(|path| {
            self.paths.push(path.clone());
            self.paths.len() - 1
        }))
    }

    /// Every new file is written beside its place before any old one goes, so a name cannot turn
    /// from a file into a folder or back.
    fn check_nesting(&self) -> Result<()> {
        let mut paths: Vec<_> = self.paths.iter().map(|path| format!("{path}/")).collect();
        paths.sort();
        match paths.windows(2).find(|pair| pair[1].starts_with(&pair[0])) {
            Some(pair) => Err(format!(
                "{} is both a file and a folder in it; remove the one in an action of its own",
                cite(pair[0].trim_end_matches('/').as_bytes())
            )),
            None => Ok(()),
        }
    }
}

/// Reads one file's part, or else one line of prose.
fn part(reader: &mut Reader) -> Result<Option<Part<String>>> {
    if let Some(field) = reader.field("diff --git ") {
        git_part(field, reader).map(Some)
    } else if reader.at_names() {
        plain_part(reader).map(Some)
    } else if reader.at("diff --cc ") || reader.at("diff --combined ") {
        Err("the combined diff of a merge cannot be applied".into())
    } else if reader.at("@@") {
        Err("a hunk must follow its file's `---` and `+++` lines, or another hunk".into())
    } else {
        refuse_missing_data(reader)?;
        reader.next();
        Ok(None)
    }
}

fn refuse_missing_data(reader: &Reader) -> Result<()> {
    match reader.peek() {
        Some(line) if line.starts_with(b"Binary files ") && line.ends_with(b" differ") => {
            Err(format!("{} carries no content; use `git diff --binary`", cite(line)))
        }
        _ => Ok(()),
    }
}

fn plain_part(reader: &mut Reader) -> Result<Part<String>> {
    let old = names::label(reader.field("--- ").unwrap_or_default())?;
    let new = names::label(reader.field("+++ ").unwrap_or_default())?;
    let file = names::meant(old.name.as_deref(), new.name.as_deref());
    let file = file.ok_or("both names are /dev/null")?.to_owned();
    let hunks = hunks(reader, &file)?;
    let only_adds = hunks.len() == 1 && hunks[0].old.is_empty();
    let only_removes = hunks.len() == 1 && hunks[0].new.is_empty();
    let operation = if old.name.is_none() || old.is_epoch && only_adds {
        Operation::Create
    } else if new.name.is_none() || new.is_epoch && only_removes {
        Operation::Delete
    } else if only_adds {
        Operation::ChangeOrCreate
    } else {
        Operation::Change
    };
    Ok(Part { file, operation, executable: None, body: Body::Text(hunks) })
}

fn git_part(field: &[u8], reader: &mut Reader) -> Result<Part<String>> {
    let mut file = names::repeated(field)?;
    let mut operation = Operation::Change;
    let (mut executable, mut index) = (None, None);
    let mode = |mode| is_executable(mode).map_err(|why| format!("{} {why}", cite(field)));
    loop {
        if let Some(old) = reader.field("old mode ") {
            mode(old)?;
        } else if let Some(new) = reader.field("new mode ") {
            executable = Some(mode(new)?);
        } else if let Some(new) = reader.field("new file mode ") {
            (operation, executable) = (Operation::Create, Some(mode(new)?));
        } else if let Some(old) = reader.field("deleted file mode ") {
            mode(old)?;
            operation = Operation::Delete;
        } else if let Some(name) = reader.field("rename from ") {
            operation = Operation::RenameFrom(names::unquote(name)?);
        } else if let Some(name) = reader.field("copy from ") {
            operation = Operation::CopyFrom(names::unquote(name)?);
        } else if let Some(name) = reader.field("rename to ").or_else(|| reader.field("copy to ")) {
            file = Some(names::unquote(name)?);
        } else if let Some(rest) = reader.field("index ") {
            let mut words = rest.split(|&byte| byte == b' ').filter(|word| !word.is_empty());
            index = words.next();
            words.next().map(mode).transpose()?;
        } else if reader.field("similarity ").or_else(|| reader.field("dissimilarity ")).is_none() {
            break;
        }
    }
    refuse_missing_data(reader)?;
    if reader.at("--- ") && reader.after(1).at("+++ ") {
        let old = names::label(reader.field("--- ").unwrap_or_default())?.name;
        let new = names::label(reader.field("+++ ").unwrap_or_default())?.name;
        reconcile(&mut file, &mut operation, old.as_deref(), new.as_deref())?;
    }
    let file = file.ok_or_else(|| format!("cannot tell which file {} means", cite(field)))?;
    let body = match reader.field("GIT binary patch") {
        Some(_) => Body::Binary(Binary::read(reader, index).map_err(|it| format!("{file}: {it}"))?),
        None => Body::Text(hunks(reader, &file)?),
    };
    let is_empty = matches!(&body, Body::Text(hunks) if hunks.is_empty());
    if is_empty && executable.is_none() && matches!(operation, Operation::Change) {
        return Err(format!("{file} has a header but no hunk"));
    }
    Ok(Part { file, operation, executable, body })
}

/// Adds what the `---` and `+++` lines say to what git's own header has said.
fn reconcile(
    file: &mut Option<String>,
    operation: &mut Operation<String>,
    old: Option<&str>,
    new: Option<&str>,
) -> Result<()> {
    let named = new.or(old).ok_or("both names are /dev/null")?;
    match (&*operation, old, new) {
        (Operation::Change, None, _) => *operation = Operation::Create,
        (Operation::Change, _, None) => *operation = Operation::Delete,
        (Operation::Change, Some(old), Some(new)) if file.is_none() => {
            let source = names::unprefixed(old, Some(new));
            if source != names::unprefixed(new, Some(old)) {
                *operation = Operation::RenameFrom(source.to_owned());
            }
        }
        _ => {}
    }
    let file = file.get_or_insert_with(|| names::unprefixed(named, new.and(old)).to_owned());
    match named.strip_suffix(file.as_str()) {
        Some(prefix) if prefix.is_empty() || prefix.ends_with('/') => Ok(()),
        _ => Err(format!("the header names both {file} and {named}")),
    }
}

fn is_executable(mode: &[u8]) -> Result<bool> {
    let octal = str::from_utf8(mode).ok().and_then(|it| u32::from_str_radix(it.trim(), 8).ok());
    match octal.map(|mode| (mode >> 12, mode & 0o100 != 0)) {
        Some((0o10 | 0, executable)) => Ok(executable),
        Some((0o12, _)) => Err("is a symbolic link, which a patch may not change".into()),
        Some((0o16, _)) => Err("is a submodule, which a patch may not change".into()),
        _ => Err(format!("has the mode {}, which is not a file's", cite(mode))),
    }
}

fn hunks(reader: &mut Reader, file: &str) -> Result<Vec<Hunk>> {
    let mut hunks = Vec::new();
    while reader.at("@@") {
        let number = hunks.len() + 1;
        hunks.push(hunk::read(reader).map_err(|why| format!("{file}, hunk {number}: {why}"))?);
        hunk::skip_empty(reader);
    }
    Ok(hunks)
}
