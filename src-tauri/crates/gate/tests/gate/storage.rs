use std::fs;
use std::os::unix::fs::MetadataExt;

use countersign_core::State;

use crate::fixture::{self, Fixture};

#[tokio::test]
async fn everything_in_the_home_is_private() {
    let mut f = Fixture::new().await;
    f.reopen().await.unwrap();
    f.stage_write("site/a", "new").await.unwrap();
    for name in f
        .names_in("home")
        .iter()
        .filter(|name| !name.starts_with(".tmp"))
        .map(String::as_str)
        .chain([""])
    {
        assert_eq!(fs::metadata(f.at("home").join(name)).unwrap().mode() & 0o077, 0, "{name}");
    }
}

#[tokio::test]
async fn a_second_gate_cannot_open_the_same_sqlite_file() {
    let f = Fixture::new().await;
    assert_eq!(
        fixture::open(f.at("home"), &f.signer, None).await.err().unwrap().code(),
        "already_running"
    );
}

#[tokio::test]
async fn a_row_altered_to_applying_runs_nothing_at_start_up() {
    let mut f = Fixture::new().await;
    let staged = f.stage_write("site/a", "new").await.unwrap();
    f.tamper("UPDATE actions SET state = 'applying', process = 'gone'").await;
    f.reopen().await.unwrap();
    let is_unknown = async || f.gate.action(&staged.id).await.unwrap().state == State::Unknown;
    countersign_tests::wait_until("recovery", is_unknown).await;
    assert_eq!(f.read("site/a"), None);
}

#[tokio::test]
async fn settings_that_the_operator_did_not_sign_grant_nothing() {
    let mut f = Fixture::new().await;
    let signed = f.gate.settings();
    f.put("home/settings.yaml", "workspaces: [/]");
    f.reopen().await.unwrap();
    assert_eq!(f.gate.settings(), signed);
    f.tamper("UPDATE settings SET yaml = 'workspaces: [/]'").await;
    f.reopen().await.unwrap();
    assert!(f.gate.settings().workspaces.is_empty() && f.gate.settings().agents.is_empty());
}

#[tokio::test]
async fn an_older_copy_of_the_sqlite_file_is_refused() {
    let mut f = Fixture::new().await;
    let staged = f.stage_write("site/a", "new").await.unwrap();
    f.gate.close().await;
    fs::copy(f.at("home/gate.db"), f.at("copy.db")).unwrap();
    f.reopen().await.unwrap();
    f.approve(&staged).await;
    f.gate.close().await;
    fs::copy(f.at("copy.db"), f.at("home/gate.db")).unwrap();
    assert!(f.reopen().await.unwrap_err().to_string().contains("older copy"));
}

#[tokio::test]
async fn a_first_sqlite_file_may_stand_beside_another_gates_head() {
    let mut f = Fixture::new().await;
    f.gate.close().await;
    fs::rename(f.at("home/gate.db"), f.at("elsewhere.db")).unwrap();
    f.put("home/gate.url", "http://127.0.0.1:1");
    assert!(f.reopen().await.unwrap_err().to_string().contains("there was a history"));
    fs::remove_file(f.at("home/gate.url")).unwrap();
    f.reopen().await.unwrap();
}

#[tokio::test]
async fn a_lost_gate_key_is_an_error_and_no_new_one_is_made() {
    let mut f = Fixture::new().await;
    fs::remove_file(f.at("home/gate.key")).unwrap();
    assert!(f.reopen().await.unwrap_err().to_string().contains("gate.key"));
    assert!(!f.at("home/gate.key").exists());
}

#[tokio::test]
async fn a_database_from_a_newer_version_is_left_alone() {
    let mut f = Fixture::new().await;
    f.tamper(
        "INSERT INTO _sqlx_migrations SELECT 9999, 'later', installed_on, true, checksum, 0
         FROM _sqlx_migrations LIMIT 1",
    )
    .await;
    assert!(f.reopen().await.unwrap_err().to_string().contains("newer Countersign"));
}

#[tokio::test]
async fn nothing_runs_when_its_audit_entry_cannot_be_written() {
    let f = Fixture::new().await;
    let staged = f.stage_write("site/a", "new").await.unwrap();
    f.tamper(match f.database {
        None => "CREATE TRIGGER broken BEFORE INSERT ON audit BEGIN SELECT RAISE(ABORT, 'no'); END",
        Some(_) => "ALTER TABLE audit ADD CONSTRAINT broken CHECK (false) NOT VALID",
    })
    .await;
    assert_eq!(f.try_approve(&staged).await.unwrap_err().code(), "storage");
    assert_eq!(f.read("site/a"), None);

    f.tamper(match f.database {
        None => "DROP TRIGGER broken",
        Some(_) => "ALTER TABLE audit DROP CONSTRAINT broken",
    })
    .await;
    assert_eq!(f.approve(&staged).await.state, State::Applied);
    f.gate.log().verify().await.unwrap();
}
