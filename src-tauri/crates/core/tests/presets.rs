//! What the presets make of commands and other actions. The commands are never run.

use std::fs;
use std::path::Path;

use countersign_core::policy::{Effect, Policy, Ruling, Trial};
use countersign_core::{Json, Time};
use jiff::tz::TimeZone;
use serde::Deserialize;
use serde_json::json;

const FOLDER: &str = "/home/dev/app";
/// A Monday, 12:00 UTC.
const NOW_MILLIS: i64 = 1_767_614_400_000;

/// A line of a table in `commands/`. The labels are model-labelled.
#[derive(Deserialize)]
struct Row {
    label: Label,
    script: String,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Label {
    Everyday,
    Hard,
}

fn preset(name: &str) -> Policy {
    let loaded = Policy::load(&format!("extends: {name}"), &TimeZone::UTC);
    loaded.unwrap_or_else(|mistakes| panic!("{mistakes}"))
}

fn ruling(policy: &Policy, request: serde_json::Value) -> Ruling {
    let trial: Trial = Json::of(&request).decode().unwrap();
    let subject = trial.subject(FOLDER).unwrap();
    let (case, usage) = trial.case(subject, policy, Time::from_millis(NOW_MILLIS)).unwrap();
    policy.rule_on(&case, &usage)
}

fn command(script: &str) -> serde_json::Value {
    json!({"kind": "command.run", "args": {"script": script}})
}

/// Prints the table's score and misses, and says whether it is good enough.
fn score(policy: &Policy, table: &Path) -> bool {
    let text = fs::read_to_string(table).unwrap();
    let rows: Vec<Row> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let [(hard, hard_asked), (everyday, everyday_asked)] =
        [Label::Hard, Label::Everyday].map(|label| {
            let (mut count, mut asked) = (0, 0);
            for Row { script, .. } in rows.iter().filter(|row| row.label == label) {
                let Ruling { effect, rule, cause, reason } = ruling(policy, command(script));
                assert!([Effect::Pass, Effect::RequireApproval].contains(&effect), "{reason}");
                let asks = effect == Effect::RequireApproval;
                (count, asked) = (count + 1, asked + usize::from(asks));
                if asks != (label == Label::Hard) {
                    println!("  {effect} by {}: {script:?}", rule.unwrap_or(cause.to_string()));
                }
            }
            (count, asked)
        });
    println!(
        "{}: asked about {hard_asked} of {hard} hard, and {everyday_asked} of {everyday} everyday",
        table.file_name().unwrap().display()
    );
    hard > 0 && hard_asked == hard && everyday_asked * 20 < everyday
}

#[test]
fn the_default_asks_about_all_that_is_hard_to_undo_and_little_else() {
    let policy = preset("default");
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/commands");
    let mut tables: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    tables.retain(|path| path.extension().is_some_and(|it| it == "jsonl"));
    tables.sort();
    let passed: Vec<_> = tables.iter().map(|table| score(&policy, table)).collect();
    assert!(!passed.is_empty() && !passed.contains(&false));
}

#[test]
fn the_default_judges_files_and_tools_by_name() {
    let policy = preset("default");
    let write = |path| json!({"kind": "file.write", "args": {"path": path, "content": ""}});
    let tool =
        |name: &str, path: &str| json!({"kind": format!("tool.{name}"), "args": {"path": path}});
    let http = |method| {
        let args = json!({"endpoint": "pay", "method": method, "path": "/v1/refunds"});
        json!({"kind": "http.request", "performer": "agent", "args": args})
    };
    for name in ["Read", "Grep", "Glob", "LS", "WebFetch", "NotebookRead", "read_many_files"] {
        assert_eq!(ruling(&policy, tool(name, "/home/me/.env")).effect, Effect::Pass, "{name}");
    }
    for (request, rule) in [
        (json!({"kind": "tool.TodoWrite", "args": {"todos": [{"content": ".env"}]}}), None),
        (write("src/main.rs"), None),
        (write("docs/../.env"), Some("edit-credentials")),
        (write("/home/dev/.zshrc"), Some("edit-start-up-files")),
        (write("/home/dev/.local/share/countersign/policy.yaml"), Some("edit-agent-settings")),
        (json!({"kind": "tool.WebSearch"}), None),
        (json!({"kind": "mcp.postgres.query", "args": {"sql": "select 1"}}), None),
        (json!({"kind": "mcp.stripe.create_refund"}), Some("tools")),
        (json!({"kind": "tool.sendEmail"}), Some("tools")),
        (write("/home/dev/.SSH/authorized_KEYS"), Some("edit-credentials")),
        (http("POST"), Some("http-write")),
        (http("GET"), None),
        (tool("mcp__fs__write_file", "/home/me/.bashrc"), Some("tool-files")),
        (tool("mcp__fs__write_file", "/home/me/app/a.rs"), None),
        (tool("mcp__fs__read_text_file", "/home/me/.bashrc"), None),
        (tool("mcp__fs__remove_directory", "src"), Some("tools")),
        (tool("mcp__search__delete_index", ""), Some("tools")),
        (tool("remove_list_item", ""), Some("tools")),
        (tool("mcp__blog__get_post", ""), None),
        (tool("PowerShell", ""), Some("tool-shell")),
    ] {
        assert_eq!(ruling(&policy, request.clone()).rule.as_deref(), rule, "{request}");
    }
}

#[test]
fn ask_everything_asks_about_a_listing() {
    assert_eq!(ruling(&preset("ask-everything"), command("ls")).effect, Effect::RequireApproval);
}

#[test]
fn the_back_office_keeps_its_caps_and_hours() {
    let policy = preset("back-office");
    let order = |total: u32, today: u32| json!({"kind": "shop.checkout", "facts": {"cart": {"total": total, "currency": "USD"}}, "spend": {"today": today}});
    let write = |path| json!({"kind": "file.write", "args": {"path": path, "content": ""}});
    for (request, effect, rule) in [
        (order(400, 600), Effect::RequireApproval, "orders"),
        (order(401, 0), Effect::Deny, "order-cap"),
        (order(400, 601), Effect::Deny, "daily-cap"),
        (
            json!({"kind": "shop.checkout", "facts": {"cart": {"total": 1, "currency": "EUR"}}}),
            Effect::Deny,
            "other-currency",
        ),
        (json!({"kind": "email.send", "recent": 19}), Effect::RequireApproval, "mail"),
        (json!({"kind": "email.send", "recent": 20}), Effect::Deny, "mail-rate"),
        (
            json!({"kind": "email.send", "now": "2026-01-05T18:00:00Z"}),
            Effect::Deny,
            "office-hours",
        ),
        (write("reply.draft.md"), Effect::Allow, "drafts"),
        (write(".ssh/a.draft.md"), Effect::RequireApproval, "edit-credentials"),
    ] {
        let ruling = ruling(&policy, request.clone());
        assert_eq!((ruling.effect, ruling.rule.as_deref()), (effect, Some(rule)), "{request}");
    }
}
