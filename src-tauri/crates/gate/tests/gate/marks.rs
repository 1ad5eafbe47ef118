//! Which marks the executor takes, which it uses up, and what it logs of them.

use std::fs;

use countersign_client::home::Home;
use countersign_client::signer::Signer;
use countersign_client::system;
use countersign_core::lifecycle::Verdict;
use countersign_core::mark::{self, Claims, Decision};
use countersign_core::{Action, Digest, State};
use countersign_gate::{Gate, Options, Source};
use countersign_tests::wait_until;
use serde_json::json;
use sqlx::{ConnectOptions, Connection};

use crate::fixture::{AGENT, Fixture};

fn approval(f: &Fixture, action: &Action) -> Claims {
    mark::unverified_claims(&f.mark(action, Decision::Approve)).unwrap()
}

async fn refusal(f: &Fixture, action: &Action, mark: &str) -> &'static str {
    f.gate.decide(&action.id, mark).await.unwrap_err().code()
}

/// Reopens the gate as a server with these operators, under these rules.
pub async fn serve(f: &mut Fixture, operators: &[&Signer], rules: &str) {
    let listed = |it: &&Signer| json!({"name": it.name, "public_key": it.key.public()});
    let settings = json!({
        "agents": [{"name": AGENT, "token_sha256": Digest::of("token")}],
        "operators": operators.iter().map(listed).collect::<Vec<_>>(),
        "workspaces": ["site"],
        "policy": "policy.yaml",
    });
    f.gate.close().await;
    f.put("settings.yaml", settings.to_string());
    f.put("policy.yaml", format!("version: 1\nid: test\nrules: [{rules}]\n"));
    let options = Options::new(Home::at(f.at("home")), Source::File(f.at("settings.yaml")));
    f.gate = Gate::open(Options { database: f.database.clone(), ..options }).await.unwrap();
}

#[tokio::test]
async fn an_approval_is_logged_with_its_mark_its_key_and_the_policy_and_names_no_rule() {
    let f = Fixture::new().await;
    let staged = f.stage_write("site/a", "new").await.unwrap();
    let claims = Claims { rule: Some("claimed".into()), ..approval(&f, &staged) };
    let mark = mark::sign(&claims, &f.signer.key);
    let applied = f.gate.decide(&staged.id, &mark).await.unwrap().action;
    assert_eq!((applied.state, applied.decided_by.as_deref()), (State::Applied, Some("ops")));
    assert_eq!(f.read("site/a").unwrap(), "new");

    let [approve, finish] = f.records(&staged).await.try_into().unwrap();
    assert_eq!((&*approve.actor, approve.state), ("operator:ops", Some(State::Applying)));
    assert_eq!((approve.mark, approve.key), (Some(mark), Some(f.signer.key.public())));
    assert_eq!((approve.rule, approve.policy.is_some()), (None, true));
    let result = f.now(&staged).await.result.unwrap();
    assert_eq!((&*finish.actor, finish.digest), ("gate", Some(Digest::of(result.to_string()))));
}

#[tokio::test]
async fn the_gates_own_mark_names_its_rule_and_cannot_be_offered() {
    let mut f = Fixture::new().await;
    let ops = f.signer.clone();
    serve(&mut f, &[&ops], "{id: calls, effect: allow}").await;
    let allowed = f.stage("tool.pay", json!({})).await.unwrap();
    assert_eq!((allowed.state, &allowed.decided_by), (State::Approved, &None));
    let [approve] = f.records(&allowed).await.try_into().unwrap();
    assert_eq!((&*approve.actor, approve.rule.as_deref()), ("gate", Some("calls")));
    assert_eq!(refusal(&f, &allowed, &approve.mark.unwrap()).await, "bad_mark");
}

#[tokio::test]
async fn a_refused_mark_is_logged_and_leaves_the_action_waiting() {
    let f = Fixture::new().await;
    let staged = f.stage_write("site/a", "new").await.unwrap();
    let good = || approval(&f, &staged);
    let refused = [
        (Claims { iss: "other".into(), ..good() }, "bad_mark"),
        (Claims { aud: "other".into(), ..good() }, "bad_mark"),
        (Claims { sub: "other".into(), ..good() }, "bad_mark"),
        (Claims { hash: Digest::ZERO, ..good() }, "bad_mark"),
        // No database takes a key of any length.
        (Claims { jti: "x".repeat(256), ..good() }, "bad_mark"),
        (Claims { exp: system::now().seconds(), ..good() }, "mark_late"),
    ];
    for (claims, code) in &refused {
        assert_eq!(refusal(&f, &staged, &mark::sign(claims, &f.signer.key)).await, *code);
    }
    assert_eq!(f.events(&staged).await, ["refuse_mark"; 6]);
    assert!(f.records(&staged).await[5].detail.as_ref().unwrap().contains("it has expired"));
    assert_eq!(f.read("site/a"), None);

    let longest = mark::sign(&Claims { jti: "x".repeat(255), ..good() }, &f.signer.key);
    assert_eq!(f.gate.decide(&staged.id, &longest).await.unwrap().action.state, State::Applied);
}

