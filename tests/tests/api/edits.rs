//! The operator's edits and undos, each a new action with an approval of its own.

use countersign_core::mark::Decision;
use countersign_core::{Flag, State};
use countersign_tests::serve::{OPERATOR, Serve};
use countersign_tests::{PATIENCE, file_write};

use crate::support::{perform, refused};

#[tokio::test]
async fn the_agent_learns_what_really_ran_and_its_retry_is_flagged() {
    let serve = Serve::start().await;
    let (asked, edited) = (file_write("a", "the agent's"), file_write("a", "the operator's").args);
    let original = serve.agent.stage_once(&asked, "key").await.unwrap().action;
    let operate = async {
        let edit = serve.operator.edit(&original.id, original.hash, edited.clone()).await;
        let edit = edit.unwrap().action;
        assert_eq!((edit.state, serve.read("a")), (State::Staged, None));
        let decide = |id| serve.operator.decide(id, original.hash, Decision::Approve, None);
        assert!(decide(&original.id).await.is_err());
        refused(decide(&edit.id).await, 403, "bad_mark");
        serve.approve(&edit).await;
    };
    let (heard, ()) = tokio::join!(serve.agent.get(&original.id, PATIENCE), operate);

    for reply in [heard.unwrap(), serve.agent.stage_once(&asked, "key").await.unwrap()] {
        assert_eq!(reply.action.state, State::Applied);
        assert_eq!(reply.action.edited_by.as_deref(), Some(OPERATOR));
        assert_eq!(reply.action.args.unwrap().get("content"), edited.get("content"));
        assert!(reply.message.contains("edited"));
    }
    let retry = serve.agent.stage(&asked).await.unwrap().action;
    assert_eq!((retry.state, retry.flags), (State::Staged, vec![Flag::AlreadyHandled]));
    assert_eq!(serve.read("a").unwrap(), "the operator's");
}

#[tokio::test]
async fn an_edit_that_is_refused_leaves_the_action_waiting() {
    let serve = Serve::start().await;
    let (action, other) = (serve.stage_write("a", "new").await, serve.stage_write("b", "").await);
    let edit = |hash, path| serve.operator.edit(&action.id, hash, file_write(path, "edit").args);
    refused(edit(other.hash, "a").await, 409, "hash_mismatch");
    refused(edit(action.hash, "../outside").await, 403, "out_of_scope");
    serve.approve(&action).await;
    assert!(edit(action.hash, "a").await.is_err());
    assert_eq!(serve.read("a").unwrap(), "new");
}

#[tokio::test]
async fn an_undo_is_reviewed_and_then_restores_the_file() {
    let serve = Serve::start().await;
    serve.write("a", "old\r\n");
    for (name, before) in [("a", Some("old\r\n")), ("b", None)] {
        let action = perform(&serve, &file_write(name, "new")).await;
        let undo = serve.operator.undo(&action.id).await.unwrap().action;
        assert_eq!((undo.state, serve.read(name).unwrap()), (State::Staged, "new".into()));
        assert_eq!(serve.approve(&undo).await.action.state, State::Applied);
        assert_eq!(serve.read(name).as_deref(), before);
    }
}

#[tokio::test]
async fn an_undo_spares_a_file_that_has_moved_on() {
    let serve = Serve::start().await;
    let action = serve.stage_write("a", "new").await;
    refused(serve.operator.undo(&action.id).await, 409, "wrong_state");
    serve.approve(&action).await;
    let undo = serve.operator.undo(&action.id).await.unwrap().action;
    serve.write("a", "later work");

    assert_eq!(serve.approve(&undo).await.action.state, State::Stale);
    refused(serve.operator.undo(&action.id).await, 422, "bad_target");
    refused(serve.operator.refresh(&undo.id).await, 422, "bad_target");
    assert_eq!(serve.read("a").unwrap(), "later work");
}
