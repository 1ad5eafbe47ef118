//! Settings files as people keep them.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use countersign_tests::command::run;
use serde_json::json;

use super::account::{Account, CLAUDE, CLAUDE_SERVERS, CODEX, CODEX_CONFIG, GEMINI, SETTINGS};

const JSON: &str = r#"{
	// Kept.
	"zebra": 1.50,
	"hooks": {
		"PreToolUse": [
			{"matcher": "Bash", "hooks": [{"type": "command", "command": "lint"}]}
		]
	},
	"permissions": { "deny": ["Read(.env)"] }
}
"#;

const TOML: &str = r#"# Kept.
tui.theme = 'dark'
model   = "mine"   # Also kept.
tui.animations = false

[mcp_servers.docs]
command = "cat"

[projects."/srv/site"]
trust_level = "untrusted"
"#;

fn as_people_save_it(text: &str) -> Vec<String> {
    vec![
        text.to_owned(),
        format!("\u{feff}{}", text.replace('\n', "\r\n")),
        text.replacen('\n', "\r\n", 2),
        format!("\n\n{}", text.trim_end()),
        String::new(),
    ]
}

fn only_adds_to(before: &str, after: &str) -> bool {
    let mut rest = after.chars();
    before.chars().all(|kept| rest.any(|it| it == kept))
}

