//! Makes characters that hide or disguise text visible. The text itself is never altered.

use std::fmt::Write;

use icu_properties::props::{
    DefaultIgnorableCodePoint, Emoji, ExtendedPictographic, GeneralCategory,
};
use icu_properties::{CodePointMapData, CodePointSetData};
use serde::Serialize;
use ts_rs::TS;

const EMOJI_STYLE: char = '\u{fe0f}';
const JOINER: char = '\u{200d}';
const KEYCAP: char = '\u{20e3}';

/// A stretch of text to draw as it is, or the name of one character to draw as a mark.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[ts(export)]
pub struct Piece {
    pub text: String,
    pub hidden: bool,
}

/// Each character that draws as nothing, a space or another letter, or that moves other text,
/// with its byte offset.
/// Tabs, line feeds, the CR of a CRLF and the joiners inside an emoji are not among them.
pub fn hidden(text: &str) -> impl Iterator<Item = (usize, char)> + '_ {
    let mut word = Word::default();
    text.char_indices().filter(move |&(at, character)| {
        let after = || text[at + character.len_utf8()..].chars().next();
        let before = || text[..at].chars().next_back();
        match character {
            ' '..='~' | '\n' | '\t' => false,
            '\r' => after() != Some('\n'),
            EMOJI_STYLE => !before().is_some_and(|base| {
                is_emoji(base) && (!base.is_ascii() || after() == Some(KEYCAP))
            }),
            JOINER => {
                let ends_emoji =
                    |last: char| last == EMOJI_STYLE || !last.is_ascii() && is_emoji(last);
                !(before().is_some_and(ends_emoji) && after().is_some_and(is_pictograph))
            }
            _ => is_invisible(character) || character.is_alphabetic() && word.poses_at(text, at),
        }
    })
}

fn is_emoji(character: char) -> bool {
    CodePointSetData::new::<Emoji>().contains(character)
}

fn is_pictograph(character: char) -> bool {
    CodePointSetData::new::<ExtendedPictographic>().contains(character)
}

fn is_invisible(character: char) -> bool {
    use GeneralCategory::*;

    const BLANK_BRAILLE: char = '\u{2800}';
    let category = CodePointMapData::<GeneralCategory>::new().get(character);
    matches!(category, Control | Format | SpaceSeparator | LineSeparator | ParagraphSeparator)
        || CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(character)
        || character == BLANK_BRAILLE
}

/// The word or address around a character, judged once however long it is.
#[derive(Default)]
struct Word {
    end: usize,
    /// It seems all ASCII, so any other letter in it is a look-alike: `pаy.example` with a Cyrillic `а`.
    poses_as_ascii: bool,
}

impl Word {
    fn poses_at(&mut self, text: &str, at: usize) -> bool {
        let in_word =
            |other: char| other.is_alphanumeric() || matches!(other, '.' | '@' | '-' | '_');
        if at >= self.end {
            let start = text[..at].trim_end_matches(in_word).len();
            self.end = text.len() - text[at..].trim_start_matches(in_word).len();
            let word = &text[start..self.end];
            self.poses_as_ascii = word.bytes().any(|byte| byte.is_ascii_alphabetic())
                && word.chars().all(|other| other.is_ascii() || looks_like_ascii(other));
        }
        self.poses_as_ascii
    }
}

fn looks_like_ascii(character: char) -> bool {
    // Below Greek lie the letters that languages written in Latin script use every day.
    character >= '\u{370}'
        && character.is_alphabetic()
        && unicode_security::skeleton(character.encode_utf8(&mut [0; 4]))
            .all(|like| like.is_ascii_alphanumeric())
}

pub fn has_hidden(text: &str) -> bool {
    // Without a branch for each byte, so that the compiler can test many at once.
    let is_plain = |block: &[u8]| {
        block.iter().fold(true, |all, byte| all & matches!(byte, b' '..=b'~' | b'\n' | b'\t'))
    };
    // A byte order mark is how some editors begin every file.
    !text.as_bytes().chunks(256).all(is_plain) && hidden(text).any(|found| found != (0, '\u{feff}'))
}

