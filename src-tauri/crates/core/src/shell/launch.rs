//! Follows a command into whatever it starts.

use super::arguments::{Options, is_among};
use super::reader::{Feed, Reader};
use super::record::{SHELLS, program_name};
use super::scope::UNKNOWN_FOLDER;
use super::word::Word;
use super::wrappers::{self, Wrapped};
use super::{Role, find, paths};

/// Stands for the arguments that `xargs` reads, where nothing says what they are.
const UNKNOWN_ITEM: &str = "$ITEM";

impl Reader {
    /// Reads a command as a step of its own.
    pub fn start(&mut self, words: &[Word], feed: &Feed) -> Feed {
        if words.is_empty() {
            return Feed::default();
        }
        self.nested(|reader| {
            reader.open_step();
            for (at, word) in words.iter().enumerate().filter(|(_, word)| !word.typed.is_empty()) {
                reader.show(if at == 0 { Role::Program } else { Role::Argument }, &word.typed);
            }
            reader.run(words, feed)
        })
    }

    /// Returns what it prints, as far as that is known.
    pub fn run(&mut self, words: &[Word], feed: &Feed) -> Feed {
        let [name, arguments @ ..] = words else { return Feed::default() };
        if name.dynamic || name.expanded || name.glob {
            self.hidden();
        }
        let program = program_name(name);
        self.add(words, feed);
        if sets_unnamed_variable(program, arguments) {
            self.scope.distrust();
        }
        self.scope.via.push(program.into());
        let output = self.follow(program, arguments, feed);
        self.scope.via.pop();
        output
    }

    fn follow(&mut self, program: &str, arguments: &[Word], feed: &Feed) -> Feed {
        let operands = || Options::default().read(arguments, "");
        match program {
            "cd" | "pushd" | "popd" => self.change_folder(program, arguments),
            "echo" | "printf" => {
                return Feed { text: Some(printed(program, operands())), ..Feed::default() };
            }
            "cat" if arguments.is_empty() => return feed.clone(),
            "tee" => return feed.clone(),
            "grep" | "sort" | "head" | "tail" | "uniq"
                if operands().len() <= usize::from(program == "grep") =>
            {
                return Feed { items: feed.items.clone(), ..Feed::default() };
            }
            "eval" => {
                self.start_script(&Word::joined(operands()), feed);
                self.lose_track(arguments);
            }
            "trap" => operands().iter().take(1).for_each(|code| self.start_script(code, feed)),
            "alias" => {
                for word in arguments {
                    let Some(at) = word.text.find('=') else { continue };
                    self.start_script(&word.tail(at + 1), feed);
                }
            }
            "source" | "." => {
                operands().iter().take(1).for_each(|file| self.script_file(file, feed))
            }
            "find" => {
                let items = find::matches(arguments);
                for command in find::commands(arguments) {
                    let words = with_items(command, Some("{}"), &items);
                    self.within(|reader| reader.start(&words, &Feed::default()));
                }
                return Feed { items, ..Feed::default() };
            }
            "fd" | "fdfind" => {
                let starts = |word: &Word| is_among(&word.text, "-x -X --exec --exec-batch");
                if let Some(at) = arguments.iter().position(starts) {
                    let words = with_items(&arguments[at + 1..], None, &[]);
                    self.within(|reader| reader.start(&words, &Feed::default()));
                }
            }
            _ if is_among(program, SHELLS) => self.shell(arguments, feed),
            _ => {
                if program == "git" {
                    self.git_settings(arguments);
                }
                if let Some(wrapped) = wrappers::unwrap(program, arguments) {
                    let output = self.wrapped(program, &wrapped, feed);
                    if is_among(program, "builtin command time") {
                        self.lose_track(arguments);
                    }
                    return output;
                }
            }
        }
        Feed::default()
    }

    fn change_folder(&mut self, program: &str, arguments: &[Word]) {
        let returns = program == "popd" || arguments.iter().any(|word| word.text == "-");
        match Options::default().read(arguments, "").first() {
            Some(folder) if !returns => self.scope.enter(folder),
            None if !returns && program == "cd" => self.scope.enter(&Word::literal("~")),
            _ => self.scope.enter(&Word::literal(UNKNOWN_FOLDER)),
        }
    }

    /// What ran in this very shell may have changed its folder.
    fn lose_track(&mut self, code: &[Word]) {
        if code
            .iter()
            .flat_map(|word| word.text.split([' ', ';', '&', '\n']))
            .any(|it| is_among(it, "cd pushd popd"))
        {
            self.scope.enter(&Word::literal(UNKNOWN_FOLDER));
        }
    }

    /// Text with an unknown part is read for what it shows, but that part may be any code.
    pub fn start_script(&mut self, code: &Word, feed: &Feed) {
        if code.dynamic || code.glob {
            self.hidden();
        }
        self.within(|reader| {
            reader.scope.forget_variables();
            reader.nested(|reader| reader.script(&code.text, feed));
        });
    }

    fn script_on_input(&mut self, feed: &Feed) {
        match &feed.text {
            Some(code) => self.start_script(code, &Feed::default()),
            None => self.hidden(),
        }
    }

