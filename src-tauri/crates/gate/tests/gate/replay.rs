//! Backtests, grants, suggestions and figures, over a history that a real gate made.

use std::sync::Arc;

use countersign_core::api::StageRequest;
use countersign_core::mark::Decision;
use countersign_core::policy::replay::{Backtest, Shift, Span, Tally};
use countersign_core::policy::{Cause, Grant};
use countersign_core::{Action, Json, Performer, State};
use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::fixture::{AGENT, Fixture};

const ALLOW_ALL: &str = "{id: all, effect: allow}";

/// It asks about whatever no rule matches.
fn policy(rules: &[&str]) -> String {
    format!("version: 1\nid: test\nrules: [{}]\n", rules.join(", "))
}

fn shifts(backtest: &Backtest) -> Vec<(Shift, Vec<&str>)> {
    let groups = backtest.groups.iter();
    groups.map(|it| (it.shift, it.examples.iter().map(|it| it.id.as_str()).collect())).collect()
}

impl Fixture {
    async fn ruled_by(rules: &[&str]) -> Self {
        let f = Self::new().await;
        f.rule_by(rules).await;
        f
    }

    async fn rule_by(&self, rules: &[&str]) {
        self.gate.save_policy(&self.signer, policy(rules)).await.unwrap();
    }

    async fn try_rules(&self, rules: &[&str]) -> Backtest {
        self.gate.backtest(Arc::new(self.gate.load_policy(&policy(rules)).unwrap())).await.unwrap()
    }

    async fn try_grant(&self, grant: Grant) -> Backtest {
        let mut grants = self.gate.settings().grants.clone();
        grants.push(grant);
        self.gate
            .backtest(Arc::new(self.gate.policy().with_grants(&grants).unwrap()))
            .await
            .unwrap()
    }

    async fn ask_in(&self, session: &str, kind: &str, args: Value) -> Action {
        let request = StageRequest {
            session: Some(session.into()),
            performer: Some(Performer::Agent),
            ..StageRequest::new(kind, Json::of(&args))
        };
        self.gate.stage(AGENT, request, None).await.unwrap()
    }

    async fn ask_to_run(&self, script: &str) -> Action {
        self.ask_in("one", "command.run", json!({"script": script, "cwd": self.at("site")})).await
    }

    async fn turn_down(&self, action: &Action) {
        self.gate.decide(&action.id, &self.mark(action, Decision::Discard)).await.unwrap();
    }
}

#[tokio::test]
async fn a_backtest_sorts_what_a_draft_changes_by_what_really_happened() {
    let listing = "{id: listing, effect: allow, when: \"command.program == 'ls'\"}";
    let disks = "{id: disks, effect: deny, when: \"command.program == 'mkfs'\"}";
    let f = Fixture::ruled_by(&[listing, disks]).await;
    let [allowed, refused, approved, discarded, withdrawn] =
        ["ls", "mkfs x", "make", "make clean", "make all"];
    let (allowed, refused) = (f.ask_to_run(allowed).await, f.ask_to_run(refused).await);
    let approved = f.approve(&f.ask_to_run(approved).await).await;
    let (discarded, withdrawn) = (f.ask_to_run(discarded).await, f.ask_to_run(withdrawn).await);
    f.turn_down(&discarded).await;
    f.gate.withdraw(AGENT, &withdrawn.id).await.unwrap();
    let [allowed, refused, approved, discarded, withdrawn] =
        [&allowed, &refused, &approved, &discarded, &withdrawn].map(|action| action.id.as_str());

    let backtest = f.try_rules(&[ALLOW_ALL]).await;
    assert_eq!((backtest.replayed, backtest.purged), (5, 0));
    assert_eq!(
        shifts(&backtest),
        [
            (Shift::AllowsDiscarded, vec![discarded]),
            (Shift::AllowsRefused, vec![refused]),
            (Shift::AllowsUndecided, vec![withdrawn]),
            (Shift::SparesApproval, vec![approved]),
        ]
    );
    let example = &backtest.groups[0].examples[0];
    assert_eq!((&*example.headline.subject, example.rule.as_deref()), ("make clean", Some("all")));
    assert_eq!(
        shifts(&f.try_rules(&[]).await),
        [(Shift::NowAsks, vec![allowed]), (Shift::AsksRefused, vec![refused])]
    );
    assert_eq!(
        shifts(&f.try_rules(&["{id: none, effect: deny}"]).await),
        [(Shift::NowRefuses, vec![withdrawn, discarded, approved, allowed])]
    );
    assert_eq!(f.try_rules(&[listing, disks]).await.groups, []);

    // Going back to the rules under which it all happened changes nothing.
    f.rule_by(&[ALLOW_ALL]).await;
    assert_eq!(f.try_rules(&[listing, disks]).await.groups, []);
}

