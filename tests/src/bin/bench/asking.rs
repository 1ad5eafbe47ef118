//! From an agent's asking until it can go on, with an operator who approves at once.

use countersign_core::State;
use countersign_core::api::Change;
use countersign_core::lifecycle::Verdict;
use countersign_core::mark::Decision;
use countersign_tests::PATIENCE;
use futures_util::StreamExt;
use serde_json::json;

use crate::bare::Bare;
use crate::figures::{Floored, each_round, elapsed};
use crate::fronts::{Empty, Fronts, action_in, exits};
use crate::samples::{Kind, SCALES, Sample};

const ROUNDS: usize = 50;

pub async fn run() {
    let (mut fronts, mut bare) = (Fronts::start("ask-everything", "60").await, Bare::new().await);
    let operator = fronts.serve.operator.clone();
    let mut events = operator.events(0).await.unwrap();
    let approve_all = async {
        while let Some(Ok(Change { action, .. })) = events.next().await {
            if action.state == State::Staged {
                operator.decide(&action.id, action.hash, Decision::Approve, None).await.unwrap();
            }
        }
    };
    let ask = async {
        for scale in SCALES {
            let mut table = Floored::default();
            for round in each_round(ROUNDS) {
                ask(&mut fronts, &mut bare, scale, 4 * round, &mut table).await;
            }
            table.print(&format!("Asked and approved, {scale}x the usual size"));
        }
    };
    tokio::select! {
        () = approve_all => panic!("the operator's events ended"),
        () = ask => {}
    }
}

async fn ask(
    fronts: &mut Fronts,
    bare: &mut Bare,
    scale: usize,
    number: usize,
    table: &mut Floored,
) {
    let (write, command) = (Sample::of(Kind::Write, scale), Sample::of(Kind::Command, scale));
    let (workspace, text, script) =
        (fronts.serve.workspace(), write.text(number), command.script(number));
    let Empty { http, cli, mcp } = fronts.empty_calls().await;
    // Staging and the approval are followed by a write and its outcome, or by a redemption.
    let written = http + elapsed(bare.commit()).await + elapsed(bare.apply(&text)).await;
    let (redeemed, report) = (http + elapsed(bare.commits(3)).await, elapsed(bare.commit()).await);

    let (agent, request) = (&fronts.serve.agent, write.request(&workspace, number));
    let settled = async |request| {
        let id = agent.stage(request).await.unwrap().action.id;
        agent.get(&id, PATIENCE).await.unwrap().action
    };
    let action = table.time("a write, HTTP", 2 * http + written, settled(&request)).await;
    assert_eq!(action.state, State::Applied);
    let request = command.request(&workspace, number);
    let performed = async {
        let action = settled(&request).await;
        agent.redeem(&action.id, action.hash).await.unwrap();
        agent.report(&action.id, Verdict::Applied, None).await.unwrap();
    };
    table
        .time("a command, redeemed and reported, HTTP", 4 * http + redeemed + report, performed)
        .await;

    let args = ["stage", write.name, "--args", "-", "--wait", "60"];
    let stage = fronts.command_reading(&args, &write.args(&workspace, number + 1));
    table.time("a write, countersign stage --wait", cli + written, exits(0, stage)).await;
    let mut shell = fronts.serve.sandbox.program("sh");
    shell.args(["-c", &script]);
    let floor = cli + redeemed + elapsed(exits(0, shell)).await + report;
    let run = fronts.serve.command(&["run", "--", "sh", "-c", &script]);
    table.time("a command, countersign run", floor, exits(0, run)).await;

    let args = write.args(&workspace, number + 2);
    for (name, tool, input) in [
        (
            "a write, hook",
            "Write",
            json!({ "file_path": args["path"], "content": args["content"] }),
        ),
        ("a command, hook", "Bash", json!({ "command": script })),
    ] {
        let event = json!({
            "hook_event_name": "PreToolUse", "session_id": "s", "cwd": workspace,
            "tool_use_id": format!("{tool}-{scale}-{number}"), "tool_name": tool, "tool_input": input,
        });
        let hook = fronts.command_reading(&["hook", "claude-code"], &event);
        let answer = table.time(name, cli + redeemed, exits(0, hook)).await;
        assert!(answer.contains(r#""allow""#), "{answer}");
    }

    let call = fronts.mcp.call(write.tool, write.args(&workspace, number + 3));
    action_in(State::Applied, &table.time("a write, MCP", mcp + written, call).await);
}