#[tokio::test]
async fn every_byte_stays_and_undoing_gives_the_file_back() {
    let packed = r#"{"hooks":{"PreToolUse":[{"hooks":[]}]},"mcpServers":{}}"#.to_owned();
    let json = [as_people_save_it(JSON), vec![packed, r#"{"a": 1}"#.to_owned()]].concat();
    let cases = [
        ("claude-code", CLAUDE, json.clone()),
        ("gemini", GEMINI, json),
        ("codex", CODEX_CONFIG, as_people_save_it(TOML)),
    ];
    for (runtime, file, texts) in cases {
        for text in texts {
            let account = Account::new();
            account.write(file, &text);
            account.connect(&[runtime]).await;
            let after = account.read(file);
            assert!(
                after.contains("countersign") && only_adds_to(&text, &after),
                "{text:?}\n{after:?}"
            );
            assert_eq!(after.starts_with('\u{feff}'), text.starts_with('\u{feff}'));
            if text.starts_with('\u{feff}') {
                assert_eq!(after.matches('\n').count(), after.matches("\r\n").count(), "{after:?}");
            }
            account.connect(&[runtime]).await.printing("Nothing to change");
            account.connect(&[runtime, "--undo"]).await;
            assert_eq!(account.read(file), text);
        }
    }
}

#[tokio::test]
async fn undoing_keeps_what_was_changed_since() {
    for (runtime, file, text, old, new) in [
        ("claude-code", CLAUDE, JSON, "1.50", "2"),
        ("gemini", GEMINI, JSON, "lint", "format"),
        ("codex", CODEX_CONFIG, TOML, "mine", "other"),
    ] {
        let account = Account::new();
        account.write(file, text);
        account.connect(&[runtime]).await;
        account.replace(file, old, new);
        account.connect(&[runtime, "--undo"]).await;
        assert_eq!(account.read(file), text.replace(old, new));
    }

    let account = Account::new();
    account.connect(&["codex"]).await;
    let (mut hooks, theirs) = (account.json(CODEX), json!({"type": "command", "command": "lint"}));
    hooks["hooks"]["PreToolUse"][0]["hooks"].as_array_mut().unwrap().push(theirs.clone());
    account.write(CODEX, &hooks.to_string());
    account.connect(&["codex", "--undo"]).await;
    assert_eq!(
        account.json(CODEX),
        json!({"hooks": {"PreToolUse": [{"matcher": "*", "hooks": [theirs]}]}})
    );
}

#[tokio::test]
async fn a_linked_dotfile_stays_a_link_and_keeps_its_mode() {
    let account = Account::new();
    account.write("dotfiles/claude.json", "{}\n");
    fs::set_permissions(account.path("dotfiles/claude.json"), PermissionsExt::from_mode(0o664))
        .unwrap();
    fs::create_dir(account.path(".claude")).unwrap();
    symlink("../dotfiles/claude.json", account.path(CLAUDE)).unwrap();

    account.connect(&["claude-code"]).await;
    assert!(
        account.path(CLAUDE).is_symlink() && account.read("dotfiles/claude.json").contains("hook")
    );
    assert_eq!(fs::metadata(account.path(CLAUDE)).unwrap().permissions().mode() & 0o777, 0o664);
    account.connect(&["claude-code", "--undo"]).await;
    assert!(account.path(CLAUDE).is_symlink() && account.read(CLAUDE) == "{}\n");
}

#[tokio::test]
async fn a_file_that_cannot_be_changed_is_named_and_nothing_is_touched() {
    for (runtime, file, text, cause) in [
        ("claude-code", CLAUDE, "{\n  \"a\": 1\n  \"b\": 2\n}", "line 2"),
        ("claude-code", CLAUDE_SERVERS, "[]", "one object"),
        ("claude-code", CLAUDE, r#"{"hooks": {"PreToolUse": {}}}"#, "must be a list"),
        ("gemini", GEMINI, r#"{"hooks": []}"#, "wrong type"),
        ("codex", CODEX_CONFIG, "a = 1\n\nkey = hunter2\n", "line 3"),
        ("codex", CODEX_CONFIG, "mcp_servers = 1", "wrong type"),
        ("codex", SETTINGS, "agents: []\nagnets: []", "line 2"),
        ("codex", CODEX, "{}", "read-only"),
    ] {
        let account = Account::new();
        account.write(file, text);
        if cause == "read-only" {
            fs::set_permissions(account.path(file), PermissionsExt::from_mode(0o444)).unwrap();
        }
        let ended = run(account.command(&["connect", runtime, "--yes"])).await;
        assert!(!ended.with_code(1).saying(file).saying(cause).err.contains("hunter2"));
        assert_eq!(account.read(file), text);
        let others = [CLAUDE, CLAUDE_SERVERS, CODEX, CODEX_CONFIG, SETTINGS, "home/connections"];
        assert!(others.iter().all(|other| *other == file || !account.path(other).exists()));
    }
}

#[tokio::test]
async fn a_write_that_fails_takes_back_those_before_it() {
    let account = Account::new();
    account.write(CODEX, "{}");
    // This reads as a missing file. Only writing finds that the name is too long.
    symlink(format!("missing/{}", "x".repeat(300)), account.path(CODEX_CONFIG)).unwrap();
    run(account.command(&["connect", "codex", "--yes"])).await.with_code(1).saying("cannot write");
    assert_eq!(account.read(CODEX), "{}");
    assert!(
        !account.path(SETTINGS).exists() && !account.path("home/connections/codex.json").exists()
    );
}

#[tokio::test]
async fn a_file_that_the_runtime_would_skip_is_pointed_out() {
    let account = Account::new();
    account.write(CLAUDE, JSON);
    account.write(GEMINI, JSON);
    account.write(CODEX, "\u{feff}{}");
    account.connect(&["claude-code"]).await.printing("as line 2 is not plain JSON");
    account.connect(&["codex"]).await.printing("byte order mark");
    assert!(!account.connect(&["gemini"]).await.out.contains("cannot read"));
}

#[tokio::test]
async fn mcp_only_clients_are_labelled_untested() {
    let account = Account::new();
    for (client, file) in [
        ("cursor", ".cursor/mcp.json"),
        ("claude-desktop", ".config/Claude/claude_desktop_config.json"),
    ] {
        account.connect(&[client]).await.printing("Untested");
        assert_eq!(
            account.json(file)["mcpServers"]["countersign"]["args"],
            json!(["mcp", "--as", client])
        );
    }
}

#[tokio::test]
async fn no_diff_shows_a_secret_wherever_it_stands_and_however_it_is_written() {
    let json = r#"{"env": {"ANTHROPIC_API_KEY": "hunter2\u003d\/", "AUTH": "on"}, "primaryApiKey": "hunter2b",
"projects": {"/srv": {"mcpServers": {"near": {"args": ["--token", "hunter2c", "sk-hunter2-0123456789"]}}}},
"mcpServers": {"far": {"url": "https://a.test/s/hunter2d0123456789abc/mcp"}}}"#;
    let toml =
        "experimental_bearer_token = 'hunter2'\nenv.KEY = \"\"\"\nhunter2 of a key\n\"\"\"\n";
    for (runtime, file, text) in [
        ("claude-code", CLAUDE, json.replace('\n', "")),
        ("claude-code", CLAUDE_SERVERS, json.to_owned()),
        ("codex", CODEX_CONFIG, toml.to_owned()),
        ("codex", CODEX_CONFIG, "bearer_token = 'hunter2'\n".to_owned()),
    ] {
        let account = Account::new();
        account.write(file, &text);
        for step in ["--move-mcp", "--undo"] {
            let shown = account.connect(&[runtime, step]).await.printing("‹secret›").out;
            assert!(!shown.contains("hunter2") && shown.contains("\"command\""), "{shown}");
        }
    }
}
