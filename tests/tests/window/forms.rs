//! Editing mail and arguments in a form, and what the agent is then told.

use countersign_core::api::StageRequest;
use countersign_core::{Flag, Json, State};
use countersign_tests::desktop::{Theme, card, hook};
use countersign_tests::request;
use countersign_tests::servers::ENDPOINT;
use serde_json::json;

use crate::scene::Scene;
use crate::services::Services;

const BODY: &str = r#"{"code":"007","id":12345678901234567890,"lines":[{"price":19.90},{"price":5.00},{"price":1E3}]}"#;

fn field(path: &str) -> String {
    format!("{}[data-path='{path}']", hook("edit-field"))
}

fn input(path: &str) -> String {
    format!("{} input", field(path))
}

fn row_tick(path: &str) -> String {
    format!("{}[data-path='{path}']", hook("edit-row"))
}

async fn value(scene: &Scene, path: &str) -> serde_json::Value {
    let script = "return document.querySelector(arguments[0]).value";
    scene.window.script(script, &[json!(input(path))]).await
}

#[tokio::test]
async fn values_are_shown_edited_and_sent_exactly_and_a_retry_is_flagged() {
    let Services { scene, http, .. } = Services::new(Theme::Light).await;
    let args =
        format!(r#"{{"endpoint":"{ENDPOINT}","method":"POST","path":"/pay","body":{BODY}}}"#);
    let original = StageRequest::new("http.request", Json::parse(args.as_bytes()).unwrap());
    let id = scene.stage_request(&original).await;
    scene.edit(&id).await;
    assert_eq!(value(&scene, "body.code").await, "007");
    assert_eq!(value(&scene, "body.id").await, "12345678901234567890");
    assert_eq!(value(&scene, "body.lines[1].price").await, "19.90");

    scene.window.fill(&input("body.code"), "0080").await;
    scene.window.click(&row_tick("body.lines[2]")).await;
    scene.window.fill(&input("body.lines[1].price"), "18,50").await;
    scene.window.click(&hook("edit-review")).await;
    scene.window.see_text(&hook("error"), "lines[1].price holds \"18,50\"").await;
    assert_eq!(value(&scene, "body.code").await, "0080");
    scene.window.fill(&input("body.lines[1].price"), "18.50").await;
    scene.window.click(&hook("edit-review")).await;

    let edited = scene.card_after(&id).await;
    scene.window.review(&edited).await;
    assert!(http.received().is_empty());
    scene.window.approve(&edited).await;
    let reply = scene.outcome(&id).await;
    let sent =
        r#"{"code":"0080","id":12345678901234567890,"lines":[{"price":18.50},{"price":1E3}]}"#;
    assert_eq!(http.received()[0]["body"], sent);
    assert_eq!((reply.action.id, reply.action.state), (edited, State::Applied));
    assert!(reply.message.contains("edited your request"), "{}", reply.message);
    assert_eq!(reply.action.args.unwrap().get("body").unwrap().to_string(), sent);

    let retry = scene.agent.stage(&original).await.unwrap().action;
    assert!(retry.flags.contains(&Flag::AlreadyHandled), "{retry:?}");
    scene.window.select(&retry.id).await;
    scene.window.see(&format!("{} [data-flag='already_handled']", card(&retry.id))).await;
    assert_eq!(http.received().len(), 1);
}

#[tokio::test]
async fn a_form_sent_unchanged_stages_and_approves_nothing() {
    let scene = Scene::new().await;
    let id = scene.stage_request(&request("tool.refund", json!({ "amount": 5 }))).await;
    scene.edit(&id).await;
    scene.desktop.press("Return ctrl+Return");
    scene.window.see_text(&hook("error"), "changes nothing").await;
    assert_eq!(scene.window.count(&hook("row")).await, 1);
    scene.window.click(&hook("edit-back")).await;
    scene.assert_undecided(&id).await;
}

#[tokio::test]
async fn an_edited_mail_reaches_its_new_recipients_without_the_unticked_attachment() {
    let Services { scene, mail, .. } = Services::new(Theme::Light).await;
    let args = json!({
        "to": "all@acme.example", "subject": "Prices", "text": "Hello", "html": "<p>Stale</p>",
        "attachments": [
            { "filename": "salaries.csv", "content": "private" },
            { "filename": "prices.csv", "content": "public" },
        ],
    });
    let id = scene.stage_request(&request("email.send", args)).await;
    scene.edit(&id).await;
    scene.window.fill(&input("to"), "sales@acme.example, not an address").await;
    scene.window.fill(&input("subject"), "New prices").await;
    scene.window.click(&row_tick("attachments")).await;
    scene.in_editor(&field("text"), "text.focus() ?? true").await;
    scene.desktop.press("End exclam Tab ctrl+a BackSpace ctrl+Return");
    scene.window.see_text(&hook("error"), "not an address").await;
    scene.window.fill(&input("to"), "sales@acme.example, shop@acme.example").await;
    scene.window.click(&hook("edit-review")).await;

    scene.window.approve(&scene.card_after(&id).await).await;
    assert_eq!(scene.outcome(&id).await.action.state, State::Applied);
    let received = &mail.received()[0];
    assert_eq!(received["recipients"], json!(["sales@acme.example", "shop@acme.example"]));
    let message = received.to_string();
    for wanted in ["New prices", "Hello!", "prices.csv"] {
        assert!(message.contains(wanted), "{wanted} in {message}");
    }
    assert!(!message.contains("salaries") && !message.contains("text/html"), "{message}");
}

#[tokio::test]
async fn an_agent_that_runs_a_command_itself_is_given_the_edited_one() {
    let scene = Scene::new().await;
    let args = |argv: &[&str]| json!({ "argv": argv, "cwd": scene.desktop.workspace() });
    let asked = request("command.run", args(&["git", "push", "--force", "main"]));
    let id = scene.stage_request(&asked).await;
    scene.edit(&id).await;
    scene.window.click(&row_tick("argv[3]")).await;
    scene.window.fill(&input("argv[4]"), "007").await;
    scene.window.click(&hook("edit-review")).await;
    let edited = scene.card_after(&id).await;
    scene.window.see_text(&format!("{} h1", card(&edited)), "git push 007").await;
    scene.window.approve(&edited).await;

    let told = scene.outcome(&id).await.action;
    assert_eq!((told.id, told.state), (edited, State::Approved));
    assert_eq!(told.args, Some(Json::of(&args(&["git", "push", "007"]))));
}
