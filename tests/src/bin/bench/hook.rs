//! What a coding agent pays for a call that policy passes: a whole hook process.

use std::fs::{self, File};

use countersign_tests::serve::Serve;
use serde_json::{Value, json};
use tokio::process::Command;

use crate::figures::{Timings, each_round, print_table};

const ROUNDS: usize = 100;

pub async fn run() {
    let mut serve = Serve::start().await;
    for (name, lines) in [("small", 100), ("large", 25_000)] {
        serve.write(name, &(0..lines).map(|line| format!("{line:039}\n")).collect::<String>());
    }
    let edit =
        |name| json!({"file_path": name, "old_string": format!("{:039}", 50), "new_string": "x"});
    let event = |name: &str, tool: &str, input: Value| {
        let cwd = serve.workspace();
        json!({"hook_event_name": name, "session_id": "s", "cwd": cwd, "tool_name": tool, "tool_input": input})
    };
    let command = json!({"command": "cargo test && git status --short | head"});
    let rows = [
        ("a read", event("PreToolUse", "Read", json!({"file_path": "small"}))),
        ("a command", event("PreToolUse", "Bash", command.clone())),
        ("its report", event("PostToolUse", "Bash", command)),
        ("an edit of a 4 KB file", event("PreToolUse", "Edit", edit("small"))),
        ("an edit of a 1 MB file", event("PreToolUse", "Edit", edit("large"))),
    ];
    measure(&serve, "A hook that passes, by the default policy", &rows).await;
    serve.kill().await;
    measure(&serve, "The same with the app closed", &rows).await;
}

async fn measure(serve: &Serve, title: &str, rows: &[(&str, Value)]) {
    let input = serve.sandbox.path().join("event.json");
    let [mut bare, mut start] = <[Timings; 2]>::default();
    let mut timings: Vec<_> = rows.iter().map(|_| Timings::default()).collect();
    for _ in each_round(ROUNDS) {
        bare.time(async { Command::new("/bin/true").output().await }).await.unwrap();
        start.time(async { serve.command(&["--version"]).output().await }).await.unwrap();
        for ((_, event), timings) in rows.iter().zip(&mut timings) {
            fs::write(&input, event.to_string()).unwrap();
            let mut hook = serve.command(&["hook", "claude-code"]);
            hook.stdin(File::open(&input).unwrap());
            let output = timings.time(async { hook.output().await }).await.unwrap();
            assert_eq!(output.stdout, b"{}\n", "{output:?}");
        }
    }
    let named = rows.iter().map(|(name, _)| *name).zip(&timings);
    print_table(
        title,
        &[("/bin/true", &bare), ("countersign --version", &start)]
            .into_iter()
            .chain(named)
            .collect::<Vec<_>>(),
    );
}
