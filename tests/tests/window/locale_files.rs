//! The Fluent files against each other, and against the code that uses them.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use fluent_syntax::ast::{self, Entry, Expression, InlineExpression, PatternElement, VariantKey};
use regex::Regex;

/// Tests run in `tests/`.
const LOCALES: &str = "../locales";
const CALLERS: &[&str] = &["../ui/src", "../src-tauri/src"];
const GATE: &[&str] = &["../src-tauri/src", "../src-tauri/crates"];
const SAID: &str = "said-";

#[derive(Default)]
struct Message {
    /// Its file, attributes, variables and references.
    parts: BTreeSet<String>,
    /// Each as `$variable [key]`. A language may need more of them than English does.
    variants: BTreeSet<String>,
    /// The fixed text between its variables.
    texts: Vec<String>,
}

impl Message {
    fn read(&mut self, pattern: &ast::Pattern<&str>) {
        for element in &pattern.elements {
            match element {
                PatternElement::TextElement { value } => self.texts.push((*value).into()),
                PatternElement::Placeable { expression } => self.read_expression(expression),
            }
        }
    }

    fn read_expression(&mut self, expression: &Expression<&str>) {
        let (Expression::Inline(inline) | Expression::Select { selector: inline, .. }) = expression;
        let name = name_of(inline);
        self.parts.extend(name.clone());
        let Expression::Select { variants, .. } = expression else { return };
        for ast::Variant { key, value, .. } in variants {
            let (VariantKey::Identifier { name: key } | VariantKey::NumberLiteral { value: key }) =
                key;
            self.variants.insert(format!("{} [{key}]", name.as_deref().unwrap_or_default()));
            self.read(value);
        }
    }
}

fn name_of(expression: &InlineExpression<&str>) -> Option<String> {
    match expression {
        InlineExpression::VariableReference { id } => Some(format!("${}", id.name)),
        InlineExpression::MessageReference { id, .. } => Some(id.name.into()),
        InlineExpression::FunctionReference { arguments, .. } => {
            name_of(arguments.positional.first()?)
        }
        _ => None,
    }
}

fn children(folder: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn messages(language: impl AsRef<Path>) -> BTreeMap<String, Message> {
    let mut all = BTreeMap::new();
    for file in children(language) {
        let source = fs::read_to_string(&file).unwrap();
        let resource = fluent_syntax::parser::parse(source.as_str());
        let resource = resource.unwrap_or_else(|(_, errors)| panic!("{file:?}: {errors:?}"));
        for entry in resource.body {
            let Entry::Message(ast::Message { id, value, attributes, .. }) = entry else {
                continue;
            };
            let mut message = Message::default();
            message.parts.insert(format!("in {}", file.file_name().unwrap().display()));
            message.parts.extend(attributes.iter().map(|it| format!(".{}", it.id.name)));
            for pattern in value.iter().chain(attributes.iter().map(|it| &it.value)) {
                message.read(pattern);
            }
            assert!(
                all.insert(id.name.to_owned(), message).is_none(),
                "{} is there twice",
                id.name
            );
        }
    }
    all
}

fn english() -> BTreeMap<String, Message> {
    messages(Path::new(LOCALES).join("en"))
}

fn sources(folders: &[&str]) -> String {
    let (mut text, mut left) = (String::new(), Vec::from_iter(folders.iter().map(PathBuf::from)));
    while let Some(path) = left.pop() {
        let ending = path.extension().and_then(|it| it.to_str());
        if matches!(ending, Some("rs" | "ts" | "svelte" | "yaml")) {
            text += &fs::read_to_string(path).unwrap();
        } else if path.is_dir() && !path.ends_with("tests") && !path.ends_with("evals") {
            left.extend(children(path));
        }
    }
    text
}

fn found<'a>(pattern: &str, text: &'a str) -> HashSet<&'a str> {
    let pattern = Regex::new(pattern).unwrap();
    pattern.captures_iter(text).map(|it| it.get(1).unwrap().as_str()).collect()
}

