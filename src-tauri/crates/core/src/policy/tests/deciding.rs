use std::time::Duration;

use super::*;

#[test]
fn priority_wins_and_then_strictness() {
    let policy = load(
        "rules:
- {id: low, effect: deny, priority: -1, when: command.program != 'ls'}
- {id: git, effect: allow, when: command.program == 'git'}
- {id: push, effect: require_approval, when: command.subcommand == 'push'}
- {id: log, effect: pass, when: command.subcommand == 'log'}",
    );
    assert_eq!(ruled(&policy, script("git status")), "allow rule git");
    assert_eq!(ruled(&policy, script("git log")), "pass rule log");
    assert_eq!(ruled(&policy, script("git push")), "require_approval rule push");
    assert_eq!(ruled(&policy, script("git status | wc")), "deny rule low");
    assert_eq!(ruled(&policy, script("git status; ls")), "require_approval default -");
    assert_eq!(ruled(&policy, patch(&["/a"])), "require_approval default -");
}

#[test]
fn a_rule_that_throws_is_as_strict_as_on_error_whatever_the_priorities() {
    let rules = "rules:
- {id: all, effect: allow, priority: 100}
- {id: big, effect: allow, when: args.amount > 100}";
    let call = json!({"kind": "tool.pay"});
    let Decision { ruling, considered, .. } = decide(&load(rules), &call);
    assert_eq!(outline(&ruling), "deny error big");
    let cause = "the action has no `args.amount`";
    let advice = "It is tried on every kind; narrow its `actions`.";
    let reason = format!(
        "The rule “big” could not be checked ({cause}), so the policy refuses it. {advice}"
    );
    assert_eq!((ruling.reason, considered[1].error.as_deref()), (reason, Some(cause)));

    let asking = format!("on_error: require_approval\n{rules}");
    assert_eq!(ruled(&load(&asking), &call), "require_approval error big");
    let denying = load(&format!("{asking}\n- {{id: never, effect: deny, priority: 200}}"));
    assert_eq!(ruled(&denying, &call), "deny rule never");
    let not_a_bool = json!({"kind": "tool.pay", "args": {"ok": "yes"}});
    assert_eq!(ruled(&load(&rule("allow", "args.ok")), not_a_bool), "deny error it");
}

#[test]
fn a_rule_for_one_command_never_allows_its_neighbour() {
    for when in [
        "command.program == 'git'",
        "commands.exists(c, c[0] == 'git')",
        "commands.all(c, c[0] == 'git')",
        "commands[0][0] == 'git'",
        "args.script.startsWith('git ')",
        "args['script'].contains('git')",
        "args.exists(key, args[key].startsWith('git'))",
        "command.program != '' && commands.exists(c, c[0] == 'git')",
    ] {
        let policy = load(&rule("allow", when));
        assert_eq!(ruled(&policy, script("git status && git log")), "allow rule it", "{when}");
        for text in ["git status && rm -rf x", "git log $(rm x)", "git log > ~/.bashrc"] {
            assert_eq!(
                ruled(&policy, script(text)),
                "require_approval default -",
                "{when}: {text}"
            );
        }
    }
}

#[test]
fn a_rule_for_one_file_never_allows_its_neighbour() {
    for when in ["file.name.endsWith('.md')", "facts.paths.exists(p, p.endsWith('.md'))"] {
        let policy = load(&rule("allow", when));
        assert_eq!(ruled(&policy, patch(&["/a.md", "/b.md"])), "allow rule it");
        assert_eq!(ruled(&policy, patch(&["/a.md", "/.env"])), "require_approval default -");
    }
    let mixed =
        json!({"kind": "file.patch", "facts": {"paths": ["/a", "/b"], "new_paths": ["/a"]}});
    for when in ["file.is_new", "size(facts.new_paths) > 0"] {
        assert_eq!(ruled(&load(&rule("allow", when)), &mixed), "require_approval default -");
    }
}

#[test]
fn a_rule_about_all_commands_does_not_allow_an_action_that_has_none() {
    let policy = load(&rule("allow", "commands.all(c, c[0] == 'ls')"));
    assert_eq!(ruled(&policy, patch(&["/.env"])), "require_approval default -");
}

#[test]
fn what_no_rule_may_allow_is_asked() {
    for effect in ["allow", "pass"] {
        let policy = load(&rule(effect, "true"));
        assert_eq!(ruled(&policy, script("echo 'open")), "require_approval opaque it");
        let (mut case, usage) = case(&policy, script("ls"));
        case.restraint = Some(Cause::Paused);
        assert_eq!(outline(&policy.rule_on(&case, &usage)), "require_approval paused it");
    }
    assert_eq!(ruled(&load(&rule("deny", "opaque")), script("echo 'open")), "deny rule it");

    let policy = load("rules: [{id: it, effect: pass, reason: It only reads.}]");
    let ruling = decide(&policy, json!({"kind": "tool.a", "runtime_decides": false})).ruling;
    assert_eq!(outline(&ruling), "require_approval no_runtime it");
    assert_eq!(ruling.reason, "It only reads.");
}

