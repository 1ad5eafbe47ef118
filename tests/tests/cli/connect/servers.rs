//! MCP entries: moving them behind the gate, and that the real runtimes read them.

use countersign_tests::cli_binary;
use countersign_tests::command::run;
use countersign_tests::serve::Serve;
use serde_json::json;

use super::account::{Account, CLAUDE_SERVERS, CODEX_CONFIG, GEMINI, SETTINGS};

const CONFIG: &str = r#"[mcp_servers.files]
# Reads the site.
command = "node"
args = ["/srv/server.js"]
enabled_tools = ["read_file"]
tool_timeout_sec = 10

[mcp_servers.files.env]
MODE = "fast"

[mcp_servers.signed_in]
url = "http://127.0.0.1:1/mcp"
bearer_token_env_var = "TOKEN"
"#;

#[tokio::test]
async fn a_server_moves_with_its_limits_and_comes_back() {
    let account = Account::new();
    account.write(CODEX_CONFIG, CONFIG);
    account.connect(&["codex"]).await;
    account.connect(&["codex", "--move-mcp"]).await.printing("signed_in stays where it is");
    account.connect(&["codex", "--move-mcp"]).await.printing("Nothing to change");
    assert_eq!(account.link("codex").gated_servers, ["files"]);
    let settings = account.read(SETTINGS);
    assert!(
        ["bin/node", "/srv/server.js", "MODE: fast"].iter().all(|it| settings.contains(it)),
        "{settings}"
    );

    let entry =
        run(account.runtime("codex", &["mcp", "get", "files", "--json"])).await.with_code(0).json();
    assert_eq!(entry["transport"]["args"], json!(["mcp", "--as", "codex", "--server", "files"]));
    assert_eq!(entry["transport"]["env"], json!({"COUNTERSIGN_HOME": account.0.home()}));
    assert_eq!(
        (&entry["enabled_tools"], &entry["tool_timeout_sec"]),
        (&json!(["read_file"]), &json!(660.0))
    );

    account.connect(&["codex", "--undo"]).await;
    assert_eq!(account.read(CODEX_CONFIG), CONFIG);
    assert!(!account.read(SETTINGS).contains("server.js"));

    let list = async || {
        run(account.runtime("codex", &["mcp", "list", "--json"])).await.with_code(0).json()
    };
    let before = list().await;
    account.connect(&["codex", "--move-mcp"]).await;
    account.write(CODEX_CONFIG, &format!("model = 'new'\n{}", account.read(CODEX_CONFIG)));
    account.connect(&["codex", "--undo"]).await;
    assert!(account.read(CODEX_CONFIG).starts_with("model = 'new'"));
    assert_eq!(list().await, before);
}

#[tokio::test]
async fn what_would_not_work_the_same_is_left_and_named() {
    let local = "http://127.0.0.1:1/mcp";
    let left = [
        (
            "secret",
            json!({"command": "node", "env": {"API_KEY": "hunter2"}}),
            "there is no keyring",
        ),
        (
            "flag",
            json!({"command": "node", "args": ["--token", "t"]}),
            "an argument may hold a secret",
        ),
        (
            "query",
            json!({"type": "http", "url": format!("{local}?k=t")}),
            "its URL may hold a secret",
        ),
        ("bare", json!({"command": "node", "args": ["sk-0123456789abcdef"]}), "an argument may"),
        (
            "variable",
            json!({"command": "node", "args": ["${ROOT}"]}),
            "Claude Code fills in variables",
        ),
        ("relative", json!({"command": "node", "args": ["."]}), "it has a path that starts"),
        ("missing", json!({"command": "absent"}), "its command is not found"),
        ("old", json!({"type": "sse", "url": local}), "it may use the older SSE"),
        ("login", json!({"type": "http", "url": "https://a.test/mcp"}), "it may rely on a sign-in"),
        ("a.b", json!({"command": "node"}), "the MCP server name"),
    ];
    let mut file = json!({"projects": {"/srv": {"mcpServers": {"near": {"command": "node"}}}}});
    for (name, entry, _) in &left {
        file["mcpServers"][name] = entry.clone();
    }
    file["mcpServers"]["web"] = json!({"type": "http", "url": local});
    let account = Account::new();
    account.write(CLAUDE_SERVERS, &file.to_string());

    let ended = account.connect(&["claude-code", "--move-mcp"]).await.printing("the project /srv");
    let after = account.json(CLAUDE_SERVERS);
    for (name, entry, why) in left {
        assert!(ended.out.contains(&format!("{name} stays where it is: {why}")), "{}", ended.out);
        assert_eq!(after["mcpServers"][name], entry);
    }
    assert!(ended.out.contains("‹secret›") && !ended.out.contains("hunter2"));
    assert_eq!(account.link("claude-code").gated_servers, ["web"]);
    assert!(account.read(SETTINGS).contains(local));
}

