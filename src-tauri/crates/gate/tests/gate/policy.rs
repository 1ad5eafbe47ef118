use std::time::Duration;

use countersign_core::api::StageRequest;
use countersign_core::mark::Decision;
use countersign_core::policy::{Cause, Effect, Grant};
use countersign_core::{Action, Json, State};
use countersign_gate::{AgentSettings, Query};
use futures_util::future::join_all;
use serde_json::json;

use crate::fixture::{AGENT, Fixture};

const DRAFTS: &str =
    "{id: drafts, effect: allow, actions: [file.write], when: \"args.path.contains('/drafts/')\"}";
const ALLOW_ALL: &str = "{id: all, effect: allow}";

fn policy(rules: &[&str]) -> String {
    format!("version: 1\nid: test\nrules: [{}]\n", rules.join(", "))
}

async fn under(rules: &[&str]) -> Fixture {
    let f = Fixture::new().await;
    adopt(&f, rules).await;
    f
}

async fn adopt(f: &Fixture, rules: &[&str]) {
    f.gate.save_policy(&f.signer, policy(rules)).await.unwrap();
}

fn why(action: &Action) -> (State, Option<&str>, Cause) {
    let ruling = action.ruling.as_ref().unwrap();
    (action.state, ruling.rule.as_deref(), ruling.cause)
}

fn count(actions: &[Action], state: State) -> usize {
    actions.iter().filter(|action| action.state == state).count()
}

#[tokio::test]
async fn an_allowed_write_is_applied_under_the_gates_mark_and_never_waits() {
    let f = under(&[DRAFTS]).await;
    let mut changes = f.gate.changes(f.gate.head().seq);
    let action = f.stage_write("site/drafts/a", "new").await.unwrap();
    assert_eq!(why(&action), (State::Applied, Some("drafts"), Cause::Rule));
    assert_eq!((f.read("site/drafts/a").unwrap().as_str(), action.decided_by), ("new", None));
    assert!(changes.next().await.unwrap().iter().all(|it| it.action.state != State::Staged));

    let approval = f.gate.timeline(&action.id).await.unwrap().remove(1).record;
    assert_eq!((&*approval.event, &*approval.actor), ("approve", "gate"));
    assert_eq!(
        (approval.rule.as_deref(), approval.key),
        (Some("drafts"), Some(f.gate.info().public_key))
    );
    let considered = f.gate.considered(&action.id).await.unwrap();
    assert!(considered[0].matched && considered[0].values["args.path"].contains("drafts/a"));

    let offered = f.gate.decide(&action.id, &approval.mark.unwrap()).await;
    assert_eq!(offered.unwrap_err().code(), "bad_mark");
}

#[tokio::test]
async fn a_path_is_judged_by_where_it_leads() {
    let f = under(&[DRAFTS]).await;
    f.put("site/drafts/kept", "");
    f.put("site/.env", "");
    f.put("outside/key", "");
    std::os::unix::fs::symlink(f.at("site/.env"), f.at("site/drafts/in")).unwrap();
    std::os::unix::fs::symlink(f.at("outside/key"), f.at("site/drafts/out")).unwrap();
    for path in ["site/drafts/../.env", "site/drafts/in"] {
        assert_eq!(f.stage_write(path, "new").await.unwrap().state, State::Staged);
    }

    let args = Json::of(&json!({"path": f.at("site/drafts/out"), "content": "new"}));
    let performer = Some(countersign_core::Performer::Agent);
    let request = StageRequest { performer, ..StageRequest::new("file.write", args) };
    let action = f.gate.stage(AGENT, request, None).await.unwrap();
    assert_eq!((action.state, why(&action).2), (State::Staged, Cause::Unresolved));
}

#[tokio::test]
async fn no_rule_allows_a_twin_a_command_of_the_gate_an_edit_or_anything_in_a_pause() {
    let f = under(&[ALLOW_ALL]).await;
    f.configure(|settings| settings.agents[0].commands = true).await;
    f.stage_write("site/a", "new").await.unwrap();
    let twin = f.stage_write("site/a", "new").await.unwrap();
    let args = Json::of(&json!({"path": f.at("site/a"), "content": "edited"}));
    let edit = f.gate.edit(&twin.id, twin.hash, args, "ops").await.unwrap();

    let args = Json::of(&json!({"argv": ["true"], "cwd": f.at("site")}));
    let performer = Some(countersign_core::Performer::Gate);
    let request = StageRequest { performer, ..StageRequest::new("command.run", args) };
    let command = f.gate.stage(AGENT, request, None).await.unwrap();
    f.configure(|settings| settings.paused = true).await;
    let paused = f.stage_write("site/b", "new").await.unwrap();

    for (action, cause) in [
        (twin, Cause::AlreadyHandled),
        (edit, Cause::OperatorsOwn),
        (command, Cause::Unconfined),
        (paused, Cause::Paused),
    ] {
        assert_eq!((action.state, why(&action).2), (State::Staged, cause));
    }
}

