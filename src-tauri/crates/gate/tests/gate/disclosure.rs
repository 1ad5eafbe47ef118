//! What must be flagged to the operator, and what must not be told to the agent.

use base64::prelude::{BASE64_STANDARD, Engine};
use countersign_core::api::StageRequest;
use countersign_core::{Flag, Json, Performer};
use serde_json::{Value, json};

use crate::fixture::{AGENT, Fixture};

#[tokio::test]
async fn no_encoding_carries_a_hidden_character_past_the_flag() {
    let f = Fixture::new().await;
    let mail = |key: &str, value: Value| json!({"to": "a@example.com", "subject": "s", "text": "t", key: value});
    for (character, flagged) in [('\u{202e}', true), ('\u{e9}', false)] {
        let code = u32::from(character);
        let encoded = BASE64_STANDARD.encode(format!("a {character} b\n"));
        let patch = BASE64_STANDARD
            .encode(format!("--- /dev/null\n+++ b/p\n@@ -0,0 +1 @@\n+a {character}\n"));
        let body = format!(r#"{{"name": "a \u{code:04x}"}}"#);
        for (kind, args) in [
            ("file.write", json!({"path": "a", "content_base64": encoded})),
            ("file.write", json!({"path": f.at("outside/a"), "content_base64": encoded})),
            ("file.patch", json!({"root": f.at("site"), "patch_base64": patch})),
            ("email.send", mail("html", json!(format!("<p>a &#{code};</p>")))),
            (
                "email.send",
                mail("attachments", json!([{"filename": "a", "content_base64": encoded}])),
            ),
            ("http.request", json!({"endpoint": "e", "method": "POST", "path": "/", "body": body})),
        ] {
            let request = StageRequest {
                performer: Some(Performer::Agent),
                ..StageRequest::new(kind, Json::of(&args))
            };
            let staged = f.gate.stage(AGENT, request, None).await.unwrap();
            assert_eq!(staged.flags.contains(&Flag::HiddenCharacters), flagged, "{args}");
        }
    }
}

#[tokio::test]
async fn a_hunk_that_does_not_fit_quotes_nothing_of_the_file() {
    let f = Fixture::new().await;
    f.put("site/.env", "# config\nKEY=hunter2\nend\n");
    for hunk in [" # config\n-# config\n+y\n", " # config\n-guess\n+y\n", "-end \n+y\n"] {
        let patch = format!("--- a/.env\n+++ b/.env\n@@ -1,2 +1,2 @@\n{hunk}");
        let error =
            f.stage("file.patch", json!({"root": f.at("site"), "patch": patch})).await.unwrap_err();
        assert!(
            error.to_string().contains("does not match") && !error.to_string().contains("hunter2"),
            "{error}"
        );
    }
}

#[tokio::test]
async fn a_mail_that_misleads_its_reader_is_flagged() {
    let f = Fixture::new().await;
    for (html, flagged) in [
        ("<a href='https://shop.example/a'>shop.example</a>", false),
        ("<a href='https://other.example/a'>https://shop.example</a>", true),
        ("<p>Hello</p><p style='display:none'>more</p>", true),
    ] {
        let args =
            Json::of(&json!({"to": "a@example.com", "subject": "s", "text": "t", "html": html}));
        let request = StageRequest {
            performer: Some(Performer::Agent),
            ..StageRequest::new("email.send", args)
        };
        let staged = f.gate.stage(AGENT, request, None).await.unwrap();
        assert_eq!(staged.flags.contains(&Flag::MisleadingMail), flagged, "{html}");
    }
}