/// How a hidden character is named on screen, such as `U+202E`.
pub fn name(character: char) -> String {
    format!("U+{:04X}", u32::from(character))
}

/// For the window.
pub fn reveal(text: &str) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut drawn = 0;
    for (at, character) in hidden(text) {
        pieces.push(Piece { text: text[drawn..at].to_owned(), hidden: false });
        pieces.push(Piece { text: name(character), hidden: true });
        drawn = at + character.len_utf8();
    }
    pieces.push(Piece { text: text[drawn..].to_owned(), hidden: false });
    pieces.retain(|piece| !piece.text.is_empty());
    pieces
}

/// For a terminal: no escape sequence survives. Line breaks and tabs do.
pub fn plain(text: &str) -> String {
    reveal(text).into_iter().fold(String::new(), |mut shown, piece| {
        if piece.hidden {
            let _ = write!(shown, "⟨{}⟩", piece.text);
        } else {
            shown.push_str(&piece.text);
        }
        shown
    })
}

/// For a list row, a log or a notification, where a line break could pose as other text.
pub fn one_line(text: &str) -> String {
    plain(text).replace("\r\n", "↵").replace('\n', "↵").replace('\t', "⇥")
}

/// At most `max_chars` characters, then `…` if there were more.
pub fn clip(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// An error's message without each ` (os error 13)`, which only repeats the words before it.
pub fn without_errno(message: &str) -> String {
    let mut parts = message.split(" (os error ");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |kept, part| match part.split_once(')') {
        Some((number, rest)) if number.parse::<i32>().is_ok() => kept + rest,
        _ => kept + " (os error " + part,
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn an_error_keeps_its_words_and_loses_its_number() {
        assert_eq!(without_errno("a: Denied (os error 13); b (os error 2)"), "a: Denied; b");
        assert_eq!(without_errno("a (os error x) b"), "a (os error x) b");
    }

    #[test]
    fn disguises_are_named() {
        assert_eq!(plain("a\u{202e}b\u{200b}c\u{e0041}"), "a⟨U+202E⟩b⟨U+200B⟩c⟨U+E0041⟩");
        assert_eq!(plain("\x1b[2Jok\rno\u{9b}"), "⟨U+001B⟩[2Jok⟨U+000D⟩no⟨U+009B⟩");
        assert_eq!(plain("rm\u{a0}x a\u{200d}b 1\u{fe0f}"), "rm⟨U+00A0⟩x a⟨U+200D⟩b 1⟨U+FE0F⟩");
    }

    #[test]
    fn look_alikes_are_named_only_where_they_pose_as_ascii() {
        assert_eq!(plain("ops@p\u{430}y.example"), "ops@p⟨U+0430⟩y.example");
        assert!(has_hidden("\u{430}\u{441}\u{435}.example") && has_hidden("is_\u{3bf}wner"));
        for text in
            ["Привет, сор и роса", "\\nПривет", "5 μs", "Işık ılık", "Tiếng Việt", "API接口"]
        {
            assert!(!has_hidden(text), "{text}");
        }
    }

    #[test]
    fn everyday_text_is_not_flagged() {
        for text in ["Grüße\r\n\t你好 שלום", "👩🏽‍💻 ❤️ 🏳️‍🌈 1️⃣", "\u{feff}name,price"]
        {
            assert!(!has_hidden(text), "{text:?}");
        }
    }

    #[test]
    fn a_cut_is_visible() {
        assert_eq!(clip("äöü", 3), "äöü");
        assert_eq!(clip("äöü", 2), "äö…");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), ..Default::default() })]

        #[test]
        fn one_line_holds_no_control_character(text in r"(?s)(.|[\x00-\x20\x7f-\x9f]){0,40}") {
            prop_assert!(!one_line(&text).chars().any(char::is_control));
        }
    }
}