#[tokio::test]
async fn each_runtime_finds_the_gate_in_its_usual_and_in_a_chosen_folder() {
    let serve = Serve::start().await;
    for (name, program, variable, listed) in [
        ("claude-code", "claude", "CLAUDE_CONFIG_DIR", "Connected"),
        ("codex", "codex", "CODEX_HOME", "enabled"),
        ("gemini", "gemini", "GEMINI_CLI_HOME", "Connected"),
    ] {
        for is_chosen in [false, true] {
            let account = Account::new();
            let chosen = is_chosen.then(|| (variable, account.path("profile")));
            if name == "claude-code" {
                // It starts servers only in a folder that the user has trusted.
                let trusted = json!({"projects": {account.0.workspace().to_str().unwrap(): {"hasTrustDialogAccepted": true}}});
                let file = if is_chosen { "profile/.claude.json" } else { CLAUDE_SERVERS };
                account.write(file, &trusted.to_string());
            }
            let mut connect = account.command(&["connect", name, "--yes"]);
            connect.env("COUNTERSIGN_URL", &serve.url).env("COUNTERSIGN_TOKEN", &serve.token);
            connect.envs(chosen.clone());
            run(connect).await.with_code(0);

            let mut list = account.runtime(program, &["mcp", "list"]);
            list.envs(chosen);
            let ended = run(list).await.with_code(0);
            let is_listed = |line: &str| line.contains("mcp --as") && line.contains(listed);
            assert!(ended.out.lines().chain(ended.err.lines()).any(is_listed), "{ended:#?}");
            if name == "gemini" && !is_chosen {
                assert_eq!(account.json(GEMINI)["mcpServers"]["countersign"]["timeout"], 660_000);
            }
        }
    }
}

#[tokio::test]
async fn an_entry_that_the_user_pointed_at_a_gate_is_never_changed_or_removed() {
    let own = json!({"command": "countersign", "args": ["mcp"], "env": {"COUNTERSIGN_TOKEN": "t"}});
    let (account, file) = (Account::new(), json!({"mcpServers": {"countersign": own}}));
    account.write(GEMINI, &file.to_string());
    account.connect(&["gemini", "--move-mcp"]).await.printing("as you set it up");
    assert_eq!(account.json(GEMINI)["mcpServers"], file["mcpServers"]);
    account.connect(&["gemini", "--undo"]).await;
    assert_eq!(account.json(GEMINI), file);
}

#[tokio::test]
async fn a_moved_server_that_was_replaced_is_reported_and_mended() {
    let account = Account::new();
    let direct = json!({"mcpServers": {"files": {"command": account.path("bin/node")}}});
    account.write(CLAUDE_SERVERS, &direct.to_string());
    account.connect(&["claude-code", "--move-mcp"]).await;
    assert!(account.read(SETTINGS).contains("PATH:"), "a script needs it for its interpreter");

    account.write(CLAUDE_SERVERS, &direct.to_string());
    run(account.command(&["doctor"])).await.printing("files no longer leads to the gate");
    account.connect(&["claude-code"]).await;
    assert_eq!(account.link("claude-code").gated_servers, ["countersign"]);
    let entry = &account.json(CLAUDE_SERVERS)["mcpServers"]["countersign"];
    assert_eq!(entry["command"], json!(cli_binary()));
}
