//! Words for the limits of the YAML parser, whose own messages show its internals.

use serde_saphyr::Error;
use serde_saphyr::budget::BudgetBreach::{Depth, Events, Nodes, ScalarBytes};

/// The limit that a document went past, if that is what `error` is about.
pub fn excess(error: &Error) -> Option<String> {
    const EXPANDED: &str = "once its aliases are expanded";
    // A count stops at the first step past its limit.
    Some(match error.budget_breach()? {
        Depth { depth } => format!("it is nested deeper than {} levels", depth - 1),
        Events { events: count } | Nodes { nodes: count } => {
            format!("it has more than {} keys, values and brackets {EXPANDED}", count - 1)
        }
        ScalarBytes { .. } => format!("it has more than 64 MiB of text {EXPANDED}"),
        _ => "it has too many anchors, aliases or documents".into(),
    })
}
