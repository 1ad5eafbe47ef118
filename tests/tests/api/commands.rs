//! Commands that the gate itself runs.

use std::fs;
use std::os::unix::fs::symlink;

use countersign_core::api::StageRequest;
use countersign_core::{Flag, Performer, State};
use countersign_tests::serve::Serve;
use countersign_tests::{request, wait_until};
use serde_json::{Value, json};

use crate::support::{assert_secret_kept, perform, refused, result, serve_with};

const SECRET: &str = "Vb3commandS3cret/+k";

async fn allowing_commands() -> Serve {
    let variables = [("API_KEY", SECRET.into()), ("UNNAMED", "private".into())];
    serve_with(&variables, |settings| {
        settings["agents"][0]["commands"] = json!(true);
        settings["endpoints"] =
            json!([{ "name": "api", "url": "http://127.0.0.1", "bearer": { "env": "API_KEY" } }]);
    })
    .await
}

fn by_gate(args: Value) -> StageRequest {
    StageRequest { performer: Some(Performer::Gate), ..request("command.run", args) }
}

fn script(script: &str) -> StageRequest {
    by_gate(json!({ "script": script, "cwd": "." }))
}

/// Waits for the end of the process whose id a command wrote to the file `pid`.
async fn background_process_ends(serve: &Serve) {
    let stat = format!("/proc/{}/stat", serve.read("pid").unwrap().trim());
    let runs = || fs::read_to_string(&stat).is_ok_and(|stat| !stat.contains(") Z "));
    wait_until("the background process to end", async || !runs()).await;
}

#[tokio::test]
async fn it_runs_once_approved_and_reports_its_status_and_output() {
    let serve = allowing_commands().await;
    let request = script("cat; echo ran >> log; pwd; echo größe >&2; exit 7");
    let staged = serve.agent.stage(&request).await.unwrap().action;
    assert_eq!((staged.flags, serve.read("log")), (vec![Flag::Unconfined], None));

    let action = perform(&serve, &request).await;
    assert_eq!((action.state, serve.read("log").unwrap()), (State::Applied, "ran\n".into()));
    let folder = format!("{}\n", serve.workspace().display());
    assert_eq!(
        result(&action),
        json!({ "exit_code": 7, "stdout": folder, "stderr": "größe\n", "truncated": false })
    );
    assert_eq!(result(&perform(&serve, &script("kill -TERM $$")).await)["exit_code"], 143);
}

#[tokio::test]
async fn no_shell_reads_an_argv_and_a_missing_program_fails() {
    let serve = allowing_commands().await;
    let argv = by_gate(json!({ "argv": ["printf", "%s|", "$HOME", "a; b", ""], "cwd": "." }));
    assert_eq!(result(&perform(&serve, &argv).await)["stdout"], "$HOME|a; b||");
    let absent = perform(&serve, &by_gate(json!({ "argv": ["./absent"], "cwd": "." }))).await;
    assert_eq!(absent.state, State::Failed);
}

#[tokio::test]
async fn long_output_keeps_both_its_ends() {
    let serve = allowing_commands().await;
    let result = result(&perform(&serve, &script("seq 2000000; seq 2000000 >&2")).await);
    assert_eq!((&result["exit_code"], &result["truncated"]), (&json!(0), &json!(true)));
    for stream in ["stdout", "stderr"] {
        let text = result[stream].as_str().unwrap();
        assert!(text.starts_with("1\n2\n") && text.ends_with("\n2000000\n"));
        assert!(text.contains("bytes left out") && text.len() < 65 * 1024);
    }
}

#[tokio::test]
async fn the_time_limit_ends_the_whole_process_group() {
    let serve = allowing_commands().await;
    let script = "trap '' TERM; sleep 600 & echo $! > pid; echo started; wait";
    let request = by_gate(json!({ "script": script, "cwd": ".", "timeout_seconds": 5 }));
    let action = perform(&serve, &request).await;
    assert_eq!(action.state, State::Unknown);
    assert!(action.reason.as_ref().unwrap().contains("time limit"));
    assert_eq!(result(&action)["stdout"], "started\n");
    background_process_ends(&serve).await;
}

#[tokio::test]
async fn what_it_leaves_in_the_background_ends_with_it() {
    let serve = allowing_commands().await;
    let action = perform(&serve, &script("sleep 600 & echo $! > pid")).await;
    assert_eq!(result(&action)["exit_code"], 0);
    background_process_ends(&serve).await;
}

#[tokio::test]
async fn no_secret_is_in_its_environment_or_its_output() {
    let serve = allowing_commands().await;
    serve.write("key", SECRET);
    let action = perform(&serve, &script("env > environment; cat key; base64 key >&2")).await;
    let environment = serve.read("environment").unwrap();
    assert!(environment.contains("PATH="));
    for private in ["API_KEY", "UNNAMED", "COUNTERSIGN"] {
        assert!(!environment.contains(private), "{environment}");
    }
    assert_eq!(result(&action)["stdout"], "[secret]");
    assert_secret_kept(&serve, &action, SECRET).await;
}

#[tokio::test]
async fn it_needs_the_setting_both_when_staged_and_when_approved() {
    let mut serve = allowing_commands().await;
    let action = serve.agent.stage(&script("touch ran")).await.unwrap().action;
    let settings = fs::read_to_string(serve.sandbox.settings()).unwrap();
    fs::write(serve.sandbox.settings(), settings.replace("true", "false")).unwrap();
    serve.restart().await;

    assert_eq!(serve.approve(&action).await.action.state, State::Refused);
    refused(serve.agent.stage(&script("touch ran")).await, 403, "out_of_scope");
    assert_eq!(serve.read("ran"), None);
}

#[tokio::test]
async fn a_folder_swapped_after_review_runs_nothing() {
    let serve = allowing_commands().await;
    let touch_in = |cwd| by_gate(json!({ "script": "touch ran", "cwd": cwd }));
    refused(serve.agent.stage(&touch_in("..")).await, 403, "out_of_scope");

    let (inside, outside) = (serve.workspace().join("other"), serve.sandbox.path().join("outside"));
    for (name, elsewhere) in [("a", inside), ("b", outside)] {
        let folder = serve.workspace().join(name);
        fs::create_dir(&folder).unwrap();
        let action = serve.agent.stage(&touch_in(name)).await.unwrap().action;
        fs::rename(&folder, &elsewhere).unwrap();
        symlink(&elsewhere, &folder).unwrap();

        let state = serve.approve(&action).await.action.state;
        assert!(matches!(state, State::Stale | State::Refused), "{state}");
        assert!(!elsewhere.join("ran").exists());
    }
}

#[tokio::test]
async fn a_crash_while_it_runs_leaves_it_unknown_and_does_not_run_it_again() {
    let mut serve = allowing_commands().await;
    let request = script("echo ran >> log; while [ -e log ]; do sleep 0.1; done");
    let action = serve.agent.stage(&request).await.unwrap().action;
    tokio::select! {
        reply = serve.approve(&action) => panic!("it ended early: {reply:?}"),
        () = wait_until("it to start", async || serve.read("log").is_some()) => {}
    }
    serve.restart().await;
    assert_eq!(serve.latest(&action).await.state, State::Unknown);
    assert_eq!(serve.read("log").unwrap(), "ran\n");
}
