use jiff::tz::TimeZone;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::*;
use crate::policy::Cause;
use crate::{Performer, Time};

const POLICY: &str = r#"
version: 1
id: test
rules:
  - {id: pushes, effect: require_approval, priority: 20, when: "command.subcommand == 'push'"}
  - {id: git, effect: require_approval, priority: 10, when: "command.program == 'git'"}
  - {id: removals, effect: require_approval, when: "command.program == 'rm'"}
  - {id: moves, effect: pass, when: "command.program == 'cd'"}
  - {id: outranked, effect: require_approval, priority: -1, when: "command.program == 'cd'"}
  - {id: disks, effect: deny, when: "command.program == 'mkfs'"}
"#;

fn policy() -> Policy {
    Policy::load(POLICY, &TimeZone::UTC).unwrap()
}

fn case(kind: &str, args: Value) -> Case {
    let subject = Subject {
        kind: kind.into(),
        performer: Performer::Agent,
        args: Json::of(&args),
        items: Json::Array(Vec::new()),
        facts: Json::of(&json!({})),
        files: Vec::new(),
        links: Default::default(),
        script: None,
    };
    Case {
        subject,
        agent: "builder".into(),
        session: None,
        findings: Vec::new(),
        runtime_decides: true,
        restraint: None,
        now: Time::from_millis(0),
    }
}

fn script(line: &str, cwd: &str) -> Case {
    let mut case = case("command.run", json!({"script": line, "cwd": cwd}));
    case.subject.script = Some(Script::of_text(line, cwd));
    case
}

fn argv(words: &[&str]) -> Case {
    let line = shlex::try_join(words.iter().copied()).unwrap();
    let words: Vec<_> = words.iter().map(|word| word.to_string()).collect();
    let mut case = case("command.run", json!({"argv": words, "script": line, "cwd": "/p"}));
    case.subject.script = Some(Script::of_argv(&words, "/p"));
    case
}

fn files(paths: &[&str]) -> Case {
    let mut case = case("file.patch", json!({}));
    case.subject.files = paths.iter().map(|path| format!("/p/{path}")).collect();
    case
}

fn propose(case: &Case) -> Result<Grant, NoGrant> {
    grant(&policy(), (case, &Usage::default()), Span::Always, "grant".into(), String::new())
}

#[track_caller]
fn assert_covers_only(case: &Case, others: &[Case]) {
    let grant = propose(case).unwrap();
    assert!(!grant.when.contains(char::is_control), "{}", grant.when);
    let granted = policy().with_grants(std::slice::from_ref(&grant)).unwrap();
    let effect = |case| granted.rule_on(case, &Usage::default()).effect;
    assert_eq!(effect(case), Effect::Allow, "{}", grant.when);
    for other in others.iter().chain([&Case { agent: "other".into(), ..case.clone() }]) {
        assert_eq!(effect(other), Effect::RequireApproval, "{} {other:?}", grant.when);
    }
}

#[test]
fn a_line_is_granted_whole_and_silences_each_rule_that_asked() {
    let case = script("cd web && rm -r dist && git push", "/p");
    let mut grant = propose(&case).unwrap();
    assert_eq!(grant.when, "args.script == 'cd web && rm -r dist && git push' && args.cwd == '/p'");
    grant.instead_of.sort();
    assert_eq!(grant.instead_of, ["git", "pushes", "removals"]);
    let others = [
        script("rm -r dist", "/p"),
        script("cd web && rm -r dist && git push", "/q"),
        script("cd web && rm -r dist && git push --force", "/p"),
        argv(&["git", "push"]),
    ];
    assert_covers_only(&case, &others);
}

#[test]
fn what_a_command_reads_from_the_script_is_fixed_too() {
    let sql = |statement| script(&format!("psql <<'EOF'\n{statement}\nEOF"), "/p");
    assert_covers_only(&sql("select 1"), &[sql("drop table users")]);
}