    /// What a named file holds is no more seen than what any program does.
    fn script_file(&mut self, file: &Word, feed: &Feed) {
        let is_unknown = |name: &str| name.contains(['$', '`', '{', ')']);
        if file.text == "/dev/stdin" {
            self.script_on_input(feed);
        } else if file.text.starts_with("/dev/")
            || file.text.starts_with("/proc/")
            || file.dynamic && is_unknown(paths::base_name(&file.text))
        {
            self.hidden();
        }
    }

    fn shell(&mut self, arguments: &[Word], feed: &Feed) {
        let (mut options, mut rest) = (Options::default(), arguments);
        loop {
            rest = options.read(rest, "-o -O --rcfile --init-file");
            let Some(unset) = rest.first().filter(|word| word.text.starts_with('+')) else { break };
            rest =
                rest.get(1 + usize::from(unset.text.ends_with(['o', 'O']))..).unwrap_or_default();
        }
        match rest.first() {
            _ if options.has("--version --help") => {}
            Some(code) if options.has("-c --command") => self.start_script(code, feed),
            Some(file) if !options.has("-s") => self.script_file(file, feed),
            _ => self.script_on_input(feed),
        }
    }

    fn wrapped(&mut self, program: &str, wrapped: &Wrapped, feed: &Feed) -> Feed {
        let Wrapped { wrapper, options, command } = wrapped;
        if options.has(wrapper.inert) {
            return Feed::default();
        }
        let scope = self.scope.clone();
        options.values(wrapper.folders).for_each(|folder| self.scope.enter(folder));
        if wrapper.remote {
            self.scope.enter(&Word::literal(UNKNOWN_FOLDER));
        }
        let mut output = Feed::default();
        if options.has(wrapper.scripts) {
            for mut code in options.values(wrapper.scripts).cloned() {
                if program == "env" {
                    // It has escapes of its own, and reads the result as more of its arguments.
                    let rest: Vec<_> = command.iter().map(|word| word.typed.as_str()).collect();
                    code.dynamic |= code.text.contains('\\');
                    code.text = format!("env {} {}", code.text, rest.join(" "));
                }
                self.start_script(&code, feed);
            }
        } else if command.is_empty() {
            if program == "parallel"
                || wrapper.logs_in && (feed.text.is_some() || !feed.from.is_empty())
            {
                self.script_on_input(feed);
            }
        } else if program == "xargs" {
            let default = options.has("-i --replace").then_some("{}");
            let named =
                options.values("-I -J --replace").map(|it| &*it.text).find(|it| !it.is_empty());
            let items = if options.has("-a --arg-file") { &[][..] } else { &feed.items };
            let words = with_items(command, named.or(default), items);
            self.within(|reader| reader.start(&words, &Feed { text: None, ..feed.clone() }));
        } else if wrapper.joins {
            let mut code = Word::joined(command);
            if program == "parallel" {
                code.text = format!("{} {UNKNOWN_ITEM}", code.text.trim_start_matches(":::"));
                code.dynamic |= command[0].text.starts_with(['{', ':']);
            }
            self.start_script(&code, feed);
        } else {
            output = self.within(|reader| reader.start(command, feed));
        }
        self.scope = scope;
        output
    }
}

/// Whether it may set a variable whose name the script does not spell out.
fn sets_unnamed_variable(program: &str, arguments: &[Word]) -> bool {
    let is_spelt_out = |word: &Word| {
        let name = word.text.split('=').next().unwrap_or_default();
        word.typed.starts_with(name) && !name.contains(['$', '`'])
    };
    match program {
        "eval" | "builtin" => true,
        "printf" => arguments.first().is_some_and(|word| word.text.starts_with("-v")),
        "read" | "mapfile" | "readarray" | "getopts" | "let" | "unset" | "export" | "declare"
        | "typeset" | "local" | "readonly" => !arguments.iter().all(is_spelt_out),
        _ => false,
    }
}

fn printed(program: &str, operands: &[Word]) -> Word {
    let mut word = Word::joined(operands);
    // Shells differ over escapes, and a format can build any text.
    word.dynamic |= word.text.trim_end_matches("\\n").contains('\\')
        || program == "printf" && (operands.len() > 1 || word.text.contains('%'));
    word.text = word.text.replace("\\n", "\n");
    word
}

/// Marks the words that get an item in place of `mark`, or appends one.
fn with_items(command: &[Word], mark: Option<&str>, items: &[String]) -> Vec<Word> {
    let unknown = [UNKNOWN_ITEM.to_owned()];
    let items = if items.is_empty() { &unknown } else { items };
    let mut words = command.to_vec();
    let Some(mark) = mark else {
        let (text, guesses) = (UNKNOWN_ITEM.into(), items.to_vec());
        words.push(Word { text, guesses, dynamic: true, ..Word::default() });
        return words;
    };
    for word in words.iter_mut().filter(|word| word.text.contains(mark)) {
        word.guesses = items.iter().map(|item| word.text.replacen(mark, item, 1)).collect();
        word.dynamic = true;
    }
    words
}
