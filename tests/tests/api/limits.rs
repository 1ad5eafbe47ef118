//! Input past each limit of docs/limits.md is refused by name, within little memory and work.

use std::fs::{self, File};
use std::time::Duration;

use countersign_tests::serve::{Sandbox, Serve};
use reqwest::Method;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::support::{answer, as_agent, raw};

/// 256 MiB, and processor time, which a busy machine does not stretch as it does the clock's.
pub const CAPPED: [&str; 3] = ["prlimit", "--data=268435456", "--cpu=20"];

async fn capped_gate() -> Serve {
    Serve::start_in(Sandbox::default(), &CAPPED, |settings| {
        settings["agents"][0]["max_waiting"] = 2.into();
    })
    .await
}

fn letters(count: usize) -> String {
    "a".repeat(count)
}

fn nested(depth: usize) -> String {
    "[".repeat(depth) + &"]".repeat(depth)
}

/// A file of a terabyte that takes no room.
fn sparse(path: impl AsRef<std::path::Path>) {
    File::create(path).unwrap().set_len(1 << 40).unwrap();
}

/// A valid request of `kind`, with one argument replaced.
fn with(kind: &str, field: &str, value: impl Into<Value>) -> String {
    let mut args = match kind {
        "email.send" => json!({"to": "a@b.example", "subject": "s", "text": "t"}),
        "http.request" => json!({"endpoint": "e", "method": "GET", "path": "/"}),
        "command.run" => json!({"argv": ["true"], "cwd": "."}),
        "file.patch" => json!({"root": ".", "patch": ""}),
        _ => json!({"path": "a", "content": ""}),
    };
    args[field] = value.into();
    json!({"kind": kind, "args": args}).to_string()
}

fn tool_call(more: &str, value: impl Into<Value>) -> String {
    json!({"kind": "tool.t", "args": {}, more: value.into()}).to_string()
}

#[tokio::test]
async fn a_request_past_a_limit_is_refused_by_name_and_the_gate_goes_on() {
    let serve = capped_gate().await;
    let held = serve.stage_write("held", "new").await;
    sparse(serve.workspace().join("huge"));
    let deletions = (0..1001).map(|it| format!("--- a/{it}\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n"));
    let attachments = vec![json!({"filename": "a", "content": ""}); 101];
    let headers = Value::from_iter((0..101).map(|it| (format!("x-{it}"), "a")));
    let bodies = [
        (" ".repeat((32 << 20) + 1), "32 MiB"),
        (nested(1 << 20), "64 levels"),
        (format!("[{}0]", "0,".repeat(1_000_000)), "1000000 values"),
        (tool_call("note", letters(10_001)), "10000 characters"),
        (tool_call("session", letters(256)), "255 characters"),
        (tool_call("folder", letters(4096)), "4095 characters"),
        (with("file.write", "path", "a/".repeat(2048)), "4095 bytes"),
        (with("file.write", "path", letters(256)), "255 bytes"),
        (with("file.write", "path", "a/".repeat(33) + "a"), "at most 32"),
        (with("file.write", "path", "huge"), "64 MiB"),
        (with("file.patch", "patch", deletions.collect::<String>()), "1000 files"),
        (with("file.patch", "paths", vec!["a"; 10_001]), "10000 names"),
        (with("command.run", "timeout_seconds", 3601), "3600"),
        (with("email.send", "to", vec!["a@b.example"; 101]), "100 in all"),
        (with("email.send", "attachments", attachments), "100 attachments"),
        (with("email.send", "subject", letters(901)), "900 bytes"),
        (with("http.request", "path", "/".to_owned() + &letters(8192)), "8192 bytes"),
        (with("http.request", "headers", headers), "100 headers"),
    ];
    let stage = || as_agent(&serve, Method::POST, "/v1/actions");
    let report = as_agent(&serve, Method::POST, &format!("/v1/actions/{}/report", held.id));
    let others = [
        (stage().header("Idempotency-Key", letters(256)).body(tool_call("note", "")), "255 char"),
        (report.json(&json!({"outcome": "applied", "result": letters(1 << 20)})), "1 MiB"),
        (raw(&serve, Method::POST, "/v1/pair").body(letters(4097)), "4 KiB"),
    ];
    let mut unnamed = Vec::new();
    for (request, limit) in
        bodies.map(|(body, limit)| (stage().body(body), limit)).into_iter().chain(others)
    {
        let (status, problem) = answer(request).await;
        if status / 100 != 4 || !problem["message"].as_str().unwrap().contains(limit) {
            unnamed.push(format!("{limit}: {status} {problem}"));
        }
    }
    assert!(unnamed.is_empty(), "{unnamed:#?}");

    let long_head = stage().header("x-long", letters(64 * 1024));
    assert_eq!(long_head.send().await.unwrap().status(), 431);
    assert_eq!(answer(stage().body(tool_call("note", "second"))).await.0, 200);
    assert_eq!(answer(stage().body(tool_call("note", "third"))).await.0, 429);
    serve.approve(&held).await;
    assert_eq!(serve.read("held").unwrap(), "new");
}

