//! All that a rule can read. The gate gathers it, so that deciding needs no I/O.

use std::collections::BTreeMap;
use std::time::Duration;

use rust_decimal::Decimal;

use super::Cause;
use crate::shell::Script;
use crate::{Json, Performer, Time};

/// The argument that is true of a call which leaves its runtime's sandbox.
pub const UNSANDBOXED: &str = "unsandboxed";

#[derive(Clone, Debug)]
pub struct Case {
    pub subject: Subject,
    pub agent: String,
    pub session: Option<String>,
    /// The detector families that fired.
    pub findings: Vec<String>,
    /// Whether `pass` is an answer that the agent can take.
    pub runtime_decides: bool,
    /// Why no rule may allow or pass it, if so.
    pub restraint: Option<Cause>,
    pub now: Time,
}

/// The part of a case that follows from the action's canonical bytes.
#[derive(Clone, Debug)]
pub struct Subject {
    pub kind: String,
    pub performer: Performer,
    /// With paths absolute and resolved.
    pub args: Json,
    /// An array of `{target, field, before, after}`, from the target.
    pub items: Json,
    /// An object, from the target.
    pub facts: Json,
    /// Each file that it changes, absolute and resolved.
    pub files: Vec<String>,
    /// For some of `files`, the names that were written, which lead there through a link.
    pub links: BTreeMap<String, Vec<String>>,
    pub script: Option<Script>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cart {
    pub total: Decimal,
    pub currency: String,
}

/// The arguments of one `recent()` call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Window {
    /// A glob.
    pub kinds: String,
    pub span: Duration,
}

/// What went ahead before the action, which itself is not counted.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Usage {
    /// A rule that reads a window which is missing here throws.
    pub recent: Vec<(Window, u64)>,
    /// In the cart's currency.
    pub spent_today: Decimal,
}

/// A tool's own argument of that name means nothing.
pub fn is_unsandboxed(kind: &str, args: &Json) -> bool {
    matches!(kind, "command.run" | "file.patch") && args.get(UNSANDBOXED) == Some(&Json::Bool(true))
}

impl Case {
    /// The same with each file under the names that were written, if any differs.
    pub(super) fn as_written(&self) -> Option<Self> {
        let links = Some(&self.subject.links).filter(|links| !links.is_empty())?;
        let names = |path: &str| links.get(path).cloned().unwrap_or_else(|| vec![path.to_owned()]);
        let mut case = self.clone();
        let Subject { args, facts, files, .. } = &mut case.subject;
        *files = files.iter().flat_map(|path| names(path)).collect();
        if let Some(name) = args.get("path").and_then(|path| names(path.as_str()?).pop()) {
            args.set("path", &*name);
        }
        for fact in ["paths", "new_paths"] {
            if let Some(Json::Array(paths)) = facts.get(fact) {
                let written = paths.iter().filter_map(Json::as_str).flat_map(names);
                facts.set(fact, Json::Array(written.map(Json::String).collect()));
            }
        }
        Some(case)
    }
}

impl Cart {
    pub(crate) fn of(facts: &Json) -> Option<Self> {
        let cart = facts.get("cart")?;
        let currency = cart.get("currency")?.as_str()?.to_uppercase();
        Some(Self { total: cart.get("total")?.decimal()?, currency })
    }
}

impl Subject {
    pub fn is_unsandboxed(&self) -> bool {
        is_unsandboxed(&self.kind, &self.args)
    }

    /// The order in `facts.cart`, if there is one with a total and a currency.
    pub fn cart(&self) -> Option<Cart> {
        Cart::of(&self.facts)
    }
}
