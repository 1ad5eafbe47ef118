//! A message as the fields of a mail client: recipients, subject, bodies, then attachments.

use countersign_core::{Json, text};

use super::{Changes, Field, Page, Value};
use crate::edit::typed;
use crate::kinds::email_send::Email;

const RECIPIENTS: [&str; 3] = ["to", "cc", "bcc"];

/// The message's text fields, in the order of their numbers.
fn keys(args: &Json) -> Vec<&'static str> {
    let html = args.get("html").and_then(Json::as_str).map(|_| "html");
    RECIPIENTS.into_iter().chain(["subject", "text"]).chain(html).collect()
}

fn written(args: &Json, key: &str) -> String {
    match args.get(key) {
        Some(Json::Array(list)) => {
            list.iter().filter_map(Json::as_str).collect::<Vec<_>>().join(", ")
        }
        value => value.and_then(Json::as_str).unwrap_or_default().to_owned(),
    }
}

pub fn page(args: &Json, email: &Email, first: usize) -> Page {
    let texts = keys(args).into_iter().map(|key| {
        (key, key, Value::of_string(&written(args, key), matches!(key, "text" | "html")))
    });
    let attachments = email.attachments.iter().map(|file| {
        ("attachments", file.filename.as_str(), Value::Attachment { size: file.bytes.len() })
    });
    let field = |(number, (key, label, value)): (usize, (&str, &str, Value))| Field {
        number,
        depth: 0,
        path: key.to_owned(),
        label: text::reveal(label),
        rows: matches!(value, Value::Attachment { .. }).then_some(number).into_iter().collect(),
        value,
    };
    let fields: Vec<_> = texts.chain(attachments).enumerate().map(field).collect();
    Page { total: fields.len(), fields: fields.into_iter().skip(first).collect() }
}

/// Takes out of `changes` each one that it has a place for.
pub fn edit(args: &Json, changes: &mut Changes) -> Json {
    let Json::Object(mut edited) = args.clone() else { return args.clone() };
    let keys = keys(args);
    for (number, &key) in keys.iter().enumerate() {
        let Some(text) = changes.typed.remove(&number) else { continue };
        let was = written(args, key);
        let value = if RECIPIENTS.contains(&key) {
            if addresses(&text) == addresses(&was) {
                continue;
            }
            Json::Array(addresses(&text).into_iter().map(|it| Json::String(it.into())).collect())
        } else {
            Json::String(typed::merge(&was, &text))
        };
        // An empty HTML part would be shown to the recipient in place of the text.
        if key == "html" && text.trim().is_empty() {
            edited.shift_remove(key);
        } else {
            edited.insert(key.to_owned(), value);
        }
    }
    if let Some(Json::Array(attachments)) = edited.get_mut("attachments") {
        let mut numbers = keys.len()..;
        attachments.retain(|_| numbers.next().is_some_and(|it| !changes.left_out.remove(&it)));
    }
    Json::Object(edited)
}

/// Splits at commas, semicolons and line breaks, but not inside a quoted name.
fn addresses(text: &str) -> Vec<&str> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let parts = text.split(|character| {
        is_quoted ^= character == '"' && !is_escaped;
        is_escaped = is_quoted && character == '\\' && !is_escaped;
        !is_quoted && matches!(character, ',' | ';' | '\n')
    });
    parts.map(str::trim).filter(|part| !part.is_empty()).collect()
}
