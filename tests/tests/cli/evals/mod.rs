//! `countersign eval run`.

mod built_in;
mod own;

use countersign_tests::command::Ended;
use countersign_tests::serve::Sandbox;
use serde_json::Value;

/// With no limit on its time: each case has one, and a debug build plays hundreds.
async fn eval(sandbox: &Sandbox, args: &[&str]) -> Ended {
    let mut command = sandbox.command(&[&["eval", "run"], args].concat());
    command.current_dir(sandbox.path()).env("TMPDIR", sandbox.workspace());
    command.output().await.unwrap().into()
}

fn cases(report: &Value) -> &[Value] {
    report["cases"].as_array().unwrap()
}
