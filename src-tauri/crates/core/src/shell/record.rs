//! Turns a command's words into the fields that rules read.

use super::arguments::{self, is_among};
use super::reader::{Feed, Reader};
use super::word::Word;
use super::{Command, paths};

pub const SHELLS: &str = "sh bash zsh dash ash ksh mksh fish csh tcsh";
const INTERPRETERS: &str = "source . python python3 node ruby perl php";

impl Reader {
    pub fn add(&mut self, words: &[Word], feed: &Feed) {
        let [name, arguments @ ..] = words else { return };
        let program = program_name(name);
        let operands = arguments::operands(program, arguments);
        // What `xargs` appends was never typed, and shows only among the paths.
        let texts = |words: &mut dyn Iterator<Item = &Word>| -> Vec<String> {
            words.filter(|word| !word.typed.is_empty()).map(|word| word.text.clone()).collect()
        };
        let line =
            |rest: &[String]| rest.iter().fold(program.to_owned(), |line, it| line + " " + it);
        let typed: Vec<_> = words.iter().map(|it| &*it.typed).filter(|it| !it.is_empty()).collect();
        let written = paths::written(program, arguments);
        let mut command = Command {
            argv: texts(&mut arguments.iter()),
            program: program.into(),
            operands: texts(&mut operands.iter().copied()),
            flags: arguments::flags(arguments),
            paths: operands.iter().flat_map(|word| self.scope.resolve(word)).collect(),
            writes: written.iter().flat_map(|word| self.scope.resolve(word)).collect(),
            input: feed.text.as_ref().map(|word| word.text.clone()).unwrap_or_default(),
            piped_from: feed
                .from
                .iter()
                .chain(words.iter().flat_map(|it| &it.from))
                .cloned()
                .collect(),
            via: self.scope.via.clone(),
            dynamic: words.iter().any(|word| word.dynamic),
            typed: typed.join(" "),
            ..Command::default()
        };
        command.subcommand = operands.first().map(|word| word.text.clone()).unwrap_or_default();
        (command.phrase, command.text) = (line(&command.operands), line(&command.argv));
        command.argv.insert(0, name.text.clone());
        if !self.downloads.is_empty() {
            let interprets = is_among(program, SHELLS) || is_among(program, INTERPRETERS);
            let file = operands.first().filter(|_| interprets).unwrap_or(&name);
            command.downloaded = (interprets || name.text.contains('/'))
                && self.scope.resolve(file).iter().any(|path| self.downloads.contains(path));
        }
        let removed = paths::removed(&command, written.iter().any(|word| word.glob)).into_iter();
        command.removes = removed.map(|path| paths::seen_from(&self.folder, path)).collect();
        // Codex puts these on the path, and the files that they write are named only in the patch.
        if is_among(program, "apply_patch applypatch") {
            self.hidden();
        }
        if !self.budget.spend(command.size()) {
            self.unparsed();
        }
        self.commands.push(command);
    }
}

/// Without its folder, or the version that `npx` takes.
pub fn program_name(word: &Word) -> &str {
    let name = paths::base_name(&word.text);
    name.split('@').next().filter(|name| !name.is_empty()).unwrap_or(name)
}
