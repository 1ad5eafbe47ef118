//! `email.send`: one message. The sender is the gate's, never the agent's.

use countersign_core::{Json, text};
use lettre::message::Mailbox;
use lettre::message::header::ContentType;
use serde::Deserialize;

use super::{Request, RequestError, payload};

/// As many as every SMTP server must take (RFC 5321, 4.5.3.1.8).
const MAX_RECIPIENTS: usize = 100;
const MAX_ATTACHMENTS: usize = 100;
/// A value without spaces cannot be folded, and must fit a line of 998 beside its header's name.
const MAX_HEADER_BYTES: usize = 900;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Args {
    to: Json,
    cc: Option<Json>,
    bcc: Option<Json>,
    subject: String,
    text: String,
    html: Option<String>,
    attachments: Option<Vec<AttachmentArgs>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct AttachmentArgs {
    filename: String,
    content_type: Option<String>,
    content: Option<String>,
    content_base64: Option<String>,
}

pub struct Email {
    pub to: Vec<Mailbox>,
    pub cc: Vec<Mailbox>,
    pub bcc: Vec<Mailbox>,
    pub subject: String,
    pub text: String,
    pub html: Option<String>,
    pub attachments: Vec<Attachment>,
}

pub struct Attachment {
    pub filename: String,
    /// Known to parse as a [`ContentType`].
    pub content_type: String,
    pub bytes: Vec<u8>,
}

pub fn parse(args: &Json) -> Result<Request, RequestError> {
    let Args { to, cc, bcc, subject, text, html, attachments } = args.decode()?;
    let attachments = attachments.unwrap_or_default();
    if attachments.len() > MAX_ATTACHMENTS {
        return Err(RequestError::Args(format!("give at most {MAX_ATTACHMENTS} attachments")));
    }
    let email = Email {
        to: mailboxes("to", Some(to))?,
        cc: mailboxes("cc", cc)?,
        bcc: mailboxes("bcc", bcc)?,
        subject: header("subject", subject)?,
        text,
        html,
        attachments: attachments.into_iter().map(attachment).collect::<Result<_, _>>()?,
    };
    if email.to.is_empty() || email.recipients().count() > MAX_RECIPIENTS {
        let rule =
            format!("give at least one address in `to`, and at most {MAX_RECIPIENTS} in all");
        return Err(RequestError::Args(rule));
    }
    Ok(Request::Email(Box::new(email)))
}

impl Email {
    /// The bare addresses of To, Cc and Bcc.
    pub fn recipients(&self) -> impl Iterator<Item = &str> {
        self.to.iter().chain(&self.cc).chain(&self.bcc).map(|mailbox| mailbox.email.as_ref())
    }

    pub fn line(&self) -> String {
        format!("{}: {}", self.recipients().collect::<Vec<_>>().join(", "), self.subject)
    }
}

fn header(field: &str, value: String) -> Result<String, RequestError> {
    if value.len() > MAX_HEADER_BYTES || value.contains(|it: char| it.is_control() && it != '\t') {
        return Err(RequestError::Args(format!(
            "{field} must be one line of at most {MAX_HEADER_BYTES} bytes, without a line break or \
             other control character"
        )));
    }
    // The recipient's program would decode it, and show other words than the preview did.
    if value.split_once("=?").is_some_and(|(_, rest)| rest.contains("?=")) {
        return Err(RequestError::Args(format!(
            "{field} cannot hold an encoded word (=?…?=); write the text itself"
        )));
    }
    Ok(value)
}

/// One address, or a list of them.
fn mailboxes(field: &str, value: Option<Json>) -> Result<Vec<Mailbox>, RequestError> {
    let values = match value {
        None => Vec::new(),
        Some(Json::Array(values)) => values,
        Some(value) => vec![value],
    };
    let mailbox = |value: Json| {
        let Json::String(written) = value else {
            return Err(RequestError::Args(format!(
                "{field} must be an address or a list of them"
            )));
        };
        let written = header(field, written)?;
        written.parse().map_err(|_| {
            let shown = text::clip(&written, 80);
            RequestError::Args(format!(
                "{field}: {shown:?} is not one address; give several as a list"
            ))
        })
    };
    values.into_iter().take(MAX_RECIPIENTS + 1).map(mailbox).collect()
}

fn attachment(args: AttachmentArgs) -> Result<Attachment, RequestError> {
    let content_type = args.content_type.unwrap_or_else(|| match args.content {
        Some(_) => "text/plain; charset=utf-8".into(),
        None => "application/octet-stream".into(),
    });
    let content_type = header("content_type", content_type)?;
    if ContentType::parse(&content_type).is_err() {
        return Err(RequestError::Args(format!("{content_type:?} is not a content type")));
    }
    if content_type.to_ascii_lowercase().starts_with("multipart/") {
        let rule = "an attachment cannot be multipart; attach each part by itself";
        return Err(RequestError::Args(rule.into()));
    }
    Ok(Attachment {
        filename: header("filename", args.filename)?,
        content_type,
        bytes: payload::read("content", args.content, args.content_base64)?,
    })
}