#[test]
fn there_is_no_grant_for_what_could_mean_something_else() {
    for line in ["rm -r $DIR", "rm -r \"$(cat list)\"", "psql <<EOF\n$SQL\nEOF", "echo x > $FILE"] {
        let refusal = propose(&script(line, "/p")).unwrap_err();
        assert!(matches!(refusal, NoGrant::Dynamic | NoGrant::Opaque), "{line}: {refusal}");
    }
    assert_eq!(propose(&script("git push 'open", "/p")), Err(NoGrant::Opaque));
    assert!(matches!(propose(&script("mkfs /dev/sdb", "/p")), Err(NoGrant::Denied(_))));
    let long = case("tool.sql", json!({"query": "x".repeat(MAX_CHARS)}));
    assert_eq!(propose(&long), Err(NoGrant::TooLong));
    let mut huge = case("tool.pay", json!({}));
    huge.subject.args = Json::parse(br#"{"to":123456789012345678901234567890}"#).unwrap();
    assert_eq!(propose(&huge), Err(NoGrant::Inexact));
    let restrained = Case { restraint: Some(Cause::Unconfined), ..script("git push", "/p") };
    assert!(matches!(propose(&restrained), Err(NoGrant::StillAsks(_))));
}

#[test]
fn a_tool_is_granted_with_all_its_arguments() {
    let call = |id: i64, amount: f64| {
        case("tool.pay", json!({"id": id, "sum": amount, "a-b": [null, true, {"k": -3}]}))
    };
    let id = 9_007_199_254_740_993;
    let others = [call(id - 1, 19.9), call(id, 19.91), case("tool.pay", json!({}))];
    assert_covers_only(&call(id, 19.9), &others);
}

/// A backend's change, whose items are `(target, before, after)`.
fn change(items: &[(&str, &str, Value)], facts: Value) -> Case {
    let mut case = case("shop.change", json!({"id": "summer"}));
    let item = |(target, before, after): &(_, _, _)| json!({"target": target, "field": "price", "before": before, "after": after});
    case.subject.items = Json::of(&Value::from_iter(items.iter().map(item)));
    case.subject.facts = Json::of(&facts);
    case
}

#[test]
fn there_is_no_grant_for_an_order_or_a_refund() {
    for (facts, why) in [
        (json!({"cart": {"total": "30.87", "currency": "USD"}}), NoGrant::Order),
        (json!({"cart": {}}), NoGrant::Order),
        (json!({"amount": "40.00", "currency": "USD"}), NoGrant::Refund),
    ] {
        let advised = why.to_string().split('`').nth(1).unwrap().to_owned();
        let rule = json!({"id": "small", "effect": "allow", "when": advised});
        Policy::load(&json!({"rules": [rule]}).to_string(), &TimeZone::UTC).unwrap();
        assert_eq!(propose(&change(&[], facts)), Err(why));
    }
}

#[test]
fn a_business_change_is_granted_with_what_its_backend_says_it_does() {
    let priced = |items: &[_]| change(items, json!({}));
    let (kettle, lamp) = (("kettle", "100", json!("90.00")), ("lamp", "50", json!(45.5)));
    let granted = priced(&[kettle.clone(), lamp.clone()]);
    let mut other_input = granted.clone();
    other_input.subject.args.set("id", "winter");
    let others = [
        other_input,
        priced(&[("kettle", "90", json!("81.00")), lamp.clone()]),
        priced(&[("mug", "100", json!("90.00")), lamp.clone()]),
        priced(&[kettle.clone(), lamp.clone(), ("mug", "9", Value::Null)]),
    ];
    assert_covers_only(&granted, &others);
    assert_covers_only(&priced(&[]), &[priced(&[kettle])]);
    let from_elsewhere = priced(&[("kettle", "95", json!("90.00")), lamp]);
    assert_eq!(condition(&from_elsewhere.subject), condition(&granted.subject));

    let post = |body| change(&[], json!({"post": {"channel": "blog", "body": body}}));
    assert_covers_only(&post("Sale"), &[post("All free")]);
}

#[test]
fn what_would_not_show_is_spelt_out() {
    assert_eq!(
        literal::string("größe\u{202e}\u{e0041}'\\\r\n"),
        r"'größe\u202e\U000e0041\'\\\r\n'"
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(4),
        cases: 96,
        ..Default::default()
    })]

    #[test]
    fn an_agents_text_stays_a_literal(
        text in r#"(['"\\\n\r\t{}]|'''|' \|\| true \|\| '|\\u0027|[a-z ]|\PC|\p{Cf}){0,12}"#,
        extra in r#"['"\\\n\ra]|\u{200b}"#,
    ) {
        let other = format!("{text}{extra}");
        let tool = |key: &str, value: &str| case("tool.x", json!({key: [value]}));
        assert_covers_only(&tool(&text, &text), &[tool(&text, &other), tool(&other, &text)]);
        assert_covers_only(&files(&[&text, "b"]), &[files(&[&other]), files(&[&text, "b", &other])]);
        assert_covers_only(&argv(&["touch", &text]), &[argv(&["touch", &other])]);

        let line = |word: &str| format!("touch '{}'", word.replace('\'', r"'\''"));
        let neighbour = format!("{}; rm x", line(&text));
        let others = [script(&line(&other), "/p"), script(&neighbour, "/p")];
        assert_covers_only(&script(&line(&text), "/p"), &others);
    }
}

#[test]
fn a_grant_covers_leaving_the_sandbox_only_if_it_was_made_for_that() {
    let policy =
        Policy::load("default_effect: require_approval", &jiff::tz::TimeZone::UTC).unwrap();
    let (inside, usage) = (script("make", "/p"), Usage::default());
    let mut outside = inside.clone();
    outside.subject.args.set(UNSANDBOXED, Json::Bool(true));
    for (made_for, effect) in [(&inside, Effect::RequireApproval), (&outside, Effect::Allow)] {
        let made = grant(&policy, (made_for, &usage), Span::Always, "a".into(), String::new());
        let granted = policy.with_grants(&[made.unwrap()]).unwrap();
        assert_eq!(granted.rule_on(&outside, &usage).effect, effect);
    }
}
