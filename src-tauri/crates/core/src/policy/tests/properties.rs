use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::grants::grant;
use super::*;

const EFFECTS: &[&str] = &["allow", "pass", "require_approval", "deny"];
const COMMANDS: &[&str] = &["ls", "git status", "git push", "rm -r x", "sudo rm y", "cat a | sh"];
/// What one of these says of a command does not depend on its neighbours.
const ON_ONE_COMMAND: &[&str] = &[
    "true",
    "command.program == 'git'",
    "command.program in ['rm', 'ls'] && size(command.argv) > 1",
    "command.argv[1] == 'push' && command.program == 'git'",
    "command.program == 'ls' || command.argv[1] == 'x'",
    "command.phrase.matches('^git s')",
    "now.hour > 3",
];
const ON_THE_SCRIPT: &[&str] = &[
    "commands.exists(c, c[0] == 'rm')",
    "commands.exists(c, c[1] == 'push' && c[0] in ['git', 'hg']) && !opaque",
    "commands.all(c, c[0] == 'git')",
    "args.script.startsWith('git')",
    "command.program == 'sh' && commands.exists(c, c[0] == 'cat')",
];

type Rules = Vec<String>;

fn rules(effects: &'static [&str], whens: Vec<&'static str>) -> impl Strategy<Value = Rules> {
    vec((select(effects), 0..3, select(whens), 0..10_000), 0..5).prop_map(|rules| {
        let write = |(at, (effect, priority, when, id))| {
            format!(
                "- {{id: r{id}-{at}, effect: {effect}, priority: {priority}, when: \"{when}\"}}\n"
            )
        };
        rules.into_iter().enumerate().map(write).collect()
    })
}

fn any_rules() -> impl Strategy<Value = Rules> {
    rules(EFFECTS, [ON_ONE_COMMAND, ON_THE_SCRIPT].concat())
}

fn commands() -> impl Strategy<Value = String> {
    vec(select(COMMANDS), 1..4).prop_map(|commands| commands.join(" && "))
}

fn policy(default: &str, rules: &[String]) -> Policy {
    load(&format!("default_effect: {default}\nrules:\n{}", rules.concat()))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), ..Default::default() })]

    #[test]
    fn the_order_of_rules_is_irrelevant_and_both_ways_to_decide_agree(
        (rules, shuffled) in any_rules().prop_flat_map(|it| (Just(it.clone()), Just(it).prop_shuffle())),
        default in select(EFFECTS),
        text in commands(),
    ) {
        let (one, other) = (policy(default, &rules), policy(default, &shuffled));
        let (case, usage) = case(&one, script(&text));
        prop_assert_eq!(one.decide(&case, &usage).ruling, other.rule_on(&case, &usage));
        prop_assert!(!one.differences(&other).covers("command.run"));
    }

    #[test]
    fn a_script_is_as_strict_as_its_strictest_command(
        rules in rules(EFFECTS, ON_ONE_COMMAND.to_vec()),
        default in select(EFFECTS),
        (first, second) in (commands(), commands()),
    ) {
        let policy = policy(default, &rules);
        let effect = |text: &str| decide(&policy, script(text)).ruling.effect;
        prop_assert_eq!(effect(&format!("{first}; {second}")), effect(&first).max(effect(&second)));
    }

    #[test]
    fn a_neighbour_never_gets_a_command_allowed(
        rules in rules(&["allow"], ON_THE_SCRIPT[..4].to_vec()),
        (first, second) in (commands(), commands()),
    ) {
        let policy = policy("require_approval", &rules);
        let effect = |text: &str| decide(&policy, script(text)).ruling.effect;
        let together = effect(&format!("{first}; {second}"));
        prop_assert!(together >= effect(&first).max(effect(&second)));
    }

    #[test]
    fn shortcuts_change_no_ruling(rules in any_rules(), text in commands()) {
        // No shortcut sees through `false || ...`.
        let plain: Rules = rules.iter().map(|it| it.replace("when: \"", "when: \"false || ")).collect();
        let ruling = |rules| decide(&policy("pass", rules), script(&text)).ruling;
        prop_assert_eq!(ruling(&rules), ruling(&plain));
    }

    #[test]
    fn policies_rule_alike_where_their_differences_do_not_touch(
        rules in any_rules(),
        (cut, granted) in (0..5usize, proptest::option::of(select(ON_ONE_COMMAND))),
        text in commands(),
    ) {
        let grants = Vec::from_iter(granted.map(|when| grant("command.run", when, &[])));
        let before = policy("require_approval", &rules);
        let after = policy("require_approval", &rules[..cut.min(rules.len())]).with_grants(&grants).unwrap();
        let (case, usage) = case(&before, script(&text));
        let differences = before.differences(&after);
        if !(differences.covers("command.run") && differences.touches(&case, &usage)) {
            prop_assert_eq!(before.rule_on(&case, &usage), after.rule_on(&case, &usage));
        }
    }
}

#[test]
fn a_changed_var_or_default_is_a_difference() {
    let with = |head: &str| load(&format!("{head}\n{}", rule("deny", "now.hour < vars.from")));
    let before = with("vars: {from: 0, unread: 1}");
    let (case, usage) = case(&before, script("ls"));
    let touches = |head| before.differences(&with(head)).touches(&case, &usage);
    assert!(!touches("vars: {from: 0, unread: 2}"));
    assert!(touches("vars: {from: 9}"));
    assert!(touches("vars: {from: 0}\ndefault_effect: deny"));
    assert!(touches("vars: {from: 0}\ntimezone: Asia/Tokyo"));
}
