//! HTTPS by the gate or by a proxy in front, and clients behind proxies of their own.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use countersign_client::home::Home;
use countersign_client::transport;
use countersign_tests::command::{run, run_with_input};
use countersign_tests::serve::Sandbox;
use countersign_tests::serve::remote::{PASSPHRASE, PUBLIC_HOST, Remote, issue_certificate};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use serde_json::json;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, copy_bidirectional};
use tokio::net::{TcpListener, TcpStream};
use tokio::process::Command;
use tokio_rustls::TlsAcceptor;

async fn succeeds(command: &mut Command, input: &str) -> String {
    run_with_input(command, input).await.with_code(0).out
}

async fn fails(command: &mut Command) -> String {
    run(command).await.with_code(1).err
}

/// An `HTTPS_PROXY` that knows one name, which it maps to `target`. It counts its tunnels.
async fn tunnel_to(target: String) -> (String, Arc<AtomicUsize>) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let tunnels = Arc::new(AtomicUsize::new(0));
    let count = tunnels.clone();
    tokio::spawn(async move {
        while let Ok((near, _)) = listener.accept().await {
            let (mut near, mut head) = (BufReader::new(near), String::new());
            while !head.ends_with("\r\n\r\n") && near.read_line(&mut head).await.unwrap() > 0 {}
            assert!(head.starts_with(&format!("CONNECT {PUBLIC_HOST}:443 ")), "{head}");
            count.fetch_add(1, Ordering::SeqCst);
            let mut far = TcpStream::connect(&target).await.unwrap();
            near.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await.unwrap();
            tokio::spawn(async move { copy_bidirectional(&mut near, &mut far).await });
        }
    });
    (url, tunnels)
}

/// A proxy in front, which ends TLS with the sandbox's certificate.
async fn front_of(gate: &Remote) -> String {
    let file = |name| gate.sandbox.path().join(name);
    let chain = vec![CertificateDer::from_pem_file(file("gate.pem")).unwrap()];
    let key = PrivateKeyDer::from_pem_file(file("gate.key")).unwrap();
    let config = transport::tls_server().with_single_cert(chain, key);
    let acceptor = TlsAcceptor::from(Arc::new(config.unwrap()));
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (address, target) = (listener.local_addr().unwrap(), gate.address().to_owned());
    tokio::spawn(async move {
        while let Ok((near, _)) = listener.accept().await {
            let mut near = acceptor.accept(near).await.unwrap();
            let mut far = TcpStream::connect(&target).await.unwrap();
            tokio::spawn(async move { copy_bidirectional(&mut near, &mut far).await });
        }
    });
    address.to_string()
}

#[tokio::test]
async fn operators_and_agents_reach_a_gate_below_a_path_through_both_kinds_of_proxy() {
    let public = format!("https://{PUBLIC_HOST}/approvals");
    let gate = Remote::start_with(|settings| {
        settings["public_url"] = json!(public);
        settings["tls"] = json!({ "authority": "ca.pem" });
    })
    .await;
    let (proxy, tunnels) = tunnel_to(front_of(&gate).await).await;
    let laptop = Sandbox::default();
    let typed = format!("{}\n{PASSPHRASE}\n", gate.invite("ops").await);
    succeeds(laptop.command(&["pair"]).env("HTTPS_PROXY", &proxy), &typed).await;
    assert!(succeeds(&mut laptop.command(&["pair", "--list"]), "").await.contains(&public));

    let agent = |args: &[&str]| {
        let mut command = gate.command(args);
        command.env("COUNTERSIGN_URL", &public).env("HTTPS_PROXY", &proxy);
        command.env("NO_PROXY", "other.test");
        command
    };
    let id = gate.stage_file("a.txt", "").await.action.id;
    run(agent(&["status", &id])).await.with_code(3);

    let event = json!({
        "hook_event_name": "PreToolUse", "session_id": "s", "tool_use_id": "1", "cwd": "/",
        "tool_name": "Bash", "tool_input": { "command": "ls" },
    });
    let before = tunnels.load(Ordering::SeqCst);
    let verdict = succeeds(&mut agent(&["hook", "claude-code"]), &event.to_string()).await;
    assert!(!verdict.contains("deny") && tunnels.load(Ordering::SeqCst) > before, "{verdict}");

    let mut bridge = agent(&["mcp"]);
    let piped = std::process::Stdio::piped;
    let mut bridge = bridge.stdin(piped()).stdout(piped()).spawn().unwrap();
    let (before, mut answer) = (tunnels.load(Ordering::SeqCst), String::new());
    let hello = json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {
        "protocolVersion": "2025-06-18", "capabilities": {},
        "clientInfo": { "name": "test", "version": "1" },
    }});
    bridge.stdin.as_mut().unwrap().write_all(format!("{hello}\n").as_bytes()).await.unwrap();
    BufReader::new(bridge.stdout.as_mut().unwrap()).read_line(&mut answer).await.unwrap();
    assert!(answer.contains("serverInfo") && tunnels.load(Ordering::SeqCst) > before, "{answer}");
}

