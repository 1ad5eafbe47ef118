//! The expression of `find`: what it may match, and the commands that it starts.

use super::word::Word;

const MAX_PATTERNS: usize = 64;

/// Globs that cover every path that it acts on.
pub fn matches(arguments: &[Word]) -> Vec<String> {
    let links = arguments.iter().take_while(|word| ["-H", "-L", "-P"].contains(&&*word.text));
    let arguments = &arguments[links.count()..];
    let is_root = |word: &&Word| !word.text.starts_with(['-', '(', '!']);
    let (roots, expression) = arguments.split_at(arguments.iter().take_while(is_root).count());
    let mut roots: Vec<_> = roots.iter().flat_map(Word::values).map(String::as_str).collect();
    if roots.is_empty() {
        roots.push(".");
    }
    let names = names(expression).filter(|names| names.len() * roots.len() <= MAX_PATTERNS);
    let names = names.unwrap_or_else(|| vec!["*"]);
    roots
        .iter()
        .flat_map(|root| names.iter().map(move |name| format!("{root}/**/{name}")))
        .collect()
}

/// A name for each alternative, if each has one that is tested before anything is done.
fn names(expression: &[Word]) -> Option<Vec<&str>> {
    let texts: Vec<_> = expression.iter().map(|word| word.text.as_str()).collect();
    if texts.windows(2).any(|pair| matches!(pair, ["!" | "-not", "("])) {
        return None;
    }
    let alternatives = texts.split(|text| matches!(*text, "-o" | "-or" | ","));
    let acts = |text: &&str| *text == "-delete" || is_launch(text);
    let only_prunes = |tests: &&[&str]| tests.last() == Some(&"-prune") && !tests.iter().any(acts);
    let names = alternatives.filter(|tests| !only_prunes(tests)).map(|tests| {
        let tests = &tests[..tests.iter().position(acts).unwrap_or(tests.len())];
        let is_negated = |at: usize| at > 0 && matches!(tests[at - 1], "!" | "-not");
        let is_name = |at: &usize| matches!(tests[*at], "-name" | "-iname") && !is_negated(*at);
        tests.get((0..tests.len()).find(is_name)? + 1).copied()
    });
    names.collect::<Option<Vec<_>>>().filter(|names| !names.is_empty())
}

fn is_launch(text: &str) -> bool {
    matches!(text, "-exec" | "-execdir" | "-ok" | "-okdir")
}

pub fn commands(mut arguments: &[Word]) -> Vec<&[Word]> {
    let mut commands = Vec::new();
    while let Some(at) = arguments.iter().position(|word| is_launch(&word.text)) {
        let rest = &arguments[at + 1..];
        let ends = |at: &usize| {
            rest[*at].text == ";" || rest[*at].text == "+" && *at > 0 && rest[at - 1].text == "{}"
        };
        let command;
        (command, arguments) = rest.split_at((0..rest.len()).find(ends).unwrap_or(rest.len()));
        commands.push(command);
    }
    commands
}
