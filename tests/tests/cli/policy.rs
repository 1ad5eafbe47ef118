//! `policy lint`, `policy evaluate` and `policy show`, with no gate.

use std::fs;

use countersign_tests::command::{Ended, run, run_with_input};
use countersign_tests::serve::Sandbox;
use serde_json::{Value, json};

const POLICY: &str = r#"version: 1
id: office
timezone: Europe/Berlin
default_effect: pass
vars: {daily_cap: 250}
rules:
  - id: drafts
    effect: allow
    actions: ["file.*"]
    when: "file.path.startsWith('/site/drafts/')"
  - id: daily-cap
    effect: deny
    actions: ["*.checkout"]
    when: "spend.today_with_cart > vars.daily_cap"
    reason: "This takes today to {{ spend.today_with_cart }}; the cap is {{ vars.daily_cap }}."
  - id: night-mail
    effect: require_approval
    actions: [email.send]
    when: "now.hour < 6 && facts.recipients.exists(to, !to.endsWith('@example.com'))"
    approval: {ttl: 15m}
  - id: removals
    effect: deny
    actions: [command.run]
    when: "commands.exists(c, c[0] == 'rm') || recent('command.*', '1h') >= 5"
"#;

async fn policy(text: &str, args: &[&str], input: &str) -> Ended {
    let sandbox = Sandbox::default();
    fs::write(sandbox.path().join("policy.yaml"), text).unwrap();
    let command = sandbox.command(&[&["policy"], args].concat());
    if input.is_empty() { run(command).await } else { run_with_input(command, input).await }
}

async fn evaluate(action: Value) -> Ended {
    let args = ["evaluate", "policy.yaml", "--action", "-", "--json"];
    policy(POLICY, &args, &action.to_string()).await
}

#[tokio::test]
async fn lint_accepts_a_file_from_any_editor_and_places_each_mistake() {
    let lint = async |text: &str| policy(text, &["lint", "policy.yaml"], "").await;
    lint(POLICY).await.with_code(0).printing("4 of its own");
    let windows = format!("\u{feff}{}", POLICY.replace('\n', "\r\n"));
    lint(&windows).await.with_code(0).printing("4 of its own");

    lint(&windows.replace("\"spend.today_with_cart >", "\"spent.today >").replace("15m", "soon"))
        .await
        .with_code(1)
        .saying("line 14: unknown name `spent.today`; the nearest is `spend.today`")
        .saying("line 20: `soon` is not a duration");
    lint(&POLICY.replace("    effect: allow", "\teffect: allow"))
        .await
        .with_code(1)
        .saying("line 8");
    policy("", &["lint", "gone.yaml"], "")
        .await
        .with_code(1)
        .saying("cannot read the policy gone.yaml");
}

#[tokio::test]
async fn evaluate_prints_the_ruling_and_what_each_rule_read() {
    let cart = json!({"total": "130.10", "currency": "EUR"});
    let order = json!({"kind": "shop.checkout", "args": {}, "facts": {"cart": cart}, "spend": {"today": 120}});
    let values = json!({"spend.today_with_cart": "250.10", "vars.daily_cap": "250"});
    let expected = json!({
        "effect": "deny",
        "rule": "daily-cap",
        "cause": "rule",
        "reason": "This takes today to 250.10; the cap is 250.",
        "considered": [{"rule": "daily-cap", "effect": "deny", "matched": true, "values": values}],
    });
    assert_eq!(evaluate(order.clone()).await.with_code(0).json(), expected);
    policy(POLICY, &["evaluate", "policy.yaml", "--action", "-"], &order.to_string())
        .await
        .with_code(0)
        .printing("effect  deny\nrule    daily-cap")
        .printing("spend.today_with_cart = 250.10");
}

#[tokio::test]
async fn evaluate_reads_an_action_as_a_gate_would() {
    let mail = json!({"to": "Out <OUT@other.test>", "subject": "", "text": ""});
    let diff = "--- a/drafts/a\n+++ b/drafts/a\n@@ -1 +1 @@\n-a\n+b\n";
    let ls = json!({"script": "ls"});
    for (kind, args, more, effect) in [
        ("file.write", json!({"path": "/site/x/../drafts/a", "content": ""}), json!({}), "allow"),
        ("file.write", json!({"path": "/site/drafts/../.env"}), json!({}), "pass"),
        ("file.patch", json!({"root": "/site", "patch": diff}), json!({}), "allow"),
        ("email.send", mail.clone(), json!({"now": "2026-07-01T03:59:00Z"}), "require_approval"),
        ("email.send", mail, json!({"now": "2026-07-01T04:00:00Z"}), "pass"),
        ("command.run", json!({"argv": ["sh", "-c", "ls && rm x"]}), json!({}), "deny"),
        ("command.run", ls.clone(), json!({"recent": {"command.*": 5}}), "deny"),
        ("command.run", ls.clone(), json!({"recent": 4}), "pass"),
        ("command.run", ls, json!({"runtime_decides": false}), "require_approval"),
    ] {
        let mut action = more;
        (action["kind"], action["args"]) = (json!(kind), args);
        assert_eq!(
            evaluate(action.clone()).await.with_code(0).json()["effect"],
            effect,
            "{action}"
        );
    }
    assert_eq!(evaluate(json!({"kind": "tool.a"})).await.json().get("rule"), Some(&Value::Null));
}

#[tokio::test]
async fn evaluate_names_what_is_wrong_with_an_action() {
    for (action, words) in [
        (json!({"kind": "tool.a", "spent": {}}), "unknown field `spent`"),
        (json!({"kind": "tool.a", "spend": {"today": "lots"}}), "spend.today"),
        (json!({"kind": "tool.a", "now": "noon"}), "now"),
        (json!({"kind": "tool.a", "args": []}), "expected an object"),
    ] {
        evaluate(action).await.with_code(1).saying(words);
    }
}

#[tokio::test]
async fn each_preset_is_shown_as_a_policy_that_loads() {
    for preset in ["default", "ask-everything", "back-office"] {
        let text = policy("", &["show", preset], "").await.with_code(0).out;
        policy("", &["lint", "-"], &text).await.with_code(0).printing(preset);
    }
    policy("", &["show", "other"], "").await.with_code(2).saying("back-office");
}

#[tokio::test]
async fn evaluate_refuses_what_a_gate_would_unless_fields_are_only_missing() {
    let request = |args| evaluate(json!({"kind": "http.request", "args": args}));
    let path = "/public/../admin";
    for args in [json!({"endpoint": "e", "method": "GET", "path": path}), json!({"path": path})] {
        request(args).await.with_code(1).saying("args: path");
    }
    request(json!({"path": "/public"})).await.with_code(0);
}
