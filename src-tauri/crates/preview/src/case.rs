//! An action as policy reads it. Each thing has one spelling, so that no other gets past a rule.

use std::path::{Component, Path, PathBuf};

use countersign_core::canonical::Target;
use countersign_core::policy::Subject;
use countersign_core::shell::Script;
use countersign_core::{Blobs, Json, Proposal};
use percent_encoding::percent_decode_str;

use crate::kinds::command_run::{CommandRun, Program};
use crate::kinds::email_send::Email;
use crate::kinds::http_request::HttpRequest;
use crate::kinds::payload;
use crate::plan::{self, FileRequest};
use crate::{Document, Request};

/// `before` is read only for `line_counts`, which cost a diff.
pub fn derive(
    request: &Request,
    proposal: &Proposal,
    before: &Blobs,
    line_counts: bool,
) -> Subject {
    let mut subject = Subject {
        kind: proposal.kind.clone(),
        performer: proposal.performer,
        args: proposal.args.clone(),
        items: Json::Array(Vec::new()),
        facts: Json::Object(Box::default()),
        files: Vec::new(),
        script: None,
    };
    match request {
        Request::Files(request) => {
            files(request.as_ref(), proposal, &mut subject);
            if line_counts {
                count_lines(request.as_ref(), proposal, before, &mut subject.facts);
            }
        }
        Request::Command(run) => command(run, proposal, &mut subject),
        Request::Email(email) => mail(email, proposal, &mut subject),
        Request::Http(call) => http(call, proposal, &mut subject),
        Request::Tool(_) => {}
    }
    subject
}

fn files(request: &dyn FileRequest, proposal: &Proposal, subject: &mut Subject) {
    let (written, targets) = (request.paths(), proposal.files());
    subject.files = match targets {
        [] => written.iter().map(|path| tidy(path)).collect(),
        _ => targets.iter().map(|target| target.path.clone()).collect(),
    };
    let Subject { args, facts, files, .. } = subject;
    match (request.root(), written.first().zip(files.first())) {
        (Some(root), Some((written, resolved))) => {
            let depth = Path::new(written).strip_prefix(root).map_or(0, |it| it.iter().count());
            let root = Path::new(resolved).ancestors().nth(depth).and_then(Path::to_str);
            args.set("root", root.unwrap_or_default());
        }
        (None, Some((_, resolved))) if args.get("path").is_some() => args.set("path", &**resolved),
        _ => {}
    }
    for name in ["content", "patch"] {
        let encoded = args.get(&format!("{name}_base64")).and_then(Json::as_str).map(str::to_owned);
        if let Ok(bytes) = payload::read(name, None, encoded) {
            args.set(name, &*String::from_utf8_lossy(&bytes));
        }
    }
    facts.set("checked", Json::Bool(!targets.is_empty()));
    facts.set("paths", texts(files.iter()));
    if !targets.is_empty() {
        let new = targets.iter().filter(|target| target.before.is_none());
        facts.set("new_paths", texts(new.map(|target| &target.path)));
    }
}

/// Left out where the gate could not look, so that a rule which needs them throws.
fn count_lines(request: &dyn FileRequest, proposal: &Proposal, before: &Blobs, facts: &mut Json) {
    let Ok(changes) = plan::plan(request, proposal.files(), before) else { return };
    let preview = Document::of_files(&request.paths(), &changes).preview();
    let files = preview.body.files();
    facts.set("lines_added", Json::of(&files.iter().map(|file| file.added).sum::<usize>()));
    facts.set("lines_removed", Json::of(&files.iter().map(|file| file.removed).sum::<usize>()));
}

fn command(run: &CommandRun, proposal: &Proposal, subject: &mut Subject) {
    let cwd = match &proposal.target {
        Some(Target::Folder { path }) => path.clone(),
        _ => tidy(&run.cwd),
    };
    subject.script = Some(match &run.program {
        Program::Argv(argv) => {
            subject.args.set("script", &*run.line());
            Script::of_argv(argv, &cwd)
        }
        Program::Script(script) => Script::of_text(script, &cwd),
    });
    subject.args.set("cwd", &*cwd);
}

fn mail(email: &Email, proposal: &Proposal, Subject { args, facts, .. }: &mut Subject) {
    for (field, mailboxes) in [("to", &email.to), ("cc", &email.cc), ("bcc", &email.bcc)] {
        let mut addresses = mailboxes.iter().map(|it| it.email.to_string().to_lowercase());
        match args.get(field) {
            Some(Json::String(_)) => args.set(field, &*addresses.next().unwrap_or_default()),
            _ => args.set(field, texts(addresses)),
        }
    }
    facts.set("recipients", texts(email.recipients().map(str::to_lowercase)));
    if let Some(Target::Mail { from, new_recipients }) = &proposal.target {
        facts.set("from", &**from);
        facts.set("new_recipients", texts(new_recipients.iter().map(|it| it.to_lowercase())));
    }
}

fn http(call: &HttpRequest, proposal: &Proposal, Subject { args, facts, .. }: &mut Subject) {
    args.set("method", call.method.as_str());
    args.set("path", &*percent_decode_str(&call.path).decode_utf8_lossy());
    if let Some(Target::Endpoint { url }) = &proposal.target {
        facts.set("url", &**url);
    }
}

fn texts(items: impl Iterator<Item = impl AsRef<str>>) -> Json {
    Json::Array(items.map(|text| text.as_ref().into()).collect())
}

/// Takes out `.` and `..` by the names alone, for a path that the gate may not look at.
fn tidy(path: &str) -> String {
    let mut tidy = PathBuf::new();
    for component in Path::new(path).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => drop(tidy.pop()),
            Component::ParentDir if tidy.has_root() => {}
            other => tidy.push(other),
        }
    }
    tidy.to_string_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use countersign_core::Performer;
    use serde_json::{Value, json};

    use super::*;

    fn read(kind: &str, args: Value) -> Value {
        let (args, kind) = (Json::of(&args), kind.to_owned());
        let request = Request::parse(&kind, &args).unwrap();
        let proposal = Proposal { kind, args, performer: Performer::Agent, target: None };
        let subject = derive(&request, &proposal, &Blobs::default(), true);
        serde_json::from_str(&Json::of(&[subject.args, subject.facts]).to_string()).unwrap()
    }

    #[test]
    fn a_path_and_a_content_have_one_spelling() {
        let seen =
            read("file.write", json!({"path": "/../a/drafts/.././.env", "content_base64": "aGk="}));
        assert_eq!((&seen[0]["path"], &seen[0]["content"]), (&json!("/a/.env"), &json!("hi")));
        assert_eq!(seen[1], json!({"checked": false, "paths": ["/a/.env"]}));
    }

    #[test]
    fn an_address_and_a_request_have_one_spelling() {
        let to = "\"ops@example.com\" <Out@Other.test>";
        let seen =
            read("email.send", json!({"to": to, "bcc": ["b@a.test"], "subject": "", "text": ""}));
        assert_eq!((&seen[0]["to"], &seen[0]["cc"]), (&json!("out@other.test"), &json!([])));
        assert_eq!(seen[1]["recipients"], json!(["out@other.test", "b@a.test"]));

        let seen =
            read("http.request", json!({"endpoint": "e", "method": "post", "path": "/%72efunds"}));
        assert_eq!((&seen[0]["method"], &seen[0]["path"]), (&json!("POST"), &json!("/refunds")));
    }
}