#[tokio::test]
async fn an_edit_and_an_undo_count_as_discards_and_restraints_hold() {
    let f = Fixture::ruled_by(&[]).await;
    let edited = f.stage_write("site/a", "wrong").await.unwrap();
    let args = Json::of(&json!({"path": f.at("site/a"), "content": "right"}));
    f.approve(&f.gate.edit(&edited.id, edited.hash, args, "ops").await.unwrap()).await;
    let undone = f.approve(&f.stage_write("site/b", "b").await.unwrap()).await;
    f.approve(&f.gate.undo(&undone.id, "ops").await.unwrap()).await;
    let refreshed = f.stage_write("site/c", "c").await.unwrap();
    f.put("site/c", "moved");
    f.turn_down(&f.gate.refresh(&refreshed.id, "ops").await.unwrap()).await;
    // Already handled, so it would be asked about under any rule.
    f.turn_down(&f.stage_write("site/b", "b").await.unwrap()).await;

    assert_eq!(
        shifts(&f.try_rules(&[ALLOW_ALL]).await),
        [(Shift::AllowsDiscarded, vec![&*refreshed.id, &*undone.id, &*edited.id])]
    );
}

#[tokio::test]
async fn a_pass_spares_only_what_a_runtime_could_decide() {
    let f = Fixture::ruled_by(&[]).await;
    let command = f.approve(&f.ask_to_run("make").await).await;
    f.approve(&f.stage_write("site/a", "a").await.unwrap()).await;
    let backtest = f.try_rules(&["{id: all, effect: pass}"]).await;
    assert_eq!(shifts(&backtest), [(Shift::SparesApproval, vec![&*command.id])]);
}

#[tokio::test]
async fn a_cap_counts_what_the_draft_would_have_let_through() {
    let f = Fixture::ruled_by(&[]).await;
    let mut calls = Vec::new();
    for number in 0..3 {
        calls.push(f.ask_in("one", "tool.fetch", json!({"number": number})).await);
        f.turn_down(&calls[number]).await;
    }
    let later = f.approve(&f.ask_to_run("make").await).await;

    let cap = "{id: cap, effect: deny, priority: 1, when: \"recent('tool.*', '1h') >= 2\"}";
    let tools = "{id: tools, effect: allow, actions: ['tool.*']}";
    f.rule_by(&[cap]).await;
    assert_eq!(
        shifts(&f.try_rules(&[cap, tools]).await),
        [
            (Shift::AllowsDiscarded, vec![&*calls[1].id, &*calls[0].id]),
            (Shift::NowRefuses, vec![&*later.id, &*calls[2].id]),
        ]
    );

    // Two hours earlier, the first call no longer counts.
    f.tamper("UPDATE actions SET created_at = created_at - 7200000 WHERE seq = (SELECT min(seq) FROM actions)").await;
    let backtest = f.try_rules(&[cap, tools]).await;
    let counts: Vec<_> = backtest.groups.iter().map(|it| (it.shift, it.count)).collect();
    assert_eq!(counts, [(Shift::AllowsDiscarded, 3), (Shift::NowRefuses, 1)]);
}

#[tokio::test]
async fn equal_actions_are_each_judged_in_their_own_session() {
    let f = Fixture::ruled_by(&[]).await;
    f.ask_in("day", "tool.x", json!({})).await;
    let nightly = f.ask_in("night", "tool.x", json!({})).await;
    let backtest = f.try_rules(&["{id: n, effect: allow, when: \"session == 'night'\"}"]).await;
    assert_eq!(shifts(&backtest), [(Shift::AllowsUndecided, vec![&*nightly.id])]);
}

#[tokio::test]
async fn equal_actions_are_each_judged_at_their_own_time() {
    let f = Fixture::ruled_by(&[]).await;
    let (first, _second) = (f.ask_to_run("make").await, f.ask_to_run("make").await);
    // Noon on the first two days of 1970, a Thursday and a Friday.
    f.tamper("UPDATE actions SET created_at = CASE seq WHEN (SELECT min(seq) FROM actions) THEN 43200000 ELSE 129600000 END").await;
    let draft = policy(&["{id: thursdays, effect: allow, when: 'now.weekday == 4'}"]);
    let draft = f.gate.load_policy(&(draft + "timezone: UTC\n")).unwrap();
    let backtest = f.gate.backtest(Arc::new(draft)).await.unwrap();
    assert_eq!(shifts(&backtest), [(Shift::AllowsUndecided, vec![&*first.id])]);
}

