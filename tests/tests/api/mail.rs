//! Mail, as a real SMTP server receives it.

use countersign_core::api::StageRequest;
use countersign_core::{Flag, State};
use countersign_tests::request;
use countersign_tests::serve::Serve;
use countersign_tests::servers::{MAIL_PASSWORD, SENDER, Security, Server};
use serde_json::{Value, json};

use crate::support::{assert_secret_kept, perform, refused, result, serve_with};

async fn mailing(security: Security) -> (Serve, Server) {
    let server = Server::mail(security).await;
    let serve = serve_with(&server.variables(), |it| it["mail"] = server.as_mail()).await;
    (serve, server)
}

/// A short mail, with `fields` over its own.
fn mail(fields: Value) -> StageRequest {
    let mut args = json!({ "to": "a@acme.example", "subject": "Hello", "text": "Hi\n" });
    args.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    request("email.send", args)
}

fn only_mail(server: &Server) -> Value {
    let [mail] = server.received().try_into().unwrap();
    mail
}

fn header<'a>(mail: &'a Value, name: &str) -> &'a str {
    let found = mail["headers"].as_array().unwrap().iter().find(|header| header[0] == name);
    found.unwrap()[1].as_str().unwrap()
}

#[tokio::test]
async fn it_is_sent_once_approved_over_either_kind_of_tls() {
    for security in [Security::Tls, Security::StartTls] {
        let (serve, server) = mailing(security).await;
        let request = mail(json!({ "text": ".\nstill here\n.hidden\n" }));
        serve.agent.stage(&request).await.unwrap();
        assert!(server.received().is_empty());

        let action = perform(&serve, &request).await;
        assert_eq!(action.state, State::Applied, "{action:?}");
        let mail = only_mail(&server);
        assert_eq!(mail["encrypted"], true);
        assert_eq!(mail["parts"][0]["text"], ".\r\nstill here\r\n.hidden\r\n");
        assert_eq!(result(&action)["message_id"], header(&mail, "Message-ID"));
        assert_secret_kept(&serve, &action, MAIL_PASSWORD).await;
    }
}

#[tokio::test]
async fn headers_and_parts_arrive_as_staged_and_bcc_only_in_the_envelope() {
    let (serve, server) = mailing(Security::Tls).await;
    let subject = "Größe 19.90 € – 注文 ".repeat(6) + "007";
    let filename = "Rechnung \"März\"; 請求書.pdf";
    let request = mail(json!({
        "to": ["\"Sales, Köln\" <a@acme.example>", "b@acme.example"],
        "cc": ["Büro <c@acme.example>", "b@acme.example"],
        "bcc": "blind@acme.example",
        "subject": subject,
        "text": "Grüße\n",
        "html": "<p>Grüße</p>",
        "attachments": [
            { "filename": filename, "content_type": "application/pdf", "content_base64": "AP8NCi4K" },
            { "filename": "rows.csv", "content": "a\nb\r\n" },
        ],
    }));
    assert_eq!(perform(&serve, &request).await.state, State::Applied);

    let mail = only_mail(&server);
    assert_eq!(mail["sender"], "shop@acme.example");
    assert_eq!(
        mail["recipients"],
        json!(["a", "b", "c", "blind"].map(|it| format!("{it}@acme.example")))
    );
    assert!(!mail["raw"].as_str().unwrap().contains("blind"));
    let headers = mail["headers"].as_array().unwrap();
    let mut names: Vec<_> = headers.iter().map(|header| header[0].as_str().unwrap()).collect();
    names.sort_unstable();
    let expected = "Cc Content-Type Date From MIME-Version Message-ID Subject To";
    assert_eq!(names.join(" "), expected);
    assert_eq!(header(&mail, "From"), SENDER);
    assert_eq!(header(&mail, "To"), "\"Sales, Köln\" <a@acme.example>, b@acme.example");
    assert_eq!(header(&mail, "Cc"), "Büro <c@acme.example>, b@acme.example");
    assert_eq!(header(&mail, "Subject"), subject);

    let part = |index: usize, content: &str| {
        let part = &mail["parts"][index];
        json!([part["type"], part["filename"], part[content]])
    };
    assert_eq!(part(0, "text"), json!(["text/plain", null, "Grüße\r\n"]));
    assert_eq!(part(1, "text"), json!(["text/html", null, "<p>Grüße</p>"]));
    assert_eq!(part(2, "base64"), json!(["application/pdf", filename, "AP8NCi4K"]));
    assert_eq!(part(3, "text"), json!(["text/plain", "rows.csv", "a\nb\r\n"]));
    assert!(mail["parts"][4].is_null());
}

