//! Tells a program's options from its operands.

use super::word::Word;
use super::wrappers::COMPOSE;

/// The options that come before a subcommand and take a value.
fn global_options(program: &str) -> &'static str {
    match program {
        "git" => "-C -c --git-dir --work-tree --namespace --config-env --attr-source",
        "docker" | "podman" | "nerdctl" => "-H -c -l --host --context --config --log-level",
        "docker-compose" => "-f -p --file --project-name --env-file --profile",
        "kubectl" | "oc" | "helm" => {
            "-n -s -v --namespace --context --kube-context --kubeconfig --cluster --user --server \
             --token --as"
        }
        "aws" => "--profile --region --endpoint-url --output --query",
        "gcloud" => "--project --account --configuration --format",
        "gh" | "glab" => "-R --repo",
        "npm" => "-w -C --prefix --workspace --registry --tag --otp --access --loglevel",
        "pnpm" | "yarn" | "bun" => "-C -F --dir --filter --cwd",
        "cargo" => "-C -Z --config --color",
        "make" | "just" | "task" => "-C -f -d --directory --file",
        "pulumi" | "uv" | "poetry" => "-C --cwd --directory --project",
        "systemctl" => "-H -M --host",
        "redis-cli" | "valkey-cli" => "-h -p -a -n -u --user --pass",
        _ => "",
    }
}

/// Options with their values, which are empty for those that take none.
#[derive(Default)]
pub struct Options(Vec<(String, Word)>);

impl Options {
    /// Reads the options at the start of `words`, and returns what follows them. `valued` lists
    /// those that take a value, separated by spaces.
    pub fn read<'a>(&mut self, mut words: &'a [Word], valued: &str) -> &'a [Word] {
        while let [word, rest @ ..] = words {
            let text = word.text.as_str();
            if !text.starts_with('-') {
                break;
            }
            words = rest;
            if text == "--" {
                break;
            }
            let mut next = || words.split_off_first().cloned().unwrap_or_default();
            if text.starts_with("--") {
                let (name, attached) =
                    text.split_once('=').map_or((text, false), |it| (it.0, true));
                // A long option may be cut short.
                let full = valued.split(' ').filter(|it| it.starts_with(name)).min();
                let value = match full {
                    _ if attached => word.tail(name.len() + 1),
                    Some(_) => next(),
                    None => Word::default(),
                };
                self.0.push((full.unwrap_or(name).into(), value));
                continue;
            }
            for (at, letter) in text.char_indices().skip(1) {
                let (name, end) = (format!("-{letter}"), at + letter.len_utf8());
                if is_among(&name, valued) {
                    self.0.push((name, if end < text.len() { word.tail(end) } else { next() }));
                    break;
                }
                self.0.push((name, Word::default()));
            }
        }
        words
    }

    /// Reads options wherever they stand, and returns the operands.
    pub fn read_all<'a>(&mut self, words: &'a [Word], valued: &str) -> Vec<&'a Word> {
        let end = words.iter().position(|word| word.text == "--").unwrap_or(words.len());
        let (mut rest, mut operands) = (&words[..end], Vec::new());
        while let [operand, after @ ..] = self.read(rest, valued) {
            operands.push(operand);
            rest = after;
        }
        operands.extend(words.iter().skip(end + 1));
        operands
    }

    pub fn values<'a>(&'a self, names: &'a str) -> impl Iterator<Item = &'a Word> {
        self.0.iter().filter(move |(name, _)| is_among(name, names)).map(|(_, value)| value)
    }

    pub fn has(&self, names: &str) -> bool {
        self.values(names).next().is_some()
    }
}

pub fn is_among(word: &str, list: &str) -> bool {
    !word.is_empty() && list.split(' ').any(|item| item == word)
}

/// What follows a program's global options, starting with its subcommand.
pub fn past_globals<'a>(program: &str, arguments: &'a [Word], options: &mut Options) -> &'a [Word] {
    let toolchain =
        program == "cargo" && arguments.first().is_some_and(|it| it.text.starts_with('+'));
    match global_options(program) {
        "" => arguments,
        valued => options.read(&arguments[usize::from(toolchain)..], valued),
    }
}

pub fn operands<'a>(program: &str, arguments: &'a [Word]) -> Vec<&'a Word> {
    let mut ended = false;
    let (group, words) = match past_globals(program, arguments, &mut Options::default()) {
        [group, rest @ ..]
            if group.text == "compose" && is_among(program, "docker podman nerdctl") =>
        {
            (Some(group), Options::default().read(rest, COMPOSE))
        }
        words => (None, words),
    };
    let is_operand = |word: &&Word| {
        let was_ended = ended;
        ended |= word.text == "--";
        was_ended || !word.text.starts_with('-') || word.text == "-"
    };
    group.into_iter().chain(words.iter().filter(is_operand)).collect()
}

pub fn flags(arguments: &[Word]) -> Vec<String> {
    let mut flags = Vec::new();
    let texts = arguments.iter().map(|word| word.text.as_str()).take_while(|text| *text != "--");
    for text in texts.filter(|text| text.len() > 1 && text.starts_with('-')) {
        let name = text.split('=').next().unwrap_or(text);
        flags.push(name.into());
        if name.len() > 2 {
            let letters = name.chars().skip(1).take_while(char::is_ascii_alphanumeric);
            flags.extend(letters.map(|letter| format!("-{letter}")));
        }
    }
    flags
}
