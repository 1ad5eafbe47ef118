//! Fencing and inspecting together, for prose and for JSON.
//!
//! The strings of JSON are treated one by one, since its escapes would hide what they hold.

use super::{Finding, clean, fence, inspect};
use crate::Json;

pub struct Screened {
    pub fenced: String,
    pub findings: Vec<Finding>,
}

/// `content` is a string of prose, a string that holds JSON, or any other JSON.
pub fn screen(content: &Json, nonce: &str) -> Screened {
    let Json::String(text) = content else {
        return Screened {
            fenced: fence(&cleaned(content), nonce),
            findings: inspect_json(content),
        };
    };
    match Json::parse(text.as_bytes()) {
        Ok(json) if json.any_text(&|string| clean(string) != string) => {
            Screened { fenced: fence(&cleaned(&json), nonce), findings: inspect_json(&json) }
        }
        Ok(json) => Screened { fenced: fence(text, nonce), findings: inspect_json(&json) },
        Err(_) => Screened { fenced: fence(text, nonce), findings: inspect(text) },
    }
}

fn inspect_json(json: &Json) -> Vec<Finding> {
    let mut prose = String::new();
    gather(json, &mut prose);
    inspect(&prose)
}

/// Written out here because two keys can be equal once clean, and neither value may be lost.
fn cleaned(json: &Json) -> String {
    let string = |text: &str| Json::String(clean(text)).to_string();
    match json {
        Json::String(text) => string(text),
        Json::Array(items) => {
            format!("[{}]", items.iter().map(cleaned).collect::<Vec<_>>().join(","))
        }
        Json::Object(fields) => {
            let fields = fields.iter().map(|(key, item)| string(key) + ":" + &cleaned(item));
            format!("{{{}}}", fields.collect::<Vec<_>>().join(","))
        }
        other => other.to_string(),
    }
}

/// Each key and string as a paragraph.
fn gather(json: &Json, prose: &mut String) {
    match json {
        Json::String(text) => prose.extend([text, "\n\n"]),
        Json::Array(items) => items.iter().for_each(|item| gather(item, prose)),
        Json::Object(fields) => fields.iter().for_each(|(key, item)| {
            prose.extend([key, "\n\n"]);
            gather(item, prose);
        }),
        _ => {}
    }
}
