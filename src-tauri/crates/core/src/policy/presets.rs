//! The policies that ship with Countersign.

pub struct Preset {
    pub name: &'static str,
    pub text: &'static str,
}

pub const PRESETS: [Preset; 3] = [
    Preset { name: "default", text: include_str!("presets/default.yaml") },
    Preset { name: "ask-everything", text: include_str!("presets/ask-everything.yaml") },
    Preset { name: "back-office", text: include_str!("presets/back-office.yaml") },
];
