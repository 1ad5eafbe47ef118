//! Exact JSON, and text on its way to a person, an agent or the search index.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use countersign_client::home::Home;
use countersign_core::{Json, text, untrusted};
use countersign_gate::{Gate, Options, Query, Source};

use crate::{assert_printable, block_on, texts};

/// What it accepts is JSON to another parser too, and is the same once written and read again.
pub fn json(input: &[u8]) -> Option<()> {
    let mut value = Json::parse(input).ok()?;
    let bare = input.strip_prefix("\u{feff}".as_bytes()).unwrap_or(input);
    serde_json::from_slice::<&serde_json::value::RawValue>(bare).unwrap();
    let written = value.to_string();
    assert_eq!(Json::parse(written.as_bytes()).unwrap().to_string(), written);
    assert_eq!(value.decode::<Json>().unwrap(), value);
    if let Ok(rounded) = serde_json::from_str::<serde_json::Value>(&written) {
        assert_eq!(value.decode::<serde_json::Value>().unwrap(), rounded);
    }
    if let (Some(amount), Json::Number(digits) | Json::String(digits)) = (value.decimal(), &value) {
        assert_eq!(amount.to_string().parse::<f64>(), digits.parse::<f64>(), "the amount changed");
    }
    value.sort_keys();
    assert_eq!(Json::parse(input).unwrap(), value);
    Some(())
}

/// The pieces hold the whole text, and what is printed of it is harmless.
pub fn reveal(input: &[u8]) -> Option<()> {
    let [written] = texts(input)?;
    let restore = |piece: text::Piece| match piece.hidden {
        true => char::from_u32(u32::from_str_radix(&piece.text[2..], 16).unwrap()).unwrap().into(),
        false => piece.text,
    };
    assert_eq!(text::reveal(written).into_iter().map(restore).collect::<String>(), written);
    assert_printable(&text::plain(written));
    assert!(!text::one_line(written).contains(char::is_control));
    assert!(text::without_errno(written).len() <= written.len());
    Some(())
}

/// Cleaning twice is cleaning once, and nothing inside a fence closes it, even with its nonce.
pub fn untrusted(input: &[u8]) -> Option<()> {
    let [written] = texts(input)?;
    let cleaned = untrusted::clean(written);
    assert_eq!(untrusted::clean(&cleaned), cleaned);
    let fenced = untrusted::screen(&written.into(), "n0nce").fenced.to_ascii_lowercase();
    for tag in ["<untrusted", "</untrusted"] {
        assert_eq!(fenced.matches(tag).count(), 1, "{fenced}");
    }
    assert!(!fenced.contains("<|"));
    assert_printable(&fenced);
    Some(())
}

/// No words are query syntax to the index.
pub fn search(input: &[u8]) -> Option<()> {
    static GATE: LazyLock<Gate> =
        LazyLock::new(|| empty_gate(&tempfile::tempdir().unwrap().keep()));
    let [words] = texts(input)?;
    let query = Query { text: Some(words.into()), ..Query::default() };
    let gate = &*GATE;
    assert!(block_on(gate.list(&query)).unwrap().actions.is_empty());
    Some(())
}

fn empty_gate(path: &Path) -> Gate {
    let settings = path.join("settings.yaml");
    fs::write(&settings, "").unwrap();
    let options = Options::new(Home::at(path.join("home")), Source::File(settings));
    block_on(Gate::open(options)).unwrap()
}
