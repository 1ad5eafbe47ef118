use super::*;

/// `args` is JSON text, so that its numbers keep their spelling.
#[track_caller]
fn holds(when: &str, args: &str) -> bool {
    let policy = load(&format!("vars: {{n: 2, secrets: ['^a+$', '^k']}}\n{}", rule("deny", when)));
    let ruling = decide(&policy, format!(r#"{{"kind": "tool.a", "args": {args}}}"#)).ruling;
    assert_ne!(ruling.cause, Cause::Error, "{when}: {}", ruling.reason);
    ruling.effect == Effect::Deny
}

#[test]
fn numbers_compare_as_the_decimals_that_were_written() {
    let ascending: [&[&str]; 17] = [
        &["-1e400"],
        &["-9223372036854775809"],
        &["-0.5"],
        &["0", "-0", "0.0", "0e9"],
        &["1e-400"],
        &["0.3"],
        &["0.30000000000000001"],
        &["0.30000000000000004"],
        &["19.9", "19.90", "199e-1", "19.900000000000000000000"],
        &["100", "100.0", "1E2"],
        &["100.00000000000000000001"],
        &["9007199254740992", "9007199254740992.0"],
        &["9007199254740993", "9007199254740993.0"],
        &["18446744073709551615"],
        &["123456789012345678901234567890", "1.2345678901234567890123456789e29"],
        &["123456789012345678901234567891"],
        &["1e400"],
    ];
    let ranked = || {
        ascending.iter().enumerate().flat_map(|(rank, all)| all.iter().map(move |it| (rank, it)))
    };
    for ((left_rank, left), (right_rank, right)) in
        ranked().flat_map(|a| ranked().map(move |b| (a, b)))
    {
        let (less, equal) = (left_rank < right_rank, left_rank == right_rank);
        let when = format!("(args.a < args.b) == {less} && (args.a == args.b) == {equal}");
        assert!(holds(&when, &format!(r#"{{"a": {left}, "b": {right}}}"#)), "{left} and {right}");
    }
}

#[test]
fn ints_and_doubles_mix() {
    let args = r#"{"int": 3, "tenth": 0.1, "huge": 1000000000000000001}"#;
    for when in [
        "args.int > 2.5 && 3.0 == args.int && args.int in [1.5, 3.0]",
        "args.tenth + 0.2 == 0.3",
        "args.int * 1.1 == 3.3 && args.int * vars.n == 6",
        "args.int / 2 == 1 && args.int / 2.0 == 1.5 && args.int * 1.0 / 2 == 1.5",
        "args.huge > 1e18 && args.huge != 1e18",
    ] {
        assert!(holds(when, args), "{when}");
    }
    let text = json!({"kind": "tool.a", "args": {"amount": "101"}});
    assert_eq!(ruled(&load(&rule("allow", "args.amount > 100")), text), "deny error it");
}

#[test]
fn a_cap_is_met_to_the_cent() {
    let policy = load(&rule("deny", "spend.today_with_cart > 0.3"));
    assert_eq!(ruled(&policy, order("0.20", "0.10")), "require_approval default -");
    assert_eq!(ruled(&policy, order("0.21", "0.10")), "deny rule it");
}

#[test]
fn the_usual_ways_to_read_an_action_work() {
    let args = r#"{"name": "Key.PEM", "tags": ["a", "b"], "a.b": 1, "a": {"b": 2}, "none": null}"#;
    for when in [
        "has(args.name) && !has(args.other) && !has(args.other.inner) && 'name' in args",
        "args['a.b'] == 1 && args.a.b == 2 && args.none == null",
        "args.?other.orValue(7) == 7 && type(args.name) == string",
        "args.name.lowerAscii().split('.')[1] == 'pem' && size(args.name) == 7",
        "sets.intersects(args.tags, ['b']) && args.tags.map(t, t + t).join('-') == 'aa-bb'",
        "args.tags.filter(kind, kind == 'a').size() == 1 && args.tags.exists_one(t, t == 'b')",
        "matches(args.name, '(?i)' + 'pem$') && !args.name.matches('pem$')",
        "vars.secrets.exists(p, args.name.lowerAscii().matches(p))",
        "session == '' && performer == 'agent' && findings == [] && items == [] && !opaque",
        "args.other == 1 || !has(cart.total)",
    ] {
        assert!(holds(when, args), "{when}");
    }
}

#[test]
fn today_and_now_follow_the_timezone_across_midnight_and_a_clock_change() {
    let clock = "{{ now.weekday }} {{ now.hour }}:{{ now.minute }}";
    let policy = load(&format!(
        "timezone: Europe/Berlin\nrules: [{{id: a, effect: deny, reason: '{clock}'}}]"
    ));
    for (now, shown, day_start) in [
        ("2026-03-28T22:59:59Z", "6 23:59", "2026-03-27T23:00:00Z"),
        ("2026-03-28T23:00:00Z", "7 0:0", "2026-03-28T23:00:00Z"),
        ("2026-03-29T00:59:00Z", "7 1:59", "2026-03-28T23:00:00Z"),
        ("2026-03-29T01:00:00Z", "7 3:0", "2026-03-28T23:00:00Z"),
        ("2026-03-29T22:00:00Z", "1 0:0", "2026-03-29T22:00:00Z"),
        ("2026-10-25T22:59:00Z", "7 23:59", "2026-10-24T22:00:00Z"),
    ] {
        let (case, usage) = case(&policy, json!({"kind": "tool.a", "now": now}));
        assert_eq!(policy.rule_on(&case, &usage).reason, shown);
        assert_eq!(policy.day_start(case.now).to_string(), day_start);
    }
    // Santiago's clocks skip midnight. With no `timezone`, the system's is used.
    let policy = Policy::load("version: 1", &TimeZone::get("America/Santiago").unwrap()).unwrap();
    let (noon, _) = case(&policy, json!({"kind": "tool.a", "now": "2024-09-08T12:00:00-03:00"}));
    assert_eq!(policy.day_start(noon.now).to_string(), "2024-09-08T04:00:00Z");
}
