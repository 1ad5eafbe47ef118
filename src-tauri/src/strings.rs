//! The operator's language: which it is, its text for what the system draws, and its files for the
//! window.

use std::sync::LazyLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};
use serde::Serialize;
use ts_rs::TS;
use unic_langid::LanguageIdentifier;

/// The language, name and text of each file in `locales/`.
const FILES: &[(&str, &str, &str)] = include!(concat!(env!("OUT_DIR"), "/locales.rs"));
const ENGLISH: &str = "en";

static LOCALE: LazyLock<LanguageIdentifier> = LazyLock::new(|| choose(sys_locale::get_locales()));

static BUNDLE: LazyLock<FluentBundle<FluentResource>> = LazyLock::new(|| {
    let mut bundle = FluentBundle::new_concurrent(vec![LOCALE.clone()]);
    // Some notification daemons draw isolation marks as boxes.
    bundle.set_use_isolating(false);
    let source = source(LOCALE.language.as_str(), Part::Messages);
    // A slip in one message costs only that message.
    bundle.add_resource_overriding(FluentResource::try_new(source).unwrap_or_else(|(it, _)| it));
    bundle
});

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Messages,
    /// The `said-*` files: what the gate says in English, to agents and its log as well.
    Said,
}

#[derive(Serialize, TS)]
#[ts(export)]
struct Language {
    locale: String,
    messages: String,
    said: Option<Said>,
}

#[derive(Serialize, TS)]
#[ts(export)]
struct Said {
    english: String,
    translated: String,
}

pub fn text<const N: usize>(id: &str, args: [(&str, FluentValue<'_>); N]) -> String {
    let args = FluentArgs::from_iter(args);
    match BUNDLE.get_message(id).and_then(|message| message.value()) {
        Some(pattern) => BUNDLE.format_pattern(pattern, Some(&args), &mut Vec::new()).into_owned(),
        None => id.to_owned(),
    }
}

/// A script that runs before the page's own, so that its first drawing waits for no strings.
pub fn for_window() -> String {
    let name = LOCALE.language.as_str();
    let language = Language {
        locale: LOCALE.to_string(),
        messages: source(name, Part::Messages),
        said: (name != ENGLISH).then(|| Said {
            english: source(ENGLISH, Part::Said),
            translated: source(name, Part::Said),
        }),
    };
    format!("window.language = {};", serde_json::json!(language))
}

fn source(language: &str, part: Part) -> String {
    let part_of = |name: &str| if name.starts_with("said-") { Part::Said } else { Part::Messages };
    let files = FILES.iter().filter(|(its, name, _)| *its == language && part_of(name) == part);
    files.flat_map(|(_, _, text)| [text, "\n"]).collect()
}

/// The first of the system's languages that is translated, with its region for dates and numbers.
///
/// On Linux, `wanted` is all of LANGUAGE, LC_ALL, LC_MESSAGES and LANG, in that order and
/// unchecked. So `LC_ALL=C` has to end the list, and the region may come later than its language.
fn choose(wanted: impl Iterator<Item = String>) -> LanguageIdentifier {
    let wanted: Vec<LanguageIdentifier> = wanted
        .take_while(|tag| tag != "C" && tag != "POSIX")
        .filter_map(|tag| tag.parse().ok())
        .collect();
    let mut languages = wanted.iter().map(|it| it.language);
    let language = languages.find(|it| FILES.iter().any(|(known, ..)| it == known));
    let language = language.unwrap_or_else(|| ENGLISH.parse().expect("a language tag"));
    let region = wanted.iter().filter(|it| it.language == language).find_map(|it| it.region);
    LanguageIdentifier::from_parts(language, None, region, &[])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_translated_language_is_chosen_with_its_region() {
        for (wanted, chosen) in [
            ("de-AT", "de-AT"),
            ("it-CH de-CH", "it-CH"),
            ("fr-CH it de-CH", "it"),
            ("de en de-AT", "de-AT"),
            ("en-GB de-DE", "en-GB"),
            ("de-Latn-CH", "de-CH"),
            ("it C", "it"),
            ("C de-DE", "en"),
            ("POSIX de-DE", "en"),
            ("fr-FR", "en"),
            ("/usr/lib/locale de-", "en"),
            ("", "en"),
        ] {
            let tags = wanted.split(' ').map(str::to_owned);
            assert_eq!(choose(tags).to_string(), chosen, "{wanted}");
        }
    }
}
