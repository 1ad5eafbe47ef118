//! Health, metrics, the log, and stopping.

use countersign_core::api::StageRequest;
use countersign_core::{Performer, State};
use countersign_tests::postgres::Postgres;
use countersign_tests::serve::{Sandbox, Serve};
use countersign_tests::servers::{BEARER, ENDPOINT, Security, Server};
use countersign_tests::{file_write, request, wait_until};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;

use crate::watched::{Launch, get, log};

fn terminate(serve: &Serve) {
    kill_process(Pid::from_raw(serve.pid().cast_signed()).unwrap(), Signal::TERM).unwrap();
}

fn command(script: &str) -> StageRequest {
    let args = json!({"script": script, "cwd": "."});
    StageRequest { performer: Some(Performer::Gate), ..request("command.run", args) }
}

#[tokio::test]
async fn metrics_need_their_own_token_and_hold_nothing_from_agents() {
    let plain = Serve::start().await;
    assert_eq!(get(&plain, "/metrics", Some(&plain.token)).await.0, 404);

    let launch = Launch::new(&["SCRAPER=scraper-token"], "");
    let serve = launch.start(|it| it["metrics_token"] = json!({"env": "SCRAPER"})).await;
    for bearer in [None, Some(serve.token.as_str())] {
        assert_eq!(get(&serve, "/metrics", bearer).await.0, 401);
    }
    serve.approve(&serve.stage_write("MARKER", "MARKER").await).await;
    serve.agent.stage(&request("tool.MARKER", json!({}))).await.unwrap();

    let (status, page) = get(&serve, "/metrics", Some("scraper-token")).await;
    assert_eq!(status, 200);
    for line in [
        r#"countersign_actions{state="staged"} 1"#,
        r#"countersign_actions{state="unknown"} 0"#,
        r#"countersign_events_total{event="stage",state="staged"} 2"#,
        r#"countersign_events_total{event="finish",state="applied"} 1"#,
        "countersign_database_up 1",
        "# EOF",
    ] {
        assert!(page.lines().any(|it| it == line), "no {line} in {page}");
    }
    assert!(page.contains(r#"countersign_http_responses_total{status="200"}"#), "{page}");
    assert!(!page.contains("MARKER") && !page.contains("builder"), "{page}");
}

#[tokio::test]
async fn the_log_has_each_change_of_state_and_no_secret_or_payload() {
    let endpoint = Server::http(Security::Plain).await;
    for format in ["text", "json"] {
        let secret = format!("BILLING_TOKEN={BEARER}");
        let launch = Launch::new(&[&secret], &format!("--log-format {format}"));
        let settings = |it: &mut Value| {
            it["endpoints"] = endpoint.as_endpoints();
            it["agents"][0]["commands"] = json!(true);
        };
        let mut serve = launch.start(settings).await;
        let call = json!({"endpoint": ENDPOINT, "method": "POST", "path": "/MARKER/echo",
            "body": {"card": "MARKER"}});
        let mut private = vec!["MARKER".to_owned(), BEARER.to_owned(), serve.token.clone()];
        for request in [
            file_write("MARKER", "MARKER"),
            request("http.request", call),
            command("echo MARKER; echo MARKER >&2; exit 1"),
        ] {
            let (note, session) = (Some("MARKER".into()), Some("MARKER".into()));
            let request = StageRequest { note, session, ..request };
            let action = serve.agent.stage(&request).await.unwrap().action;
            let mark = serve.approval(&action);
            serve.operator.offer(&action.id, mark.clone()).await.unwrap();
            serve.operator.offer(&action.id, mark.clone()).await.unwrap_err();
            private.push(mark);
        }
        serve.discard(&serve.stage_write("b", "MARKER").await, "MARKER").await;
        serve.agent.stage(&file_write("../MARKER", "MARKER")).await.unwrap_err();
        assert!(serve.stop(Signal::TERM).await.success());

        let (log, audit) = (log(&serve), serve.audit().await);
        private.iter().for_each(|text| assert!(!log.contains(text), "{text} is in {log}"));
        if format == "text" {
            assert_eq!(log.matches(" audit: seq=").count(), audit.len(), "{log}");
            continue;
        }
        let lines = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let logged: Vec<_> = (lines.filter(|line| line["target"] == "audit"))
            .map(|it| json!([it["seq"], it["event"], it["actor"], it["action"], it["state"]]))
            .collect();
        let expected: Vec<_> = (audit.iter().map(|entry| (entry.seq, &entry.record)))
            .map(|(seq, it)| json!([seq, it.event, it.actor, it.action, it.state]))
            .collect();
        assert_eq!(logged, expected);
    }
}

#[tokio::test]
async fn a_gate_is_live_but_not_ready_while_its_database_is_down() {
    let mut server = Postgres::start();
    let token = |it: &mut Value| it["metrics_token"] = json!({"env": "SCRAPER"});
    let serve =
        Serve::start_in(Sandbox::on_postgres(server.url()), &["env", "SCRAPER=t"], token).await;
    assert_eq!(get(&serve, "/health/ready", None).await.0, 200);

    server.kill();
    assert_eq!(get(&serve, "/health/ready", None).await, (503, "not ready: database\n".into()));
    assert_eq!(get(&serve, "/health/live", None).await.0, 200);
    assert!(get(&serve, "/metrics", Some("t")).await.1.contains("countersign_database_up 0"));

    server.restart();
    wait_until("it to be ready", async || get(&serve, "/health/ready", None).await.0 == 200).await;
}

#[tokio::test]
async fn a_draining_gate_is_not_ready_and_still_serves() {
    let mut serve = Launch::new(&[], "--drain 600").start(|_| {}).await;
    assert_eq!(get(&serve, "/health/ready", None).await, (200, "ready\n".into()));
    terminate(&serve);
    let draining = (503, "not ready: draining\n".to_owned());
    wait_until("the drain", async || get(&serve, "/health/ready", None).await == draining).await;
    assert_eq!(get(&serve, "/health/live", None).await.0, 200);
    assert_eq!(
        serve.approve(&serve.stage_write("a", "x").await).await.action.state,
        State::Applied
    );
    assert!(serve.stop(Signal::TERM).await.success());
}

#[tokio::test]
async fn a_stop_finishes_what_is_applying_though_its_operator_has_gone() {
    let launch = Launch::new(&[], "--grace 0");
    let mut serve = launch.start(|it| it["agents"][0]["commands"] = json!(true)).await;
    let slow = command("touch began; until [ -e go ]; do sleep 0.05; done; echo once >> done");
    let action = serve.agent.stage(&slow).await.unwrap().action;
    tokio::select! {
        reply = serve.approve(&action) => panic!("it ended early: {reply:?}"),
        () = wait_until("it to begin", async || serve.read("began").is_some()) => {}
    }
    terminate(&serve);
    wait_until("the grace to end", async || log(&serve).contains("no longer waiting")).await;
    serve.write("go", "");
    assert!(serve.stop(Signal::TERM).await.success());

    serve.restart().await;
    assert_eq!(serve.latest(&action).await.state, State::Applied);
    assert_eq!(serve.read("done").unwrap(), "once\n");
}

#[tokio::test]
async fn a_stalled_client_cannot_hold_up_a_stop() {
    let mut serve = Launch::new(&[], "--grace 1").start(|_| {}).await;
    let mut stalled = TcpStream::connect(serve.url.trim_start_matches("http://")).await.unwrap();
    let half = format!(
        "POST /v1/actions HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {}\r\n\
         Content-Type: application/json\r\nContent-Length: 99\r\nExpect: 100-continue\r\n\r\n",
        serve.token
    );
    stalled.write_all(half.as_bytes()).await.unwrap();
    // The gate asks for the body, which never comes.
    stalled.peek(&mut [0]).await.unwrap();
    assert!(serve.stop(Signal::TERM).await.success());
    assert!(log(&serve).contains("no longer waiting"));
}
