use super::*;

#[track_caller]
fn refused(text: &str) -> String {
    Policy::load(text, &TimeZone::UTC).expect_err(text).to_string()
}

#[track_caller]
fn assert_refused(text: &str, line: usize, words: &str) {
    let said = refused(text);
    assert!(said.starts_with(&format!("line {line}: ")) && said.contains(words), "{said}\n{text}");
}

#[test]
fn every_preset_loads_and_can_be_extended() {
    for preset in PRESETS {
        let (whole, heir) = (load(preset.text), load(&format!("extends: {}", preset.name)));
        assert_eq!(whole.id(), preset.name);
        assert!(!heir.differences(&whole).covers("command.run"));
        assert!(heir.rules().iter().all(|rule| rule.inherited));
    }
}

#[test]
fn a_rule_with_an_inherited_id_replaces_it() {
    let base = load("extends: default").rules();
    let replaced = &base[0];
    let rules = format!("extends: default\nrules: [{{id: {}, effect: deny}}]", replaced.id);
    let rules = load(&rules).rules();
    assert_eq!(
        (rules.len(), rules[0].effect, rules[0].inherited),
        (base.len(), Effect::Deny, false)
    );
}

#[test]
fn every_mistake_is_reported_with_its_line_and_the_nearest_name() {
    let text = "\
version: 1
timezone: Europe/Berln
vars: {daily_cap: 250}
rules:
  - id: cap
    effect: deny
    prioirty: 3
    when: spent.today > vars.dayly_cap
    reason: Over {{ cart.totl }}.
  - id: cap
    effect: allow
    actions: [file.write]
    when: args.pth.endswith('.md')
";
    let expected = "\
line 2: unknown timezone `Europe/Berln`; the nearest is `Europe/Berlin`
line 7: unknown key `prioirty`; the nearest is `priority`
line 8: unknown name `spent.today`; the nearest is `spend.today`
line 8: unknown name `vars.dayly_cap`; the nearest is `vars.daily_cap`
line 9: unknown name `cart.totl`; the nearest is `cart.total`
line 10: the id `cap` is a duplicate of the one on line 5
line 13: unknown name `args.pth`; the nearest is `args.path`
line 13: unknown function `endswith`; the nearest is `endsWith`";
    assert_eq!(refused(text), expected);
    assert_eq!(refused(&format!("\u{feff}{}", text.replace('\n', "\r\n"))), expected);
}

#[test]
fn a_mistake_in_a_long_expression_has_its_own_line() {
    for (open, close) in [("|\n    ", ""), (">-\n    ", ""), ("\n    \"", "\""), ("\n    ", "")] {
        for (slip, words) in [("agnet == 'é'", "`agent`"), ("agent = 'b'", "not valid CEL")] {
            let when = format!("{open}kind == 'é agnet'\n\n    && {slip}\n    && opaque{close}");
            assert_refused(&format!("rules:\n- id: a\n  effect: deny\n  when: {when}\n"), 7, words);
        }
    }
}

#[test]
fn an_expression_that_cannot_work_does_not_load() {
    for (when, words) in [
        ("now.huor > 9", "`now.hour`"),
        ("now > 9", "now.hour, now.minute, now.weekday"),
        ("path.endsWith('.md')", "`file.path`"),
        ("arg.path == 'a'", "`args.path`"),
        ("command.progam == 'a'", "`command.program`"),
        ("comands.exists(c, c[0] == 'rm')", "`commands`"),
        ("commands.exist(c, c[0] == 'rm')", "`exists`"),
        ("commands.exists(c, true) && c[0] == 'a'", "unknown name `c`"),
        ("commands.exists(c, c == 'rm')", "compares a list with text"),
        ("commands.exists(c, c.program == 'rm')", "only a map has fields"),
        ("command.argv.contains('-f')", "`item in list`"),
        ("'rm' in command.program", "text.contains(part)"),
        ("command.program == 'a' && file.name == 'b'", "both `command` and `file`"),
        ("now.hour == '9'", "compares a number with text"),
        ("has(cart.totl)", "`cart.total`"),
        ("size(commands)", "true or false"),
        ("agent && opaque", "needs true or false"),
        ("spend.today + cart.total > 5", "`spend.today_with_cart`"),
        ("kind.matches('(')", "unclosed group"),
        ("kind.matches(agent)", "a literal"),
        ("['a', '('].exists(p, kind.matches(p))", "unclosed group"),
        ("recent('file.*', 'soon') > 1", "not a duration"),
        ("recent('file.*', duration('soon')) > 1", "always fails"),
        ("recent('file.wirte', '1h') > 1", "`file.write`"),
        ("recent(kind, '1h') > 1", "a literal or a var"),
        ("1 / 0 == 1", "always fails"),
        ("kind ==", "not valid CEL"),
    ] {
        assert_refused(&rule("deny", when), 2, words);
    }
}

