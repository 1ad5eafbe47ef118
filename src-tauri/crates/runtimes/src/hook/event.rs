//! What a runtime writes to its hook. The three agree on the keys that every event has.

use std::io::Read;

use countersign_core::api::MAX_BODY_BYTES;
use countersign_core::call::Call;
use countersign_core::{Digest, Json};

use super::Failure;
use super::dialect::{self, Dialect};
use crate::Runtime;

const NAME_KEY: &str = "\"hook_event_name\"";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    /// Before every tool call.
    Before,
    /// Where the runtime would ask in its terminal.
    Prompt,
    After,
}

#[derive(Clone)]
pub struct Event {
    pub runtime: Runtime,
    pub phase: Phase,
    pub session: String,
    pub cwd: String,
    pub tool: String,
    pub input: Json,
    /// Every key but the input.
    pub rest: Json,
}

impl Event {
    /// The phase is given even for much that cannot be read, since it says how to fail.
    pub fn read(runtime: Runtime, source: impl Read) -> (Option<Phase>, Result<Self, Failure>) {
        let (mut bytes, dialect) = (Vec::new(), dialect::of(runtime));
        let phase_of = |whole: &Json| dialect.phase(text(whole, "hook_event_name").ok()?);
        let whole = match source.take(MAX_BODY_BYTES as u64 + 1).read_to_end(&mut bytes) {
            Ok(size) if size > MAX_BODY_BYTES => {
                Err(Failure(format!("it is larger than {} MiB", MAX_BODY_BYTES >> 20)))
            }
            // Output may be cut in the middle of a character. A call itself is never mended.
            Ok(_) => Json::parse(&bytes).or_else(|error| {
                let whole = Json::parse(mended(&bytes).as_bytes()).ok();
                whole.filter(|it| phase_of(it) == Some(Phase::After)).ok_or_else(|| error.into())
            }),
            Err(error) => Err(error.into()),
        };
        let phase = match &whole {
            Ok(whole) => phase_of(whole),
            Err(_) => first_name(&String::from_utf8_lossy(&bytes)).and_then(|it| dialect.phase(it)),
        };
        let event = whole.and_then(|whole| Self::new(runtime, phase, whole));
        (phase, event.map_err(|Failure(why)| Failure(format!("the hook cannot read it ({why})"))))
    }

    fn new(runtime: Runtime, phase: Option<Phase>, mut rest: Json) -> Result<Self, Failure> {
        let unknown =
            || Failure(format!("`hook_event_name` is no tool event of {}", runtime.title()));
        let phase = phase.ok_or_else(unknown)?;
        let input = match &mut rest {
            Json::Object(fields) => fields.swap_remove("tool_input"),
            _ => None,
        };
        let cwd = text(&rest, "cwd")?.to_owned();
        if !std::path::Path::new(&cwd).is_absolute() {
            return Err(Failure("`cwd` is not an absolute path".into()));
        }
        Ok(Self {
            runtime,
            phase,
            session: text(&rest, "session_id")?.to_owned(),
            cwd,
            tool: text(&rest, "tool_name")?.to_owned(),
            input: input.ok_or_else(|| Failure("`tool_input` is missing".into()))?,
            rest,
        })
    }

    pub fn dialect(&self) -> &'static dyn Dialect {
        dialect::of(self.runtime)
    }

    pub fn argument(&self, name: &str) -> Result<&str, Failure> {
        text(&self.input, name)
    }

    pub fn is_set(&self, flag: &str) -> bool {
        self.input.get(flag) == Some(&Json::Bool(true))
    }

    pub fn with_input(&self, input: Json) -> Self {
        Self { input, ..self.clone() }
    }

    /// Its input, with these fields replaced.
    pub fn input_with<const N: usize>(&self, fields: [(&str, Json); N]) -> Json {
        let mut input = self.input.clone();
        fields.into_iter().for_each(|(key, value)| input.set(key, value));
        input
    }

    pub fn turn(&self) -> Option<Digest> {
        self.rest.get("turn_id").or(self.rest.get("prompt_id")).map(|id| Digest::of(id.to_string()))
    }

    pub fn call(&self) -> Call {
        let (tool, mut input) = self.dialect().same_in_every_event(self);
        let id = self.dialect().outer_id(self).or(self.rest.get("tool_use_id"));
        input.sort_keys();
        let subagent = self.rest.get("agent_id").and_then(Json::as_str);
        let caller = format!("{:?} {subagent:?}", self.session);
        Call {
            digest: Digest::of(format!("{caller} {tool:?} {input}")),
            id: id.map(|id| Digest::of(format!("{caller} {id}"))),
        }
    }
}

fn text<'a>(object: &'a Json, key: &str) -> Result<&'a str, Failure> {
    object.get(key).and_then(Json::as_str).ok_or_else(|| Failure(format!("`{key}` must be text")))
}

/// With U+FFFD for bytes that are not UTF-8, and for each escaped half of a pair that stands alone.
fn mended(json: &[u8]) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let json = String::from_utf8_lossy(json);
    let (mut mended, mut rest) = (String::new(), &*json);
    while let Some(at) = rest.find('\\') {
        mended += &rest[..at];
        rest = &rest[at..];
        let (length, is_lone) = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => (12, false),
            (Some(0xd800..=0xdfff), _) => (6, true),
            _ => (rest.ceil_char_boundary(2), false),
        };
        mended += if is_lone { "\u{fffd}" } else { &rest[..length] };
        rest = &rest[length..];
    }
    mended + rest
}

/// Runtimes write it before the tool's input, so the first is theirs and not a model's.
fn first_name(json: &str) -> Option<&str> {
    let (before, after) = json.split_once(NAME_KEY)?;
    after.split('"').nth(1).filter(|_| !before.contains("\"tool_input\""))
}