#[tokio::test]
async fn a_rule_that_throws_denies_whatever_else_allows() {
    let f =
        under(&[ALLOW_ALL, "{id: big, effect: deny, priority: -5, when: 'args.amount > 5'}"]).await;
    let action = f.stage("tool.pay", json!({"sum": 9})).await.unwrap();
    assert_eq!(why(&action), (State::Refused, Some("big"), Cause::Error));
}

#[tokio::test]
async fn a_rule_tightened_after_staging_refuses_at_apply_and_at_redeem() {
    let f = under(&["{id: calls, effect: allow, actions: [tool.allowed]}"]).await;
    let write = f.stage_write("site/a", "new").await.unwrap();
    let approved = f.approve(&f.stage("tool.pay", json!({})).await.unwrap()).await;
    let allowed = f.stage("tool.allowed", json!({})).await.unwrap();
    assert_eq!(allowed.state, State::Approved);

    adopt(&f, &["{id: shut, effect: deny, actions: ['file.*', tool.pay], reason: Closed.}"]).await;
    let refused = f.approve(&write).await;
    assert_eq!(why(&refused), (State::Refused, Some("shut"), Cause::Rule));
    assert_eq!((refused.reason.as_deref(), f.read("site/a")), (Some("Closed."), None));
    assert_eq!(f.gate.considered(&write.id).await.unwrap()[0].rule, "shut");
    for call in [approved, allowed] {
        assert!(f.gate.redeem(AGENT, &call.id, call.hash).await.is_err());
        assert_eq!(f.gate.action(&call.id).await.unwrap().state, State::Refused);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn twenty_writes_approved_at_once_stay_under_a_cap() {
    let f = under(&["{id: cap, effect: deny, when: \"recent('file.*', '1h') >= 5\"}"]).await;
    let paths: Vec<_> = (0..20).map(|n| format!("site/{n}")).collect();
    let staged =
        join_all(paths.iter().map(async |path| f.stage_write(path, "new").await.unwrap())).await;
    let decided = join_all(staged.iter().map(|action| f.approve(action))).await;
    assert_eq!((count(&decided, State::Applied), count(&decided, State::Refused)), (5, 15));
    assert_eq!(f.names_in("site").len(), 5);
}

#[tokio::test(flavor = "multi_thread")]
async fn twenty_allowed_writes_at_once_ask_from_the_cap_on() {
    let f = under(&["{id: few, effect: allow, when: \"recent('file.write', '1h') < 5\"}"]).await;
    let paths: Vec<_> = (0..20).map(|n| format!("site/{n}")).collect();
    let staged =
        join_all(paths.iter().map(async |path| f.stage_write(path, "new").await.unwrap())).await;
    assert_eq!((count(&staged, State::Applied), count(&staged, State::Staged)), (5, 15));
    assert_eq!(f.names_in("site").len(), 5);
}

#[tokio::test]
async fn a_cap_does_not_count_the_action_that_is_being_redeemed() {
    let f = under(&["{id: one, effect: allow, when: \"recent('tool.*', '1h') < 1\"}"]).await;
    let call = f.stage("tool.pay", json!({})).await.unwrap();
    assert_eq!(f.gate.redeem(AGENT, &call.id, call.hash).await.unwrap().state, State::Released);
}

#[tokio::test]
async fn a_rule_shortens_the_wait_and_an_edit_cannot_get_past_a_denial() {
    let f = under(&[
        "{id: quick, effect: require_approval, approval: {ttl: 15m}}",
        "{id: big, effect: deny, when: 'args.amount > 5'}",
    ])
    .await;
    let call = f.stage("tool.pay", json!({"amount": 1})).await.unwrap();
    assert_eq!(call.expires_at, call.created_at.plus(Duration::from_secs(900)));
    let edit = f.gate.edit(&call.id, call.hash, Json::of(&json!({"amount": 9})), "ops").await;
    assert_eq!(edit.unwrap_err().code(), "denied");
    assert_eq!(f.gate.action(&call.id).await.unwrap().state, State::Staged);
}

#[tokio::test]
async fn a_pass_stores_nothing_and_is_only_for_a_runtime() {
    let f = Fixture::new().await;
    let run = |script: &str, runtime_decides| {
        let args = Json::of(&json!({"script": script, "cwd": "/app"}));
        let request = StageRequest { runtime_decides, ..StageRequest::new("command.run", args) };
        f.gate.offer(AGENT, request, None)
    };
    let head = f.gate.head();
    assert!(run("git status", true).await.unwrap().is_none());
    assert_eq!((f.gate.head(), f.gate.count(&Query::default()).await.unwrap()), (head, 0));

    let asked = run("git status", false).await.unwrap().unwrap();
    assert_eq!((asked.state, why(&asked).2), (State::Staged, Cause::NoRuntime));
    let args = Json::of(&json!({"path": f.at("site/a"), "content": "new"}));
    let request = StageRequest { runtime_decides: true, ..StageRequest::new("file.write", args) };
    assert_eq!(f.gate.offer(AGENT, request, None).await.unwrap().unwrap().state, State::Staged);
}

fn grant_to_pay() -> Grant {
    let grant = json!({"id": "g", "agent": AGENT, "kind": "tool.pay", "when": "true",
        "granted_at": "2027-01-01T00:00:00Z"});
    serde_json::from_value(grant).unwrap()
}

#[tokio::test]
async fn after_a_new_key_a_grant_waits_for_the_rules_that_limited_it() {
    let mut f = under(&["{id: never, effect: deny, actions: [tool.pay]}"]).await;
    f.configure(|settings| settings.grants.push(grant_to_pay())).await;
    let earlier = f.gate.settings();
    f.signer.key = countersign_client::system::new_key();
    f.reopen().await.unwrap();
    f.gate.enrol(&f.signer).await.unwrap();
    f.configure(|settings| settings.agents = earlier.agents.clone()).await;
    f.configure(|settings| settings.grants = earlier.grants.clone()).await;
    for amount in 0..2 {
        let call = f.stage("tool.pay", json!({ "amount": amount })).await.unwrap();
        assert_eq!(call.state, State::Staged);
        f.reopen().await.unwrap();
    }
    adopt(&f, &[]).await;
    assert_eq!(f.stage("tool.pay", json!({})).await.unwrap().state, State::Approved);
}

#[tokio::test]
async fn a_grant_does_not_pass_to_a_new_agent_of_the_same_name() {
    let f = under(&[]).await;
    f.configure(|settings| settings.grants.push(grant_to_pay())).await;
    let call = f.stage("tool.pay", json!({})).await.unwrap();
    assert_eq!(why(&call), (State::Approved, Some("g"), Cause::Grant));

    f.configure(|settings| settings.agents[0] = AgentSettings::new(AGENT, "other")).await;
    assert_eq!(f.stage("tool.pay", json!({})).await.unwrap().state, State::Staged);
}

#[tokio::test]
async fn a_saved_policy_outlasts_a_restart_and_an_altered_one_allows_nothing() {
    let mut f = under(&[DRAFTS]).await;
    f.reopen().await.unwrap();
    assert_eq!(f.stage_write("site/drafts/a", "new").await.unwrap().state, State::Applied);

    f.tamper("UPDATE settings SET yaml = replace(yaml, '/drafts/', '/')").await;
    f.reopen().await.unwrap();
    assert_eq!(f.stage_write("site/drafts/b", "new").await.unwrap().state, State::Staged);
    assert_eq!(f.gate.policy().default_effect(), Effect::RequireApproval);
}

#[tokio::test]
async fn the_policy_file_counts_only_once_approved_even_under_a_policy_that_denies_all() {
    let f = under(&["{id: none, effect: deny}"]).await;
    let (saved, mut problem) =
        (f.read("home/policy.yaml"), f.gate.watch_settings_file(f.signer.clone()));
    f.put("home/policy.yaml", "version: 1\nid: x\nrules:\n  - id: a\n    efect: allow\n");
    let cause = problem.wait_for(Option::is_some).await.unwrap().clone().unwrap();
    assert!(cause.contains("policy.yaml") && cause.contains("line 5"), "{cause}");

    let edit = async |rules: &[&str]| {
        let mut changes = f.gate.changes(f.gate.head().seq);
        f.put("home/policy.yaml", policy(rules));
        changes.next().await.unwrap().remove(0).action
    };
    let offered = edit(&[ALLOW_ALL]).await;
    f.gate.decide(&offered.id, &f.mark(&offered, Decision::Discard)).await.unwrap();
    while f.read("home/policy.yaml") != saved {
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    let offered = edit(&[DRAFTS]).await;
    assert_eq!(f.stage_write("site/drafts/a", "new").await.unwrap().state, State::Refused);
    assert_eq!(f.approve(&offered).await.state, State::Applied);
    assert_eq!(f.stage_write("site/drafts/a", "new").await.unwrap().state, State::Applied);
}

#[tokio::test(flavor = "multi_thread")]
async fn twenty_passes_at_once_stay_under_a_cap() {
    let f = Fixture::new().await;
    let text = "extends: default
rules:
- {id: cap, effect: deny, actions: [command.run], when: \"recent('command.*', '1h') >= 5\"}
- {id: after, effect: deny, actions: [tool.b], when: \"recent('tool.a', '1h') >= 1\"}";
    f.gate.save_policy(&f.signer, text.into()).await.unwrap();
    let request = |kind: &str, args| StageRequest {
        runtime_decides: true,
        ..StageRequest::new(kind, Json::of(&args))
    };
    let offer =
        async |kind: &str, args| f.gate.offer(AGENT, request(kind, args), None).await.unwrap();
    let echo = |n: u32| json!({"script": format!("echo {n}"), "cwd": "/app"});
    f.gate.explain(AGENT, request("command.run", echo(0))).await.unwrap();
    let answers = join_all((0..20).map(|n| offer("command.run", echo(n)))).await;
    let stored: Vec<_> = answers.into_iter().flatten().collect();
    assert_eq!((stored.len(), count(&stored, State::Refused)), (15, 15));

    for (kind, passes) in [("tool.b", true), ("tool.a", true), ("tool.b", false)] {
        assert_eq!(offer(kind, json!({})).await.is_none(), passes, "{kind}");
    }
}
