//! `connect` changes only what it shows, can be repeated and undone, and grants nothing by itself.

mod account;
mod doctor;
mod files;
mod servers;

use std::fs;
use std::os::unix::fs::PermissionsExt;

use account::{Account, CLAUDE, CLAUDE_SERVERS, CODEX, CODEX_CONFIG, GEMINI, SETTINGS};
use countersign_client::agent::gate_info;
use countersign_core::Digest;
use countersign_tests::cli_binary;
use countersign_tests::command::{end, run, start};
use countersign_tests::serve::Serve;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::Child;

async fn connect_to(serve: &Serve, account: &Account, args: &[&str]) {
    let mut command = account.command(&[&["connect", "--yes"], args].concat());
    command.env("COUNTERSIGN_URL", &serve.url).env("COUNTERSIGN_TOKEN", &serve.token);
    run(command).await.with_code(0);
}

/// Runs `connect` on a terminal of its own, up to its question.
async fn until_asked(account: &Account) -> Child {
    let wrapper = ["python3", "-c", "import pty, sys; sys.exit(pty.spawn(sys.argv[1:]) >> 8)"];
    let mut command = account.0.command_under(&wrapper, &["connect", "gemini"]);
    command.stdin(std::process::Stdio::piped());
    let mut child = start(command);
    let (mut out, mut shown) = (BufReader::new(child.stdout.take().unwrap()), Vec::new());
    while !shown.ends_with(b"[y/N]") {
        assert_ne!(out.read_until(b']', &mut shown).await.unwrap(), 0);
    }
    child.stdout = Some(out.into_inner());
    child
}

async fn answer(mut child: Child, line: &str) -> countersign_tests::command::Ended {
    let mut input = child.stdin.take().unwrap();
    input.write_all(line.as_bytes()).await.unwrap();
    end(child).await
}

#[tokio::test]
async fn nothing_is_written_without_a_yes() {
    let account = Account::new();
    let shown = run(account.command(&["connect", "codex"])).await.with_code(3).saying("--yes");
    shown.printing("+    \"PreToolUse\"").printing("type /hooks");
    account.connect(&["gemini", "--dry-run"]).await.printing("asks again").printing("is killed");
    answer(until_asked(&account).await, "\n").await.with_code(3);
    assert!([".codex", ".gemini", "home"].iter().all(|name| !account.path(name).exists()));

    answer(until_asked(&account).await, "y\n").await.with_code(0);
    assert!(account.read(GEMINI).contains("BeforeTool"));
}

#[tokio::test]
async fn a_file_that_changes_while_the_diff_is_read_is_left_alone() {
    let account = Account::new();
    let asking = until_asked(&account).await;
    account.write(GEMINI, "{\"mine\": 1}");
    answer(asking, "y\n").await.with_code(1).printing("has changed since");
    assert_eq!(account.read(GEMINI), "{\"mine\": 1}");
    assert!(!account.0.home().exists());
}

#[tokio::test]
async fn each_runtime_gets_its_own_token_which_only_its_connection_holds() {
    let account = Account::new();
    let theirs = format!("agents: [{{name: codex, token_sha256: {}}}] # mine\n", Digest::of("t"));
    account.write(SETTINGS, &theirs);
    let mut printed = String::new();
    for name in ["claude-code", "codex", "gemini"] {
        printed += &account.connect(&[name]).await.printing("approve the change").out;
    }
    assert_eq!(account.read("home/settings.yaml.bak"), theirs);
    assert_eq!(account.link("codex").agent, "codex-2");

    let files = [CLAUDE, CLAUDE_SERVERS, CODEX, CODEX_CONFIG, GEMINI, SETTINGS];
    let public = files.map(|name| account.read(name)).concat() + &printed;
    for name in ["claude-code", "codex", "gemini"] {
        let token = account.link(name).token;
        assert!(!public.contains(&token));
        assert_eq!(account.read(SETTINGS).matches(&Digest::of(token).to_string()).count(), 1);
        let file = account.path(&format!("home/connections/{name}.json"));
        assert_eq!(fs::metadata(file).unwrap().permissions().mode() & 0o777, 0o600);
    }
    assert_eq!(account.json(CLAUDE).as_object().unwrap().len(), 1, "only hooks are added");
    assert!(
        !account.read(CODEX_CONFIG).contains("trust") && !account.read(GEMINI).contains("trust")
    );

    let revoked = Digest::of(account.link("codex").token).to_string();
    account.connect(&["codex", "--undo"]).await.printing("revoking");
    assert!(!account.read(SETTINGS).contains(&revoked));
    assert_eq!(account.read(SETTINGS).matches("token_sha256").count(), 3);
    assert!(
        !account.path(".codex").exists() && !account.path("home/connections/codex.json").exists()
    );
    account.connect(&["codex", "--undo"]).await.printing("Nothing to change");
}

#[tokio::test]
async fn repeating_changes_nothing_but_a_moved_binary_or_a_revoked_token() {
    let account = Account::new();
    let program = cli_binary().display().to_string();
    for (name, files) in [
        ("claude-code", [CLAUDE, CLAUDE_SERVERS]),
        ("codex", [CODEX, CODEX_CONFIG]),
        ("gemini", [GEMINI; 2]),
    ] {
        account.connect(&[name]).await;
        account.connect(&[name]).await.printing("Nothing to change");
        let (link, first) = (account.link(name), files.map(|file| account.read(file)));
        for file in files {
            account.write(file, &account.read(file).replace(&program, "/gone/countersign"));
        }
        account.connect(&[name]).await;
        assert_eq!(
            (account.link(name), files.map(|file| account.read(file))),
            (link.clone(), first)
        );

        account.write(SETTINGS, "");
        account.connect(&[name]).await;
        assert_ne!(account.link(name).token, link.token);
    }
    account.replace(CODEX, "hook codex", "hook codex --deadline 60");
    account.connect(&["codex"]).await;
    assert_eq!(
        account.read(CODEX).matches("hook codex").count(),
        account.read(CODEX).matches("--deadline 60").count()
    );
}

#[tokio::test]
async fn a_serve_gate_is_stored_with_its_key_and_other_commands_fall_back_to_it() {
    let (serve, account) = (Serve::start().await, Account::new());
    let mut wrong = account.command(&["connect", "codex", "--yes"]);
    wrong.env("COUNTERSIGN_URL", &serve.url).env("COUNTERSIGN_TOKEN", "wrong");
    run(wrong).await.with_code(1).saying("refused");

    connect_to(&serve, &account, &["codex"]).await;
    assert_eq!(
        account.link("codex").gate_key,
        Some(gate_info(&serve.url).await.unwrap().public_key)
    );
    assert!(!account.path(SETTINGS).exists());
    account.connect(&["codex"]).await.printing("Nothing to change");

    let id = serve.stage_write("a.txt", "").await.id;
    run(account.command(&["status", &id])).await.with_code(3);
    account.connect(&["gemini"]).await;
    run(account.command(&["list"])).await.with_code(1).saying("codex, gemini").saying("--as");
    run(account.command(&["list", "--as", "codex"])).await.with_code(0).printing(&id);
    run(account.command(&["list", "--as", "../codex"])).await.with_code(1).saying("no connection");
}