#[tokio::test]
async fn the_public_name_is_the_only_other_host_and_pages_stay_out() {
    let gate = Remote::start_with(|settings| {
        settings["public_url"] = json!("https://gate.test/approvals/");
        settings["tls"] = json!({ "ends_at_proxy": true });
    })
    .await;
    let http = transport::client(&gate.url.parse().unwrap()).unwrap();
    for (path, header, value, status) in [
        ("/v1/gate", "host", "Gate.test:8443", 200),
        ("/approvals/v1/gate", "host", "gate.test", 200),
        ("/other/v1/gate", "host", "gate.test", 404),
        ("/v1/gate", "host", "gate.test.other.test", 403),
        ("/approvals/v1/gate", "host", "other.test", 403),
        ("/approvals/v1/gate", "origin", "https://gate.test", 403),
    ] {
        let answer = http.get(format!("{}{path}", gate.url)).header(header, value).send().await;
        assert_eq!(answer.unwrap().status(), status, "{path} {value}");
    }
}

#[tokio::test]
async fn an_agent_trusts_the_systems_authorities_and_those_it_is_given() {
    let gate = Remote::start().await;
    let untold = || {
        let mut command = gate.command(&["list"]);
        command.env_remove("COUNTERSIGN_CA");
        command
    };
    assert!(fails(&mut untold()).await.contains("COUNTERSIGN_CA"));
    assert!(fails(untold().env("COUNTERSIGN_CA", "gate.key")).await.contains("no certificate"));
    succeeds(untold().env("SSL_CERT_FILE", gate.authority()), "").await;

    let pem = fs::read_to_string(gate.authority()).unwrap().replace('\n', "\r\n");
    fs::write(Home::at(gate.sandbox.home()).authorities(), format!("\u{feff}{pem}")).unwrap();
    succeeds(&mut untold(), "").await;
}

#[tokio::test]
async fn a_renewed_certificate_is_served_and_a_broken_one_is_not() {
    let gate = Remote::start().await;
    fs::copy(gate.authority(), gate.sandbox.path().join("old-ca.pem")).unwrap();
    issue_certificate(&gate.sandbox);
    succeeds(&mut gate.command(&["list"]), "").await;
    assert!(
        fails(gate.command(&["list"]).env("COUNTERSIGN_CA", "old-ca.pem"))
            .await
            .contains("not trusted")
    );

    let other_key = rcgen::KeyPair::generate().unwrap().serialize_pem();
    fs::write(gate.sandbox.path().join("gate.key"), other_key).unwrap();
    succeeds(&mut gate.command(&["list"]), "").await;
}

#[tokio::test]
async fn stalled_handshakes_hold_up_nobody() {
    let gate = Remote::start().await;
    let mut stalled = Vec::new();
    for _ in 0..20 {
        let mut stream = TcpStream::connect(gate.address()).await.unwrap();
        stream.write_all(b"\x16\x03\x01").await.unwrap();
        stalled.push(stream);
    }
    succeeds(&mut gate.command(&["list"]), "").await;
}

#[tokio::test]
async fn a_certificate_of_the_gates_own_making_needs_no_authority() {
    let mut gate = Remote::start_with(|settings| {
        settings["public_url"] = json!("https://127.0.0.1");
        settings["tls"] = json!({ "self_signed": true });
    })
    .await;
    let line = gate.admin(&["invite", "ops", "--url", &gate.url]).await;
    gate.restart().await;
    succeeds(&mut Sandbox::default().command(&["pair", &line]), PASSPHRASE).await;
    succeeds(gate.command(&["list"]).env("COUNTERSIGN_CA", "home/tls-127.0.0.1.crt"), "").await;
}

#[tokio::test]
async fn a_host_named_gate_keeps_its_signing_key() {
    let mut gate = Remote::start_with(|settings| {
        settings["public_url"] = json!("https://gate");
        settings["tls"] = json!({ "self_signed": true });
    })
    .await;
    gate.restart().await;
    let key = fs::read_to_string(Home::at(gate.sandbox.home()).gate_key()).unwrap();
    assert!(countersign_core::SigningKey::from_secret_text(&key).is_ok());
}

#[tokio::test]
async fn a_gate_does_not_start_on_a_mistake_in_https() {
    let sandbox = Sandbox::default();
    issue_certificate(&sandbox);
    for (yaml, cause) in [
        ("public_url: http://gate.test", "must be https"),
        ("tls: {certificate: gate.pem}", "both"),
        ("tls: {self_signed: true}", "need `public_url`"),
        ("tls: {certificate: ca.pem, key: gate.key}", "does not go with"),
        ("tls: {certificate: gate.pem, key: lost.key}", "lost.key cannot be used"),
    ] {
        fs::write(sandbox.settings(), yaml).unwrap();
        let args = ["serve", "--config", "settings.yaml", "--listen", "127.0.0.1:0"];
        let error = fails(&mut sandbox.command(&args)).await;
        assert!(error.contains(cause), "{error}");
    }
}