#[tokio::test]
async fn a_mark_that_expires_while_sqlite_is_busy_is_late() {
    let f = Fixture::new().await;
    let staged = f.stage_write("site/a", "new").await.unwrap();
    let file = sqlx::sqlite::SqliteConnectOptions::new().filename(f.at("home/gate.db"));
    let mut other = file.connect().await.unwrap();
    let lock = other.begin_with("BEGIN IMMEDIATE").await.unwrap();

    let exp = system::now().seconds() + 2;
    let mark = mark::sign(&Claims { exp, ..approval(&f, &staged) }, &f.signer.key);
    // The writer waits in this job, so the mark's own begins only afterwards.
    let settling = f.gate.settle(&staged.id, "ops", Verdict::Failed);
    let unlock = async {
        wait_until("the mark's end", async || system::now().seconds() >= exp).await;
        lock.rollback().await.unwrap();
    };
    let (_, code, ()) = tokio::join!(settling, refusal(&f, &staged, &mark), unlock);
    assert_eq!((code, f.read("site/a")), ("mark_late", None));
}

#[tokio::test]
async fn a_discard_keeps_its_reason_and_a_later_mark_hears_who_decided() {
    let f = Fixture::new().await;
    let staged = f.stage_write("site/a", "new").await.unwrap();
    let (decision, reason) = (Decision::Discard, Some("wrong file".to_owned()));
    let claims = Claims { decision, reason: reason.clone(), ..approval(&f, &staged) };
    f.gate.decide(&staged.id, &mark::sign(&claims, &f.signer.key)).await.unwrap();
    let discarded = f.now(&staged).await;
    assert_eq!((discarded.state, discarded.reason), (State::Discarded, reason));

    for decision in [Decision::Approve, Decision::Discard] {
        let late = f.gate.decide(&staged.id, &f.mark(&staged, decision)).await.unwrap_err();
        assert_eq!(late.code(), "already_decided");
        assert_eq!(late.to_string(), "this action is already discarded; ops decided it");
    }
    assert_eq!(f.read("site/a"), None);
}

#[tokio::test]
async fn an_approval_after_the_deadline_expires_the_action() {
    let f = Fixture::new().await;
    let staged = f.stage_write("site/a", "new").await.unwrap();
    f.tamper("UPDATE actions SET expires_at = 0").await;
    let late = f.try_approve(&staged).await.unwrap_err();
    assert_eq!(late.to_string(), "this action is already expired");
    assert_eq!(f.events(&staged).await, ["expire", "refuse_mark"]);
    assert_eq!(f.read("site/a"), None);
}

#[tokio::test]
async fn a_pause_neither_spends_a_mark_nor_counts_against_it() {
    let f = Fixture::new().await;
    let staged = f.stage_write("site/a", "new").await.unwrap();
    let mark = f.mark(&staged, Decision::Approve);
    f.configure(|settings| settings.paused = true).await;
    assert_eq!(refusal(&f, &staged, &mark).await, "paused");
    assert!(f.events(&staged).await.is_empty());
    f.configure(|settings| settings.paused = false).await;
    assert_eq!(f.gate.decide(&staged.id, &mark).await.unwrap().action.state, State::Applied);
}

#[tokio::test]
async fn an_unreachable_target_spends_the_mark_and_keeps_the_action() {
    let f = Fixture::new().await;
    let staged = f.stage_write("site/a", "new").await.unwrap();
    let mark = f.mark(&staged, Decision::Approve);
    fs::rename(f.at("site"), f.at("unmounted")).unwrap();
    assert_eq!(refusal(&f, &staged, &mark).await, "target_unreachable");
    assert!(!f.at("site").exists());
    let [spending] = f.records(&staged).await.try_into().unwrap();
    assert_eq!(spending.detail.as_deref(), Some("target_unreachable"));

    fs::rename(f.at("unmounted"), f.at("site")).unwrap();
    assert_eq!(refusal(&f, &staged, &mark).await, "mark_spent");
    assert_eq!(f.approve(&staged).await.state, State::Applied);
    assert_eq!(f.gate.log().verify().await.unwrap().marks, 2);
}

#[tokio::test]
async fn only_the_approval_that_completes_a_quorum_decides() {
    let mut f = Fixture::new().await;
    let (first, second) = (f.signer.clone(), Signer { name: "two".into(), key: system::new_key() });
    let rule = "{id: two, effect: require_approval, approval: {quorum: 2}}";
    serve(&mut f, &[&first, &second], rule).await;
    let staged = f.stage_write("site/a", "new").await.unwrap();
    let endorsed = f.approve(&staged).await;
    assert_eq!((endorsed.state, endorsed.decided_by), (State::Staged, None));
    assert_eq!(f.try_approve(&staged).await.unwrap_err().code(), "already_approved");
    assert_eq!(f.read("site/a"), None);

    f.signer = second;
    let applied = f.approve(&staged).await;
    assert_eq!((applied.state, applied.decided_by.as_deref()), (State::Applied, Some("two")));
    assert_eq!(f.events(&staged).await, ["endorse", "refuse_mark", "approve", "finish"]);
}
