//! Takes the gate's secrets out of whatever a target sends back.

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use secrecy::{ExposeSecret, SecretString};

const URL_RESERVED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Holds each secret as written, and as JSON, URLs and base64 would echo it.
pub struct Redactor(Vec<String>);

impl Redactor {
    pub fn new<'a>(secrets: impl IntoIterator<Item = &'a SecretString>) -> Self {
        let spellings =
            secrets.into_iter().map(|secret| secret.expose_secret().trim()).flat_map(|secret| {
                let quoted = serde_json::Value::from(secret).to_string();
                let escaped = &quoted[1..quoted.len() - 1];
                [
                    secret.to_owned(),
                    escaped.to_owned(),
                    escaped.replace('/', "\\/"),
                    utf8_percent_encode(secret, URL_RESERVED).to_string(),
                    BASE64_STANDARD_NO_PAD.encode(secret),
                ]
            });
        Self(spellings.filter(|spelling| !spelling.is_empty()).collect())
    }

    pub fn clean(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, secret| text.replace(secret, "[secret]"))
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
}
