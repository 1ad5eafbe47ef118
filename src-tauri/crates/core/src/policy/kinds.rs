//! Globs over kinds, and the fields that each built-in kind has.

use wildmatch::WildMatch;

use super::mistake::unknown;

pub struct BuiltIn {
    pub kind: &'static str,
    pub args: &'static [&'static str],
    pub facts: &'static [&'static str],
}

const FILE_FACTS: &[&str] = &["checked", "paths", "new_paths", "lines_added", "lines_removed"];
/// The facts that take a diff to find.
pub(super) const LINE_COUNTS: [&str; 2] = ["lines_added", "lines_removed"];

/// The arguments and facts that are always lists.
pub(super) const LISTS: [&str; 10] = [
    "argv",
    "files",
    "to",
    "cc",
    "bcc",
    "attachments",
    "paths",
    "new_paths",
    "recipients",
    "new_recipients",
];
/// The arguments of `email.send` that hold addresses.
pub(super) const ADDRESSES: [&str; 3] = ["to", "cc", "bcc"];
pub const HTTP_METHODS: [&str; 7] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];

pub const BUILT_IN: [BuiltIn; 8] = [
    BuiltIn {
        kind: "file.write",
        args: &["path", "content", "content_base64", "links"],
        facts: FILE_FACTS,
    },
    BuiltIn { kind: "file.delete", args: &["path"], facts: FILE_FACTS },
    BuiltIn {
        kind: "file.patch",
        args: &["root", "patch", "patch_base64", "paths", "links", "unsandboxed"],
        facts: FILE_FACTS,
    },
    BuiltIn { kind: "file.restore", args: &["undoes", "subject", "files"], facts: FILE_FACTS },
    BuiltIn { kind: "settings.adopt", args: &["path", "content", "links"], facts: FILE_FACTS },
    BuiltIn {
        kind: "command.run",
        args: &["argv", "script", "cwd", "timeout_seconds", "cwd_assumed", "shell", "unsandboxed"],
        facts: &[],
    },
    BuiltIn {
        kind: "email.send",
        args: &["to", "cc", "bcc", "subject", "text", "html", "attachments"],
        facts: &["recipients", "new_recipients", "from"],
    },
    BuiltIn {
        kind: "http.request",
        args: &["endpoint", "method", "path", "headers", "body"],
        facts: &["url"],
    },
];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Glob {
    /// Not an empty prefix: on some processors, comparing an empty `String` is very slow.
    Any,
    Exact(String),
    Prefix(String),
    Wild(WildMatch),
}

impl Glob {
    pub fn new(text: &str) -> Self {
        match text.find(['*', '?']) {
            _ if text == "*" => Self::Any,
            None => Self::Exact(text.to_owned()),
            Some(at) if &text[at..] == "*" => Self::Prefix(text[..at].to_owned()),
            Some(_) => Self::Wild(WildMatch::new(text)),
        }
    }

    pub fn covers(&self, kind: &str) -> bool {
        match self {
            Self::Any => true,
            Self::Exact(text) => text == kind,
            Self::Prefix(text) => kind.starts_with(text),
            Self::Wild(pattern) => pattern.matches(kind),
        }
    }
}

fn family(kind: &str) -> &str {
    kind.split_once('.').map_or(kind, |(family, _)| family)
}

fn in_built_in_family(glob: &str) -> bool {
    BUILT_IN.iter().any(|known| family(known.kind) == family(glob))
}

/// Refuses a glob that no built-in kind matches and no tool or backend could.
pub(super) fn check(text: &str) -> Result<(), String> {
    let glob = Glob::new(text);
    let kinds = BUILT_IN.iter().map(|known| known.kind);
    if kinds.clone().any(|kind| glob.covers(kind)) {
        return Ok(());
    }
    // `comand.run` is a slip, but `gmail.send` may be a backend.
    let is_slip_for = |kind: &str| {
        let (meant, typed) = (family(kind), family(text));
        meant.get(..1) == typed.get(..1)
            && strsim::damerau_levenshtein(meant, typed) == 1
            && Glob::new(&text.replacen(typed, meant, 1)).covers(kind)
    };
    let malformed = !text.contains(['.', '*']) || !text.bytes().all(|byte| byte.is_ascii_graphic());
    if malformed || in_built_in_family(text) || kinds.clone().chain(["tool.*"]).any(is_slip_for) {
        return Err(unknown("kind", text, kinds.chain(["tool.*"])));
    }
    Ok(())
}

/// The kinds that `globs` cover, unless a tool or a backend could add to them.
pub(super) fn closed_set(globs: &[String]) -> Option<Vec<&'static BuiltIn>> {
    let covered = |known: &&BuiltIn| globs.iter().any(|glob| Glob::new(glob).covers(known.kind));
    let kinds: Vec<_> = BUILT_IN.iter().filter(covered).collect();
    (!kinds.is_empty() && globs.iter().all(|glob| in_built_in_family(glob))).then_some(kinds)
}