#[test]
fn a_key_that_would_not_be_enforced_does_not_load() {
    for (keys, words) in [
        ("effect: ask", "`require_approval`"),
        ("priority: 1", "no `effect`"),
        ("effect: deny, priority: high", "whole number"),
        ("effect: deny, when: ", "has no value"),
        ("effect: deny, actions: []", "is empty"),
        ("effect: deny, actions: [file.wirte]", "`file.write`"),
        ("effect: deny, actions: [comand.run]", "`command.run`"),
        ("effect: deny, actions: ['files.*']", "unknown kind"),
        ("effect: deny, actions: [Bash]", "unknown kind"),
        ("effect: deny, actions: [email.send], when: has(facts.recipient)", "`facts.recipients`"),
        ("effect: deny, reason: 'a {{ kind'", "does not close"),
        ("effect: allow, approval: {ttl: 1m}", "only for a rule"),
        ("effect: require_approval, approval: {quorum: 0}", "from 1 to 100"),
        ("effect: require_approval, approval: {quorum: 2, operators: [a]}", "names only 1"),
        ("effect: require_approval, approval: {operators: [a, a]}", "twice"),
        ("effect: require_approval, approval: {operators: []}", "leave it out"),
        ("effect: require_approval, approval: {passphrase: maybe}", "true or false"),
        ("effect: require_approval, approval: {approvers: [a]}", "unknown key"),
        ("effect: require_approval, approval: {ttl: 25h}", "at most 24h"),
        ("effect: require_approval, approval: {ttl: 15}", "not a duration"),
        ("effect: require_approval, approval: {max_amount: -1}", "an amount"),
        ("effect: require_approval, approval: {amount: args.sum}", "needs a `max_amount`"),
    ] {
        assert_refused(&format!("rules:\n- {{id: a, {keys}}}"), 2, words);
    }
    for (text, words) in [
        ("version: 2", "version 1"),
        ("on_error: allow", "`deny` or `require_approval`"),
        ("extends: defalt", "`default`"),
        ("rules: {id: a}", "must be a list"),
        ("# nothing", "empty"),
        ("- a", "must be a map"),
    ] {
        assert_refused(text, 1, words);
    }
    load("rules: [{id: a, effect: deny, actions: [gmail.send, '*.checkout', 'tool.mcp__*']}]");
}

#[test]
fn broken_yaml_gives_its_line() {
    assert_refused("rules:\n  - id: a\n\teffect: deny\n", 3, "tabs");
    assert_refused("rules:\n\t- id: a\n", 2, "tabs");
    assert_refused("rules:\n  - id: a\n   effect: deny\n", 3, "YAML");
    assert_refused("rules:\n  - id: a\n      effect: deny\n", 3, "indent");
    assert_refused("rules:\n- id: a\n  when: 'a' in findings\n", 3, "in quotes");
    assert_refused("rules:\n- id: a\n  effect: deny\n  effect: allow\n", 4, "duplicate");
    // Unquoted, `!opaque` is a tag, and what is left would load as another rule.
    assert_refused("rules:\n- id: a\n  effect: allow\n  when: !opaque true\n", 4, "in quotes");
    assert_refused("rules:\n- id: a\n  effect: allow\n  when: ! opaque\n", 4, "in quotes");
    assert_refused("rules:\n- id: a\neffect: deny\n", 2, "no `effect`");
    assert!(refused("id: a\n---\nid: b\n").contains("YAML"));
}

