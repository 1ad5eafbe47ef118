//! Mail: its envelope, its links, and HTML that hides, loads or runs something.

use countersign_core::Json;
use countersign_core::canonical::Target;

use super::{printed, targeted};
use crate::mail::Mail;
use crate::{Body, Document};

fn mail(fields: &str) -> Document {
    let target = Target::Mail {
        from: "shop@acme.example".into(),
        new_recipients: vec!["new@b.example".into()],
    };
    let args = format!(r#"{{"to": "Sales <a@b.example>", "subject": "Hi", {fields}}}"#);
    targeted("email.send", &args, target)
}

fn with_html(html: &str) -> Document {
    mail(&format!(r#""text": "", "html": {}"#, Json::String(html.into())))
}

fn body(html: &str) -> Mail {
    match with_html(html).preview().body {
        Body::Mail(mail) => *mail,
        other => panic!("{other:?}"),
    }
}

/// The lines that follow a source of one line.
fn remarks(html: &str) -> Vec<String> {
    printed(&with_html(html)).split_off(5)
}

#[test]
fn every_recipient_attachment_and_link_is_listed() {
    let fields = r#""bcc": "New@b.example", "text": "See https://b.example/a.",
        "attachments": [{"filename": "a.txt", "content": "abc"}]"#;
    assert_eq!(
        printed(&mail(fields)),
        [
            "From: shop@acme.example",
            "To: a@b.example (Sales)",
            "Bcc: New@b.example [first mail to this address]",
            "Subject: Hi",
            " See https://b.example/a.",
            "attached: a.txt, text/plain; charset=utf-8, 3 bytes, SHA-256 \
             ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
            " abc",
            "link to b.example: https://b.example/a",
        ]
    );
}

#[test]
fn a_link_whose_text_names_another_host_is_pointed_out() {
    let misleads = |text: &str, url: &str| {
        body(&format!("<a href='{url}'>{text}</a>")).links[0].claims.is_some()
    };
    for (text, url) in [
        ("bank.example", "https://evil.example/bank.example"),
        ("Visit <b>bank</b>.example!", "https://bank.example.evil.example"),
        ("bank.exa\u{200b}mple", "https://notbank.example"),
        ("https://bank.example@evil.example", "https://bank.example@evil.example"),
        ("bank.example", "https://b\u{430}nk.example"),
        ("help@bank.example", "mailto:help@evil.example"),
        ("bank.example", "javascript:run()"),
    ] {
        assert!(misleads(text, url), "{text} {url}");
    }
    for (text, url) in [
        ("www.Bank.example/login", "https://login.bank.example:8443/"),
        ("report.pdf, v1.2, e.g. this", "https://files.example/1"),
        ("first.last@bank.example", "mailto:first.last@bank.example?subject=Hi"),
        ("bücher.example", "https://xn--bcher-kva.example"),
    ] {
        assert!(!misleads(text, url), "{text} {url}");
    }
}

#[test]
fn invisible_text_is_drawn_and_listed() {
    for attribute in [
        "hidden",
        "style='display: NONE !important'",
        "style='font-size: 0'",
        "style='color: #fefefe'",
        "style='color: transparent'",
        "style='background: black'",
        "style='opacity: 0'",
        "style='max-height: 0'",
    ] {
        let html = format!("seen<div {attribute}><b>secret</b></div>");
        assert_eq!(remarks(&html), ["invisible text: secret"], "{attribute}");
        assert!(body(&html).html.unwrap().contains(r#"<span data-mark="invisible">secret"#));
    }
    let button = "<p style='background: rgb(0, 90, 70); color: white; padding: 8px 1em'>Pay</p>";
    assert_eq!(remarks(button), [""; 0]);
    assert!(body(button).html.unwrap().contains("padding:8px 1em"));
}

#[test]
fn nothing_that_runs_or_loads_is_drawn_and_all_of_it_is_listed() {
    let html = "<style>p{display:none}</style><p onclick=go() style='position:fixed;\
        background:url(http://t.example/b)'>Hi&#x202e;<img src=http://t.example/p alt=Logo></p>\
        <script>go()</script><!-- aside --><iframe src=http://t.example/f></iframe>";
    assert_eq!(
        remarks(html),
        [
            "style sheet: p{display:none}",
            "element: <script> go()",
            "element: <iframe>",
            "remote content: url(http://t.example/b)",
            "remote content: http://t.example/p",
            "remote content: http://t.example/f",
            "comment: aside",
            "attribute: onclick=\"go()\"",
            "style: position",
        ]
    );
    let drawn = body(html).html.unwrap();
    assert!(drawn.contains("U+202E") && drawn.contains("Logo"), "{drawn}");
    for trace in ["t.example", "go()", "fixed", " style=", "\u{202e}"] {
        assert!(!drawn.contains(trace), "{drawn}");
    }
}

#[test]
fn html_that_would_swamp_the_window_is_left_as_source() {
    let unclosed: String = (0..3000).map(|id| format!("<b id={id}>")).collect();
    let copied = format!("<p>{unclosed}{}", "<p>x".repeat(3000));
    for html in ["<div>".repeat(500), "x".repeat(300_000), copied] {
        let mail = body(&html);
        assert!(mail.html.is_none() && mail.source.is_some());
    }
}

#[test]
fn a_padded_word_cannot_cover_its_neighbours() {
    let drawn = body("secret<br><b style='padding: 99px; background: white'>x</b>").html.unwrap();
    assert!(drawn.contains("display:inline-block;padding:99px"), "{drawn}");
}
