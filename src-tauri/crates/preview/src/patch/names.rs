//! File names as diffs write them: quoted, prefixed and followed by timestamps.

use std::path::{Component, Path};
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::{Result, cite};

/// Bounds the search for where a `diff --git` line's second name starts.
const MAX_PREFIX_BYTES: usize = 255;

/// What a `---` or `+++` line says.
pub struct Label {
    /// `None` for `/dev/null`.
    pub name: Option<String>,
    /// `diff -N` dates a missing file at the start of 1970.
    pub is_epoch: bool,
}

pub fn label(field: &[u8]) -> Result<Label> {
    static STAMP: LazyLock<Regex> = LazyLock::new(|| {
        let time = r"(\d{4}-\d\d-\d\d) (\d\d):(\d\d):([\d.]+)";
        Regex::new(&format!(r"(?-u)[\t ]+{time}(?: ([+-]\d\d):?(\d\d))?$"))
            .expect("a valid pattern")
    });
    let stamp = STAMP.captures(field);
    let end = stamp.as_ref().map_or(field.len(), |stamp| stamp.get_match().start());
    let name = unquote(field[..end].split(|&byte| byte == b'\t').next().unwrap_or_default())?;
    let is_epoch = stamp.is_some_and(|stamp| {
        let text = |group| stamp.get(group).and_then(|it| str::from_utf8(it.as_bytes()).ok());
        let number = |group| text(group).and_then(|it| it.parse::<i32>().ok()).unwrap_or(0);
        let day = match text(1) {
            Some("1970-01-01") => 0,
            Some("1969-12-31") => -1,
            _ => return false,
        };
        let zone_minutes = if day < 0 { -number(6) } else { number(6) };
        (day * 24 + number(2)) * 60 + number(3) == number(5) * 60 + zone_minutes
            && stamp[4].iter().all(|digit| b"0.".contains(digit))
    });
    Ok(Label { name: (name != "/dev/null").then_some(name), is_epoch })
}

pub fn unquote(field: &[u8]) -> Result<String> {
    let (name, _) = gix_quote::ansi_c::undo(field.into())
        .map_err(|_| format!("the name {} is badly quoted", cite(field)))?;
    String::from_utf8(name.to_vec()).map_err(|_| format!("the name {} is not UTF-8", cite(field)))
}

pub fn quote(name: &str) -> String {
    gix_quote::ansi_c::quote(name.into()).to_string()
}

/// The name on a `diff --git` line that gives the same file twice. Since spaces are not quoted,
/// two different names cannot be told apart there, and later lines give them.
pub fn repeated(field: &[u8]) -> Result<Option<String>> {
    if let Some(gap) = field.windows(3).position(|it| it == b"\" \"") {
        let (old, new) = (unquote(&field[..=gap])?, unquote(&field[gap + 2..])?);
        return Ok(shared(&old, &new).map(str::to_owned));
    }
    let Ok(field) = str::from_utf8(field) else {
        return Err(format!("the name {} is not UTF-8", cite(field)));
    };
    let gaps = field.match_indices(' ').map(|(gap, _)| gap);
    let mut gaps = gaps.filter(|gap| gap.abs_diff(field.len() / 2) <= MAX_PREFIX_BYTES);
    Ok(gaps.find_map(|gap| shared(&field[..gap], &field[gap + 1..])).map(str::to_owned))
}

fn shared<'a>(old: &'a str, new: &'a str) -> Option<&'a str> {
    if old == new {
        return Some(old);
    }
    let (old, new) = (old.split_once('/')?.1, new.split_once('/')?.1);
    (old == new).then_some(old)
}

/// Drops the first folder where it only tells the sides apart, as `a/` and `b/` or `old/` and
/// `new/` do. That is `-p1` where it makes sense, and `-p0` elsewhere.
pub fn unprefixed<'a>(name: &'a str, other: Option<&str>) -> &'a str {
    let Some((first, rest)) = name.split_once('/') else { return name };
    let differs = |other: &str| !other.starts_with('/') && other.split('/').next() != Some(first);
    let is_prefix = matches!(first, "a" | "b") || !first.is_empty() && other.is_some_and(differs);
    if is_prefix { rest } else { name }
}

/// The one file that a plain diff of two names means. As in git, that is the second, unless it is
/// the first with something added, such as `.new`.
pub fn meant<'a>(old: Option<&'a str>, new: Option<&'a str>) -> Option<&'a str> {
    match (old.map(|it| unprefixed(it, new)), new.map(|it| unprefixed(it, old))) {
        (Some(old), Some(new)) if new.starts_with(old) => Some(old),
        (Some(old), Some(new)) if new.starts_with('/') && !old.starts_with('/') => Some(old),
        (old, new) => new.or(old),
    }
}

/// The name as a plain path below `root`.
pub fn confine(name: &str, root: &str) -> Result<String> {
    let path = Path::new(name);
    let path = path.strip_prefix(root).ok().filter(|_| path.is_absolute()).unwrap_or(path);
    let mut names = Vec::new();
    for component in path.components().filter(|it| *it != Component::CurDir) {
        match component {
            Component::Normal(name) => names.push(name.to_string_lossy()),
            _ => return Err(format!("{} leaves the root", cite(name.as_bytes()))),
        }
    }
    if names.is_empty() {
        return Err(format!("{} names no file", cite(name.as_bytes())));
    }
    outside_git(name)?;
    Ok(names.join("/"))
}

/// Hooks and settings in `.git` run as commands. The spellings are those that git refuses too.
pub fn outside_git(path: &str) -> Result<()> {
    let is_git = |name: &str| {
        let name = name.split(':').next().unwrap_or(name).trim_end_matches(['.', ' ']);
        name.eq_ignore_ascii_case(".git") || name.eq_ignore_ascii_case("git~1")
    };
    if path.split(['/', '\\']).any(is_git) {
        return Err(format!("{} is in .git, which a patch may not change", cite(path.as_bytes())));
    }
    Ok(())
}
