//! One policy decision, in this process, under a large policy and under the default one.

use std::fmt::Write;
use std::hint::black_box;
use std::time::Instant;

use countersign_core::policy::{Policy, Trial};
use countersign_core::{Json, Time};
use jiff::tz::TimeZone;
use serde_json::json;

use crate::figures::{Timings, each_round, print_table};

const ROUNDS: usize = 10;
/// So that a table's milliseconds are one decision's microseconds.
const DECISIONS: usize = 1000;

/// Each `N` becomes the rule's number, so that no two rules are alike.
const CONDITIONS: [&str; 10] = [
    "command.program == 'toolN' && '--force' in command.flags",
    "commands.exists(c, c[0] == 'toolN')",
    "command.phrase.matches('^git (pushN|resetN)')",
    "args.cwd.startsWith('/srv/projectN/')",
    "agent == 'agentN' && now.hour >= 9 && now.weekday <= 5",
    "command.subcommand in ['deployN', 'publishN', 'destroyN']",
    "recent('command.*', '1h') > vars.limit + N",
    "has(args.timeout_seconds) && args.timeout_seconds > N",
    "args.script.contains('secretN') || session == 'sessionN'",
    "command.operands.exists(word, word.endsWith('.keyN'))",
];

pub fn run() {
    let load = |text: &str| Policy::load(text, &TimeZone::UTC).unwrap();
    let (large, default) = (load(&large_policy(200)), load("extends: default"));
    for script in ["git push origin main", "cd web && cargo test --workspace 2>&1 | tail -n 20"] {
        let rows = [
            ("1 rule", time(&load(&large_policy(1)), script, true)),
            ("200 rules, all for commands", time(&large, script, true)),
            ("200 rules, without the record", time(&large, script, false)),
            ("the default preset", time(&default, script, true)),
            ("the default preset, without the record", time(&default, script, false)),
        ];
        println!("\n{script}");
        print_table("1,000 decisions", &rows.each_ref().map(|(name, timings)| (*name, timings)));
    }
}

pub fn large_policy(rules: usize) -> String {
    let mut text = "vars: {limit: 50}\nrules:\n".to_owned();
    for number in 0..rules {
        let effect = ["deny", "require_approval", "allow"][number % 3];
        let when = CONDITIONS[number % CONDITIONS.len()].replace('N', &number.to_string());
        let head = format!("id: rule-{number}, effect: {effect}, priority: {}", number % 7);
        writeln!(text, "- {{{head}, actions: [command.run], when: \"{when}\"}}").unwrap();
    }
    text
}

fn time(policy: &Policy, script: &str, with_record: bool) -> Timings {
    let request = json!({"kind": "command.run", "args": {"script": script}});
    let trial: Trial = Json::of(&request).decode().unwrap();
    let subject = trial.subject("/home/me/project").unwrap();
    let (case, usage) = trial.case(subject, policy, Time::from_millis(0)).unwrap();
    assert!(policy.decide(&case, &usage).considered.iter().all(|rule| rule.error.is_none()));
    let mut timings = Timings::default();
    for _ in each_round(ROUNDS) {
        let start = Instant::now();
        for _ in 0..DECISIONS {
            match with_record {
                true => drop(black_box(policy.decide(black_box(&case), &usage))),
                false => drop(black_box(policy.rule_on(black_box(&case), &usage))),
            }
        }
        timings.add(start.elapsed());
    }
    timings
}
