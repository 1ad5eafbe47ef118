//! A backend's words in actions and errors. They are kept as they came, for the operator, and
//! cleaned and fenced on their way to an agent, since a backend may repeat what anybody wrote.

use countersign_client::system;
use countersign_core::untrusted::{clean, fence};
use countersign_core::{Action, Json, State};

use crate::Error;

const OPENING: char = '“';
const CLOSING: char = '”';

/// How a backend's words end a message. The gate's own come first and hold no such mark, so
/// nothing that a backend says can move the start of the fence.
pub fn quotation(words: &str) -> String {
    format!("{OPENING}{words}{CLOSING}")
}

pub fn screen_error(error: Error) -> Error {
    error.code.because(screen_message(&error.to_string(), &system::new_nonce()))
}

pub fn screen_action(action: &mut Action) {
    let nonce = system::new_nonce();
    action.headline.subject = clean(&action.headline.subject);
    if let Some(ruling) = &mut action.ruling {
        ruling.reason = clean(&ruling.reason);
    }
    action.reason = action.reason.take().map(|reason| match action.state {
        // The operator wrote it.
        State::Discarded => reason,
        // Advice from the gate, which may name a backend's ids and figures.
        State::Refused => clean(&reason),
        _ => screen_message(&reason, &nonce),
    });
    action.result = action.result.take().map(|result| screen_result(result, "", &nonce));
}

fn screen_message(message: &str, nonce: &str) -> String {
    let Some((own, words)) = message.split_once(OPENING) else { return clean(message) };
    clean(own) + &fence(words.strip_suffix(CLOSING).unwrap_or(words), nonce)
}

/// Ids and figures stay outside a fence, where a program can use them.
fn screen_result(value: Json, key: &str, nonce: &str) -> Json {
    match value {
        Json::String(text) => {
            let is_id = matches!(key, "target" | "field");
            let is_prose = key == "message" || !is_id && text.contains(char::is_whitespace);
            Json::String(if is_prose { fence(&text, nonce) } else { clean(&text) })
        }
        Json::Array(items) => {
            Json::Array(items.into_iter().map(|item| screen_result(item, key, nonce)).collect())
        }
        Json::Object(fields) => {
            let screen =
                |(key, value): (String, _)| (clean(&key), screen_result(value, &key, nonce));
            Json::Object(Box::new(fields.into_iter().map(screen).collect()))
        }
        other => other,
    }
}
