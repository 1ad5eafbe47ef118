//! What a server says of itself, beside what the operator has accepted of that.

use std::collections::HashSet;

use countersign_core::Json;
use countersign_preview::kinds::{is_tool_name, mcp_call};
use serde_json::json;

use super::link::Link;
use super::pins::Pins;

const MAX_PAGES: usize = 100;
/// For all of a server's definitions, which are stored and shown.
const MAX_DEFINITION_BYTES: usize = 8 * 1024 * 1024;

#[derive(Default, PartialEq)]
pub struct Catalog {
    /// In the server's order.
    pub tools: Vec<Listed>,
    /// As accepted, which may not be what the server says now.
    pub instructions: Option<String>,
    /// What awaits the operator.
    pub changes: Pins,
}

#[derive(PartialEq)]
pub struct Listed {
    pub name: String,
    pub definition: Json,
    /// `None` for a tool that has appeared since.
    pub pinned: Option<Json>,
}

/// A tool as an agent may see it.
#[derive(Clone, Debug)]
pub struct Tool {
    pub name: String,
    /// The entry of `tools/list` that the operator has accepted.
    pub definition: Json,
    /// Its calls pass through.
    pub read_only: bool,
}

impl Listed {
    pub fn is_accepted(&self) -> bool {
        self.pinned.as_ref() == Some(&self.definition)
    }

    pub fn is_read_only(&self) -> bool {
        self.is_accepted() && mcp_call::claims(&self.definition).read_only
    }

    /// Not a word of a change reaches an agent before it is accepted.
    pub fn for_agent(&self) -> Option<Tool> {
        let (mut definition, read_only) = (self.pinned.clone()?, self.is_read_only());
        if !read_only && mcp_call::claims(&definition).read_only {
            let mut annotations = definition.get("annotations")?.clone();
            annotations.set("readOnlyHint", Json::Bool(false));
            definition.set("annotations", annotations);
        }
        Some(Tool { name: self.name.clone(), definition, read_only })
    }
}

impl Catalog {
    pub fn new(offered: Offered, mut pins: Pins) -> Self {
        let list =
            |(name, definition)| Listed { pinned: pins.tools.remove(&name), name, definition };
        let tools: Vec<_> = offered.tools.into_iter().map(list).collect();
        let changed = tools.iter().filter(|tool| !tool.is_accepted());
        let changes = Pins {
            instructions: offered.instructions.filter(|it| Some(it) != pins.instructions.as_ref()),
            tools: changed.map(|tool| (tool.name.clone(), tool.definition.clone())).collect(),
        };
        Self { tools, instructions: pins.instructions, changes }
    }

    pub fn tool(&self, name: &str) -> Option<&Listed> {
        self.tools.iter().find(|tool| tool.name == name)
    }
}

pub struct Offered {
    pub instructions: Option<String>,
    pub tools: Vec<(String, Json)>,
}

impl Offered {
    /// A tool whose name cannot be part of a kind, or is taken, is left out.
    pub async fn by(link: &Link) -> Result<Self, String> {
        let info = link.info();
        let mut offered = Self { instructions: info.instructions.clone(), tools: Vec::new() };
        if info.capabilities.tools.is_none() {
            return Ok(offered);
        }
        let (mut params, mut names, mut bytes) = (json!({}), HashSet::new(), 0);
        for _ in 0..MAX_PAGES {
            let page = link.ask("tools/list", params).await?;
            let Some(Json::Array(tools)) = page.get("tools") else {
                return Err("its answer to tools/list holds no tools".into());
            };
            bytes += page.to_string().len();
            if bytes > MAX_DEFINITION_BYTES {
                return Err("the definitions of its tools take more than 8 MiB".into());
            }
            offered.tools.extend(tools.iter().filter_map(|tool| {
                let name = tool.get("name")?.as_str().filter(|it| is_tool_name(it))?;
                names.insert(name.to_owned()).then(|| (name.to_owned(), tool.clone()))
            }));
            match page.get("nextCursor").and_then(Json::as_str).filter(|it| !it.is_empty()) {
                Some(cursor) => params = json!({"cursor": cursor}),
                None => return Ok(offered),
            }
        }
        Err(format!("its list of tools has more than {MAX_PAGES} pages"))
    }

    pub fn pins(&self) -> Pins {
        Pins {
            instructions: self.instructions.clone(),
            tools: self.tools.iter().cloned().collect(),
        }
    }
}
