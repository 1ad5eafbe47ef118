//! What each character is to the cleaner and to the detectors.

use std::borrow::Cow;
use std::sync::OnceLock;

use icu_normalizer::DecomposingNormalizerBorrowed;
use icu_properties::props::{DefaultIgnorableCodePoint, GeneralCategory, Ideographic};
use icu_properties::{CodePointMapData, CodePointSetData};

const PAGE: usize = 256;
/// The first two planes. Above them lie only rare ideographs, tags and private use.
const PAGES: usize = 0x2_0000 / PAGE;
const TAGS: u32 = 0xe_0000;

struct Entry {
    invisible: bool,
    reading: Box<str>,
}

/// Unicode's own tables take several look-ups a character, so each page in use is worked out once.
fn entry(character: char) -> Option<&'static Entry> {
    static TABLE: [OnceLock<Vec<Entry>>; PAGES] = [const { OnceLock::new() }; PAGES];
    let (page, place) = (character as usize / PAGE, character as usize % PAGE);
    let entries = TABLE.get(page)?.get_or_init(|| {
        let codes = (page * PAGE..).take(PAGE);
        let characters = codes.map(|code| char::from_u32(code as u32).unwrap_or_default());
        characters.map(|it| Entry { invisible: draws_nothing(it), reading: reading(it) }).collect()
    });
    Some(&entries[place])
}

fn category(character: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(character)
}

fn draws_nothing(character: char) -> bool {
    use GeneralCategory::*;

    matches!(category(character), Control | Format | LineSeparator | ParagraphSeparator)
        && !matches!(character, '\n' | '\t')
        || CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(character)
}

fn is_plain(byte: u8) -> bool {
    matches!(byte, b' '..=b'~' | b'\n' | b'\t')
}

/// Without an early exit, so that it compiles to vector instructions.
fn is_all_plain(text: &str) -> bool {
    text.bytes().fold(true, |plain, byte| plain & is_plain(byte))
}

/// Without zero-width, direction, control and tag characters. Tabs and line feeds stay.
pub fn visible(text: &str) -> Cow<'_, str> {
    let is_invisible = |character: char| match character.is_ascii() {
        true => !is_plain(character as u8),
        false => entry(character).map_or_else(|| draws_nothing(character), |it| it.invisible),
    };
    match is_all_plain(text) {
        true => text.into(),
        false => text.split(is_invisible).collect::<String>().into(),
    }
}

/// What a model would take a character for. ASCII keeps its case, which Base64 needs.
fn reading(character: char) -> Box<str> {
    if draws_nothing(character) {
        return "".into();
    }
    let mut read = String::new();
    for part in DecomposingNormalizerBorrowed::new_nfkd().normalize_iter([character].into_iter()) {
        match part {
            _ if part.is_ascii() => read.push(part),
            '。' => read.push_str(". "),
            _ if category(part) == GeneralCategory::NonspacingMark => {}
            // These scripts put no spaces between words, so each character counts as one.
            _ if CodePointSetData::new::<Ideographic>().contains(part) => read.extend([' ', part]),
            '\u{3040}'..='\u{30ff}' => read.extend([' ', part]),
            _ if part.is_alphanumeric() => read.extend(part.to_lowercase().map(latin_twin)),
            _ => read.push(' '),
        }
    }
    read.into()
}

/// The ASCII letter that a small letter or its capital looks like, else the letter itself.
fn latin_twin(letter: char) -> char {
    let twin = |letter: char| {
        let text = letter.to_string();
        let mut skeleton = unicode_security::skeleton(&text);
        skeleton.next().filter(|like| like.is_ascii_alphabetic() && skeleton.next().is_none())
    };
    let like = twin(letter).or_else(|| twin(letter.to_uppercase().next()?));
    like.map_or(letter, |like| like.to_ascii_lowercase())
}

/// The text with its disguises off: invisible characters gone, tags spelt out, and accented, styled
/// and look-alike letters plain. `trace` gets each offset in `text` with the one that it becomes.
pub fn unmask(text: &str, mut trace: impl FnMut(usize, usize)) -> String {
    let mut read = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        trace(at, read.len());
        if character.is_ascii() && is_plain(character as u8) {
            read.push(character);
        } else if let Some(entry) = entry(character) {
            read.push_str(&entry.reading);
        } else if let Some(ascii @ 0x20..0x7f) = u32::from(character).checked_sub(TAGS) {
            read.push(char::from(ascii as u8));
        }
    }
    read
}
