//! What an agent cannot do to the desktop app, by its words or with its token.

use std::io::ErrorKind;
use std::net::TcpListener;

use countersign_core::State;
use countersign_tests::desktop::hook;
use countersign_tests::file_write;
use countersign_tests::serve::requests::plain_client;
use reqwest::{Method, StatusCode};

use crate::scene::Scene;

#[tokio::test]
async fn fault_21_markup_and_escapes_stay_text_and_nothing_is_fetched() {
    let scene = Scene::new().await;
    let _other_program = scene.desktop.work_elsewhere().await;
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let url = format!("http://{}/pixel", server.local_addr().unwrap());
    let html = format!("<img src=\"{url}\" onerror=\"window.ran = true\"><b>bold</b>");
    let markdown = format!("**strong** ![pixel]({url})");
    let text = format!("{html}\n{markdown}\n\u{1b}[2J\u{202e}end\n");
    let mut request = file_write("<i>&amp;\u{1b}[31m.txt", &text);
    request.note = Some(text.clone());

    let id = scene.stage_request(&request).await;
    scene.desktop.wait_for_notifications(1).await;
    scene.window.review(&id).await;

    for place in ["note", "diff"] {
        scene.window.see_text(&hook(place), &html).await;
        scene.window.see_text(&hook(place), &markdown).await;
    }
    scene.window.see_text(&hook("row"), "<i>&amp;").await;
    assert!(!scene.window.see("body").await.contains(['\u{1b}', '\u{202e}']));
    let live = "return 'ran' in window || !!document.querySelector('[src*=pixel], [href*=pixel]')";
    assert_eq!(scene.window.script(live, &[]).await, false);

    // A summary is plain text by the specification; a body is markup.
    let sent = scene.desktop.notifications_sent().remove(0);
    assert!(
        sent.summary.contains("<i>&amp;") || sent.body.contains("&lt;i&gt;&amp;amp;"),
        "{sent:?}"
    );
    assert!(!sent.body.contains(['<', '\u{1b}', '\u{202e}']), "{sent:?}");
    assert!(!sent.summary.contains(['\u{1b}', '\u{202e}']), "{sent:?}");

    scene.window.approve(&id).await;
    assert_eq!(scene.outcome(&id).await.action.state, State::Applied);
    assert_eq!(scene.read("<i>&amp;\u{1b}[31m.txt"), text);
    assert_eq!(server.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[tokio::test]
async fn the_page_cannot_reach_the_network() {
    let scene = Scene::new().await;
    let script = "return new Promise((resolve) => {
        addEventListener('securitypolicyviolation', (event) => resolve(event.effectiveDirective));
        fetch(arguments[0], { mode: 'no-cors' }).then(() => resolve('fetched'), () => {});
    })";
    let gate = format!("{}/v1/gate", scene.pasted.url);
    assert_eq!(scene.window.script(script, &[gate.into()]).await, "connect-src");
}

#[tokio::test]
async fn fault_14_the_embedded_gate_has_no_operator_routes() {
    let scene = Scene::new().await;
    let id = scene.stage("note.txt", "text\n").await;
    let http = plain_client();
    let status = async |method, path: &str| {
        let request = http.request(method, format!("{}/v1/{path}", scene.pasted.url));
        request.bearer_auth(&scene.pasted.token).send().await.unwrap().status()
    };

    assert_eq!(status(Method::GET, &format!("actions/{id}")).await, StatusCode::OK);
    for path in ["actions", &format!("actions/{id}"), "events"] {
        assert_eq!(status(Method::GET, &format!("operator/{path}")).await, StatusCode::NOT_FOUND);
    }
    for verb in ["decision", "refresh", "settle"] {
        let path = format!("operator/actions/{id}/{verb}");
        assert_eq!(status(Method::POST, &path).await, StatusCode::NOT_FOUND);
    }
    assert_eq!(scene.state(&id).await, State::Staged);
}
