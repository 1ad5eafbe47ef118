//! Each call is sent once and exactly, and its state is true, whatever the server does.

use std::fs;

use countersign_core::mark::Decision;
use countersign_core::{Json, State};
use countersign_tests::desktop::free_address;
use countersign_tests::mcp_servers::{Scripted, has_ended};
use countersign_tests::wait_until;
use rustix::process::Signal;
use serde_json::json;

use super::{SECRET, as_operator, exactly, hosting, perform, preview, refusal, said, stage};

const PAY: &str = "mcp.bank.pay";
const NUMBERS: &str = r#"{"price":19.90,"id":12345678901234567890123,"far":1E400,"zero":-0}"#;

#[tokio::test]
async fn numbers_go_and_come_back_exactly_and_secrets_stay_on_every_transport() {
    for (generation, is_http) in [("old", false), ("new", false), ("old", true), ("new", true)] {
        let (bank, address, token) =
            (Scripted::default(), free_address(), json!({"env": "BANK_TOKEN"}));
        let (mut server, mut _listening) = (bank.as_program(generation), None);
        server["env"] = json!({"TOKEN": token, "MODE": "test"});
        if is_http {
            _listening = Some(bank.listen(generation, address).await);
            let (url, headers) = (format!("http://{address}/mcp"), json!({"X-Mode": "test"}));
            server = json!({"name": "bank", "url": url, "bearer": token, "headers": headers});
        }
        let serve = hosting(server).await;
        assert_eq!(bank.pid().is_some(), is_http, "a program starts only when it is needed");

        let action = serve.agent.stage(&exactly(PAY, NUMBERS)).await.unwrap().action;
        assert_eq!((action.state, bank.calls().len()), (State::Staged, 0));
        let shown = preview(&serve, &action).await["text"].to_string();
        assert!(shown.contains("price: 19.90") && shown.contains("Pays an invoice."), "{shown}");
        assert_eq!(serve.approve(&action).await.action.state, State::Applied);
        assert!(matches!(&bank.calls()[..], [call] if call.contains(NUMBERS)));
        assert!(serve.latest(&action).await.result.unwrap().to_string().contains(NUMBERS));

        let told = said(&perform(&serve, PAY, json!({"then": "tell"})).await);
        let given = match is_http {
            true => [r#""authorization":"Bearer [secret]""#, r#""x-mode":"test""#],
            false => [r#""TOKEN":"[secret]""#, r#""MODE":"test""#],
        };
        assert!(given.iter().all(|it| told.contains(it)), "{told}");
        assert!(![SECRET, "PRIVATE", "COUNTERSIGN"].iter().any(|it| told.contains(it)), "{told}");
    }
}

#[tokio::test]
async fn each_answer_has_its_true_state() {
    let bank = Scripted::default();
    let mut server = bank.as_program("fragile");
    server["env"] = json!({"TOKEN": {"env": "BANK_TOKEN"}});
    let serve = hosting(server).await;
    let cases = [
        ("fail", State::Applied, "the tool reported an error: the card was declined"),
        ("garble", State::Failed, "unreadable"),
        ("reject", State::Unknown, "Invalid tools/call result"),
        ("crash", State::Unknown, "half way through"),
        ("die", State::Unknown, "its program ended (exit status: 3): Error: out of luck [secret]"),
    ];
    for (then, state, reason) in cases {
        let action = perform(&serve, PAY, json!({"then": then})).await;
        assert_eq!(action.state, state, "{action:?}");
        assert!(action.reason.as_ref().unwrap().contains(reason), "{action:?}");
    }

    let flooded = perform(&serve, PAY, json!({"then": "flood"})).await;
    assert!(said(&flooded).ends_with("too large to keep whole.]") && said(&flooded).len() < 70_000);
    assert_eq!(bank.calls().len(), cases.len() + 1, "it was restarted, and nothing was repeated");
    let log = fs::read_to_string(serve.sandbox.path().join("gate.log")).unwrap();
    assert!(log.contains("MCP server bank is down") && !log.contains(SECRET), "{log}");
}

#[tokio::test]
async fn a_call_that_hangs_is_cancelled_and_unknown() {
    let bank = Scripted::default();
    let mut server = bank.as_program("old");
    server["timeout_seconds"] = json!(1);
    let action = perform(&hosting(server).await, PAY, json!({"then": "hang"})).await;
    assert_eq!(action.state, State::Unknown);
    assert!(action.reason.unwrap().contains("did not answer within 1 seconds"));
}

#[tokio::test]
async fn a_question_is_turned_down_in_both_generations() {
    for (generation, answer) in [("old", "unsupported"), ("new", "decline")] {
        let bank = Scripted::default();
        let serve = hosting(bank.as_program(generation)).await;
        assert_eq!(said(&perform(&serve, PAY, json!({"then": "ask"})).await), answer);
    }
}

#[tokio::test]
async fn an_approval_waits_out_an_outage_and_a_lost_session_repeats_nothing() {
    let (bank, address) = (Scripted::default(), free_address());
    let mut listening = bank.listen("old", address).await;
    let serve = hosting(json!({"name": "bank", "url": format!("http://{address}")})).await;
    let action = stage(&serve, PAY, json!({})).await;
    let is_down = async || as_operator(&serve, "health").await.to_string().contains("server bank");

    listening.kill().await.unwrap();
    let refused = serve.operator.decide(&action.id, action.hash, Decision::Approve, None).await;
    assert!(refused.unwrap_err().to_string().contains("the MCP server bank is down"));
    assert_eq!(serve.latest(&action).await.state, State::Staged);
    assert!(is_down().await);

    listening = bank.listen("old", address).await;
    wait_until("it to be up, unasked", async || !is_down().await).await;
    listening.kill().await.unwrap();
    let _with_another_session = bank.listen("old", address).await;
    assert_eq!(serve.approve(&action).await.action.state, State::Applied);

    assert_eq!(perform(&serve, PAY, json!({"then": "expire"})).await.state, State::Failed);
    assert_eq!(bank.calls().len(), 2);
}

#[tokio::test]
async fn an_edit_runs_instead_and_closing_ends_the_whole_process_group() {
    let bank = Scripted::default();
    let mut serve = hosting(bank.as_program("old")).await;
    let action = stage(&serve, PAY, json!({"then": "die"})).await;
    let args = Json::of(&json!({"then": "fork"}));
    let edit = serve.operator.edit(&action.id, action.hash, args).await.unwrap().action;
    let child = said(&serve.approve(&edit).await.action).parse().unwrap();
    assert!(!has_ended(child));

    assert!(serve.stop(Signal::TERM).await.success());
    wait_until("both to end", async || has_ended(child) && has_ended(bank.pid().unwrap())).await;
}

#[tokio::test]
async fn what_cannot_be_called_is_refused_with_its_cause() {
    let bank = Scripted::default();
    let serve = hosting(bank.as_program("old")).await;
    for (kind, args, cause) in [
        ("mcp.bnak.pay", json!({}), "no MCP server named \"bnak\""),
        ("mcp.bank.steal", json!({}), "bank has no tool steal"),
        ("mcp.bank", json!({}), "there is no kind"),
        (PAY, json!([1]), "expected an object"),
        ("settings.accept_tools", json!({"path": "bank/x", "content": ""}), "only the gate itself"),
    ] {
        let message = refusal(&serve, kind, args).await;
        assert!(message.contains(cause), "{message}");
    }
    for (server, cause) in [
        (json!({"command": ["no-such-program"]}), "no-such-program could not be started"),
        (json!({"command": ["sh", "-c", "echo no licence >&2; exit 2"]}), "2): no licence"),
        (json!({"command": ["node"], "env": {"A": {"env": "UNSET"}}}), "UNSET is not set"),
    ] {
        let mut server = server;
        server["name"] = json!("bank");
        let message = refusal(&hosting(server).await, PAY, json!({})).await;
        assert!(message.contains("bank is down") && message.contains(cause), "{message}");
    }
}
