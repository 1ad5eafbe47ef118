//! The runtimes, and the entries in their settings that call the hook.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// How long a runtime lets the hook wait for a person. The hook's own deadline is shorter.
pub(crate) const WAIT_SECONDS: u64 = 24 * 60 * 60;
const REPORT_SECONDS: u64 = 30;
const WAITING: &str = "Waiting for Countersign";

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
    strum::VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Runtime {
    ClaudeCode,
    Codex,
    Gemini,
}

impl Runtime {
    /// As its makers write it.
    pub fn title(self) -> &'static str {
        match self {
            Self::ClaudeCode => "Claude Code",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
        }
    }

    /// For each event, one matcher group to add to that event's list under `hooks`.
    pub fn hook_entries(self, program: &Path) -> Vec<(&'static str, Value)> {
        let (program, name) = (program.to_string_lossy(), self.to_string());
        let quoted = shlex::try_quote(&program).expect("a path holds no NUL");
        let line = format!("{quoted} hook {name}");
        let group = |seconds: u64, more: &[(&str, &str)]| {
            let mut hook = match self {
                Self::ClaudeCode => {
                    json!({"command": program, "args": ["hook", name], "timeout": seconds})
                }
                Self::Codex => json!({"command": line, "timeout": seconds}),
                Self::Gemini => {
                    json!({"name": "countersign", "command": line, "timeout": seconds * 1000})
                }
            };
            for (key, value) in [("type", "command")].iter().chain(more) {
                hook[key] = (*value).into();
            }
            json!({"matcher": "*", "hooks": [hook]})
        };
        let report = || group(REPORT_SECONDS, &[]);
        if self == Self::Gemini {
            return vec![("BeforeTool", group(WAIT_SECONDS, &[])), ("AfterTool", report())];
        }
        let waiting = ("statusMessage", WAITING);
        let mut entries = vec![
            ("PreToolUse", group(WAIT_SECONDS, &[waiting, ("onFailure", "block")])),
            // If this one fails, the runtime's own prompt still stands in the way.
            ("PermissionRequest", group(WAIT_SECONDS, &[waiting])),
            ("PostToolUse", report()),
        ];
        if self == Self::ClaudeCode {
            entries.push(("PostToolUseFailure", report()));
        }
        entries
    }
}
