//! `doctor` finds each fault, gives its fix, and changes nothing.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use countersign_tests::command::run;
use countersign_tests::serve::{Sandbox, Serve};

pub const DOCTOR: [&str; 3] = ["doctor", "--config", "settings.yaml"];

#[tokio::test]
async fn a_working_gate_has_no_findings() {
    let serve = Serve::start().await;
    let report = run(serve.command(&DOCTOR)).await.with_code(0).printing("audit chain").out;
    assert!(report.lines().all(|line| line.starts_with("ok ")), "{report}");
}

#[tokio::test]
async fn a_fresh_account_gets_a_fix_for_each_warning_and_no_new_files() {
    let sandbox = Sandbox::default();
    let mut command = sandbox.command(&["doctor"]);
    command.env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}/bus", sandbox.path().display()));
    let report = run(command).await.with_code(0).out;

    for topic in ["home", "settings", "database", "gate", "keyring", "notifications", "display"] {
        assert!(report.contains(&format!("warning  {topic}")), "{report}");
    }
    assert_eq!(report.matches("warning  ").count(), report.matches(" fix: ").count());
    assert!(!sandbox.home().exists());
}

#[tokio::test]
async fn each_fault_is_named() {
    let mut serve = Serve::start().await;
    serve.stage_write("a", "").await;
    serve.alter_database("UPDATE audit SET line = replace(line, 'builder', 'another')").await;
    fs::set_permissions(serve.home(), PermissionsExt::from_mode(0o755)).unwrap();
    fs::write(serve.sandbox.settings(), "agnets: []").unwrap();
    let mut command = serve.command(&DOCTOR);
    command.env("COUNTERSIGN_TOKEN", "wrong");

    let report = run(command).await.with_code(1).printing("chmod").printing("agnets").out;
    for topic in ["home", "settings", "audit chain", "token"] {
        assert!(report.contains(&format!("problem  {topic}")), "{report}");
    }
    assert_eq!(fs::metadata(serve.home()).unwrap().permissions().mode() & 0o777, 0o755);

    serve.kill().await;
    run(serve.command(&DOCTOR)).await.printing("problem  gate").printing("countersign serve");
}

#[tokio::test]
async fn each_named_secret_is_tried_and_none_is_shown() {
    let sandbox = Sandbox::default();
    let settings = "endpoints:
      - {name: a, url: 'http://127.0.0.1', bearer: {env: PRESENT}}
      - {name: b, url: 'http://127.0.0.1', bearer: {env: ABSENT}}
      - {name: c, url: 'http://127.0.0.1', bearer: {keyring: stored}}";
    fs::write(sandbox.settings(), settings).unwrap();
    let mut command = sandbox.command(&DOCTOR);
    command.env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}/bus", sandbox.path().display()));
    command.env("PRESENT", "hunter2");

    let report = run(command).await.with_code(1).out;
    let findings = report.lines().map(|line| line.split_whitespace().take(3).collect::<Vec<_>>());
    let secrets: Vec<_> = findings.filter(|words| words.get(1) == Some(&"secret")).collect();
    assert_eq!(
        secrets,
        [
            ["ok", "secret", "PRESENT"],
            ["warning", "secret", "ABSENT"],
            ["problem", "secret", "stored"]
        ]
    );
    assert!(!report.contains("hunter2"));
}
