//! The files that a call of the reference filesystem server would change. The gate only looks.

use std::path::{Component, Path};

use countersign_core::canonical::{FileTarget, Target};
use countersign_core::{Blobs, Performer, Proposal};
use countersign_preview::kinds::mcp_call::McpCall;
use countersign_preview::plan::{self, FileRequest, Version};
use rmcp::model::ServerPeerInfo;

use super::{Comparison, Effect, Inspection, Run, files};
use crate::scope::Scope;
use crate::{Code, McpServerSettings, Result};

const REFERENCE_SERVER: &str = "secure-filesystem-server";
/// Programs behind which a server has another disk, where the same path is another file.
const ELSEWHERE: [&str; 8] =
    ["container", "docker", "docker-compose", "kubectl", "nerdctl", "podman", "ssh", "wsl"];

/// What a call has left in its files.
#[derive(Clone, Copy)]
pub struct Left {
    pub untouched: bool,
    pub as_shown: bool,
}

/// `None` unless the gate is sure which files the server would write, and what.
pub(super) fn inspect(
    call: &McpCall,
    server: &McpServerSettings,
    info: &ServerPeerInfo,
    scope: &Scope,
) -> Result<Option<(Vec<FileTarget>, Blobs)>> {
    let is_reference = info.server_info.as_ref().is_some_and(|it| it.name == REFERENCE_SERVER);
    let Some(request) = call.files.as_ref().filter(|_| is_reference && is_local(server)) else {
        return Ok(None);
    };
    let paths = request.paths();
    let scope = reach(&paths, server, scope);
    // The server expands `~`, and a `..` that is left depends on how its folder was spelt.
    let is_plain = |path: &String| {
        !path.starts_with('~') && Path::new(path).components().all(|it| it != Component::ParentDir)
    };
    if !paths.iter().all(is_plain) {
        return Ok(None);
    }
    // As for any action that another performs, a path that is out of reach is left unread.
    match request.inspect(Performer::Agent, &scope) {
        Ok(Inspection { target: Some(Target::Files(files)), before }) => {
            // It makes no folders, and takes a name in another Unicode form for an existing one.
            let is_certain = |file: &FileTarget| {
                let name = Path::new(&file.path).file_name().unwrap_or_default();
                file.new_folders.is_empty() && (file.before.is_some() || name.is_ascii())
            };
            Ok(files.iter().all(is_certain).then_some((files, before)))
        }
        // It also moves folders.
        Err(error) if error.code == Code::BadTarget && paths.len() > 1 => Ok(None),
        other => other.map(|_| None),
    }
}

fn is_local(server: &McpServerSettings) -> bool {
    // It may follow a wrapper such as `sudo`, or be part of a shell's script.
    let words = server.command.iter().flat_map(|argument| argument.split_whitespace());
    let mut programs = words.filter(|word| !Path::new(word).is_dir());
    let is_elsewhere = |word| {
        let name = Path::new(word).file_stem().unwrap_or_default();
        ELSEWHERE.iter().any(|program| name == *program)
    };
    server.url.is_none() && !programs.any(is_elsewhere)
}

pub(super) fn compare(
    call: &McpCall,
    server: &McpServerSettings,
    proposal: &Proposal,
    scope: &Scope,
) -> Result<Comparison> {
    match call.files.as_ref().filter(|_| !proposal.files().is_empty()) {
        Some(request) => request.compare(proposal, &reach(&request.paths(), server, scope)),
        None => Ok(Comparison::Same(Blobs::default())),
    }
}

pub(super) fn left(request: &dyn FileRequest, run: &Run) -> Result<Left> {
    let changes = plan::plan(request, run.proposal.files(), &run.before)?;
    let mut left = Left { untouched: true, as_shown: true };
    for change in changes {
        let now = files::content_of(&change.target.path)?;
        let is = |side: &Option<Version>| side.as_ref().map(|it| &*it.bytes) == now.as_deref();
        left.untouched &= is(&change.before);
        left.as_shown &= is(&change.after);
    }
    Ok(left)
}

/// The folders that the server's command line grants, and the agent's workspaces. The server
/// starts a relative path at its first folder, so then only its own count.
fn reach(paths: &[String], server: &McpServerSettings, scope: &Scope) -> Scope {
    let mut folders = scope.gate.granted_folders(server);
    if paths.iter().all(|path| Path::new(path).is_absolute()) {
        folders.extend_from_slice(scope.workspaces());
    }
    let mut scope = scope.clone();
    scope.agent.workspaces = Some(folders);
    scope
}