fn assert_none(faults: Vec<String>) {
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_language_has_what_english_has_and_no_more() {
    let (english, mut faults) = (english(), Vec::new());
    assert!(children(LOCALES).count() >= 3);
    for language in children(LOCALES) {
        let (own, name) = (messages(&language), language.display());
        let extra = own.keys().filter(|id| !english.contains_key(*id));
        faults.extend(extra.map(|id| format!("{name}: English has no {id}")));
        for (id, wanted) in &english {
            let Some(message) = own.get(id) else {
                faults.push(format!("{name}: {id} is missing"));
                continue;
            };
            let differing = wanted.parts.symmetric_difference(&message.parts);
            let differing = differing.chain(wanted.variants.difference(&message.variants));
            faults.extend(differing.map(|part| format!("{name}: {id} differs in {part}")));
        }
    }
    assert_none(faults);
}

/// Whether `id` can come from a template such as `` `why-${cause}` ``, given as its fixed parts.
fn fills(fixed: &[&str], id: &str, values: &HashSet<&str>) -> bool {
    let Some(rest) = id.strip_prefix(fixed[0]) else { return false };
    match &fixed[1..] {
        [] => rest.is_empty(),
        later => (1..=rest.len())
            .any(|end| values.contains(&rest[..end]) && fills(later, &rest[end..], values)),
    }
}

#[test]
fn the_code_and_the_english_name_the_same_messages() {
    let (english, callers, gate) = (english(), sources(CALLERS), sources(GATE));
    let mut faults = Vec::new();

    let first_arguments = found(r"(?:[^\w.]t|strings::text)\(([^,()`]*)", &callers);
    let named = Vec::from_iter(first_arguments).join("\n");
    let named = found(r#"(?m)(?:^\s*|[?:{] )"([\w-]+)""#, &named);
    assert!(named.contains("inbox") && named.contains("tray-open"));
    let lacking = named.iter().filter(|id| !english.contains_key(**id));
    faults.extend(lacking.map(|id| format!("English has no {id}")));

    let hole = Regex::new(r"\$\{[^}]*\}").unwrap();
    let parts = |template| Vec::from_iter(hole.split(template));
    let quoted = found(r#""([\w-]+)""#, &callers);
    // Rust spells many of a hole's values as a variant, a field or a preset's name.
    let capital = Regex::new("([a-z])([A-Z])").unwrap();
    let both = format!("{callers}{gate}");
    let snake_case = capital.replace_all(&both, "${1}_${2}").to_lowercase();
    let ends_word = |it: char| !it.is_ascii_alphanumeric() && it != '_';
    let hyphenated = both.split(|it| ends_word(it) && it != '-');
    let words: HashSet<_> = snake_case.split(ends_word).chain(hyphenated).collect();

    for template in found(r"[^\w.]t\(`([^`]+)`", &callers) {
        let fixed = parts(template);
        if !english.keys().any(|id| fills(&fixed, id, &words)) {
            faults.push(format!("English has nothing like {template}"));
        }
    }

    let templates = found(r"`((?:[\w-]|\$\{[^`}]*\})+)`", &callers);
    let templates = templates.into_iter().filter(|it| it.contains('-')).map(parts);
    let templates = Vec::from_iter(templates.filter(|fixed| fixed.len() > 1));
    for id in english.keys().filter(|id| !id.starts_with(SAID)) {
        // A template with no fixed start would fit almost any two words.
        let fits = |fixed: &Vec<&str>| {
            fills(fixed, id, if fixed[0].is_empty() { &quoted } else { &words })
        };
        let is_used = quoted.contains(id.as_str())
            || templates.iter().any(fits)
            || english.values().any(|other| other.parts.contains(id));
        faults.extend((!is_used).then(|| format!("nothing uses {id}")));
    }
    assert_none(faults);
}

/// Whether `text` is at most `most` of the `fragments` in a row.
fn is_made_of(fragments: &HashSet<String>, text: &str, most: usize) -> bool {
    let mut splits = (1..=text.len()).filter_map(|at| text.split_at_checked(at));
    text.is_empty()
        || most > 0
            && splits.any(|(first, rest)| {
                fragments.contains(first) && is_made_of(fragments, rest, most - 1)
            })
}

fn unspaced(text: &str) -> String {
    text.split_whitespace().collect()
}

/// The window recognises these by their wording, so rewording one would lose its translations.
#[test]
fn what_the_gate_says_is_worded_as_the_english_files_have_it() {
    let (english, gate) = (english(), sources(GATE).replace("\\\n", ""));
    let boundary = Regex::new(r#""|\n|reason: |\{\{ [^}]* \}\}|\{[0-9a-zA-Z_:?#]*\}"#).unwrap();
    let fragments = boundary.split(&gate).map(unspaced).collect();
    let (mut faults, mut known) = (Vec::new(), HashSet::new());
    for (id, Message { texts, .. }) in english.iter().filter(|(id, _)| id.starts_with(SAID)) {
        let reworded = texts.iter().filter(|it| !is_made_of(&fragments, &unspaced(it), 3));
        faults.extend(reworded.map(|text| format!("{id}: the code does not say {text:?}")));
        known.insert(unspaced(&texts.concat()));
    }

    let presets = sources(&["../src-tauri/crates/core/src/policy/presets"]);
    let reasons = found(r"(?m)^ +reason: (.*)", &presets);
    assert!(reasons.len() > 40);
    let unknown =
        reasons.iter().filter(|it| !known.contains(&unspaced(&boundary.replace_all(it, ""))));
    faults.extend(unknown.map(|reason| format!("no message has a preset's reason: {reason}")));
    assert_none(faults);
}
