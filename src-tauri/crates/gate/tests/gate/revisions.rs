use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use countersign_core::{Action, Flag, Json, State};
use serde_json::json;

use crate::fixture::{AGENT, Fixture};

async fn edit(
    f: &Fixture,
    action: &Action,
    path: &str,
    content: &str,
) -> countersign_gate::Result<Action> {
    let args = Json::of(&json!({"path": f.at(path), "content": content}));
    f.gate.edit(&action.id, action.hash, args, "ops").await
}

#[tokio::test]
async fn the_agent_learns_what_really_ran_and_its_retry_is_flagged() {
    let f = Fixture::new().await;
    let original = f.stage_write("site/a", "agent's").await.unwrap();
    let edited = edit(&f, &original, "site/a", "operator's").await.unwrap();
    assert_ne!(edited.hash, original.hash);
    assert_eq!(f.try_approve(&original).await.unwrap_err().code(), "already_decided");
    assert_eq!(f.read("site/a"), None);
    f.approve(&edited).await;
    assert_eq!(f.read("site/a").unwrap(), "operator's");

    let heard = f.gate.wait(AGENT, &original.id, Default::default()).await.unwrap();
    let reply = f.gate.reply(heard).await.unwrap();
    assert!(reply.message.contains("edited your request"), "{}", reply.message);
    assert_eq!(reply.action.args.unwrap().get("content").unwrap().as_str(), Some("operator's"));
    assert_eq!(f.stage_write("site/a", "agent's").await.unwrap().flags, [Flag::AlreadyHandled]);
}

#[tokio::test]
async fn a_refused_edit_leaves_the_action_waiting() {
    let f = Fixture::new().await;
    let original = f.stage_write("site/a", "new").await.unwrap();
    let other = f.stage_write("site/b", "new").await.unwrap();
    let misnamed = Action { hash: other.hash, ..original.clone() };
    assert_eq!(edit(&f, &misnamed, "site/a", "x").await.unwrap_err().code(), "hash_mismatch");
    assert_eq!(edit(&f, &original, "site/a", "new").await.unwrap_err().code(), "bad_request");
    assert_eq!(edit(&f, &original, "outside/a", "x").await.unwrap_err().code(), "out_of_scope");
    assert_eq!(f.approve(&original).await.state, State::Applied);
    assert_eq!(edit(&f, &original, "site/a", "x").await.unwrap_err().code(), "wrong_state");
}

#[tokio::test]
async fn an_undo_waits_for_review_and_brings_back_bytes_and_permissions() {
    let f = Fixture::new().await;
    f.put("site/a", [0xff, 0, b'\r']);
    fs::set_permissions(f.at("site/a"), Permissions::from_mode(0o600)).unwrap();
    let deleted = f.approve(&f.stage("file.delete", json!({"path": "a"})).await.unwrap()).await;
    // It is the operator's own, so it outlives the agent.
    f.configure(|settings| settings.agents.clear()).await;

    let undo = f.gate.undo(&deleted.id, "ops").await.unwrap();
    assert_eq!(f.gate.undo(&deleted.id, "ops").await.unwrap().id, undo.id);
    assert!(!f.at("site/a").exists());
    assert_eq!(f.approve(&undo).await.state, State::Applied);
    assert_eq!(fs::read(f.at("site/a")).unwrap(), [0xff, 0, b'\r']);
    assert_eq!(fs::metadata(f.at("site/a")).unwrap().permissions().mode() & 0o777, 0o600);

    f.approve(&f.gate.undo(&undo.id, "ops").await.unwrap()).await;
    assert!(!f.at("site/a").exists());
}

#[tokio::test]
async fn an_undo_is_refused_once_the_target_has_moved_on() {
    let f = Fixture::new().await;
    let staged = f.stage_write("site/a", "new").await.unwrap();
    assert_eq!(f.gate.undo(&staged.id, "ops").await.unwrap_err().code(), "wrong_state");
    f.approve(&staged).await;
    let undo = f.gate.undo(&staged.id, "ops").await.unwrap();

    f.put("site/a", "later work");
    assert_eq!(f.approve(&undo).await.state, State::Stale);
    assert_eq!(f.gate.refresh(&undo.id, "ops").await.unwrap_err().code(), "bad_target");
    assert!(
        f.gate.undo(&staged.id, "ops").await.unwrap_err().to_string().contains("has changed since")
    );
    assert_eq!(f.read("site/a").unwrap(), "later work");
}

#[tokio::test]
async fn an_agent_cannot_stage_the_gates_own_kinds() {
    let f = Fixture::new().await;
    let file =
        json!({"path": f.at("site/a"), "content_base64": "", "mode": 0o4755, "made_folders": []});
    let restore =
        f.stage("file.restore", json!({"undoes": "", "subject": "", "files": [file]})).await;
    let settings =
        f.stage("settings.adopt", json!({"path": "x", "content": "workspaces: [/]"})).await;
    assert_eq!([restore, settings].map(|it| it.unwrap_err().code()), ["out_of_scope"; 2]);
}

#[tokio::test]
async fn an_undo_takes_new_folders_away_and_spares_later_permissions() {
    let f = Fixture::new().await;
    let created = f.approve(&f.stage_write("site/new/deep/a", "new").await.unwrap()).await;
    f.approve(&f.gate.undo(&created.id, "ops").await.unwrap()).await;
    assert!(f.names_in("site").is_empty());

    f.put("site/b", "old");
    let changed = f.approve(&f.stage_write("site/b", "new").await.unwrap()).await;
    fs::set_permissions(f.at("site/b"), Permissions::from_mode(0o700)).unwrap();
    assert_eq!(f.gate.undo(&changed.id, "ops").await.unwrap_err().code(), "bad_target");
}

#[tokio::test]
async fn an_edit_is_not_told_to_the_agent_before_it_is_approved() {
    let f = Fixture::new().await;
    let original = f.stage_write("site/a", "new").await.unwrap();
    let edited = edit(&f, &original, "site/a", "pasted by mistake").await.unwrap();
    assert_eq!(f.gate.reply(edited).await.unwrap().action.args, None);
}