#[tokio::test]
async fn a_file_or_stream_past_a_limit_is_refused_by_name() {
    let sandbox = Sandbox::default();
    let rule = |when: String| json!({"rules": [{"id": "a", "effect": "deny", "when": when}]});
    let rules = (0..2001).map(|id| format!("- {{id: r{id}, effect: deny}}\n"));
    let laughs = (1..30).map(|it| format!("  v{it}: &v{it} [*v{0}, *v{0}, *v{0}]\n", it - 1));
    let files = [
        ("rules", "rules:\n".to_owned() + &rules.collect::<String>()),
        ("deep", format!("vars: {{a: {}}}", nested(100))),
        ("laughs", "vars:\n  v0: &v0 a\n".to_owned() + &laughs.collect::<String>()),
        ("long", rule(letters(32 * 1024 + 1)).to_string()),
        ("nested", rule("!(".repeat(60) + "true" + &")".repeat(60)).to_string()),
        ("names-huge", "policy: huge.yaml".to_owned()),
    ];
    for (name, text) in files {
        fs::write(sandbox.path().join(name), text).unwrap();
    }
    for name in ["huge.yaml", "huge.csv"] {
        sparse(sandbox.path().join(name));
    }
    let commands = [
        ("stage tool.t --args -", "32 MiB"),
        ("hook claude-code", "32 MiB"),
        ("audit verify -", "64 MiB"),
        ("backend check huge.csv", "64 MiB"),
        ("eval run --cases .", "1 MiB"),
        ("policy lint huge.yaml", "1 MiB"),
        ("policy lint rules", "2000 rules"),
        ("policy lint deep", "24 levels"),
        ("policy lint laughs", "300000 keys"),
        ("policy lint long", "32768 bytes"),
        ("policy lint nested", "limit exceeded: 48"),
        ("serve --listen 127.0.0.1:0 --config huge.yaml", "16 MiB"),
        ("serve --listen 127.0.0.1:0 --config names-huge", "1 MiB"),
        ("serve --listen 127.0.0.1:0 --config laughs", "1000000 keys"),
        ("serve --listen 127.0.0.1:0 --config deep", "64 levels"),
    ];
    let mut unnamed = Vec::new();
    for (line, limit) in commands {
        let mut command = sandbox.command_under(&CAPPED, &Vec::from_iter(line.split(' ')));
        let output = command.stdin(File::open("/dev/zero").unwrap()).output().await.unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        if !matches!(output.status.code(), Some(1 | 2)) || !said.contains(limit) {
            unnamed.push(format!("{line}: {}: {said:.300}", output.status));
        }
    }
    assert!(unnamed.is_empty(), "{unnamed:#?}");
}

#[tokio::test]
#[ignore = "it waits two minutes"]
async fn a_request_that_never_ends_is_given_up() {
    let serve = capped_gate().await;
    let answer_to = async |start: &str| {
        let mut stream = TcpStream::connect(serve.url.trim_start_matches("http://")).await.unwrap();
        stream.write_all(start.as_bytes()).await.unwrap();
        let mut said = String::new();
        let closed = stream.read_to_string(&mut said);
        tokio::time::timeout(Duration::from_secs(180), closed).await.unwrap().unwrap();
        said
    };
    let head = "POST /v1/pair HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n";
    let whole_head = format!("{head}\r\n{{");
    let (.., told) = tokio::join!(answer_to(""), answer_to(head), answer_to(&whole_head));
    assert!(told.contains("within 2 minutes"), "{told}");
}