#[test]
fn above_max_amount_nobody_can_approve() {
    let policy = load(
        "rules:
- {id: orders, effect: require_approval, approval: {max_amount: 400, ttl: 15m, quorum: 1}}
- {id: late, effect: require_approval, priority: 1, approval: {ttl: 1h}}
- id: refunds
  effect: require_approval
  priority: 2
  actions: [tool.refund]
  approval: {max_amount: 900, amount: args.sum}",
    );
    let Decision { ruling, ttl, .. } = decide(&policy, order("400.00", "0"));
    assert_eq!(
        (&*outline(&ruling), ttl),
        ("require_approval rule late", Some(Duration::from_mins(15)))
    );
    assert_eq!(ruled(&policy, order("400.01", "0")), "deny over_amount orders");
    assert_eq!(ruled(&policy, json!({"kind": "shop.checkout"})), "deny error orders");
    let refund = |sum: Value| ruled(&policy, json!({"kind": "tool.refund", "args": {"sum": sum}}));
    assert_eq!(refund(json!(900)), "require_approval rule refunds");
    assert_eq!(refund(json!("900.5")), "deny over_amount refunds");
    assert_eq!(refund(json!("lots")), "deny error refunds");
}

#[test]
fn a_decision_records_what_each_rule_read() {
    let policy = load(
        "vars: {cap: 250.00}
rules:
- id: cap
  effect: deny
  when: spend.today_with_cart > vars.cap
  reason: '{{ spend.today_with_cart }} {{cart.currency}} of {{ cart.categories }} is over {{ vars.cap }}{{ args.x }}.'
- {id: mail, effect: deny, actions: [email.send]}",
    );
    let Decision { ruling, considered, .. } = decide(&policy, order("130.10", "120.00"));
    assert_eq!(ruling.reason, "250.10 EUR of paper is over 250.00(none).");
    let values = json!({"spend.today_with_cart": "250.10", "vars.cap": "250.00"});
    let expected = json!([{"rule": "cap", "effect": "deny", "matched": true, "values": values}]);
    assert_eq!(json!(considered), expected);
}

#[test]
fn a_reason_quotes_the_deciding_part_as_one_short_line() {
    let policy = load(
        "rules: [{id: a, effect: deny, when: command.program == 'rm', reason: 'No {{ command.operands[0] }}.'}]",
    );
    assert_eq!(decide(&policy, script("ls a; rm 'b\nc'")).ruling.reason, "No b↵c.");
    let long = decide(&policy, script(&format!("rm {}", "x".repeat(9000)))).ruling.reason;
    assert_eq!(long, format!("No {}….", "x".repeat(160)));
}

#[test]
fn needs_name_only_what_rules_for_the_kind_read() {
    let policy = load(
        "vars: {span: 60m}
rules:
- {id: a, effect: deny, actions: ['file.*'], when: \"recent('file.*', duration('1h')) >= 5\"}
- {id: b, effect: deny, actions: ['file.*'], when: \"recent('file.*', vars.span) > facts.lines_added\"}
- {id: c, effect: deny, actions: ['*.checkout'], when: now.hour < 9, reason: '{{ spend.today }}'}",
    );
    let recent = vec![Window { kinds: "file.*".into(), span: Duration::from_hours(1) }];
    assert_eq!(policy.needs("file.write"), Needs { recent, line_counts: true, ..Needs::default() });
    assert_eq!(policy.needs("shop.checkout"), Needs { spend: true, now: true, ..Needs::default() });
    assert_eq!(policy.needs("command.run"), Needs::default());

    let write = |count| json!({"kind": "file.write", "facts": {"lines_added": 9}, "recent": count});
    assert_eq!(ruled(&policy, write(4)), "require_approval default -");
    assert_eq!(ruled(&policy, write(5)), "deny rule a");
    let uncounted = policy.rule_on(&case(&policy, write(0)).0, &Usage::default());
    assert_eq!(outline(&uncounted), "deny error a");
}

/// Were it quadratic, this would take hours.
#[test]
fn thousands_of_parts_are_each_judged_once() {
    let policy = load(
        "rules:
- {id: md, effect: allow, when: \"facts.paths.all(p, p.endsWith('.md'))\"}
- {id: lock, effect: deny, when: \"file.name != '' && facts.paths.exists(p, p == '/lock')\"}",
    );
    let paths: Vec<_> = (0..30_000).map(|number| format!("/{number}.md")).collect();
    assert_eq!(ruled(&policy, patch(&paths)), "allow rule md");
}

#[test]
fn a_loop_inside_a_loop_is_cut_short() {
    let policy = load(&rule("allow", "args.all.all(a, args.all.all(b, true))"));
    let call = json!({"kind": "tool.a", "args": {"all": vec![0; 50_000]}});
    assert_eq!(ruled(&policy, call), "deny error it");
}

#[test]
fn a_test_of_a_large_patch_is_not_repeated_for_each_file() {
    let paths: Vec<_> = (0..20_000).map(|number| format!("/{number}.md")).collect();
    let facts = json!({"paths": paths, "new_paths": paths});
    let request =
        json!({"kind": "file.patch", "args": {"patch": "é".repeat(4 << 20)}, "facts": facts});
    for each in ["file.is_new", "size(facts.new_paths) == size(facts.paths)"] {
        let policy =
            load(&rule("allow", &format!("{each} && !args.patch.lowerAscii().contains('key')")));
        assert_eq!(ruled(&policy, &request), "allow rule it");
    }
}

#[test]
fn a_rule_about_commands_is_not_considered_for_files() {
    let policy = load(&rule("deny", "command.program == 'rm'"));
    assert_eq!(decide(&policy, script("ls")).considered.len(), 1);
    assert!(decide(&policy, patch(&["/a"])).considered.is_empty());
}
