//! The bytes that a mark names: what the agent asked for, and the state its target was in.

use serde::{Deserialize, Serialize};

use crate::action::Performer;
use crate::backend::Described;
use crate::digest::Digest;
use crate::interrupt::Interrupt;
use crate::json::Json;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Proposal {
    pub kind: String,
    pub args: Json,
    pub performer: Performer,
    /// `None` when the gate has looked at nothing, and adds nothing from its settings.
    pub target: Option<Target>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    /// One for each path that the request names, in its order.
    Files(Vec<FileTarget>),
    /// Where a command runs, resolved.
    Folder {
        path: String,
    },
    Mail {
        from: String,
        new_recipients: Vec<String>,
    },
    Interrupt(Box<Interrupt>),
    Endpoint {
        url: String,
    },
    Tool(Box<ToolTarget>),
    Backend(Described),
}

/// A tool of an MCP server that the gate hosts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ToolTarget {
    /// Of the server's settings.
    pub server: Digest,
    /// The server's entry in `tools/list`.
    pub definition: Json,
    /// Whether that was the definition which the operator has accepted.
    pub accepted: bool,
    /// As [`Target::Files`], if the gate knows what the tool does to files.
    pub files: Vec<FileTarget>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FileTarget {
    /// Absolute, with every link and `..` resolved.
    pub path: String,
    /// `None` when there is no such file.
    pub before: Option<FileState>,
    /// Missing folders above the file, outermost first.
    pub new_folders: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FileState {
    pub sha256: Digest,
    pub size: u64,
    /// Unix permission bits.
    pub mode: u32,
}

/// A serialised [`Proposal`]. Its hash is always computed from its text, never taken on trust.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "String")]
pub struct Canonical {
    text: String,
    hash: Digest,
}

#[derive(Debug, thiserror::Error)]
#[error("the action's canonical bytes cannot be read: {0}")]
pub struct Unreadable(#[from] serde_json::Error);

impl Proposal {
    pub fn seal(&self) -> Canonical {
        Canonical::from_text(serde_json::to_string(self).expect("a proposal serialises"))
    }

    pub fn interrupt(&self) -> Option<&Interrupt> {
        match &self.target {
            Some(Target::Interrupt(interrupt)) => Some(interrupt),
            _ => None,
        }
    }

    pub fn files(&self) -> &[FileTarget] {
        match &self.target {
            Some(Target::Files(files)) => files,
            Some(Target::Tool(tool)) => &tool.files,
            _ => &[],
        }
    }

    pub fn described(&self) -> Option<&Described> {
        match &self.target {
            Some(Target::Backend(described)) => Some(described),
            Some(Target::Interrupt(interrupt)) => interrupt.described.as_ref(),
            _ => None,
        }
    }

    pub fn described_mut(&mut self) -> Option<&mut Described> {
        match &mut self.target {
            Some(Target::Backend(described)) => Some(described),
            Some(Target::Interrupt(interrupt)) => interrupt.described.as_mut(),
            _ => None,
        }
    }

    pub fn tool(&self) -> Option<&ToolTarget> {
        match &self.target {
            Some(Target::Tool(tool)) => Some(tool),
            _ => None,
        }
    }
}

impl Canonical {
    pub fn from_text(text: String) -> Self {
        Self { hash: Digest::of(&text), text }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn into_text(self) -> String {
        self.text
    }

    pub fn hash(&self) -> Digest {
        self.hash
    }

    pub fn read(&self) -> Result<Proposal, Unreadable> {
        Ok(serde_json::from_str(&self.text)?)
    }
}

impl From<String> for Canonical {
    fn from(text: String) -> Self {
        Self::from_text(text)
    }
}

impl Serialize for Canonical {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn json() -> impl Strategy<Value = Json> {
        let leaf = prop_oneof![
            Just(Json::Null),
            any::<bool>().prop_map(Json::Bool),
            r"-?(0|[1-9][0-9]{0,24})(\.[0-9]{1,20})?([eE][+-]?[0-9]{1,3})?".prop_map(Json::Number),
            r"(?s).{0,12}".prop_map(Json::String),
        ];
        leaf.prop_recursive(4, 24, 4, |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..4).prop_map(Json::Array),
                prop::collection::vec((".{0,4}", inner), 0..4)
                    .prop_map(|fields| Json::Object(Box::new(fields.into_iter().collect()))),
            ]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2), ..Default::default() })]

        #[test]
        fn what_is_read_back_is_what_was_staged(args in json()) {
            let proposal =
                Proposal { kind: "tool.x".into(), args, performer: Performer::Agent, target: None };
            let canonical = proposal.seal();
            let read = canonical.read().unwrap();
            prop_assert_eq!(read.seal().hash(), Digest::of(canonical.text()));
            prop_assert_eq!(read, proposal);
        }
    }
}
