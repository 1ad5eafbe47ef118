//! Each kind's arguments and what peers say of them, all the way to a card.

use countersign_core::backend::Described;
use countersign_core::canonical::Target;
use countersign_core::guardrails::Guardrails;
use countersign_core::policy::Usage;
use countersign_core::{Blobs, Canonical, Json, Performer, Proposal};
use countersign_preview::form::{Changes, Form};
use countersign_preview::report::Report;
use countersign_preview::sheet::{Search, View, WindowRequest};
use countersign_preview::{Body, Document, Request, case, flags};

use crate::{assert_printable, json, policy, texts};

/// A kind, then its arguments. They are also read as an agent's report of that kind.
pub fn request(input: &[u8]) -> Option<()> {
    let [kind, args] = texts(input)?;
    let args = json(args)?;
    Report::new(kind, Performer::Gate, &args);
    let proposal = proposal(kind, args, None);
    show(&proposal, &Blobs::default())?;
    let form = Form::new(kind, proposal.args).ok()?;
    form.page(0);
    let typed = Changes { typed: [(1, "1".into())].into(), left_out: [2].into() };
    if let Ok(edited) = form.args(typed) {
        assert_eq!(json(&edited.to_string()), Some(edited));
    }
    Some(())
}

/// As a remote gate could send them.
pub fn canonical(input: &[u8]) -> Option<()> {
    let [text] = texts(input)?;
    let proposal = Canonical::from_text(text.into()).read().ok()?;
    assert_eq!(proposal.seal().read().unwrap(), proposal);
    show(&proposal, &Blobs::default()).map(drop)
}

/// An operation, its input, and a backend's description of it, with its amounts of money.
pub fn description(input: &[u8]) -> Option<()> {
    let [operation, args, described] = texts(input)?;
    let mut described: Described = json(described)?.decode().ok()?;
    let checked = Guardrails::default().check(operation, &described.items, &described.facts);
    described.limits.extend(checked.limits);
    let target = Some(Target::Backend(described));
    show(&proposal(&format!("shop.{operation}"), json(args)?, target), &Blobs::default()).map(drop)
}

/// An address, then HTML. What is drawn of it can neither run, load nor link to anything.
pub fn mail(input: &[u8]) -> Option<()> {
    const ACTIVE: &str = "script, style, iframe, object, embed, img, svg, math, form, link, base, \
        meta, [href], [src], [srcset], [background], [action]";
    let [to, html] = texts(input)?;
    let args = serde_json::json!({"to": to, "subject": "s", "text": html, "html": html});
    let document = show(&proposal("email.send", Json::of(&args), None), &Blobs::default())?;
    let Body::Mail(mail) = document.preview().body else { panic!("a mail has a mail's card") };
    let drawn = dom_query::Document::fragment(mail.html?);
    assert!(!drawn.select(ACTIVE).exists(), "{}", drawn.html());
    for attribute in drawn.select("*").nodes().iter().flat_map(|node| node.attrs()) {
        let loads = attribute.value.to_ascii_lowercase().contains("url(");
        assert!(!attribute.name.local.starts_with("on"), "{attribute:?}");
        assert!(!(&*attribute.name.local == "style" && loads), "{attribute:?}");
    }
    Some(())
}

pub fn proposal(kind: &str, args: Json, target: Option<Target>) -> Proposal {
    Proposal { kind: kind.into(), args, performer: Performer::Agent, target }
}

/// All that the gate and the window derive from a proposal. None of it can steer a terminal.
pub fn show(proposal: &Proposal, before: &Blobs) -> Option<Document> {
    let request = Request::parse(&proposal.kind, &proposal.args).ok()?;
    let document = Document::of(&request, proposal, before).ok()?;
    flags::flags(&request, proposal, &request.headline(proposal), before);
    let subject = case::derive(&request, proposal, before, true);
    policy::DEFAULT.decide(&policy::case(subject), &Usage::default());
    assert_printable(&document.complete().text);

    let search = Search { text: "a".into(), index: 0 };
    let rows =
        WindowRequest { first: 0, count: 200, search: Some(search), wait_for_colours: false };
    for (sheet, split) in document.sheets().iter().zip([true, false].into_iter().cycle()) {
        let window = sheet.window(&View { columns: 24, split, unfolded: Vec::new() }, &rows);
        assert_eq!(window.rows.len(), window.total.min(rows.count));
    }
    Some(document)
}
