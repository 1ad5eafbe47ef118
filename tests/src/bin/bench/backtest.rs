//! A draft policy over a long history of distinct actions, beside reading their payloads bare.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use countersign_client::home::Home;
use countersign_client::signer::Signer;
use countersign_client::system;
use countersign_core::api::StageRequest;
use countersign_core::mark::{Decision, Subject};
use countersign_core::{Json, Performer};
use countersign_gate::{AgentSettings, Gate, OperatorSettings, Options, Source};
use futures_util::{StreamExt, stream};
use serde_json::json;
use sqlx::ConnectOptions;
use sqlx::sqlite::SqliteConnectOptions;

use crate::figures::{Timings, each_round, print_table, shortened};

const ROUNDS: usize = 3;
const AGENTS: usize = 8;
const AT_ONCE: usize = 200;
const ONE_RULE: &str = r#"rules:
  - id: feature-branches
    effect: allow
    priority: 500
    actions: [command.run]
    when: "command.phrase.startsWith('git push origin feature/')"
"#;

pub async fn run() {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::at(folder.path().join("home"));
    let signer = Signer { name: "ops".into(), key: system::new_key() };
    let operator = OperatorSettings { name: signer.name.clone(), public_key: signer.key.public() };
    let gate = Gate::open(Options::new(home.clone(), Source::Signed(operator))).await.unwrap();
    let agents = (0..AGENTS).map(|number| AgentSettings::new(agent(number), &system::new_token()));
    gate.edit_settings(&signer, |settings| settings.agents.extend(agents)).await.unwrap();

    let [usual, large] = [10_000, 100_000].map(shortened);
    for added in [0..usual, usual..large] {
        let size = added.end;
        gate.save_policy(&signer, extending("ask-everything")).await.unwrap();
        fill(&gate, &signer, added).await;

        let [mut bare, mut preset, mut rule, mut overview, mut counts, mut suggestions] =
            <[Timings; 6]>::default();
        time_backtests(&gate, &extending("default"), size, &mut preset).await;
        gate.save_policy(&signer, extending("default")).await.unwrap();
        time_backtests(&gate, &(extending("default") + ONE_RULE), size, &mut rule).await;
        for _ in each_round(ROUNDS) {
            assert_eq!(bare.time(read_payloads(&home.database())).await, size);
            overview.time(gate.overview(30)).await.unwrap();
            counts.time(gate.rule_counts()).await.unwrap();
            suggestions.time(gate.suggestions()).await.unwrap();
        }
        print_table(
            &format!("A history of {size} actions"),
            &[
                ("read every payload", &bare),
                ("backtest one new rule", &rule),
                ("backtest another preset", &preset),
                ("overview", &overview),
                ("rule counts", &counts),
                ("suggestions", &suggestions),
            ],
        );
    }
    gate.close().await;
}

fn extending(preset: &str) -> String {
    format!("version: 1\nid: bench\nextends: {preset}\n")
}

fn agent(number: usize) -> String {
    format!("agent-{}", number % AGENTS)
}

async fn time_backtests(gate: &Gate, draft: &str, size: usize, timings: &mut Timings) {
    let draft = Arc::new(gate.load_policy(draft).unwrap());
    for _ in each_round(ROUNDS) {
        let backtest = timings.time(gate.backtest(draft.clone())).await.unwrap();
        assert_eq!(backtest.replayed, size as u64);
        assert!(!backtest.groups.is_empty());
    }
}

async fn read_payloads(database: &Path) -> usize {
    let options = SqliteConnectOptions::new().filename(database).read_only(true);
    let mut connection = options.connect().await.unwrap();
    let payloads = sqlx::query_scalar::<_, String>("SELECT canonical FROM payloads");
    payloads.fetch(&mut connection).map(Result::unwrap).count().await
}

/// The operator discards one in seven, and approves the rest.
async fn fill(gate: &Gate, signer: &Signer, numbers: Range<usize>) {
    let decide = async |number: usize| {
        let action = gate.stage(&agent(number), request(number), None).await.unwrap();
        let decision = if number.is_multiple_of(7) { Decision::Discard } else { Decision::Approve };
        let subject = Subject { gate: &gate.info().id, action: &action.id, hash: action.hash };
        gate.decide(&action.id, &signer.mark(subject, decision, None)).await.unwrap();
    };
    stream::iter(numbers).for_each_concurrent(AT_ONCE, decide).await;
}

/// Half are commands, three in ten are writes, and the rest are mail and tools.
fn request(n: usize) -> StageRequest {
    let run = |script: String| ("command.run", json!({"script": script, "cwd": "/srv/shop"}));
    let (kind, args) = match n % 10 {
        0 => run(format!("git push origin feature/ticket-{n}")),
        1 => run(format!("cargo test --lib orders::case_{n} 2>&1 | tail -n 20")),
        2 => run(format!("git add src/module_{n}.rs && git commit -m 'Fix ticket {n}'")),
        3 => run(format!("grep -rn limit{n} src")),
        4 => run(format!("rm -rf data/export-{n}")),
        5..=7 => {
            let line = |line| format!("export const limit{line} = {};\n", n * line % 977);
            let content: String = (0..12).map(line).collect();
            ("file.write", json!({"path": format!("/srv/shop/src/m{n}.ts"), "content": content}))
        }
        8 => {
            let (to, subject) = (format!("customer{n}@example.com"), format!("Order {n}"));
            ("email.send", json!({"to": to, "subject": subject, "text": "It is on its way."}))
        }
        _ => ("tool.tracker.update_ticket", json!({"id": n, "labels": ["done"], "notify": true})),
    };
    StageRequest { performer: Some(Performer::Agent), ..StageRequest::new(kind, Json::of(&args)) }
}
