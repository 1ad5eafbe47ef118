//! Only a good mark, for exactly what was reviewed, causes an effect, and only once.

use countersign_client::signer::Signer;
use countersign_client::system;
use countersign_core::mark::{self, Claims, Decision, Subject};
use countersign_core::{Digest, State};
use countersign_tests::serve::{OPERATOR, Serve};
use futures_util::future::join_all;
use reqwest::Method;

use crate::support::{answer, as_operator, refused};

#[tokio::test]
async fn of_many_approvals_at_once_one_applies_and_the_rest_hear_who_decided() {
    let serve = Serve::start().await;
    let action = serve.stage_write("a", "new").await;
    let offers = (0..16).map(|_| serve.operator.offer(&action.id, serve.approval(&action)));
    let (won, lost): (Vec<_>, Vec<_>) = join_all(offers).await.into_iter().partition(Result::is_ok);

    assert_eq!(won.len(), 1);
    for loser in lost {
        assert!(refused(loser, 409, "already_decided").contains(OPERATOR));
    }
    assert_eq!(serve.read("a").unwrap(), "new");
    let log = serve.audit().await;
    assert_eq!(log.iter().filter(|entry| entry.record.event == "approve").count(), 1);
}

#[tokio::test]
async fn a_replayed_mark_does_nothing_even_if_the_row_is_set_back() {
    let mut serve = Serve::start().await;
    let action = serve.stage_write("a", "new").await;
    let mark = serve.approval(&action);
    serve.operator.offer(&action.id, mark.clone()).await.unwrap();
    std::fs::remove_file(serve.workspace().join("a")).unwrap();
    serve.restart().await;

    refused(serve.operator.offer(&action.id, mark.clone()).await, 409, "already_decided");
    serve.alter_database("UPDATE actions SET state = 'staged'").await;
    refused(serve.operator.offer(&action.id, mark).await, 409, "mark_spent");
    assert_eq!(serve.read("a"), None);
}

#[tokio::test]
async fn arguments_altered_after_review_do_not_run() {
    let serve = Serve::start().await;
    let action = serve.stage_write("a", "reviewed").await;
    let mark = serve.approval(&action);
    serve
        .alter_database("UPDATE payloads SET canonical = replace(canonical, 'reviewed', 'other')")
        .await;

    refused(serve.operator.offer(&action.id, mark).await, 403, "bad_mark");
    refused(serve.operator.detail(&action.id).await, 409, "tampered");
    assert_eq!(serve.read("a"), None);
}

#[tokio::test]
async fn a_mark_for_another_action_gate_hash_or_key_is_refused_and_logged() {
    let serve = Serve::start().await;
    let (action, other) =
        (serve.stage_write("a", "new").await, serve.stage_write("b", "new").await);
    let right = Subject { gate: &serve.operator.gate().id, action: &action.id, hash: action.hash };
    let stranger = Signer { name: OPERATOR.into(), key: system::new_key() };
    let wrong = [
        (&serve.signer, Subject { action: &other.id, ..right }, "another action"),
        (&serve.signer, Subject { gate: "elsewhere", ..right }, "another gate"),
        (&serve.signer, Subject { hash: Digest::of("other"), ..right }, "another hash"),
        (&stranger, right, "sign"),
    ];
    for (signer, subject, cause) in wrong {
        let mark = signer.mark(subject, Decision::Approve, None);
        let message = refused(serve.operator.offer(&action.id, mark).await, 403, "bad_mark");
        assert!(message.contains(cause), "{message}");
        let logged = serve.audit().await.pop().unwrap().record;
        assert_eq!((logged.event.as_str(), logged.detail), ("refuse_mark", Some(message)));
    }
    assert_eq!((serve.read("a"), serve.read("b")), (None, None));
    assert_eq!(serve.approve(&action).await.action.state, State::Applied);
}

#[tokio::test]
async fn a_late_mark_is_refused() {
    let serve = Serve::start().await;
    let action = serve.stage_write("a", "new").await;
    let now = system::now().seconds();
    let claims = Claims {
        iss: OPERATOR.into(),
        aud: serve.operator.gate().id.clone(),
        sub: action.id.clone(),
        hash: action.hash,
        decision: Decision::Approve,
        passphrase: false,
        reason: None,
        rule: None,
        jti: system::new_id(),
        iat: now - 120,
        exp: now - 60,
    };
    let mark = mark::sign(&claims, &serve.signer.key);
    refused(serve.operator.offer(&action.id, mark).await, 409, "mark_late");
    assert_eq!(serve.read("a"), None);
}

#[tokio::test]
async fn an_empty_or_worded_decision_approves_nothing() {
    let serve = Serve::start().await;
    let action = serve.stage_write("a", "new").await;
    let path = format!("/v1/operator/actions/{}/decision", action.id);
    let bodies = [
        ("", 400),
        ("{}", 400),
        (r#"{"decision": "approve"}"#, 400),
        (r#"{"mark": ""}"#, 403),
        (r#"{"mark": "no"}"#, 403),
        (r#"{"mark": "yes"}"#, 403),
    ];
    for (body, expected) in bodies {
        let (status, _) = answer(as_operator(&serve, Method::POST, &path).body(body)).await;
        assert_eq!(status, expected, "{body}");
    }
    assert_eq!(serve.latest(&action).await.state, State::Staged);
    assert_eq!(serve.discard(&action, "yes, approved").await.action.state, State::Discarded);
    assert_eq!(serve.read("a"), None);
}
