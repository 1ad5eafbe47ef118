//! Another way to write the same thing gets no further, and a rule that cannot match does not load.

use super::*;

fn matches(effect: &str, when: &str, text: &str) -> bool {
    ruled(&load(&rule(effect, when)), script(text)) == format!("{effect} rule it")
}

#[test]
fn a_rule_that_restricts_sees_the_base_name_of_any_path() {
    for effect in ["deny", "require_approval"] {
        for when in [
            "commands.exists(c, c[0] == 'git' && c[1] == 'push')",
            "command.argv[0] == 'git'",
            "command.program == 'git'",
        ] {
            for text in ["git push", "/usr/bin/git push", "ls; ./git push", "~/bin/git push"] {
                assert!(matches(effect, when, text), "{when}: {text}");
            }
            assert!(!matches(effect, when, "/git/ls push"), "{when}");
        }
        assert!(matches(effect, "commands.exists(c, c[0] == './run')", "./run"));
        assert!(matches(effect, "command.program != 'git'", "./git"));
        assert!(!matches(effect, "command.program != 'git'", "/usr/bin/git"));
    }
}

#[test]
fn a_lenient_rule_on_a_base_name_covers_only_the_systems_program() {
    for effect in ["allow", "pass"] {
        for when in [
            "command.program == 'git' && command.subcommand == 'status'",
            "command.phrase == 'git status'",
            "command.text.startsWith('git ')",
            "commands.all(c, c[0] == 'git')",
        ] {
            for text in ["git status", "/usr/bin/git status", "git -c core.pager=cat status"] {
                assert!(matches(effect, when, text), "{when}: {text}");
            }
            for text in [
                "./git status",
                "/tmp/evil/git status",
                "/usr/bin/../../tmp/git status",
                "git@1 status",
                "git -c core.fsmonitor='rm -rf x' status",
                "git -c Core.SSHCommand=./x status",
                "git -c pager.status=./x status",
                "git -c credential.helper='!x' status",
                "git -c core.hooksPath=hooks status",
                "git -c include.path=x status",
                "git -c \"$SETTING\" status",
                "git --config-env core.pager=X status",
                "git --exec-path=. status",
            ] {
                assert!(!matches(effect, when, text), "{when}: {text}");
            }
        }
        for when in ["command.argv[0] == './gradlew'", "commands.all(c, c[0] == './gradlew')"] {
            assert!(matches(effect, when, "./gradlew test"), "{when}");
        }
    }
}

#[test]
fn the_file_after_an_input_redirection_is_among_the_paths() {
    for text in [
        "cat < /etc/shadow",
        "cd /etc && sudo cat 0< shadow",
        "cat 3< /etc/shadow",
        "cat < /etc/shadow < other",
        "while read a; do echo $a; done < /etc/shadow",
        "echo \"$(< /etc/shadow)\"",
    ] {
        assert!(matches("deny", "'/etc/shadow' in command.paths", text), "{text}");
    }
    assert!(matches("deny", "command.dynamic", "psql < \"$F\""));
    assert!(!matches("deny", "command.dynamic", "psql < a.sql"));
    let (case, _) = case(&load("rules: []"), script("psql < \"$F\""));
    assert_eq!(propose::condition(&case.subject), Err(propose::NoGrant::Dynamic));
}

#[test]
fn equality_with_a_literal_matches_the_whole_line() {
    for when in [
        "args.script == 'cd a && make'",
        "'cd a && make' == args.script && args.cwd == '/project'",
        "args.script in ['ls', 'cd a && make']",
    ] {
        assert!(matches("allow", when, "cd a && make"), "{when}");
        assert!(!matches("allow", when, "cd a && make; ls"), "{when}");
    }
    assert!(!matches("allow", "!(args.script == 'rm x')", "ls; rm x"));
}

#[test]
fn a_comparison_that_cannot_hold_does_not_load() {
    for (actions, when, words) in [
        ("*", "kind == 'file.wirte'", "the nearest is `file.write`"),
        ("*", "kind in ['tool.a', 'file.*']", "takes a glob"),
        ("http.request", "args.method == 'delete'", "DELETE"),
        ("*", "kind == 'http.request' && args.method in ['GET', 'put']", "`put` never"),
        ("file.*", "args.path.startsWith('~/.ssh')", "absolute"),
        ("*", "file.path == 'notes.md'", "absolute"),
        ("*", "performer != 'agnet'", "`agent`"),
        ("*", "command.program == './gradlew'", "command.argv[0]"),
        ("*", "commands.exists(c, c[0] == '/bin/rm')", "reads as `rm`"),
        ("email.send", "args.to.endsWith('@example.com')", "a list"),
        ("email.send", "args.cc == 'a@example.com'", "a list"),
        ("email.send", "'A@example.com' in args.to", "lower case"),
    ] {
        let text = format!(
            "rules: [{}]",
            json!({"id": "it", "effect": "deny", "actions": actions, "when": when})
        );
        let said = Policy::load(&text, &TimeZone::UTC).expect_err(when).to_string();
        assert!(said.contains(words), "{when}: {said}");
    }
    load(&rule("deny", "kind == 'tool.a' && args.method == 'delete' && args.to == '~'"));
}

#[test]
fn one_recipient_is_a_list_too() {
    let mail = json!({"kind": "email.send", "args": {"to": "a@example.com"}});
    assert_eq!(ruled(&load(&rule("deny", "'a@example.com' in args.to")), mail), "deny rule it");
}

#[test]
fn a_loop_in_a_reason_or_an_amount_is_cut_short() {
    let endless = "args.all.all(a, args.all.all(b, true)) ? 1 : 2";
    let call = json!({"kind": "tool.a", "args": {"all": vec![0; 50_000]}});
    let policy = load(&format!("rules: [{{id: it, effect: deny, reason: '{{{{ {endless} }}}}'}}]"));
    assert_eq!(decide(&policy, &call).ruling.reason, "(none)");
    let approval = format!("{{max_amount: 5, amount: '{endless}'}}");
    let policy =
        load(&format!("rules: [{{id: it, effect: require_approval, approval: {approval}}}]"));
    assert_eq!(ruled(&policy, &call), "deny error it");
}
