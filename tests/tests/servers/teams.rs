//! Rules that ask for several operators, named ones or the passphrase.

use std::collections::HashMap;
use std::fs;
use std::time::Duration;

use countersign_client::operator::Operator;
use countersign_client::signer::Signer;
use countersign_client::{Result, system};
use countersign_core::api::StageRequest;
use countersign_core::mark::Decision;
use countersign_core::policy::Effect;
use countersign_core::{Action, Json, Reply, State};
use countersign_tests::serve::{AGENT, Sandbox, Serve};
use countersign_tests::{file_write, request, wait_for, wait_until};
use futures_util::StreamExt;
use futures_util::future::join_all;
use serde_json::{Value, json};

const TWO: &str = "- {id: two, effect: require_approval, approval: {quorum: 2}}";

/// A gate with the operators ada, bo and cy, besides ops.
struct Team {
    serve: Serve,
    members: HashMap<&'static str, Operator>,
}

impl Team {
    async fn under(rules: &str) -> Self {
        Self::with(rules, |_| {}).await
    }

    async fn with(rules: &str, change: impl FnOnce(&mut Value)) -> Self {
        let names = ["ada", "bo", "cy"];
        let signers = names.map(|name| Signer { name: name.into(), key: system::new_key() });
        let sandbox = Sandbox::default();
        fs::write(sandbox.path().join("policy.yaml"), format!("rules:\n{rules}")).unwrap();
        let serve = Serve::start_in(sandbox, &[], |settings| {
            settings["policy"] = json!("policy.yaml");
            let entry = |it: &Signer| json!({ "name": it.name, "public_key": it.key.public() });
            settings["operators"].as_array_mut().unwrap().extend(signers.iter().map(entry));
            change(settings);
        })
        .await;
        let mut members = HashMap::new();
        for (name, signer) in names.into_iter().zip(signers) {
            members.insert(name, Operator::connect(&serve.url, signer).await.unwrap());
        }
        Self { serve, members }
    }

    async fn offer(&self, name: &str, action: &Action) -> Result<Reply> {
        self.members[name].decide(&action.id, action.hash, Decision::Approve, None).await
    }

    async fn approve(&self, name: &str, action: &Action) -> State {
        self.offer(name, action).await.unwrap().action.state
    }

    /// Checks the refusal's code, and gives its message.
    async fn refused(&self, name: &str, action: &Action, code: &str) -> String {
        let error = self.offer(name, action).await.unwrap_err();
        assert_eq!(error.code(), code, "{error}");
        error.to_string()
    }

    async fn stands(&self, action: &Action) -> String {
        self.serve.latest(action).await.approvals.unwrap().in_words()
    }

    /// Returns once a rule named `id` is in force.
    async fn change_rules(&self, rules: &str, id: &str) {
        fs::write(self.serve.sandbox.path().join("policy.yaml"), format!("rules:\n{rules}"))
            .unwrap();
        wait_until("the new policy", async || {
            let explained = self.serve.agent.explain(&deploy()).await.unwrap();
            explained.considered.iter().any(|rule| rule.rule == id)
        })
        .await;
    }

    async fn revoke(&self, name: &str) {
        let path = self.serve.sandbox.settings();
        let mut settings: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        settings["operators"].as_array_mut().unwrap().retain(|operator| operator["name"] != name);
        fs::write(path, settings.to_string()).unwrap();
        let is_out = async || self.members[name].health().await.is_err();
        wait_until("the operator to be revoked", is_out).await;
    }
}

/// An action that its agent performs.
fn deploy() -> StageRequest {
    request("tool.deploy", json!({ "site": "shop" }))
}

