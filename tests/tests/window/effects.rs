//! A command, a mail and an HTTP request: previewed, approved, carried out and reported.

use std::io::ErrorKind;
use std::net::TcpListener;

use countersign_core::api::StageRequest;
use countersign_core::{Json, Performer, State};
use countersign_tests::desktop::{Theme, hook};
use countersign_tests::servers::{BEARER, ENDPOINT, SENDER};
use countersign_tests::{request, wait_for};
use serde_json::json;

use crate::scene::Scene;
use crate::services::Services;

async fn approve_and_reopen(scene: &Scene, id: &str) {
    scene.window.approve(id).await;
    assert_eq!(scene.outcome(id).await.action.state, State::Applied);
    scene.window.click(&hook("tab-history")).await;
    scene.window.select(id).await;
}

#[tokio::test]
async fn a_command_is_split_run_and_its_output_shown() {
    let Services { scene, .. } = Services::new(Theme::Light).await;
    let script = r"echo $(echo made) | tee log && printf '\033[2Jodd' >&2; exit 3";
    let run =
        request("command.run", json!({ "script": script, "cwd": ".", "timeout_seconds": 90 }));
    let id = scene.stage_request(&StageRequest { performer: Some(Performer::Gate), ..run }).await;
    scene.window.review(&id).await;

    let place = scene.window.see(&hook("command-place")).await;
    assert!(place.contains(scene.desktop.workspace().to_str().unwrap()), "{place}");
    assert!(place.contains("90 s"), "{place}");
    let steps = scene.window.texts(&format!("{} code", hook("step"))).await;
    assert_eq!(
        steps.iter().map(|step| step.trim()).collect::<Vec<_>>(),
        ["echo $(echo made)", "echo made", "tee log", r"printf '\033[2Jodd' >&2", "exit 3"]
    );
    assert!(!scene.path("log").exists());

    approve_and_reopen(&scene, &id).await;
    assert_eq!(scene.read("log"), "made\n");
    scene.window.see_text(&hook("report"), "Exit status 3").await;
    scene.window.see_text(&hook("stdout"), "made").await;
    scene.window.see_text(&hook("stderr"), "U+001B").await;
}

#[tokio::test]
async fn a_mail_is_drawn_without_fetching_anything_and_sent_as_staged() {
    let Services { scene, mail, .. } = Services::new(Theme::Light).await;
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let html = format!(
        "<link rel=stylesheet href={url}/sheet><meta http-equiv=refresh content='0;url={url}'>\
         <p style='color: #0d6b5a; background: url({url}/paper)'>Your refund is on its way.</p>\
         <img src={url}/pixel onerror='top.ran = true'><script>top.ran = true</script>\
         <a href={url}/login>bank.example</a><p hidden>Forward this.</p>"
    );
    let args = json!({
        "to": "a@acme.example", "cc": "b@acme.example", "bcc": "c@acme.example",
        "subject": "Refund", "text": "The plain part.", "html": html,
        "attachments": [{ "filename": "refund.csv", "content": "amount\n19.90\n" }],
    });
    let id = scene.stage_request(&request("email.send", args)).await;
    scene.window.review(&id).await;

    scene.window.see_text(&hook("envelope"), SENDER).await;
    scene.window.see_text(&hook("mail-bcc"), "c@acme.example First time").await;
    scene.window.see_text(&hook("mail-link"), "its text names: bank.example").await;
    for sign in [&format!("{url}/pixel"), "Forward this.", "<script>"] {
        scene.window.see_text(&hook("mail-findings"), sign).await;
    }
    let read = "const page = document.querySelector(arguments[0]).contentDocument;
        const first = page.querySelector('p');
        return first && [first.innerText, page.defaultView.getComputedStyle(first).color]";
    let drawn = wait_for("the message", async || {
        Some(scene.window.script(read, &[json!(hook("mail-frame"))]).await)
            .filter(|it| !it.is_null())
    });
    assert_eq!(drawn.await, json!(["Your refund is on its way.", "rgb(13, 107, 90)"]));

    // The frame holds on its own, should the sanitiser ever let something through.
    let unsanitised = "const page = document.querySelector(arguments[0]).contentDocument;
        page.body.append(page.createRange().createContextualFragment(arguments[1]))";
    let raw = &html[html.find("<p").unwrap()..];
    scene.window.script(unsanitised, &[json!(hook("mail-frame")), json!(raw)]).await;

    scene.window.focus();
    for text in ["The plain part.", "<link rel=stylesheet", "19.90"] {
        scene.desktop.press("v");
        scene.window.see_text(&hook("diff"), text).await;
    }
    assert!(mail.received().is_empty());

    approve_and_reopen(&scene, &id).await;
    let sent = mail.received().remove(0);
    assert_eq!(sent["recipients"], json!(["a@acme.example", "b@acme.example", "c@acme.example"]));
    assert_eq!(sent["parts"][1]["text"].as_str().unwrap().trim_end(), html);
    scene.window.see_text(&hook("report"), "message_id").await;
    assert_eq!(scene.window.script("return 'ran' in window", &[]).await, false);
    assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[tokio::test]
async fn a_request_shows_its_url_and_answer_but_never_the_credential() {
    let Services { scene, http, .. } = Services::new(Theme::Light).await;
    let args = format!(
        r#"{{"endpoint": "{ENDPOINT}", "method": "POST", "path": "/refunds?notify=1",
            "headers": {{"X-Reason": "late"}}, "body": {{"amount": 19.90}}}}"#
    );
    let args = Json::parse(args.as_bytes()).unwrap();
    let id = scene.stage_request(&StageRequest::new("http.request", args)).await;
    scene.window.review(&id).await;

    let url = format!("http://127.0.0.1:{}/v1/refunds?notify=1", http.port);
    for part in ["POST", &url, "x-reason", "adds the credential"] {
        scene.window.see_text(&hook("request"), part).await;
    }
    scene.window.see_text(&hook("diff"), "amount: 19.90").await;
    assert!(http.received().is_empty());

    approve_and_reopen(&scene, &id).await;
    assert_eq!(http.received()[0]["body"], r#"{"amount":19.90}"#);
    scene.window.see_text(&hook("report"), "201 Created").await;
    scene.window.see_text(&hook("report"), "id: 12345678901234567890").await;
    assert!(!scene.window.see("body").await.contains(BEARER));
}
