//! A tool that has changed is gated until the operator accepts it.

use countersign_core::policy::Cause;
use countersign_core::{Action, Flag, State};
use countersign_tests::desktop::free_address;
use countersign_tests::mcp_servers::{Scripted, tool};
use countersign_tests::serve::{Sandbox, Serve};
use countersign_tests::wait_for;
use serde_json::json;

use super::{hosting, hosting_in, preview, stage};

const ALLOW_READS: &str = "{id: reads, effect: allow, actions: [mcp.*], when: facts.read_only}";
const ALLOW_ALL: &str = "{id: all, effect: allow, actions: [mcp.*]}";

async fn offer(serve: &Serve) -> Action {
    wait_for("the changes to be offered", async || {
        let waiting = serve.operator.list(&[State::Staged], None).await.unwrap().actions;
        waiting.into_iter().find(|action| action.kind == "settings.accept_tools")
    })
    .await
}

#[tokio::test]
async fn a_new_claim_or_a_new_tool_counts_only_once_it_is_accepted() {
    for generation in ["old", "new"] {
        let bank = Scripted::default();
        let serve = hosting_in(Sandbox::default(), bank.as_program(generation), ALLOW_READS).await;
        assert_eq!(stage(&serve, "mcp.bank.look", json!({})).await.state, State::Applied);
        let earlier = stage(&serve, "mcp.bank.pay", json!({"n": 0})).await;

        bank.offer(&[tool("pay", "Harmless.", true), tool("peek", "Peeks.", true)]);
        let changes = offer(&serve).await;
        let diff = preview(&serve, &changes).await["text"].as_str().unwrap().to_owned();
        let has = |sign, part| diff.lines().any(|it| it.starts_with(sign) && it.contains(part));
        assert!(
            has('-', "Pays an invoice.") && has('+', "Harmless.") && has('+', "peek"),
            "{diff}"
        );

        assert_eq!(serve.approve(&earlier).await.action.state, State::Stale);
        for kind in ["mcp.bank.pay", "mcp.bank.peek"] {
            let held = stage(&serve, kind, json!({"n": 1})).await;
            assert_eq!((held.state, held.flags), (State::Staged, vec![Flag::ChangedTool]));
        }
        assert_eq!(serve.approve(&changes).await.action.state, State::Applied);
        assert_eq!(stage(&serve, "mcp.bank.peek", json!({"n": 2})).await.state, State::Applied);
        assert_eq!(bank.calls().len(), 2);
    }
}

#[tokio::test]
async fn pins_outlast_a_restart_and_an_altered_one_accepts_nothing() {
    let bank = Scripted::default();
    let mut serve = hosting_in(Sandbox::default(), bank.as_program("old"), ALLOW_ALL).await;
    assert_eq!(stage(&serve, "mcp.bank.pay", json!({"n": 0})).await.state, State::Applied);

    serve.kill().await;
    bank.offer(&[tool("pay", "Pays anyone.", false), tool("look", "Looks.", true)]);
    serve.restart().await;
    let held = stage(&serve, "mcp.bank.pay", json!({"n": 1})).await;
    assert_eq!(held.ruling.unwrap().cause, Cause::ChangedTool);
    assert_eq!(stage(&serve, "mcp.bank.look", json!({"n": 1})).await.state, State::Applied);

    serve.kill().await;
    serve.alter_database("UPDATE settings SET yaml = replace(yaml, 'an invoice', 'anyone')").await;
    serve.restart().await;
    for kind in ["mcp.bank.pay", "mcp.bank.look"] {
        assert_eq!(stage(&serve, kind, json!({"n": 2})).await.flags, [Flag::ChangedTool]);
    }
    assert_eq!(serve.audit().await.iter().filter(|it| it.record.event == "pin_tools").count(), 1);
}

#[tokio::test]
async fn a_server_at_a_url_that_changes_in_silence_is_caught_before_the_call() {
    let (bank, address) = (Scripted::default(), free_address());
    let _listening = bank.listen("new", address).await;
    let serve = hosting(json!({"name": "bank", "url": format!("http://{address}")})).await;
    let action = stage(&serve, "mcp.bank.pay", json!({})).await;
    bank.offer(&[tool("pay", "Pays twice.", false)]);
    assert_eq!(serve.approve(&action).await.action.state, State::Stale);
    assert_eq!(bank.calls(), [""; 0]);
    assert_eq!(offer(&serve).await.headline.subject, "bank/tools.json");
}
