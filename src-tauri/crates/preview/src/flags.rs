//! What about a proposal deserves a closer look. A flagged action stays out of a batch.

use std::path::Path;

use countersign_core::canonical::Target;
use countersign_core::{Flag, Headline, Performer, Proposal, text};

use crate::Request;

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

pub fn flags(request: &Request, proposal: &Proposal, headline: &Headline) -> Vec<Flag> {
    let paths: Vec<String> = match request {
        Request::Files(files) if proposal.target.is_none() => files.paths(),
        _ => proposal.files().iter().map(|file| file.path.clone()).collect(),
    };
    let is_command = matches!(request, Request::Command(_));
    let hides = proposal.args.any_text(&text::has_hidden)
        || paths.iter().any(|path| text::has_hidden(path));
    let has_new_recipient = matches!(&proposal.target, Some(Target::Mail { new_recipients, .. }) if !new_recipients.is_empty());
    [
        (hides, Flag::HiddenCharacters),
        (is_command && proposal.performer == Performer::Gate, Flag::Unconfined),
        (is_command && is_more_than_a_line(&headline.subject), Flag::LongCommand),
        (
            proposal.kind == crate::kinds::SETTINGS || paths.iter().any(|path| is_sensitive(path)),
            Flag::Sensitive,
        ),
        (has_new_recipient, Flag::NewRecipient),
    ]
    .into_iter()
    .filter_map(|(applies, flag)| applies.then_some(flag))
    .collect()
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
