//! What in a client's settings may be a secret, and hiding it in a diff.

use std::collections::HashSet;
use std::path::Path;

use serde_json::{Deserializer, Value};

use super::document::Document;

const MASK: &str = "‹secret›";
const SECRET_WORDS: [&str; 8] =
    ["auth", "cookie", "credential", "key", "pass", "pwd", "secret", "token"];
/// No key that a service issues is as short.
const LONGEST_PLAIN_VALUE: usize = 16;
/// A shorter secret could be part of any word, so it is hidden only as a whole string.
const SHORTEST_DISTINCT: usize = 8;
const FEWEST_DIGITS_OF_A_KEY: usize = 3;

/// The values that a diff does not show.
#[derive(Default)]
pub(super) struct Masks(HashSet<String>);

impl Masks {
    pub fn add(&mut self, secret: &str) {
        if !secret.is_empty() {
            self.0.insert(secret.to_owned());
        }
    }

    /// From all of it, as any line may stand beside a change.
    pub fn gather(&mut self, document: &Document) {
        self.search("", "", &document.get(&[]).unwrap_or_default());
    }

    fn search(&mut self, above: &str, key: &str, value: &Value) {
        match value {
            Value::Object(table) => table.iter().for_each(|(name, it)| self.search(key, name, it)),
            Value::Array(items) if key == "args" => {
                let mut follows_label = false;
                for argument in items.iter().filter_map(Value::as_str) {
                    let is_flag = argument.starts_with('-') && !argument.contains(['=', ':']);
                    if !is_flag && (follows_label || holds_secret(argument)) {
                        self.add(argument);
                    }
                    follows_label = is_flag && names_a_secret(argument);
                }
            }
            Value::Array(items) => items.iter().for_each(|it| self.search(above, key, it)),
            Value::String(text) => {
                let is_secret = match (above, key) {
                    ("env" | "headers" | "http_headers" | "set", _) => may_be_secret(key, text),
                    (_, "command" | "url" | "httpUrl" | "base_url") => {
                        text.split_whitespace().any(holds_secret)
                    }
                    _ => names_a_secret(key) && may_be_secret(key, text),
                };
                if is_secret {
                    self.add(text);
                }
            }
            _ => {}
        }
    }

    pub fn hide(&self, line: &str) -> String {
        // Strings are decoded, as there are many ways to escape one.
        let (mut hidden, mut next) = (String::new(), 0);
        for (at, _) in line.match_indices('"').filter(|(at, _)| !line[..*at].ends_with('\\')) {
            let mut strings = Deserializer::from_str(&line[at..]).into_iter::<String>();
            if at >= next
                && strings.next().is_some_and(|it| it.is_ok_and(|it| self.0.contains(&it)))
            {
                hidden += &format!("{}\"{MASK}\"", &line[next..at]);
                next = at + strings.byte_offset();
            }
        }
        hidden += &line[next..];

        // TOML's other strings, and comments. The longest first, as one may be part of another.
        let mut parts: Vec<_> = self.0.iter().flat_map(|secret| secret.lines()).collect();
        parts.sort_by_key(|part| std::cmp::Reverse(part.len()));
        parts.into_iter().fold(hidden, |line, part| match part.len() {
            0 => line,
            1..SHORTEST_DISTINCT => line.replace(&format!("'{part}'"), &format!("'{MASK}'")),
            _ => line.replace(part, MASK),
        })
    }
}

/// Not every value can count: the gate blanks secrets out of what a server answers.
pub(super) fn may_be_secret(name: &str, value: &str) -> bool {
    let is_switch = ["", "0", "1", "true", "false"].contains(&value);
    let is_path = Path::new(value).is_absolute() && (name == "PATH" || Path::new(value).exists());
    let is_suspect =
        names_a_secret(name) || value.len() > LONGEST_PLAIN_VALUE || holds_secret(value);
    !is_switch && !is_path && is_suspect
}

fn names_a_secret(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    SECRET_WORDS.iter().any(|word| name.contains(word))
}

/// As in `--api-key`, `TOKEN=...`, `Authorization: ...`, a URL with a password or a query, and a
/// key that stands alone or in a URL's path.
pub(super) fn holds_secret(argument: &str) -> bool {
    let is_key = |word: &str| {
        let digits = word.bytes().filter(u8::is_ascii_digit).count();
        word.len() > LONGEST_PLAIN_VALUE && digits >= FEWEST_DIGITS_OF_A_KEY
    };
    let mut words = argument.split(|it: char| !it.is_ascii_alphanumeric() && !"-_".contains(it));
    if !Path::new(argument).is_absolute() && words.any(is_key) {
        return true;
    }
    if let Some((labels, rest)) = argument.split_once("://") {
        return names_a_secret(labels) || rest.contains(['@', '?']);
    }
    let labels = argument.rsplit_once(['=', ':']).map(|(labels, _)| labels);
    labels.or(argument.starts_with('-').then_some(argument)).is_some_and(names_a_secret)
}
