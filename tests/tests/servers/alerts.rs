//! The alert webhook, received by a real HTTP server.

use std::process::Stdio;

use countersign_core::api::StageRequest;
use countersign_tests::postgres::Postgres;
use countersign_tests::serve::{Sandbox, Serve};
use countersign_tests::servers::{Security, Server};
use countersign_tests::{file_write, wait_for, wait_until};
use rustix::process::Signal;
use serde_json::{Value, json};
use tokio::io::AsyncReadExt;

use crate::watched::{Launch, log};

const SECRET_PATH: &str = "T0MARKERhook";

fn launch(receiver: &Server, path: &str) -> Launch {
    let url = format!("HOOK=http://127.0.0.1:{}/{SECRET_PATH}{path}", receiver.port);
    Launch::new(&[&url, "HOOK_TOKEN=tk_MARKER"], "")
}

fn alert(format: &str, after_seconds: u32) -> Value {
    json!({
        "format": format, "url": {"env": "HOOK"}, "bearer": {"env": "HOOK_TOKEN"},
        "name": "R&D <eu>", "after_seconds": after_seconds,
    })
}

async fn nth(receiver: &Server, index: usize) -> Value {
    wait_for("an alert", async || receiver.received().get(index).cloned()).await
}

fn body(request: &Value) -> Value {
    assert_eq!(request["headers"]["content-type"], "application/json");
    serde_json::from_str(request["body"].as_str().unwrap()).unwrap()
}

async fn logged(serve: &Serve, text: &str) {
    wait_until(text, async || log(serve).contains(text)).await;
}

#[tokio::test]
async fn each_format_says_that_something_waits_and_nothing_of_what() {
    for format in ["slack", "ntfy", "json"] {
        let receiver = Server::http(Security::Plain).await;
        let serve = launch(&receiver, "").start(|it| it["alert"] = alert(format, 1)).await;
        let (note, session) = (Some("WRITTEN".into()), Some("WRITTEN".into()));
        let request = StageRequest { note, session, ..file_write("WRITTEN", "WRITTEN") };
        let action = serve.agent.stage(&request).await.unwrap().action;

        let sent = nth(&receiver, 0).await;
        assert_eq!(sent["method"], "POST");
        assert_eq!(sent["path"], format!("/{SECRET_PATH}"));
        assert_eq!(sent["headers"]["authorization"], "Bearer tk_MARKER");
        for private in ["WRITTEN", &action.id, &action.hash.to_string()] {
            assert!(!sent.to_string().contains(private), "{sent}");
        }
        let (text, name) = match format {
            "slack" => (body(&sent)["text"].clone(), "R&amp;D &lt;eu&gt;"),
            "ntfy" => {
                assert_eq!(sent["headers"]["title"], "Countersign");
                (sent["body"].clone(), "R&D <eu>")
            }
            _ => {
                let body = body(&sent);
                assert_eq!(body["gate"], serve.operator.gate().id);
                assert_eq!(body["oldest_staged_at"], json!(action.created_at));
                (body["text"].clone(), "R&D <eu>")
            }
        };
        let start = format!("1 action waits for approval at {name}. It has waited ");
        assert!(text.as_str().unwrap().starts_with(&start), "{text}");
    }
}

#[tokio::test]
async fn a_burst_is_one_alert_which_a_restart_does_not_repeat() {
    let receiver = Server::http(Security::Plain).await;
    let launch = launch(&receiver, "");
    let mut serve = launch.start(|it| it["alert"] = alert("json", 3600)).await;
    let decided = serve.stage_write("decided", "x").await;
    serve.approve(&decided).await;
    for number in 0..40 {
        serve.stage_write(&number.to_string(), "x").await;
    }
    assert!(receiver.received().is_empty());
    // Only the first of the burst has waited the hour.
    let age_first = "UPDATE actions SET created_at = created_at - 3600000
        WHERE seq = (SELECT min(seq) FROM actions WHERE state = 'staged')";
    serve.alter_database(age_first).await;
    assert_eq!(body(&nth(&receiver, 0).await)["waiting"], 40);

    assert!(serve.stop(Signal::TERM).await.success());
    let age_all = "UPDATE actions SET created_at = created_at - 3600000";
    serve.alter_database(age_all).await;
    serve.restart_under(&launch.wrapper()).await;
    serve.stage_write("later", "x").await;
    assert_eq!(receiver.received().len(), 1);
    serve.alter_database(age_all).await;
    assert_eq!(body(&nth(&receiver, 1).await)["waiting"], 41);
}

#[tokio::test]
async fn of_several_processes_one_sends_each_alert() {
    let (database, receiver) = (Postgres::start(), Server::http(Security::Plain).await);
    let launch = launch(&receiver, "");
    let settings = |it: &mut Value| it["alert"] = alert("json", 1);
    let serve =
        Serve::start_in(Sandbox::on_postgres(database.url()), &launch.wrapper(), settings).await;
    let mut others = Vec::new();
    for _ in 0..2 {
        let args = ["serve", "--config", "settings.yaml", "--listen", "127.0.0.1:0"];
        let mut command = serve.sandbox.command_under(&launch.wrapper(), &args);
        let mut other = command.stdout(Stdio::piped()).spawn().unwrap();
        other.stdout.as_mut().unwrap().read_u8().await.unwrap();
        others.push(other);
    }
    for round in 0..3 {
        serve.stage_write(&round.to_string(), "x").await;
        assert_eq!(body(&nth(&receiver, round).await)["waiting"], round + 1);
    }
}

#[tokio::test]
async fn a_failing_receiver_is_tried_again_then_given_up_and_its_url_is_never_logged() {
    let mut receiver = Server::http(Security::Plain).await;
    let launch = launch(&receiver, "/status/503");
    let mut serve = launch.start(|it| it["alert"] = alert("slack", 1)).await;
    serve.stage_write("a", "x").await;
    nth(&receiver, 1).await;
    logged(&serve, "the alert was not sent: it answered 503").await;

    receiver.stop().await;
    assert!(serve.stop(Signal::TERM).await.success());
    serve.alter_database("UPDATE alerts SET attempts = 11, due_at = 0").await;
    serve.restart_under(&launch.wrapper()).await;
    logged(&serve, "give_up_alert").await;
    let everything = format!("{}{:?}", log(&serve), serve.audit().await);
    assert!(!everything.contains("MARKER"), "{everything}");
}

#[tokio::test]
async fn a_receiver_that_never_answers_holds_up_no_staging_or_approval() {
    let silent = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("HOOK=http://{}/", silent.local_addr().unwrap());
    let launch = Launch::new(&[&url, "HOOK_TOKEN=t"], "");
    let serve = launch.start(|it| it["alert"] = alert("ntfy", 1)).await;
    serve.stage_write("a", "x").await;
    let _held = silent.accept().await.unwrap();
    let action = serve.stage_write("b", "x").await;
    serve.approve(&action).await;
    assert_eq!(serve.read("b").unwrap(), "x");
}
