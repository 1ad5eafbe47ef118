use jiff::tz::TimeZone;

use super::*;

fn load(text: &str) -> Policy {
    Policy::load(text, &TimeZone::UTC).unwrap_or_else(|mistakes| panic!("{mistakes}\nin\n{text}"))
}

#[test]
fn every_preset_loads_and_can_be_extended() {
    for preset in PRESETS {
        let (whole, heir) = (load(preset.text), load(&format!("extends: {}", preset.name)));
        assert_eq!(whole.id(), preset.name);
        assert!(!heir.differences(&whole).covers("command.run"));
        assert!(heir.rules().iter().all(|rule| rule.inherited));
    }
}

#[test]
fn smoke() {
    load(
        "vars: {a: 19.90}\nrules:\n- id: a\n  effect: deny\n  when: file.path.matches('x$') && vars.a > 1 && !opaque && recent('file.*', duration('1h')) < 1 && size(file.name) == 1\n  examples: {match: [x], not_match: [y]}\n",
    );
}
