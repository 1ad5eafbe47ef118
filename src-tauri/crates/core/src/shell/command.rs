//! One simple command, as the flat fields that rules read.

use serde::Serialize;

const SYSTEM_FOLDERS: [&str; 7] = [
    "/bin",
    "/sbin",
    "/usr/bin",
    "/usr/sbin",
    "/usr/local/bin",
    "/usr/local/sbin",
    "/opt/homebrew/bin",
];

/// `git` for `/usr/bin/git`, and nothing for a path outside the system's bin folders.
pub fn system_program(path: &str) -> Option<&str> {
    path.rsplit_once('/').filter(|(folder, _)| SYSTEM_FOLDERS.contains(folder)).map(|it| it.1)
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Command {
    /// Without quoting. An expansion whose value is unknown stays as it was typed.
    pub argv: Vec<String>,
    /// The base name of `argv[0]`.
    pub program: String,
    /// The first operand, or nothing.
    pub subcommand: String,
    /// The arguments that are neither options nor known to be an option's value.
    pub operands: Vec<String>,
    /// Without values. `-rf` gives `-rf`, `-r` and `-f`.
    pub flags: Vec<String>,
    /// The program and its operands, joined by spaces.
    pub phrase: String,
    /// The program and all its arguments, joined by spaces.
    pub text: String,
    /// Each path that an operand or `<` may name. One that starts with `~` is in the home folder,
    /// and one that holds `$` is not known.
    pub paths: Vec<String>,
    /// The paths that it is known to write, move or remove.
    pub writes: Vec<String>,
    /// The trees that it removes: relative to the script's folder if inside it, `.` for that
    /// folder and `..` for any above it.
    pub removes: Vec<String>,
    /// Its standard input, where the script spells that out.
    pub input: String,
    /// The programs whose output reaches it, by a pipe or a substitution.
    pub piped_from: Vec<String>,
    /// The programs that start it, outermost first.
    pub via: Vec<String>,
    /// An argument, or the file after `<`, is decided only when it runs.
    pub dynamic: bool,
    /// The program, or the script that an interpreter is given, was fetched earlier in the script.
    pub downloaded: bool,
    #[serde(skip)]
    pub(super) typed: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field<'a> {
    Text(&'a str),
    List(&'a [String]),
    Flag(bool),
}

impl Command {
    pub const FIELDS: &[&str] = &[
        "argv",
        "program",
        "subcommand",
        "operands",
        "flags",
        "phrase",
        "text",
        "paths",
        "writes",
        "removes",
        "input",
        "piped_from",
        "via",
        "dynamic",
        "downloaded",
    ];

    pub fn field(&self, name: &str) -> Option<Field<'_>> {
        Some(match name {
            "argv" => Field::List(&self.argv),
            "program" => Field::Text(&self.program),
            "subcommand" => Field::Text(&self.subcommand),
            "operands" => Field::List(&self.operands),
            "flags" => Field::List(&self.flags),
            "phrase" => Field::Text(&self.phrase),
            "text" => Field::Text(&self.text),
            "paths" => Field::List(&self.paths),
            "writes" => Field::List(&self.writes),
            "removes" => Field::List(&self.removes),
            "input" => Field::Text(&self.input),
            "piped_from" => Field::List(&self.piped_from),
            "via" => Field::List(&self.via),
            "dynamic" => Field::Flag(self.dynamic),
            "downloaded" => Field::Flag(self.downloaded),
            _ => return None,
        })
    }

    /// `argv[0]`, without its folder if that is one of the system's.
    pub fn name(&self) -> &str {
        let first = self.argv.first().map_or("", String::as_str);
        system_program(first).unwrap_or(first)
    }

    /// Roughly how many bytes it holds.
    pub(super) fn size(&self) -> usize {
        let lists = [&self.argv, &self.paths, &self.writes, &self.piped_from, &self.via];
        self.input.len() + lists.into_iter().flatten().map(|it| it.len() + 1).sum::<usize>()
    }

    /// As it was typed.
    pub fn line(&self) -> String {
        self.typed.clone()
    }
}
