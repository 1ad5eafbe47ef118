//! Coding agents' events, patches and settings files.

use std::fs;

use countersign_runtimes::connect::Document;
use countersign_runtimes::{Runtime, hook};
use serde_json::json;

use crate::files::Patched;
use crate::{scratch, texts};

/// The runtime, the text of the file `a`, then an event in which `$CWD` is that file's folder.
pub fn hook(input: &[u8]) -> Option<()> {
    let [runtime, content, event] = texts(input)?;
    let runtimes = [Runtime::ClaudeCode, Runtime::Codex, Runtime::Gemini];
    ask(runtimes.into_iter().find(|it| it.to_string() == runtime)?, content, event)
}

/// The text of the file `a`, then a patch in Codex's format, bare or in a script.
pub fn apply_patch(input: &[u8]) -> Option<()> {
    let [content, command] = texts(input)?;
    let event = json!({
        "hook_event_name": "PreToolUse", "session_id": "s", "cwd": "$CWD",
        "tool_name": if command.starts_with('*') { "apply_patch" } else { "Bash" },
        "tool_input": {"command": command},
    });
    ask(Runtime::Codex, content, &event.to_string())
}

/// The diff that a hook makes of an edit applies to the file that it read.
fn ask(runtime: Runtime, content: &str, event: &str) -> Option<()> {
    // A hook reads the files that an event names, and only the scratch folder is for reading.
    if ["/", "~", "..", "\\u002", "\\u007"].iter().any(|way_out| event.contains(way_out)) {
        return None;
    }
    let (_folder, path) = scratch();
    let file = path.join("a");
    fs::write(&file, content).unwrap();
    let event = event.replacen("\"$CWD\"", &json!(path).to_string(), 1);
    let request = hook::request(runtime, event.as_bytes())?;
    if request.kind == "file.patch" && request.args.get("paths").is_none() {
        let content_of = |path: &str| (file == *path).then_some(content.as_bytes());
        let patched = Patched::new(request.args.clone(), content_of);
        assert!(patched.is_some_and(|it| !it.files.is_empty()), "{}", request.args);
    }
    Some(())
}

/// A file's extension, then its text. A server that is added is there, and the others stay.
pub fn client_settings(input: &[u8]) -> Option<()> {
    let [extension, text] = texts::<2>(input).filter(|[it, _]| ["json", "toml"].contains(it))?;
    let (_folder, path) = scratch();
    let path = path.join("settings").with_extension(extension);
    let reopened = |text: &str| {
        fs::write(&path, text).unwrap();
        Document::open(&path)
    };
    let mut document = reopened(text).ok()?;
    document.loose_line(false);
    let (own, others) = (["servers", "gate"], [&["servers", "other"][..], &["theme"]]);
    let kept = others.map(|keys| document.get(keys));
    let server = json!({"command": "a \"b\"\\", "args": ["mcp"]});
    document.set(&own, &server).ok()?;

    let mut document = reopened(&document.text().unwrap()).unwrap();
    assert_eq!(document.get(&own), Some(server));
    document.prune(&own);
    let document = reopened(&document.text().unwrap()).unwrap();
    assert_eq!(document.get(&own), None);
    assert_eq!(others.map(|keys| document.get(keys)), kept);
    Some(())
}
