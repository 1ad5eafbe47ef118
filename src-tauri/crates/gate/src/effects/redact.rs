//! Takes the gate's secrets out of whatever a target sends back.

use std::cmp::Reverse;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use countersign_core::Json;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use secrecy::{ExposeSecret, SecretString};

const URL_RESERVED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Holds each secret as written, and as JSON, URLs and base64 would echo it.
pub struct Redactor(Vec<String>);

impl Redactor {
    pub fn new<'a>(secrets: impl IntoIterator<Item = &'a SecretString>) -> Self {
        let secrets = secrets.into_iter().map(|secret| secret.expose_secret().trim());
        let mut all: Vec<_> = secrets.flat_map(spellings).filter(|it| !it.is_empty()).collect();
        // Or a secret that is part of another would leave the rest of that one behind.
        all.sort_by_key(|spelling| Reverse(spelling.len()));
        Self(all)
    }

    pub fn clean(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, secret| text.replace(secret, "[secret]"))
    }

    pub fn clean_json(&self, json: Json) -> Json {
        match json {
            _ if self.0.is_empty() => json,
            Json::String(text) => Json::String(self.clean(&text)),
            Json::Number(digits) if self.0.contains(&digits) => Json::String(self.clean(&digits)),
            Json::Array(items) => {
                Json::Array(items.into_iter().map(|it| self.clean_json(it)).collect())
            }
            Json::Object(fields) => {
                let clean = |(key, value): (String, _)| (self.clean(&key), self.clean_json(value));
                Json::Object(Box::new(fields.into_iter().map(clean).collect()))
            }
            other => other,
        }
    }

    /// For text whose end was cut off, perhaps in the middle of a secret.
    pub fn clean_start(&self, text: &str) -> String {
        let mut text = self.clean(text);
        text.truncate(text.floor_char_boundary(text.len().saturating_sub(self.longest())));
        text
    }

    /// For text whose start was cut off.
    pub fn clean_end(&self, text: &str) -> String {
        let text = self.clean(text);
        text[text.ceil_char_boundary(self.longest())..].to_owned()
    }

    fn longest(&self) -> usize {
        self.0.iter().map(String::len).max().unwrap_or(0)
    }
}

fn spellings(secret: &str) -> impl Iterator<Item = String> {
    let quoted = serde_json::Value::from(secret).to_string();
    let escaped = &quoted[1..quoted.len() - 1];
    let in_url = utf8_percent_encode(secret, URL_RESERVED).to_string();
    let written = [
        secret.to_owned(),
        escaped.to_owned(),
        escaped.replace('/', "\\/"),
        in_url.replace("%2F", "/"),
        in_url,
    ];
    // Within a longer base64 text, such as a whole header's, it starts at one of three offsets.
    // Only its whole groups of three bytes are spelled the same whatever stands around it.
    let encoded = (0..3).filter_map(|skipped| {
        let groups = secret.as_bytes().get(skipped..)?.as_chunks::<3>().0;
        Some(BASE64_STANDARD_NO_PAD.encode(groups.as_flattened()))
    });
    written.into_iter().chain(encoded)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_echo_and_no_cut_leaves_a_secret() {
        let redactor = Redactor::new([&SecretString::from("k3y/+x")]);
        let echoed = r"k3y/+x k3y\/+x k3y%2F%2Bx azN5Lyt4";
        assert_eq!(redactor.clean(echoed), "[secret] [secret] [secret] [secret]");
        assert!(!redactor.clean_start("a long reply, k3y/+").contains("k3y"));
        assert!(!redactor.clean_end("3y/+x and a long reply").contains("+x"));
    }

    #[test]
    fn a_secret_that_holds_another_goes_whole() {
        let secrets = ["token", "token-and-more"].map(SecretString::from);
        assert_eq!(Redactor::new(&secrets).clean("token-and-more"), "[secret]");
    }
}
