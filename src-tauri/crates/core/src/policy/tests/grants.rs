use super::*;

const RULES: &str = "rules:
- {id: push, effect: require_approval, priority: 5, when: command.subcommand == 'push'}
- {id: force, effect: require_approval, when: \"'-f' in command.flags\"}
- {id: prod, effect: deny, when: \"'prod' in command.operands\"}
- {id: wipe, effect: deny, priority: 9, when: \"'--mirror' in command.flags\"}
- {id: pay, effect: require_approval, actions: ['*.checkout'], approval: {max_amount: 50}}";

pub fn grant(kind: &str, when: &str, instead_of: &[&str]) -> Grant {
    Grant {
        id: "granted".into(),
        agent: "agent".into(),
        kind: kind.into(),
        when: when.into(),
        instead_of: instead_of.iter().map(|id| (*id).to_owned()).collect(),
        session: None,
        until: None,
        granted_at: Time::from_millis(0),
        about: String::new(),
    }
}

fn with(grant: Grant) -> Policy {
    load(RULES).with_grants(&[grant]).unwrap()
}

#[test]
fn a_grant_silences_only_the_asking_rules_that_it_names() {
    let policy = with(grant("command.run", "command.program == 'git'", &["push", "prod", "wipe"]));
    for (text, expected) in [
        ("git push", "allow grant granted"),
        ("git gc", "allow grant granted"),
        ("git push -f", "require_approval rule push"),
        ("git push prod", "require_approval rule push"),
        ("git fetch prod", "deny rule prod"),
        ("git push --mirror", "deny rule wipe"),
        ("git push; rm x", "require_approval default -"),
    ] {
        assert_eq!(ruled(&policy, script(text)), expected, "{text}");
    }
    let cleared = policy.with_grants(&[]).unwrap();
    assert_eq!(ruled(&cleared, script("git push")), "require_approval rule push");

    let policy = with(grant("shop.checkout", "true", &["pay"]));
    assert_eq!(ruled(&policy, order("50", "0")), "allow grant granted");
    assert_eq!(ruled(&policy, order("51", "0")), "deny over_amount pay");
    assert_eq!(ruled(&policy, json!({"kind": "shop.checkout"})), "deny error pay");
}

#[test]
fn a_grant_is_for_one_agent_kind_session_and_time() {
    let fits = Grant {
        session: Some("one".into()),
        until: Some(Time::from_millis(1)),
        ..grant("tool.a", "args == {'n': [1.5, 2]}", &[])
    };
    let call = json!({"kind": "tool.a", "args": {"n": [1.5, 2]}, "session": "one"});
    assert_eq!(ruled(&with(fits.clone()), &call), "allow grant granted");
    for other in [
        Grant { agent: "other".into(), ..fits.clone() },
        Grant { kind: "tool.b".into(), ..fits.clone() },
        Grant { session: Some("two".into()), ..fits.clone() },
        Grant { until: Some(Time::from_millis(0)), ..fits.clone() },
        Grant { when: "args.missing == 1".into(), ..fits.clone() },
    ] {
        assert_eq!(ruled(&with(other), &call), "require_approval default -");
    }
}

#[test]
fn a_grant_can_pin_a_whole_script() {
    let policy = with(grant("command.run", "args.script == 'cd web && git push'", &["push"]));
    assert_eq!(ruled(&policy, script("cd web && git push")), "allow grant granted");
    assert_eq!(ruled(&policy, script("git push")), "require_approval rule push");
}

#[test]
fn a_grant_with_a_mistake_is_named() {
    let said = load(RULES).with_grants(&[grant("tool.a", "agnet == 'a'", &[])]).unwrap_err();
    assert_eq!(
        said.to_string(),
        "in the grant `granted`: unknown name `agnet`; the nearest is `agent`"
    );
}
