//! Translated text for what the system draws: notifications, the title bar and dialogs.

use std::sync::LazyLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};

static BUNDLE: LazyLock<FluentBundle<FluentResource>> = LazyLock::new(|| {
    let source = concat!(
        include_str!("../../locales/en/system.ftl"),
        include_str!("../../locales/en/gates.ftl")
    )
    .to_owned();
    let mut bundle = FluentBundle::new_concurrent(vec!["en".parse().expect("a language tag")]);
    // Some notification daemons draw isolation marks as boxes.
    bundle.set_use_isolating(false);
    bundle.add_resource_overriding(FluentResource::try_new(source).expect("the strings are valid"));
    bundle
});

pub fn text<const N: usize>(id: &str, args: [(&str, FluentValue<'_>); N]) -> String {
    let args = FluentArgs::from_iter(args);
    match BUNDLE.get_message(id).and_then(|message| message.value()) {
        Some(pattern) => BUNDLE.format_pattern(pattern, Some(&args), &mut Vec::new()).into_owned(),
        None => id.to_owned(),
    }
}