#[tokio::test]
async fn the_approval_that_completes_a_quorum_applies_and_each_is_in_the_log() {
    let mut team = Team::under(TWO).await;
    let action = team.serve.stage_write("a", "new").await;
    assert_eq!(team.stands(&action).await, "needs 2 operators");
    let staged_at = team.serve.audit().await.last().unwrap().seq;
    let mut events = team.serve.operator.events(staged_at).await.unwrap();

    let short = team.offer("ada", &action).await.unwrap();
    assert_eq!((short.action.state, &short.action.decided_by), (State::Staged, &None));
    assert!(events.next().await.unwrap().unwrap().action.approvals.unwrap().is_from("ada"));
    let heard = team.serve.agent.get(&action.id, Duration::from_secs(1)).await.unwrap();
    assert_eq!((heard.exit_code(), heard.reason.as_deref()), (3, Some("approval")));
    assert!(heard.message.contains("approved by ada; still needs 1 operator"), "{}", heard.message);
    team.refused("ada", &action, "already_approved").await;
    assert_eq!(team.serve.read("a"), None);

    team.serve.restart().await;
    assert_eq!(team.serve.approve(&action).await.action.state, State::Applied);
    assert_eq!(team.serve.read("a").unwrap(), "new");
    assert_eq!(team.stands(&action).await, "approved by ada, ops");
    let marks = team.serve.audit().await.into_iter().filter(|entry| entry.record.mark.is_some());
    let marks: Vec<_> =
        marks.map(|it| format!("{} {}", it.record.actor, it.record.event)).collect();
    assert_eq!(marks, ["operator:ada endorse", "operator:ops approve"]);
}

#[tokio::test]
async fn approvals_that_arrive_together_apply_once() {
    let team = Team::under(TWO).await;
    for round in 0..15 {
        let action = team.serve.stage_write(&format!("{round}"), "new").await;
        let offers = ["ada", "ada", "bo", "cy", "bo"].map(|name| team.offer(name, &action));
        let taken = join_all(offers).await.into_iter().filter_map(Result::ok);
        let mut states: Vec<_> = taken.map(|reply| reply.action.state.to_string()).collect();
        states.sort();
        assert_eq!(states, ["applied", "staged"]);
        let given = team.serve.latest(&action).await.approvals.unwrap().given;
        assert!(matches!(&given[..], [one, other] if one.operator != other.operator), "{given:?}");
    }
    let audit = team.serve.audit().await;
    assert_eq!(audit.iter().filter(|entry| entry.record.event == "finish").count(), 15);
}

#[tokio::test]
async fn a_tally_altered_in_the_database_approves_nothing() {
    let team = Team::under(TWO).await;
    let action = team.serve.stage_write("a", "new").await;
    team.approve("ada", &action).await;
    team.serve
        .alter_database("UPDATE actions SET approvals = replace(approvals, 'ada', 'bo')")
        .await;
    assert_eq!(team.approve("cy", &action).await, State::Staged);
    team.serve.alter_database("UPDATE actions SET approvals = NULL").await;
    assert_eq!(team.approve("bo", &action).await, State::Staged);
    assert_eq!(team.serve.read("a"), None);
}

#[tokio::test]
async fn an_approval_by_someone_since_revoked_no_longer_counts() {
    let team = Team::under(TWO).await;
    let action = team.serve.stage_write("a", "new").await;
    let released = team.serve.agent.stage(&deploy()).await.unwrap().action;
    team.approve("ada", &action).await;
    team.approve("ada", &released).await;
    assert_eq!(team.approve("bo", &released).await, State::Approved);

    team.revoke("ada").await;
    wait_until("a recount", async || team.stands(&action).await == "needs 2 operators").await;
    assert_eq!(team.approve("bo", &action).await, State::Staged);
    assert_eq!(team.approve("cy", &action).await, State::Applied);
    let refusal = team.serve.agent.redeem(&released.id, released.hash).await.unwrap_err();
    assert!(refusal.to_string().contains("no longer enough"), "{refusal}");
}