#[tokio::test]
async fn lines_are_counted_against_what_the_file_held_then() {
    let f = Fixture::ruled_by(&[]).await;
    f.put("site/a", "1\n2\n3\n");
    let small = f.approve(&f.stage_write("site/a", "1\n2\n").await.unwrap()).await;
    f.approve(&f.stage_write("site/a", "").await.unwrap()).await;
    let rule = "{id: small, effect: allow, actions: [file.write], when: 'facts.lines_removed < 2'}";
    assert_eq!(shifts(&f.try_rules(&[rule]).await), [(Shift::SparesApproval, vec![&*small.id])]);
}

#[tokio::test]
async fn every_page_is_read_and_what_cannot_be_is_counted() {
    let f = Fixture::ruled_by(&[]).await;
    let large = "x".repeat(3 << 20);
    let mut calls = Vec::new();
    for round in 0..11 {
        let call = |number| {
            let text = if number == 50 && round < 2 { &*large } else { "" };
            f.ask_in("one", "tool.fetch", json!({"round": round, "text": text}))
        };
        calls = join_all((0..100).map(call)).await;
        join_all(calls.iter().map(|call| f.gate.withdraw(AGENT, &call.id))).await;
    }
    f.tamper(
        "UPDATE payloads SET canonical = '{' WHERE action = (SELECT max(seq) FROM actions);
         DELETE FROM payloads WHERE action = (SELECT min(seq) FROM actions);
         UPDATE actions SET purged = true WHERE seq = (SELECT min(seq) FROM actions);
         UPDATE actions SET hash = '0000000000000000000000000000000000000000000000000000000000000000'
             WHERE seq = (SELECT max(seq) FROM actions)",
    )
    .await;
    let backtest = f.try_rules(&[ALLOW_ALL]).await;
    assert_eq!((backtest.replayed, backtest.purged), (1098, 2));
    let group = &backtest.groups[0];
    assert_eq!((group.count, group.examples.len()), (1098, 20));
    assert!(group.examples.iter().all(|example| calls.iter().any(|call| call.id == example.id)));
}

#[tokio::test]
async fn a_grant_lets_the_same_thing_through_and_nothing_beside_it() {
    let f = Fixture::ruled_by(&["{id: everything, effect: require_approval}"]).await;
    let run = |script| json!({"script": script, "cwd": f.at("site")});
    let write = |name: &str, content| json!({"path": f.at("site").join(name), "content": content});
    let mail = |cc, text| json!({"to": "A <a@a.test>", "cc": cc, "subject": "", "text": text});
    let (nobody, stranger) = (json!([]), json!("b@a.test"));
    let call = |path, body| json!({"endpoint": "e", "method": "post", "path": path, "body": body});
    for (kind, first, same, other) in [
        ("command.run", run("cd a; make"), run("cd a; make"), run("make")),
        ("file.write", write("a", "1"), write("./a", "2"), write("ab", "1")),
        ("email.send", mail(&nobody, "1"), mail(&nobody, "2"), mail(&stranger, "1")),
        ("http.request", call("/a", 1), call("/a", 2), call("/a/b", 1)),
        ("tool.x", json!({"a": 1, "b": 2}), json!({"b": 2, "a": 1}), json!({"a": 1})),
    ] {
        let asked = f.ask_in("one", kind, first).await;
        let grant = f.gate.propose_grant(&asked.id, Span::Session).await.unwrap();
        assert_eq!(grant.instead_of, ["everything"]);
        f.configure(|settings| settings.grants.push(grant.clone())).await;

        assert_eq!(f.ask_in("two", kind, same.clone()).await.state, State::Staged, "{kind}");
        assert_eq!(f.ask_in("one", kind, other).await.state, State::Staged, "{kind}");
        let ruling = f.ask_in("one", kind, same).await.ruling.unwrap();
        assert_eq!((ruling.cause, ruling.rule), (Cause::Grant, Some(grant.id)), "{kind}");
    }
}

#[tokio::test]
async fn a_passing_grant_is_tried_on_all_the_past_and_hides_nothing_later() {
    let f = Fixture::ruled_by(&[]).await;
    let discarded = f.ask_in("old", "tool.x", json!({})).await;
    f.turn_down(&discarded).await;
    let asked = f.ask_in("new", "tool.x", json!({})).await;
    let expected = [
        (Shift::AllowsDiscarded, vec![&*discarded.id]),
        (Shift::AllowsUndecided, vec![&*asked.id]),
    ];
    for span in [Span::Session, Span::Hour] {
        let grant = f.gate.propose_grant(&asked.id, span).await.unwrap();
        assert_eq!(grant.until.is_some(), span == Span::Hour);
        assert_eq!(shifts(&f.try_grant(grant.clone()).await), expected);
        f.configure(|settings| settings.grants = vec![grant]).await;
        assert_eq!(shifts(&f.try_rules(&[ALLOW_ALL]).await), expected);
        f.configure(|settings| settings.grants.clear()).await;
    }
}

