//! Paths, resolved without looking at a disk, and which of them common programs change.

use super::arguments::Options;
use super::word::Word;
use super::{Command, find};

pub fn base_name(path: &str) -> &str {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or(path)
}

pub fn resolve(folder: &str, path: &str) -> String {
    let base = if path.starts_with(['/', '~', '$', '`']) { "" } else { folder };
    let is_absolute = if base.is_empty() { path } else { base }.starts_with('/');
    let mut names: Vec<&str> = Vec::new();
    for name in base.split('/').chain(path.split('/')) {
        // What lies above an unknown folder is unknown.
        let is_known = |last: &&str| *last != ".." && !last.contains(['$', '`', '~']);
        match name {
            "" | "." => {}
            ".." if names.last().map_or(is_absolute, is_known) => drop(names.pop()),
            _ => names.push(name),
        }
    }
    format!("{}{}", if is_absolute { "/" } else { "" }, names.join("/"))
}

/// Leaves out the names above `folder`, so that a project kept in `/tmp` or under `build` is
/// not taken for something to throw away.
pub fn seen_from(folder: &str, path: &str) -> String {
    let below = |outer: &str, inner: &str| {
        Some(inner.strip_prefix(outer.trim_end_matches('/'))?.strip_prefix('/')?.to_owned())
    };
    match below(folder, path) {
        _ if path == folder => ".".into(),
        Some(relative) => relative,
        None if below(path, folder).is_some() => "..".into(),
        None => path.into(),
    }
}

/// The words that name what a command writes, moves or removes.
pub fn written(program: &str, arguments: &[Word]) -> Vec<Word> {
    let mut options = Options::default();
    let mut operands = |valued| -> Vec<Word> {
        options.read_all(arguments, valued).into_iter().cloned().collect()
    };
    let outputs = match program {
        ">" => return arguments.to_vec(),
        "tee" | "sponge" | "rm" | "rmdir" | "unlink" | "rimraf" | "trash" | "touch" | "chmod"
        | "chown" | "chgrp" | "chattr" | "setfacl" | "patch" | "ed" | "ex" | "vi" | "vim"
        | "nvim" | "nano" | "emacs" | "sudoedit" => return operands(""),
        "truncate" | "shred" => return operands("-s -n --size"),
        "cp" | "install" | "rsync" | "scp" | "mv" | "ln" => {
            let copies = !matches!(program, "rsync" | "scp");
            let mut sources =
                operands(if copies { "-t -m --target-directory" } else { "-e --exclude" });
            let named = options.values("-t --target-directory").find(|_| copies).cloned();
            let Some(target) = named.or_else(|| sources.pop()) else { return Vec::new() };
            // The target may be a folder, unless it is named as a copy is: `.env.example`.
            let is_copy = |source: &Word| target.text.starts_with(&format!("{}.", source.text));
            let inside = sources.iter().filter(|source| !is_copy(source)).map(|source| {
                let path = |folder| format!("{folder}/{}", base_name(&source.text));
                Word { guesses: target.values().iter().map(path).collect(), ..Word::default() }
            });
            let mut words: Vec<_> = inside.collect();
            words.insert(0, target);
            // A link is a way to write to its source later.
            words.extend(sources.into_iter().filter(|_| matches!(program, "mv" | "ln")));
            return words;
        }
        "sed" | "gsed" | "perl" | "ruby" | "yq" | "awk" | "gawk" => {
            let files = operands("-e -f --expression --file");
            let scripts = usize::from(!options.has("-e -f --expression --file"));
            let in_place = options.has("-i --in-place --inplace");
            return files.into_iter().skip(scripts).filter(|_| in_place).collect();
        }
        "dd" => {
            let outputs = arguments.iter().filter(|word| word.text.starts_with("of="));
            return outputs.map(|word| word.tail(3)).collect();
        }
        "find" if arguments.iter().any(|word| word.text == "-delete") => {
            return vec![Word { guesses: find::matches(arguments), ..Word::default() }];
        }
        "curl" | "sort" | "gpg" => "-o --output",
        "wget" => "-O -P --output-document --directory-prefix",
        "unzip" => "-d",
        "tar" if arguments.first().is_some_and(|word| word.text.contains('x')) => "-C --directory",
        "ssh-keygen" if !arguments.iter().any(|word| word.text.starts_with("-l")) => "-f",
        _ => return Vec::new(),
    };
    operands(outputs);
    options.values(outputs).cloned().collect()
}

/// Which of the paths that a command writes are removed wholesale: as trees, or by a glob.
pub fn removed(command: &Command, has_glob: bool) -> Vec<&String> {
    let has = |test: fn(&str) -> bool| command.flags.iter().any(|flag| test(flag));
    let sweeps = command.via.iter().any(|it| matches!(it.as_str(), "find" | "fd" | "xargs"));
    let is_glob = |path: &str| path.contains(['*', '?']) || has_glob && path.contains('[');
    let all = command.writes.iter();
    match command.program.as_str() {
        "rm" if has(|flag| matches!(flag, "-r" | "-R") || flag.starts_with("--r")) => all.collect(),
        "rm" | "unlink" => all.filter(|path| sweeps || is_glob(path)).collect(),
        "rimraf" | "find" => all.collect(),
        "rsync" if has(|flag| flag.starts_with("--del")) => all.take(1).collect(),
        _ => Vec::new(),
    }
}
