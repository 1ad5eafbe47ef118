//! An action as policy reads it. Each thing has one spelling, so that no other gets past a rule.

use std::path::{Path, PathBuf};

use countersign_core::canonical::Target;
use countersign_core::policy::Subject;
use countersign_core::shell::Script;
use countersign_core::{Blobs, Json, Proposal, paths};
use percent_encoding::percent_decode_str;

use crate::kinds::command_run::{CommandRun, Program};
use crate::kinds::email_send::Email;
use crate::kinds::http_request::HttpRequest;
use crate::kinds::{mcp_call, payload};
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
        links: Default::default(),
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
        Request::Mcp(_) => {
            tool(proposal, &mut subject.facts);
            if let Some(request) = request.checked_files(proposal) {
                files(request.as_ref(), proposal, &mut subject);
                if line_counts {
                    count_lines(request.as_ref(), proposal, before, &mut subject.facts);
                }
            }
        }
        Request::Backend { .. } => {
            if let Some(described) = proposal.described() {
                (subject.items, subject.facts) =
                    (Json::of(&described.items), described.facts.clone());
            }
        }
        Request::Accept(_) | Request::Tool(_) => {}
    }
    subject
}

fn files(request: &dyn FileRequest, proposal: &Proposal, subject: &mut Subject) {
    let (written, targets) = (request.paths(), proposal.files());
    subject.files = match targets {
        [] => written.iter().map(|path| tidy(path)).collect(),
        _ => targets.iter().map(|target| target.path.clone()).collect(),
    };
    let Subject { args, facts, files, links, .. } = subject;
    for (name, path) in written.iter().map(|name| tidy(name)).zip(files.iter()) {
        if !Path::new(path).ends_with(&name) {
            links.entry(path.clone()).or_default().push(name);
        }
    }
    // A hook resolves links itself, since the gate may not look where they are.
    if let Some(Json::Object(followed)) = args.get("links") {
        for (name, path) in followed.iter().filter_map(|(name, it)| Some((name, it.as_str()?))) {
            links.entry(path.to_owned()).or_default().push(tidy(name));
        }
    }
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
        Program::Script(script) => {
            let read = Script::of_text(script, &cwd);
            Script { opaque: read.opaque || run.shell.is_some(), ..read }
        }
    });
    subject.args.set("cwd", &*cwd);
}