#[test]
fn a_file_from_a_windows_editor_loads_the_same() {
    let text = "vars:\n  cap: 19.90\nrules:\n- id: a\n  effect: deny\n  when: |\n    kind != 'a'\n    \
                && vars.cap > 1\n  reason: >\n    Over\n    {{ vars.cap }}.\n";
    let (unix, windows) = (load(text), load(&format!("\u{feff}{}", text.replace('\n', "\r\n"))));
    assert_eq!(unix.rules(), windows.rules());
    assert_eq!(decide(&windows, script("ls")).ruling.reason, "Over 19.90.");
}

#[test]
fn examples_are_checked() {
    let with = |effect: &str, examples: &str| {
        let head = format!("rules:\n- id: a\n  effect: {effect}\n  when: command.program == 'rm'");
        format!("{head}\n  examples:\n    {examples}\n")
    };
    load(&with("deny", "{match: [ls && sudo rm x], not_match: [echo rm]}"));
    load(&with("allow", "{match: [rm x], not_match: [ls && rm x]}"));
    assert_refused(&with("deny", "match:\n    - rm x\n    - ls"), 8, "\"ls\" does not match");
    assert_refused(&with("deny", "not_match: [rm x]"), 6, "should not");
    assert_refused(&with("deny", "match: [{kind: a.b, fact: {}}]"), 6, "unknown field `fact`");
    load(
        "rules:
- {id: a, effect: deny, when: file.name == '.env', examples: {match: [docs/../.env]}}
- id: b
  effect: deny
  when: spend.today_with_cart > 0.3
  examples:
    match: [{kind: shop.checkout, facts: {cart: {total: 0.21}}, spend: {today: 0.1}}]
    not_match: [{kind: shop.checkout, facts: {cart: {total: 0.2}}, spend: {today: 0.1}}]",
    );
}

#[test]
fn what_is_past_a_limit_is_refused_without_overflowing_the_stack() {
    for times in [60, 1900, 50_000] {
        for when in [
            format!("{}opaque{}", "(!".repeat(times), ")".repeat(times)),
            format!("{}1{} == []", "[".repeat(times), "]".repeat(times)),
            format!("now.hour{} > 1", "+1".repeat(times)),
            format!("kind{} == ''", ".trim()".repeat(times)),
            format!("{}true", "opaque?true:".repeat(times)),
        ] {
            assert_refused(&rule("deny", &when), 2, "");
        }
        assert_refused(&format!("vars: {}{}", "{a: ".repeat(times), "}".repeat(times)), 1, "");
    }
    assert_refused(&"#".repeat(MAX_POLICY_BYTES + 1), 1, "1 MiB");
    let many =
        |count| (0..count).map(|n| format!("- {{id: r{n}, effect: deny}}\n")).collect::<String>();
    assert_refused(&format!("rules:\n{}", many(2001)), 2002, "at most 2000");
    assert_eq!(load(&format!("rules:\n{}", many(2000))).rules().len(), 2000);

    let deepest = load(&rule("deny", &format!("now.hour{} == 46", "+1".repeat(46))));
    assert_eq!(ruled(&deepest, script("ls")), "deny rule it");
    let widest = load(&rule("deny", &format!("{}true", "agent == 'a' || ".repeat(500))));
    assert_eq!(ruled(&widest, script("ls")), "deny rule it");
}

#[test]
fn a_policy_loaded_again_rules_alike_and_a_bad_pattern_then_throws() {
    let text = "extends: default";
    let again = Policy::load_again(text, || TimeZone::UTC).unwrap();
    for request in [script("git status"), script("echo x >> ~/.bashrc"), patch(&["/a/.env"])] {
        assert_eq!(decide(&again, &request).ruling, decide(&load(text), &request).ruling);
    }
    let unchecked =
        Policy::load_again(&rule("pass", "kind.matches('(')"), || TimeZone::UTC).unwrap();
    assert_eq!(ruled(&unchecked, script("ls")), "deny error it");
}

#[test]
fn a_policy_loaded_again_has_the_systems_timezone_if_a_rule_reads_the_clock() {
    let system = || TimeZone::fixed(jiff::tz::offset(9));
    for when in ["now.hour == 1", "now.minute == 1"] {
        assert_eq!(*Policy::load_again(&rule("deny", when), system).unwrap().zone(), system());
    }
}
