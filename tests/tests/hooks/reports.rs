//! What a runtime's report does to the record, and what is sent for it.

use countersign_core::{Json, SigningKey, State};
use countersign_runtimes::Runtime::{ClaudeCode, Gemini};
use serde_json::{Value, json};

use crate::support::{Hook, Rig, after, prompt};

/// The result that is stored for an approved command, whose report is `report` of the call.
async fn stored(rig: &Rig, report: impl FnOnce(&Value) -> String) -> Option<Json> {
    let call = rig.shell("echo gated");
    let hook = rig.send(&call).await;
    let action = rig.serve.approve(&rig.serve.waiting().await).await.action;
    hook.answer().await;
    Hook::start(rig.command(&[]), report(&call).as_bytes()).await.answer().await;
    let action = rig.serve.latest(&action).await;
    assert_eq!(action.state, State::Applied);
    action.result
}

#[tokio::test]
async fn a_yes_in_the_terminal_overrides_what_was_decided_after_it() {
    for is_edited in [false, true] {
        let rig = Rig::start(ClaudeCode).await;
        let call = rig.shell("make all");
        let hook = rig.send(&prompt(&call)).await;
        let action = rig.serve.waiting().await;
        let action = match is_edited {
            true => rig.approve_edited(&action, "make all", "make less").await,
            false => rig.serve.discard(&action, "no").await.action,
        };
        hook.answer().await;
        // As when the gate notices that the hook has gone, long before the command ends.
        let gone = countersign_core::call::Departure::Elsewhere;
        rig.serve.agent.depart(&action.id, &gone).await.unwrap();

        assert_eq!(rig.answer(&after(&call, json!("done"))).await, json!({}));
        let action = rig.serve.latest(&action).await;
        assert_eq!(action.state, State::AnsweredElsewhere);
        assert!(action.reason.unwrap().contains("reported running the original"));
        assert_eq!(rig.serve.audit().await.pop().unwrap().record.event, "run_elsewhere");
    }
}

#[tokio::test]
async fn a_later_twin_that_runs_leaves_a_discard_as_it_was() {
    let rig = Rig::start(ClaudeCode).await;
    let discarded = rig.card(&prompt(&rig.shell("make"))).await;
    let twin = rig.shell("make");
    rig.answer(&twin).await;
    rig.answer(&after(&twin, json!("done"))).await;
    assert_eq!(rig.serve.latest(&discarded).await.state, State::Discarded);
}

#[tokio::test]
async fn output_is_stored_without_the_token_or_half_a_character() {
    let rig = Rig::start(ClaudeCode).await;
    let said = json!(format!("{} HALF WHOLE \\ud83d", rig.serve.token));
    let report = |call: &Value| {
        after(call, said).to_string().replace("HALF", r"\ud83d").replace("WHOLE", r"\ud83d\ude00")
    };
    let output = "[secret] \u{fffd} \u{1f600} \\ud83d";
    assert_eq!(stored(&rig, report).await, Some(Json::of(&json!({ "output": output }))));
}

#[tokio::test]
async fn output_goes_only_to_the_gate_that_was_connected() {
    let rig = Rig::start(ClaudeCode).await;
    rig.connect(|link| link.gate_key = Some(SigningKey::from_seed([7; 32]).public()));
    assert_eq!(stored(&rig, |call| after(call, json!("private")).to_string()).await, None);
}

#[tokio::test]
async fn a_command_that_failed_in_gemini_has_its_exit_code() {
    let rig = Rig::start(Gemini).await;
    let said = "<untrusted_context>\nOutput: no\nExit Code: 3\nProcess Group PGID: 7\n</untrusted_context>";
    let result = stored(&rig, |call| after(call, json!({ "llmContent": said })).to_string()).await;
    assert_eq!(result.unwrap().get("exit_code"), Some(&Json::of(&3)));
}
