//! The README and the manual lead only to pages, headings, commands and options that exist.

use std::fs;
use std::path::{Path, PathBuf};

use countersign_tests::command::run;
use countersign_tests::serve::Sandbox;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

#[derive(Default)]
struct Page {
    links: Vec<String>,
    anchors: Vec<String>,
    /// The code blocks that a shell could read.
    scripts: Vec<String>,
}

impl Page {
    fn read(path: &Path) -> Self {
        let markdown = fs::read_to_string(path).unwrap();
        let (mut page, mut text, mut is_script) = (Self::default(), String::new(), false);
        for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                    is_script = matches!(&*language, "" | "sh" | "console");
                    text.clear();
                }
                Event::Text(part) | Event::Code(part) => text.push_str(&part),
                Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor(&text)),
                Event::End(TagEnd::CodeBlock) if is_script => page.scripts.push(text.clone()),
                _ => {}
            }
        }
        page
    }
}

/// As GitHub makes one of a heading.
fn anchor(heading: &str) -> String {
    let is_kept = |it: &char| it.is_alphanumeric() || "-_ ".contains(*it);
    heading.chars().filter(is_kept).collect::<String>().to_lowercase().replace(' ', "-")
}

fn is_page(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "md")
}

fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| is_page(path)).chain([root.join("README.md")]).collect()
}

/// The arguments of each call of `countersign` in a script, as far as they are its own.
fn calls(script: &str) -> Vec<Vec<String>> {
    let mut calls = Vec::new();
    for words in script.replace("\\\n", " ").lines().filter_map(shlex::split) {
        for command in words.split(|word| ["$", "|", "&&", "&", ">", "--"].contains(&word.as_str()))
        {
            let mut words = command.iter().skip_while(|word| *word == "sudo" || word.contains('='));
            if words.next().is_some_and(|program| Path::new(program).ends_with("countersign")) {
                calls.push(words.cloned().collect());
            }
        }
    }
    calls
}

#[test]
fn every_relative_link_leads_to_a_file_and_a_heading() {
    let (mut checked, mut broken) = (0, Vec::new());
    for path in pages() {
        for link in Page::read(&path).links.iter().filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_anchor =
                || is_page(&target) && Page::read(&target).anchors.iter().any(|it| it == anchor);
            if !(target.exists() && (anchor.is_empty() || has_anchor())) {
                broken.push(format!("{}: {link}", path.display()));
            }
            checked += 1;
        }
    }
    assert!(checked > 100 && broken.is_empty(), "of {checked} links: {broken:#?}");
}

#[tokio::test]
async fn every_command_in_a_code_block_exists_with_its_options() {
    let sandbox = Sandbox::default();
    let (mut checked, mut wrong) = (0, Vec::new());
    for path in pages() {
        for call in Page::read(&path).scripts.iter().flat_map(|script| calls(script)) {
            let words = || call.iter().map(String::as_str);
            let command = words().take_while(|word| !word.starts_with('-'));
            let help = run(sandbox.command(&command.chain(["--help"]).collect::<Vec<_>>())).await;
            let offered: Vec<_> = help.out.split([' ', '\n', ',', '=', '[']).collect();
            let mut options = words().filter(|word| word.starts_with("--"));
            if help.code != Some(0) || options.any(|option| !offered.contains(&option)) {
                wrong.push(format!("{}: countersign {}", path.display(), call.join(" ")));
            }
            checked += 1;
        }
    }
    assert!(checked > 30 && wrong.is_empty(), "of {checked} commands: {wrong:#?}");
}
