//! Countersign's entries among a runtime's hooks. Other hooks keep their places, by which Codex
//! remembers its trust in them.

use std::path::Path;

use anyhow::{Result, ensure};
use countersign_client::home::Home;
use serde_json::Value;

use super::document::Document;
use super::is_ours;
use crate::Runtime;

const HOME_OPTION: &str = "--home";
/// With one of these a runtime does not wait for the hook, or calls it only now and then.
const WEAKENING_KEYS: [&str; 3] = ["async", "asyncRewake", "if"];

pub(super) struct Entry {
    event: String,
    group: String,
    index: String,
    is_alone: bool,
    /// The program, `hook`, the runtime, and any options that the user added.
    pub words: Vec<String>,
}

pub(super) fn entries(document: &Document, runtime: Runtime) -> Vec<Entry> {
    let hooks = document.get(&["hooks"]).unwrap_or_default();
    let items = |list: &Value| list.as_array().cloned().unwrap_or_default();
    let mut found = Vec::new();
    for (event, groups) in hooks.as_object().into_iter().flatten() {
        for (group, handlers) in items(groups).iter().map(|it| items(&it["hooks"])).enumerate() {
            for (index, words) in handlers.iter().map(words).enumerate() {
                if matches!(&words[..], [program, verb, name, ..]
                    if is_ours(program) && verb == "hook" && *name == runtime.to_string())
                {
                    let (group, index) = (group.to_string(), index.to_string());
                    let is_alone = handlers.len() == 1;
                    found.push(Entry { event: event.clone(), group, index, is_alone, words });
                }
            }
        }
    }
    found
}

fn words(handler: &Value) -> Vec<String> {
    let command = handler["command"].as_str().unwrap_or_default();
    match handler["args"].as_array() {
        Some(args) => [command]
            .into_iter()
            .chain(args.iter().filter_map(Value::as_str))
            .map(Into::into)
            .collect(),
        None => shlex::split(command).unwrap_or_default(),
    }
}

/// Adds the entries that are missing, and mends those that are there.
pub(super) fn add(
    document: &mut Document,
    runtime: Runtime,
    program: &Path,
    home: &Home,
) -> Result<()> {
    // The matcher of a shared group is the other hooks' too, so ours leaves one that is narrow.
    for Entry { event, group, index, is_alone, .. } in entries(document, runtime).iter().rev() {
        let matcher = document.get(&["hooks", event, group, "matcher"]);
        if !is_alone && matcher.is_some_and(|it| ["", "*", ".*"].iter().all(|all| it != *all)) {
            document.remove(&["hooks", event, group, "hooks", index]);
        }
    }
    let present = entries(document, runtime);
    for (event, mut group) in runtime.hook_entries(program) {
        let mut ours = present.iter().filter(|entry| entry.event == event).peekable();
        if ours.peek().is_none() {
            let groups = document.get(&["hooks", event]).unwrap_or(Value::Array(Vec::new()));
            ensure!(
                groups.is_array(),
                "hooks.{event} in {} must be a list",
                document.path.display()
            );
            let end = groups.as_array().map_or(0, Vec::len).to_string();
            group["hooks"][0] = with_options(&group["hooks"][0], &with_home(&[], home))?;
            document.set(&["hooks", event, &end], &group)?;
        }
        for entry in ours {
            let handler = with_options(&group["hooks"][0], &with_home(&entry.words[3..], home))?;
            for (key, value) in handler.as_object().into_iter().flatten() {
                document.set(&["hooks", event, &entry.group, "hooks", &entry.index, key], value)?;
            }
            for key in WEAKENING_KEYS {
                document.remove(&["hooks", event, &entry.group, "hooks", &entry.index, key]);
            }
            if entry.is_alone {
                document.set(&["hooks", event, &entry.group, "matcher"], &group["matcher"])?;
            }
        }
    }
    Ok(())
}

/// A runtime is seldom started with the variable that chose the folder.
fn with_home(options: &[String], home: &Home) -> Vec<String> {
    let mut options = options.to_vec();
    options.retain(|option| !option.starts_with(&format!("{HOME_OPTION}=")));
    if let Some(at) = options.iter().position(|option| option == HOME_OPTION) {
        if options.get(at + 1).is_some_and(|folder| Path::new(folder) == home.path()) {
            return options;
        }
        options.drain(at..options.len().min(at + 2));
    }
    if !home.is_usual() {
        options.extend([HOME_OPTION.into(), home.path().to_string_lossy().into()]);
    }
    options
}

fn with_options(handler: &Value, options: &[String]) -> Result<Value> {
    let mut handler = handler.clone();
    if let Some(Value::Array(args)) = handler.get_mut("args") {
        args.extend(options.iter().map(|option| option.as_str().into()));
    } else if let Value::String(line) = &mut handler["command"] {
        for option in options {
            *line += &format!(" {}", shlex::try_quote(option)?);
        }
    }
    Ok(handler)
}

pub(super) fn remove(document: &mut Document, runtime: Runtime) {
    // From the end, so that the places of the rest hold.
    for Entry { event, group, index, is_alone, .. } in entries(document, runtime).iter().rev() {
        match is_alone {
            true => document.prune(&["hooks", event, group]),
            false => document.remove(&["hooks", event, group, "hooks", index]),
        }
    }
}