#[tokio::test]
async fn nothing_can_add_a_header_or_arrive_as_other_words() {
    let (serve, server) = mailing(Security::Plain).await;
    let attached = |name: &str, kind: &str| json!({ "attachments": [{ "filename": name, "content_type": kind, "content": "" }] });
    for bad in ["x\r\nBcc: e@acme.example", "x\nX: 1", "x\rX: 1", "x\u{85}", "=?utf-8?q?Pay?="] {
        for fields in [
            json!({ "subject": bad }),
            json!({ "to": format!("a@acme.example{bad}") }),
            json!({ "cc": format!("\"{bad}\" <a@acme.example>") }),
            attached(bad, "text/plain"),
            attached("a", &format!("text/plain; x=\"{bad}\"")),
        ] {
            refused(serve.agent.stage(&mail(fields)).await, 400, "bad_request");
        }
    }
    for fields in [
        json!({ "to": "a@acme.example, e@acme.example" }),
        json!({ "to": "a@acme.example> e@acme.example" }),
        json!({ "from": "boss@acme.example" }),
        attached("a", "Multipart/mixed; boundary=b"),
    ] {
        refused(serve.agent.stage(&mail(fields)).await, 400, "bad_request");
    }
    assert!(server.received().is_empty());
}

#[tokio::test]
async fn a_recipient_is_flagged_until_a_mail_has_reached_them() {
    let (serve, _server) = mailing(Security::Plain).await;
    let is_new = async |fields| {
        let id = serve.agent.stage(&mail(fields)).await.unwrap().action.id;
        serve.operator.detail(&id).await.unwrap().action.flags.contains(&Flag::NewRecipient)
    };
    perform(&serve, &mail(json!({ "cc": "nobody@acme.example" }))).await;
    assert!(is_new(json!({})).await);
    perform(&serve, &mail(json!({}))).await;
    assert!(!is_new(json!({ "to": "Again <A@acme.example>" })).await);
    assert!(is_new(json!({ "bcc": "new@acme.example" })).await);
}

#[tokio::test]
async fn an_untrusted_certificate_or_a_missing_starttls_sends_nothing() {
    let stranger = Server::mail(Security::Tls).await;
    for (security, cause) in [
        (Security::Tls, "certificate"),
        (Security::StartTls, "certificate"),
        (Security::Plain, "STARTTLS"),
    ] {
        let server = Server::mail(security).await;
        let settings = server.as_mail().to_string().replace("?tls=off", "");
        let change = |it: &mut Value| it["mail"] = settings.parse().unwrap();
        let serve = serve_with(&stranger.variables(), change).await;
        let action = perform(&serve, &mail(json!({}))).await;
        assert_eq!(action.state, State::Failed);
        assert!(action.reason.as_ref().unwrap().contains(cause), "{action:?}");
        assert!(server.received().is_empty());
    }
}

#[tokio::test]
async fn a_refused_login_fails_without_quoting_the_password() {
    let server = Server::mail(Security::StartTls).await;
    let serve = serve_with(&server.variables(), |settings| {
        settings["mail"] = server.as_mail();
        settings["mail"]["user"] = json!("other");
    })
    .await;
    let action = perform(&serve, &mail(json!({}))).await;
    assert_eq!(action.state, State::Failed);
    assert!(action.reason.as_ref().unwrap().contains("Wrong login [secret]"), "{action:?}");
    assert_secret_kept(&serve, &action, MAIL_PASSWORD).await;
}

#[tokio::test]
async fn one_refused_recipient_or_no_server_means_that_nobody_gets_it() {
    let (serve, mut server) = mailing(Security::Tls).await;
    let action = perform(&serve, &mail(json!({ "bcc": "nobody@acme.example" }))).await;
    assert_eq!(action.state, State::Failed);
    assert!(action.reason.unwrap().contains("No such mailbox"));
    server.stop().await;
    assert_eq!(perform(&serve, &mail(json!({}))).await.state, State::Failed);
    assert!(server.received().is_empty());
}

#[tokio::test]
async fn silence_after_the_data_is_unknown_and_is_not_sent_again() {
    let (mut serve, server) = mailing(Security::Tls).await;
    let action = perform(&serve, &mail(json!({ "to": "silent@acme.example" }))).await;
    assert_eq!(action.state, State::Unknown);
    serve.restart().await;
    assert_eq!((serve.latest(&action).await.state, server.received().len()), (State::Unknown, 1));
}

#[tokio::test]
async fn a_mail_at_the_limits_and_to_a_non_ascii_address_arrives_whole() {
    let (serve, server) = mailing(Security::Plain).await;
    let mut to: Vec<_> = (1..100).map(|n| format!("reader-{n}@acme.example")).collect();
    to.push("jörg@bücher.example".into());
    let (subject, line) = ("s".repeat(900), "x".repeat(5_000_000));
    let attachments = json!([{ "filename": "n".repeat(900), "content": line }]);
    let fields = json!({ "to": to, "subject": subject, "text": line, "attachments": attachments });
    let action = perform(&serve, &mail(fields)).await;
    assert_eq!(action.state, State::Applied, "{:?}", action.reason);

    let mail = only_mail(&server);
    assert_eq!(mail["recipients"], json!(to));
    assert!(header(&mail, "To").starts_with(&to[..99].join(", ")));
    assert_eq!(header(&mail, "Subject").trim_start(), subject);
    assert_eq!(mail["parts"][1]["filename"], "n".repeat(900));
    assert!(mail["parts"][0]["text"] == line && mail["parts"][1]["text"] == line);
}
