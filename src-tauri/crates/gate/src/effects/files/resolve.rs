//! Finds where an agent's path really leads. It follows links and `..`, and opens nothing.

use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use crate::scope::Scope;
use crate::{Code, Error, Result};

const MAX_PATH_BYTES: usize = 4095;
const MAX_NAME_BYTES: usize = 255;

pub enum Resolved {
    /// Absolute, in a workspace, and free of links.
    Inside(String),
    /// The error is the same whatever lies out there, so it reveals nothing.
    Outside(Error),
}

enum Stop {
    Outside,
    Bad(&'static str),
    Unreadable(io::Error),
}

pub fn resolve(given: &str, follow_last: bool, scope: &Scope) -> Result<Resolved> {
    let resolved = locate(given, follow_last, scope)?;
    if matches!(given.rsplit(std::path::is_separator).next(), Some("" | "." | "..")) {
        return Err(Code::BadTarget.because(format!("{given} names a folder, not a file")));
    }
    Ok(resolved)
}

/// Whether a name that policy reads as it is written may stand for another file.
pub fn is_misleading(given: &str, scope: &Scope) -> bool {
    let read_as = countersign_preview::case::tidy(given);
    let leads_there =
        || matches!(locate(given, true, scope), Ok(Resolved::Inside(path)) if path == read_as);
    Path::new(given).is_relative() || scope.reaches(read_as.as_ref()) && !leads_there()
}

pub fn resolve_folder(given: &str, scope: &Scope) -> Result<String> {
    match locate(given, true, scope)? {
        Resolved::Inside(path) if Path::new(&path).is_dir() => Ok(path),
        Resolved::Inside(path) => {
            Err(Code::BadTarget.because(format!("there is no folder {path}")))
        }
        Resolved::Outside(error) => Err(error),
    }
}

fn locate(given: &str, follow_last: bool, scope: &Scope) -> Result<Resolved> {
    if given.is_empty() || given.len() > MAX_PATH_BYTES || given.contains('\0') {
        let rule = format!("a path must be 1 to {MAX_PATH_BYTES} bytes long, without NUL");
        return Err(Code::BadRequest.because(rule));
    }
    if given.split(std::path::is_separator).any(|name| name.len() > MAX_NAME_BYTES) {
        let rule = format!("{given} has a name longer than {MAX_NAME_BYTES} bytes");
        return Err(Code::BadTarget.because(rule));
    }
    let outside = |why: &str| {
        let workspaces: Vec<_> =
            scope.workspaces().iter().map(|path| path.to_string_lossy()).collect();
        let message =
            format!("{given} {why}; this agent's workspaces are [{}]", workspaces.join(", "));
        Ok(Resolved::Outside(Code::OutOfScope.because(message)))
    };
    let absolute = match scope.workspaces() {
        _ if Path::new(given).is_absolute() => PathBuf::from(given),
        [only] => only.join(given),
        _ => return outside("must be an absolute path unless there is exactly one workspace"),
    };

    let mut path = PathBuf::new();
    let walked = walk(&absolute, follow_last, scope, &mut path);
    if scope.is_protected(&path) {
        return Err(
            Code::OutOfScope.because(format!("{given} is Countersign's own data or settings"))
        );
    }
    match walked.map_err(|stop| if scope.reaches(&path) { stop } else { Stop::Outside }) {
        Ok(()) if scope.reaches(&path) => match path.into_os_string().into_string() {
            Ok(path) => Ok(Resolved::Inside(path)),
            Err(_) => {
                Err(Code::BadTarget.because(format!("{given} leads to a name that is not UTF-8")))
            }
        },
        Ok(()) | Err(Stop::Outside) => {
            outside("is outside the workspaces, or behind a link that leads out or nowhere")
        }
        Err(Stop::Bad(why)) => Err(Code::BadTarget.because(format!("{} {why}", path.display()))),
        Err(Stop::Unreadable(error)) => Err(super::place::unreachable(given, &error)),
    }
}

/// Each of `given` starts with `root`, and was found to lead to its counterpart in `resolved`.
pub fn refuse_links_below(
    root: &str,
    given: &[String],
    resolved: &[String],
    scope: &Scope,
) -> Result<()> {
    // A relative path has resolved, so there is just one workspace. An absolute one replaces it.
    let absolute = scope.workspaces().first().map_or(root.into(), |first| first.join(root));
    let folder = absolute.canonicalize().map_err(|error| {
        Code::BadTarget.because(format!("the root {root} is not a folder: {error}"))
    })?;
    for (given, resolved) in given.iter().zip(resolved) {
        if Path::new(given).strip_prefix(root).is_ok_and(|it| folder.join(it) == *resolved) {
            continue;
        }
        let why = format!("{given} is behind a symbolic link; its own name is {resolved}");
        return Err(Code::BadTarget.because(why));
    }
    Ok(())
}

/// Leaves in `path` how far it got.
fn walk(absolute: &Path, follow_last: bool, scope: &Scope, path: &mut PathBuf) -> Result<(), Stop> {
    let mut components = absolute.components().peekable();
    let mut exists = true;
    while let Some(component) = components.next() {
        match component {
            // Whether `..` works out there would show which folders exist.
            Component::ParentDir if !scope.reaches(path) => return Err(Stop::Outside),
            Component::ParentDir => {
                path.pop();
                exists = path.exists();
            }
            Component::Normal(name) if exists => {
                let is_last = components.peek().is_none();
                match path.join(name).symlink_metadata() {
                    Err(error) if error.kind() == ErrorKind::NotFound => {
                        *path = own_case(path)?.join(name);
                        exists = false;
                    }
                    Err(error) if error.kind() == ErrorKind::NotADirectory => {
                        return Err(Stop::Bad("is a file, not a folder"));
                    }
                    Err(error) => return Err(Stop::Unreadable(error)),
                    Ok(found) => {
                        path.push(name);
                        if found.is_symlink() && is_last && !follow_last {
                            return Err(Stop::Bad("is a symbolic link; name the file itself"));
                        } else if found.is_symlink() {
                            *path = true_spelling(path)?;
                        } else if is_last {
                            *path = own_case(path)?;
                        }
                    }
                }
            }
            other => path.push(other),
        }
    }
    Ok(())
}

/// Without links, and in the disk's own letter case where case is ignored.
fn true_spelling(path: &Path) -> Result<PathBuf, Stop> {
    path.canonicalize().map_err(|_| Stop::Outside)
}

/// [`true_spelling`] of a path without links. Linux would look at each name and change none.
fn own_case(path: &Path) -> Result<PathBuf, Stop> {
    if cfg!(target_os = "linux") { Ok(path.into()) } else { true_spelling(path) }
}
