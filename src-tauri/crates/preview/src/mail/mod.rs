//! A mail as its recipients will get it. It is sent as staged, so whatever the drawing of it
//! leaves out is listed.

mod html;
pub(crate) mod links;
mod style;

use countersign_core::Digest;
use countersign_core::canonical::Target;
use countersign_core::text::Piece;
pub use html::{Finding, FindingKind};
use lettre::message::Mailbox;
pub use links::Link;
use serde::Serialize;
use ts_rs::TS;

use crate::document::Sheets;
use crate::kinds::email_send::Email;
use crate::overview::reveal_path;
use crate::section::Section;
use crate::source;

/// Of links, and of findings. Those that warn come first.
const MAX_LISTED: usize = 200;

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export, rename = "MailPreview")]
pub struct Mail {
    /// `None` when the agent sends it itself.
    pub from: Option<Vec<Piece>>,
    pub to: Vec<Recipient>,
    pub cc: Vec<Recipient>,
    pub bcc: Vec<Recipient>,
    pub subject: Vec<Piece>,
    /// The sheet with the plain-text part.
    pub text: usize,
    /// The sheet with the HTML as it is sent.
    pub source: Option<usize>,
    /// Sanitised, with each `style` as `data-style`. `None` when there is no HTML, or too much.
    pub html: Option<String>,
    pub attachments: Vec<Attachment>,
    pub links: Vec<Link>,
    pub link_count: usize,
    pub findings: Vec<Finding>,
    pub finding_count: usize,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export, rename = "MailRecipient")]
pub struct Recipient {
    pub name: Option<Vec<Piece>>,
    pub address: Vec<Piece>,
    /// The gate has never sent mail to this address.
    pub first_time: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export, rename = "MailAttachment")]
pub struct Attachment {
    pub name: Vec<Piece>,
    pub content_type: Vec<Piece>,
    pub size: usize,
    pub sha256: Digest,
    /// The sheet with its content, if that is text.
    pub sheet: Option<usize>,
}

impl Mail {
    pub(crate) fn new(email: &Email, target: Option<&Target>, sheets: &mut Sheets) -> Self {
        let (from, new) = match target {
            Some(Target::Mail { from, new_recipients }) => (Some(from), &new_recipients[..]),
            _ => (None, &[][..]),
        };
        let recipient = |Mailbox { name, email }: &Mailbox| Recipient {
            name: name.as_deref().map(reveal_path),
            address: reveal_path(email.as_ref()),
            first_time: new.iter().any(|it| it.to_lowercase() == email.to_string().to_lowercase()),
        };
        let [to, cc, bcc] =
            [&email.to, &email.cc, &email.bcc].map(|all| all.iter().map(recipient).collect());
        let text = sheets.add(Section::listing("", email.text.as_bytes()));
        let source =
            email.html.as_ref().map(|it| sheets.add(Section::listing("html", it.as_bytes())));
        let attachments = email.attachments.iter().map(|file| Attachment {
            name: reveal_path(&file.filename),
            content_type: reveal_path(&file.content_type),
            size: file.bytes.len(),
            sha256: Digest::of(&file.bytes),
            sheet: (!source::is_binary(&file.bytes))
                .then(|| sheets.add(Section::listing(&file.filename, &file.bytes))),
        });
        let attachments = attachments.collect();

        let drawn = email.html.as_deref().and_then(html::draw);
        let (html, mut links, mut findings) = match drawn {
            Some(drawn) => (Some(drawn.html), drawn.links, drawn.findings),
            None => Default::default(),
        };
        let unlisted = links.add_plain(&email.text);
        let mut links = links.all;
        let (link_count, finding_count) = (links.len() + unlisted, findings.len());
        links.sort_by_key(|link| link.claims.is_none());
        links.truncate(MAX_LISTED);
        findings.sort_by_key(|finding| finding.kind);
        findings.truncate(MAX_LISTED);
        Self {
            from: from.map(|from| reveal_path(from)),
            to,
            cc,
            bcc,
            subject: reveal_path(&email.subject),
            text,
            source,
            html,
            attachments,
            links,
            link_count,
            findings,
            finding_count,
        }
    }
}

/// What the preview of an HTML mail would warn of.
#[derive(Default)]
pub(crate) struct Warnings {
    /// However the HTML spells them.
    pub hidden_characters: bool,
    /// Invisible text, a link that names another host, or HTML too intricate to draw.
    pub misleading: bool,
}

pub(crate) fn warnings(html: &str) -> Warnings {
    let Some(drawn) = html::draw(html) else {
        return Warnings { misleading: true, ..Warnings::default() };
    };
    Warnings {
        hidden_characters: drawn.html.contains("<span data-mark=\"character\""),
        misleading: drawn.findings.iter().any(|finding| finding.kind == FindingKind::Invisible)
            || drawn.links.all.iter().any(|link| link.claims.is_some()),
    }
}