#[tokio::test]
async fn one_key_under_a_second_name_does_not_count_twice() {
    let team = Team::under(TWO).await;
    let action = team.serve.stage_write("a", "new").await;
    team.serve.approve(&action).await;
    let settings = fs::read_to_string(team.serve.sandbox.settings()).unwrap();
    fs::write(team.serve.sandbox.settings(), settings.replace(r#""ops""#, r#""other""#)).unwrap();
    let renamed = Signer { name: "other".into(), ..team.serve.signer.clone() };
    let renamed = Operator::connect(&team.serve.url, renamed).await.unwrap();
    wait_until("the new name", async || renamed.health().await.is_ok()).await;

    let reply = renamed.decide(&action.id, action.hash, Decision::Approve, None).await.unwrap();
    assert_eq!(reply.action.state, State::Staged);
    assert_eq!(team.stands(&action).await, "approved by other; still needs 1 operator");
}

#[tokio::test]
async fn one_discard_ends_it() {
    let team = Team::under(TWO).await;
    let action = team.serve.stage_write("a", "new").await;
    team.approve("ada", &action).await;
    assert_eq!(team.serve.discard(&action, "No").await.action.state, State::Discarded);
    team.refused("bo", &action, "already_decided").await;
    assert_eq!(team.serve.read("a"), None);
}

#[tokio::test]
async fn an_edit_a_refresh_and_an_undo_start_again_under_the_same_requirement() {
    let rule = "- {id: a, effect: require_approval, when: file.name == 'a', approval: {quorum: 2}}";
    let team = Team::under(rule).await;
    let action = team.serve.stage_write("a", "new").await;
    team.approve("ada", &action).await;

    let elsewhere = Json::of(&json!({ "path": "b", "content": "new" }));
    let edit = team.members["bo"].edit(&action.id, action.hash, elsewhere).await.unwrap().action;
    assert_eq!(team.stands(&edit).await, "needs 2 operators");
    assert_eq!(team.approve("bo", &edit).await, State::Staged);
    team.serve.write("b", "moved");
    assert_eq!(team.approve("ada", &edit).await, State::Stale);

    let fresh = team.serve.operator.refresh(&edit.id).await.unwrap().action;
    assert_eq!(team.approve("bo", &fresh).await, State::Staged);
    assert_eq!(team.approve("ada", &fresh).await, State::Applied);

    let undo = team.serve.operator.undo(&fresh.id).await.unwrap().action;
    assert_eq!(team.approve("bo", &undo).await, State::Staged);
    assert_eq!(team.approve("cy", &undo).await, State::Applied);
    assert_eq!(team.serve.read("b").unwrap(), "moved");
}

#[tokio::test]
async fn an_undo_that_deletes_needs_what_a_delete_needs() {
    let rule =
        "- {id: gone, effect: require_approval, actions: [file.delete], approval: {quorum: 2}}";
    let team = Team::under(rule).await;
    let made = team.serve.stage_write("a", "first").await;
    assert_eq!(team.approve("ada", &made).await, State::Applied);

    let rewritten = team.serve.stage_write("a", "second").await;
    assert_eq!(team.approve("ada", &rewritten).await, State::Applied);
    let write = team.serve.operator.undo(&rewritten.id).await.unwrap().action;
    assert_eq!(team.approve("ada", &write).await, State::Applied);

    let delete = team.serve.operator.undo(&made.id).await.unwrap().action;
    assert_eq!(team.approve("ada", &delete).await, State::Staged);
    assert_eq!(team.approve("bo", &delete).await, State::Applied);
}

#[tokio::test]
async fn an_approval_is_refused_at_redemption_once_its_approver_is_revoked() {
    let team = Team::under("- {id: ask, effect: require_approval}").await;
    let action = team.serve.agent.offer(&deploy(), None).await.unwrap().unwrap().action;
    assert_eq!(team.approve("ada", &action).await, State::Approved);
    team.revoke("ada").await;

    team.serve.agent.redeem(&action.id, action.hash).await.unwrap_err();
    let refused = team.serve.latest(&action).await;
    assert_eq!(refused.state, State::Refused);
    assert_eq!(refused.reason.unwrap(), "its approver was revoked");
}

#[tokio::test]
async fn every_matching_rule_must_be_met() {
    let named = "- {id: one, effect: require_approval, priority: 9, \
                 approval: {quorum: 1, operators: [cy, dee]}}";
    let team = Team::under(&format!("{TWO}\n{named}")).await;
    let action = team.serve.stage_write("a", "new").await;
    assert_eq!(team.approve("ada", &action).await, State::Staged);
    assert_eq!(team.approve("bo", &action).await, State::Staged);
    let needless = team.serve.operator.offer(&action.id, team.serve.approval(&action)).await;
    assert!(needless.unwrap_err().to_string().contains("still needs 1 of cy, dee"));
    assert_eq!(team.approve("cy", &action).await, State::Applied);
}

#[tokio::test]
async fn named_operators_must_all_approve_unless_a_quorum_is_given() {
    let rule = "- {id: both, effect: require_approval, approval: {operators: [ada, bo]}}";
    let team = Team::under(rule).await;
    let action = team.serve.agent.stage(&deploy()).await.unwrap().action;
    assert!(team.refused("cy", &action, "denied").await.contains("needs ada and bo"));
    assert_eq!(team.approve("bo", &action).await, State::Staged);
    assert!(team.serve.agent.redeem(&action.id, action.hash).await.is_err());
    assert_eq!(team.approve("ada", &action).await, State::Approved);
    let redeemed = team.serve.agent.redeem(&action.id, action.hash).await.unwrap();
    assert_eq!(redeemed.action.state, State::Released);
}

#[tokio::test]
async fn a_later_policy_can_raise_the_requirement_but_not_lower_it() {
    let team = Team::under("- {id: ask, effect: require_approval}").await;
    let action = team.serve.stage_write("a", "new").await;
    let approved = team.serve.agent.stage(&deploy()).await.unwrap().action;
    assert!(action.approvals.is_none());
    assert_eq!(team.approve("ada", &approved).await, State::Approved);

    team.change_rules("- {id: three, effect: require_approval, approval: {quorum: 3}}", "three")
        .await;
    assert_eq!(team.approve("ada", &action).await, State::Staged);
    assert!(team.serve.agent.redeem(&approved.id, approved.hash).await.is_err());
    assert_eq!(team.serve.latest(&approved).await.state, State::Refused);

    team.change_rules("- {id: any, effect: allow}", "any").await;
    assert_eq!(team.approve("bo", &action).await, State::Staged);
    assert_eq!(team.approve("cy", &action).await, State::Applied);
}

#[tokio::test]
async fn no_allow_rule_pass_grant_or_throw_undercuts_a_quorum() {
    let rules = "\
- {id: two, effect: require_approval, when: args.site == 'shop', approval: {quorum: 2}}
- {id: allow, effect: allow, priority: 99, actions: [tool.deploy]}
- {id: pass, effect: pass, priority: 99, actions: [tool.build]}
on_error: require_approval";
    let grant = json!({
        "id": "g", "agent": AGENT, "kind": "tool.ship", "when": "true", "instead_of": ["two"],
        "granted_at": "2020-01-01T00:00:00Z", "about": "ship",
    });
    let team = Team::with(rules, |settings| settings["grants"] = json!([grant])).await;
    for (kind, otherwise) in
        [("tool.deploy", Effect::Allow), ("tool.build", Effect::Pass), ("tool.ship", Effect::Allow)]
    {
        let with = |args| StageRequest { runtime_decides: true, ..request(kind, args) };
        let other = team.serve.agent.explain(&with(json!({ "site": "blog" }))).await.unwrap();
        assert_eq!(other.effect, otherwise, "{kind}");
        for args in [json!({ "site": "shop" }), json!({})] {
            let reply = team.serve.agent.offer(&with(args), None).await.unwrap().unwrap();
            assert_eq!(team.approve("ada", &reply.action).await, State::Staged, "{kind}");
        }
    }
}

#[tokio::test]
async fn a_quorum_that_cannot_be_met_says_why() {
    let rules = "\
- {id: many, effect: require_approval, when: file.name == 'a', approval: {quorum: 5}}
- {id: typo, effect: require_approval, when: file.name == 'b', approval: {operators: [ada, bob]}}
- {id: cy, effect: require_approval, when: file.name == 'c', approval: {operators: cy}}";
    let team = Team::under(rules).await;
    for (path, why) in
        [("a", "5 different operators, and this gate has only 4"), ("b", "named bob")]
    {
        let reply = team.serve.agent.stage(&file_write(path, "")).await.unwrap();
        assert!(reply.message.contains(why), "{}", reply.message);
        assert!(team.refused("ada", &reply.action, "denied").await.contains(why));
    }
    let action = team.serve.stage_write("c", "").await;
    team.revoke("cy").await;
    let obstacle = async || team.serve.latest(&action).await.approvals?.obstacle;
    assert!(wait_for("the obstacle", obstacle).await.contains("named cy"));
}

#[tokio::test]
async fn a_passphrase_rule_takes_only_a_mark_that_was_made_with_it() {
    let team = Team::under(TWO).await;
    let action = team.serve.stage_write("a", "new").await;
    team.approve("ada", &action).await;
    let rule = "- {id: sure, effect: require_approval, approval: {passphrase: true}}";
    team.change_rules(rule, "sure").await;

    team.refused("bo", &action, "passphrase_needed").await;
    assert!(team.serve.latest(&action).await.needs_passphrase());
    for (name, state) in [("bo", State::Staged), ("ada", State::Applied)] {
        let sure = team.members[name].passphrase_typed();
        let reply = sure.decide(&action.id, action.hash, Decision::Approve, None).await.unwrap();
        assert_eq!(reply.action.state, state);
    }
}
