//! Who must approve an undo. No rule can deny one, but it is no way round a quorum.

use countersign_core::Json;
use countersign_core::policy::{Case, Policy, Usage};
use countersign_core::team::Requirement;
use countersign_preview::kinds::{self, file_restore, mcp_call};

use crate::Settings;

/// The most that the rules would require if any agent asked for the same change.
pub fn required(
    policy: &Policy,
    settings: &Settings,
    undo: &Case,
    usage: &Usage,
) -> Option<Requirement> {
    let mut all = Vec::new();
    for kind in kinds_of(undo).into_iter().filter(|kind| policy.may_require(kind)) {
        let mut case = undo.clone();
        kind.clone_into(&mut case.subject.kind);
        for agent in &settings.agents {
            case.agent.clone_from(&agent.name);
            all.extend(policy.decide(&case, usage).required);
        }
    }
    Requirement::strictest(&all)
}

/// A restore is also the writes and deletes that it comes to.
fn kinds_of(undo: &Case) -> Vec<&str> {
    match (undo.subject.kind.as_str(), undo.subject.args.get("files")) {
        (kinds::SETTINGS | mcp_call::ACCEPT, _) => Vec::new(),
        (file_restore::KIND, Some(Json::Array(files))) => {
            let is_written =
                |file: &Json| file.get("content_base64").and_then(Json::as_str).is_some();
            let writes = files.iter().any(is_written).then_some("file.write");
            let deletes = (!files.iter().all(is_written)).then_some("file.delete");
            [file_restore::KIND].into_iter().chain(writes).chain(deletes).collect()
        }
        (kind, _) => vec![kind],
    }
}