#[tokio::test]
async fn where_there_can_be_no_grant_the_error_says_why() {
    let f = Fixture::ruled_by(&["{id: no, effect: deny, actions: [tool.x], reason: Never.}"]).await;
    let sessionless = f.stage_write("site/a", "a").await.unwrap();
    f.approve(&sessionless).await;
    for (action, why) in [
        (f.ask_to_run("rm -r $DIR").await, "could do something else"),
        (f.ask_to_run("echo 'open").await, "could not be understood"),
        (f.ask_in("one", "tool.x", json!({})).await, "Never."),
        (f.gate.undo(&sessionless.id, "ops").await.unwrap(), "always asked about"),
        (sessionless, "named no session"),
    ] {
        let error = f.gate.propose_grant(&action.id, Span::Session).await.unwrap_err();
        assert!(error.to_string().contains(why), "{error}");
    }
}

#[tokio::test]
async fn what_is_approved_five_times_and_never_discarded_is_suggested() {
    let f = Fixture::ruled_by(&[]).await;
    f.turn_down(&f.ask_to_run("make deploy").await).await;
    let mut latest = String::new();
    for (script, times) in [("make deploy", 6), ("make lint", 4), ("rm $X", 5), ("make test", 5)] {
        for _ in 0..times {
            latest = f.approve(&f.ask_to_run(script).await).await.id;
        }
    }
    let suggestions = f.gate.suggestions().await.unwrap();
    let found: Vec<_> = suggestions.iter().map(|it| (&it.action, it.approvals)).collect();
    assert_eq!(found, [(&latest, 5)]);

    let grant = f.gate.propose_grant(&latest, Span::Always).await.unwrap();
    f.configure(|settings| settings.grants.push(grant)).await;
    assert_eq!(f.gate.suggestions().await.unwrap(), []);
    f.configure(|settings| settings.grants.clear()).await;
    f.tamper("UPDATE actions SET created_at = created_at - 2678400000").await;
    assert_eq!(f.gate.suggestions().await.unwrap(), []);
}

#[tokio::test]
async fn the_figures_count_questions_and_the_time_to_answer_them() {
    let f = Fixture::ruled_by(&[
        "{id: yes-rule, effect: allow, actions: [tool.a]}",
        "{id: no-rule, effect: deny, actions: [tool.b]}",
        "{id: asks, effect: require_approval, actions: [tool.c]}",
    ])
    .await;
    for (kind, is_answered) in
        [("a", false), ("b", false), ("c", true), ("c", true), ("c", true), ("d", false)]
    {
        let action = f.ask_in("one", &format!("tool.{kind}"), json!({})).await;
        if is_answered {
            f.approve(&action).await;
        }
    }
    // Answered after 1, 2 and 3 seconds.
    f.tamper(
        "UPDATE actions SET marked_at = created_at + 1000 * (SELECT count(*) FROM actions AS earlier
            WHERE kind = 'tool.c' AND seq <= actions.seq) WHERE kind = 'tool.c'",
    )
    .await;

    let overview = f.gate.overview(7).await.unwrap();
    let totals = overview.days.iter().fold([0; 3], |[asked, allowed, refused], day| {
        [asked + day.asked, allowed + day.allowed, refused + day.refused]
    });
    assert_eq!((overview.days.len(), totals), (7, [4, 1, 1]));
    assert_eq!((overview.days[0].asked, overview.days[0].median_seconds), (0, None));
    assert_eq!((overview.median_seconds, overview.p90_seconds), (Some(2.0), Some(3.0)));
    assert_eq!(overview.agents, [Tally { name: AGENT.into(), count: 4 }]);
    assert_eq!(overview.rules, [Tally { name: "asks".into(), count: 3 }]);
    let fired = f.gate.rule_counts().await.unwrap();
    let fired: Vec<_> = fired.iter().map(|it| (&*it.rule, it.count)).collect();
    assert_eq!(fired, [("asks", 3), ("no-rule", 1), ("yes-rule", 1)]);
    assert_eq!(f.gate.overview(0).await.unwrap_err().code(), "bad_request");
}

#[tokio::test]
async fn an_empty_history_has_nothing_to_say_on_any_thread() {
    let f = Fixture::new().await;
    let gate = f.gate.clone();
    let ask = tokio::spawn(async move {
        let draft = gate.load_policy(&policy(&[ALLOW_ALL])).unwrap();
        assert_eq!(gate.backtest(Arc::new(draft)).await.unwrap(), Backtest::default());
        assert_eq!(gate.suggestions().await.unwrap(), []);
        assert_eq!(gate.rule_counts().await.unwrap(), []);
        assert_eq!(gate.overview(1).await.unwrap().median_seconds, None);
        assert_eq!(gate.propose_grant("none", Span::Hour).await.unwrap_err().code(), "not_found");
    });
    ask.await.unwrap();
}