fn mail(email: &Email, proposal: &Proposal, Subject { args, facts, .. }: &mut Subject) {
    for (field, mailboxes) in [("to", &email.to), ("cc", &email.cc), ("bcc", &email.bcc)] {
        args.set(field, texts(mailboxes.iter().map(|it| it.email.to_string().to_lowercase())));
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

/// A claim that the operator has not accepted counts for nothing.
fn tool(proposal: &Proposal, facts: &mut Json) {
    let accepted = proposal.tool().filter(|tool| tool.accepted);
    let claims = mcp_call::claims(accepted.map_or(&Json::Null, |tool| &tool.definition));
    for (name, holds) in [
        ("read_only", claims.read_only),
        ("destructive", claims.destructive),
        ("idempotent", claims.idempotent),
        ("open_world", claims.open_world),
        ("checked", false),
    ] {
        facts.set(name, Json::Bool(holds));
    }
}

fn texts(items: impl Iterator<Item = impl AsRef<str>>) -> Json {
    Json::Array(items.map(|text| text.as_ref().into()).collect())
}

/// Takes out `.` and `..` by the names alone, for a path that the gate may not look at.
pub fn tidy(path: &str) -> String {
    paths::joined(PathBuf::new(), path.as_ref()).to_string_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use countersign_core::Performer;
    use countersign_core::canonical::{FileState, FileTarget};
    use countersign_core::policy::BUILT_IN;
    use serde_json::{Value, json};

    use super::*;

    fn read(kind: &str, args: Value) -> Value {
        let (args, kind) = (Json::of(&args), kind.to_owned());
        let request = Request::parse(&kind, &args).unwrap();
        let proposal = Proposal { kind, args, performer: Performer::Agent, target: None };
        let subject = derive(&request, &proposal, &Blobs::default(), true);
        serde_json::from_str(&Json::of(&[subject.args, subject.facts]).to_string()).unwrap()
    }

    /// Serde lists the fields that a kind takes when it meets one that it does not.
    #[test]
    fn rules_can_name_just_the_arguments_that_each_kind_takes() {
        for known in &BUILT_IN {
            let error =
                Request::parse(known.kind, &Json::of(&json!({"?": 0}))).err().unwrap().to_string();
            let taken = error.split_once("expected").unwrap().1.split('`').skip(1).step_by(2);
            let unnamed = if known.kind == crate::kinds::SETTINGS { "content_base64" } else { "" };
            let taken: BTreeSet<_> = taken.filter(|field| *field != unnamed).collect();
            assert_eq!(taken, known.args.iter().copied().collect(), "{}", known.kind);
        }
    }

    #[test]
    fn rules_can_name_just_the_facts_that_each_kind_gives() {
        let file = || {
            Target::Files(vec![FileTarget {
                path: "/a".into(),
                before: None,
                new_folders: Vec::new(),
            }])
        };
        let mut before = Blobs::default();
        let state = FileState { sha256: before.insert(b"a".to_vec()), size: 1, mode: 0o644 };
        for known in &BUILT_IN {
            let (args, target) = match known.kind {
                "file.write" | "settings.adopt" => (json!({"path": "/a", "content": ""}), file()),
                "file.delete" => {
                    let file = FileTarget {
                        path: "/a".into(),
                        before: Some(state),
                        new_folders: Vec::new(),
                    };
                    (json!({"path": "/a"}), Target::Files(vec![file]))
                }
                "file.patch" => (
                    json!({"root": "/", "patch": "--- /dev/null\n+++ b/a\n@@ -0,0 +1 @@\n+a\n"}),
                    file(),
                ),
                "file.restore" => {
                    let files =
                        json!([{"path": "/a", "content_base64": "aGk=", "made_folders": []}]);
                    (json!({"undoes": "", "subject": "", "files": files}), file())
                }
                "command.run" => {
                    (json!({"argv": ["ls"], "cwd": "/"}), Target::Folder { path: "/".into() })
                }
                "email.send" => (
                    json!({"to": "a@example.com", "subject": "", "text": ""}),
                    Target::Mail { from: String::new(), new_recipients: Vec::new() },
                ),
                _ => (
                    json!({"endpoint": "e", "method": "GET", "path": "/"}),
                    Target::Endpoint { url: String::new() },
                ),
            };
            let (kind, args) = (known.kind.to_owned(), Json::of(&args));
            let request = Request::parse(&kind, &args).unwrap();
            let proposal =
                Proposal { kind, args, performer: Performer::Gate, target: Some(target) };
            let subject = derive(&request, &proposal, &before, true);
            let [args, facts] = [subject.args, subject.facts]
                .map(|it| it.decode::<BTreeMap<String, Value>>().unwrap());
            assert!(args.keys().all(|key| known.args.contains(&key.as_str())), "{}", known.kind);
            let facts: BTreeSet<_> = facts.keys().map(String::as_str).collect();
            assert_eq!(facts, known.facts.iter().copied().collect(), "{}", known.kind);
        }
    }

    #[test]
    fn no_backend_can_have_a_built_in_kind() {
        for known in &BUILT_IN {
            assert_eq!(crate::kinds::backend_call::names(known.kind), None, "{}", known.kind);
        }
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
        assert_eq!((&seen[0]["to"], &seen[0]["cc"]), (&json!(["out@other.test"]), &json!([])));
        assert_eq!(seen[1]["recipients"], json!(["out@other.test", "b@a.test"]));

        let seen =
            read("http.request", json!({"endpoint": "e", "method": "post", "path": "/%72efunds"}));
        assert_eq!((&seen[0]["method"], &seen[0]["path"]), (&json!("POST"), &json!("/refunds")));
    }
}
