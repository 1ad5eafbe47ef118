//! What about a proposal deserves a closer look. A flagged action stays out of a batch.

use std::collections::HashSet;
use std::path::Path;

use bstr::ByteSlice;
use countersign_core::canonical::Target;
use countersign_core::{Blobs, Flag, Headline, Json, Performer, Proposal, policy, text};

use crate::kinds::payload;
use crate::plan::{self, FileChange};
use crate::{Request, mail, source};

/// Files and folders that hold credentials, or whose content is later run or obeyed.
const SENSITIVE_NAMES: [&str; 27] = [
    ".aws",
    ".bash_profile",
    ".bashrc",
    ".circleci",
    ".claude",
    ".codex",
    ".cursor",
    ".envrc",
    ".gemini",
    ".git",
    ".git-credentials",
    ".gitconfig",
    ".github",
    ".gitlab-ci.yml",
    ".gnupg",
    ".husky",
    ".kube",
    ".mcp.json",
    ".netrc",
    ".npmrc",
    ".profile",
    ".pypirc",
    ".ssh",
    ".vscode",
    ".zprofile",
    ".zshenv",
    ".zshrc",
];

pub fn flags(
    request: &Request,
    proposal: &Proposal,
    headline: &Headline,
    before: &Blobs,
) -> Vec<Flag> {
    let paths: Vec<String> = match request {
        Request::Files(files) if proposal.target.is_none() => files.paths(),
        _ => proposal.files().iter().map(|file| file.path.clone()).collect(),
    };
    let is_command = matches!(request, Request::Command(_));
    let html = match request {
        Request::Email(email) => email.html.as_deref().map(mail::warnings).unwrap_or_default(),
        _ => mail::Warnings::default(),
    };
    let hides = html.hidden_characters
        || proposal.args.any_text(&text::has_hidden)
        || proposal.interrupt().is_some_and(|it| text::has_hidden(&it.name))
        || hides_when_decoded(request, proposal, before)
        || paths.iter().any(|path| text::has_hidden(path));
    let has_new_recipient = match &proposal.target {
        Some(Target::Mail { new_recipients, .. }) => !new_recipients.is_empty(),
        _ => false,
    };
    [
        (hides, Flag::HiddenCharacters),
        (is_command && proposal.performer == Performer::Gate, Flag::Unconfined),
        (policy::is_unsandboxed(&proposal.kind, &proposal.args), Flag::Unsandboxed),
        (is_command && is_more_than_a_line(&headline.subject), Flag::LongCommand),
        (
            proposal.kind.starts_with("settings.") || paths.iter().any(|path| is_sensitive(path)),
            Flag::Sensitive,
        ),
        (proposal.tool().is_some_and(|tool| !tool.accepted), Flag::ChangedTool),
        (html.misleading, Flag::MisleadingMail),
        (has_new_recipient, Flag::NewRecipient),
        (proposal.interrupt().is_some_and(|it| it.again), Flag::AlreadyHandled),
    ]
    .into_iter()
    .filter_map(|(applies, flag)| applies.then_some(flag))
    .collect()
}

/// An encoding must not carry past the flag what would be flagged as plain text.
fn hides_when_decoded(request: &Request, proposal: &Proposal, before: &Blobs) -> bool {
    match request {
        Request::Files(_) if proposal.args.get("content").is_some() => false,
        Request::Files(files) if proposal.target.is_some() => {
            let changes = plan::plan(files.as_ref(), proposal.files(), before);
            changes.unwrap_or_default().iter().any(adds_hidden)
        }
        Request::Files(_) => ["content_base64", "patch_base64"].into_iter().any(|key| {
            let encoded = proposal.args.get(key).and_then(Json::as_str).map(str::to_owned);
            payload::read(key, None, encoded).is_ok_and(|bytes| is_text_with_hidden(&bytes))
        }),
        Request::Email(email) => {
            email.attachments.iter().any(|attachment| is_text_with_hidden(&attachment.bytes))
        }
        Request::Http(request) => {
            let written = request.body.as_ref().and_then(Json::as_str).unwrap_or_default();
            Json::parse(written.as_bytes()).is_ok_and(|body| body.any_text(&text::has_hidden))
        }
        Request::Backend { .. } => proposal.described().is_some_and(|described| {
            let hides = |value: &Json| value.any_text(&text::has_hidden);
            described.items.iter().any(|item| text::has_hidden(&item.target) || hides(&item.after))
        }),
        Request::Command(_) | Request::Mcp(_) | Request::Accept(_) | Request::Tool(_) => false,
    }
}

fn is_text_with_hidden(bytes: &[u8]) -> bool {
    !source::is_binary(bytes) && text::has_hidden(&bytes.to_str_lossy())
}

/// Lines that the file already had are not this action's doing.
fn adds_hidden(change: &FileChange) -> bool {
    let Some(after) = change.after.as_ref().filter(|after| is_text_with_hidden(&after.bytes))
    else {
        return false;
    };
    let before = change.before.as_ref().map_or(&[][..], |before| &before.bytes);
    let known: HashSet<_> = before.split_inclusive(|byte| *byte == b'\n').collect();
    let mut lines = after.bytes.split_inclusive(|byte| *byte == b'\n');
    lines.any(|line| !known.contains(line) && text::has_hidden(&line.to_str_lossy()))
}

fn is_more_than_a_line(subject: &str) -> bool {
    subject.trim_end_matches('↵').contains('↵') || subject.chars().count() > 160
}

fn is_sensitive(path: &str) -> bool {
    Path::new(&path.to_lowercase()).iter().filter_map(|name| name.to_str()).any(|name| {
        SENSITIVE_NAMES.contains(&name)
            || name == ".env"
            || name.starts_with(".env.")
            || name.ends_with(".pem")
            || name.ends_with(".key")
    })
}
