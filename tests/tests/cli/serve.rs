//! Setting up, starting and stopping `serve`.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use countersign_client::agent::Agent;
use countersign_core::State;
use countersign_tests::command::run;
use countersign_tests::serve::{Sandbox, Serve};
use rustix::process::Signal;

pub const SERVE: [&str; 5] = ["serve", "--config", "settings.yaml", "--listen", "127.0.0.1:0"];

#[tokio::test]
async fn it_stops_cleanly_with_a_stream_open_and_keeps_what_waits() {
    let mut serve = Serve::start().await;
    let action = serve.stage_write("a", "new").await;
    for signal in [Signal::INT, Signal::TERM] {
        let _events = serve.operator.events(0).await.unwrap();
        assert!(serve.stop(signal).await.success());
        serve.restart().await;
    }
    assert_eq!(serve.approve(&action).await.action.state, State::Applied);
}

#[tokio::test]
async fn a_typo_in_the_settings_names_its_line_and_loses_nothing() {
    let mut serve = Serve::start().await;
    let action = serve.stage_write("a", "new").await;
    serve.kill().await;
    let good = fs::read(serve.sandbox.settings()).unwrap();
    fs::write(serve.sandbox.settings(), "agents: []\nworkspace: [workspace]\n").unwrap();
    run(serve.command(&SERVE)).await.with_code(1).saying("line 2").saying("`workspace`");

    fs::write(serve.sandbox.settings(), good).unwrap();
    serve.restart().await;
    assert_eq!(serve.approve(&action).await.action.state, State::Applied);
}

#[tokio::test]
async fn a_second_gate_on_one_database_is_refused() {
    let serve = Serve::start().await;
    run(serve.command(&SERVE)).await.with_code(1).saying("already using");
}

#[tokio::test]
async fn its_data_is_readable_by_its_owner_only() {
    let serve = Serve::start().await;
    serve.stage_write("a", "new").await;
    for name in [".", "gate.key", "gate.db", "gate.db-wal"] {
        let mode = fs::metadata(serve.home().join(name)).unwrap().permissions().mode();
        assert_eq!(mode & 0o077, 0, "{name}");
    }
}

#[tokio::test]
async fn a_new_token_works_once_its_line_is_in_the_settings() {
    let made = run(Sandbox::default().command(&["token", "ci: nightly"])).await.with_code(0).out;
    let (line, token) = made.split_once("export COUNTERSIGN_TOKEN=").unwrap();
    let mut serve = Serve::start().await;
    fs::write(serve.sandbox.settings(), format!("agents:\n{line}")).unwrap();
    serve.restart().await;

    let page = Agent::new(&serve.url, token).unwrap().list(&[], None).await.unwrap();
    assert!(page.actions.is_empty());
}
