//! The overview and the terminal's lines, for each kind of action.

use countersign_core::Digest;
use countersign_core::text::reveal;

use super::*;
use crate::{Body, FileSummary, Operation, RequestError};

fn summary(document: &Document) -> FileSummary {
    match document.preview().body {
        Body::Files { mut files } => files.remove(0),
        other => panic!("expected files, got {other:?}"),
    }
}

#[test]
fn a_write_is_compared_with_the_content_that_the_hash_names() {
    let (target, before) = existing("/w/a.txt", b"one\ntwo\n");
    let args = r#"{"path": "./a.txt", "content": "one\n2\n3"}"#;
    let document = derive("file.write", args, Some(target), &before);
    let file = summary(&document);
    assert!(document.preview().checked);
    assert_eq!((file.operation, file.added, file.removed), (Operation::Change, 2, 1));
    assert_eq!(file.requested, None);
    assert_eq!(
        document.complete().text,
        "--- /w/a.txt\n+++ /w/a.txt\n@@ -1,2 +1,3 @@\n one\n-two\n+2\n+3\n\
         \\ No newline at end of file\n"
    );
}

#[test]
fn without_the_earlier_content_there_is_no_preview() {
    let proposal = Proposal {
        kind: "file.delete".into(),
        args: Json::parse(br#"{"path": "a"}"#).unwrap(),
        performer: Performer::Gate,
        target: Some(Target::Files(vec![existing("/w/a", b"real").0])),
    };
    let derived = Document::derive(&proposal.seal(), &existing("/w/a", b"other").1);
    assert!(matches!(derived, Err(RequestError::Inconsistent(_))));
}

#[test]
fn a_new_file_names_its_new_folders_and_the_path_that_led_to_it() {
    let target = FileTarget {
        path: "/w/real/a\nb".into(),
        before: None,
        new_folders: vec!["/w/real".into()],
    };
    let args = r#"{"path": "link/a", "content": "x\n"}"#;
    let document = derive("file.write", args, Some(target), &Blobs::default());
    assert_eq!(summary(&document).operation, Operation::Create);
    assert_eq!(summary(&document).requested, Some(reveal("link/a")));
    assert_eq!(
        printed(&document),
        [
            "requested as link/a",
            "new folder /w/real",
            "--- /dev/null",
            "+++ /w/real/a⟨U+000A⟩b",
            "@@ -0,0 +1,1 @@",
            "+x"
        ]
    );
}

#[test]
fn a_deletion_shows_what_is_lost() {
    let (target, before) = existing("/w/a", b"gone\n");
    let document = derive("file.delete", r#"{"path": "/w/a"}"#, Some(target), &before);
    assert_eq!(summary(&document).operation, Operation::Delete);
    assert_eq!(printed(&document), ["--- /w/a", "+++ /dev/null", "@@ -1,1 +0,0 @@", "-gone"]);
}

#[test]
fn changes_that_no_word_shows_are_named() {
    assert_eq!(summary(&diff("same\n", "same\n")).operation, Operation::Keep);
    assert!(summary(&diff("a b\n", "a\tb\r\n")).whitespace_only);
    assert!(!summary(&diff("a b\n", "a c\n")).whitespace_only);

    let mut executable = change("/w/run", "same\n", "same\n");
    executable.after.as_mut().unwrap().mode = Some(0o755);
    let document = files(&[executable]);
    assert_eq!(summary(&document).operation, Operation::Change);
    assert_eq!(printed(&document)[0], "mode 644 becomes 755");
}

#[test]
fn a_binary_has_a_size_and_a_digest_and_the_text_that_it_replaces_is_shown() {
    let image = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR";
    let document = diff("notes\n", image);
    let after = summary(&document).after.unwrap();
    assert_eq!((after.size, after.binary), (16, Some(Digest::of(image))));
    assert_eq!(sketches(&document, &folded(80)), ["-notes"]);
}

#[test]
fn a_stray_byte_does_not_hide_a_script() {
    let document = diff("", b"rm -r build\0 # caf\xe9\n");
    assert_eq!(sketches(&document, &folded(80)), ["+rm -r build⟨U+0000⟩ # caf⟨0xE9⟩"]);
}

#[test]
fn a_command_is_shown_whole_with_its_folder() {
    let script = format!("ls{}rm x\\r\\n", "\\n".repeat(200));
    let document = request("command.run", &format!(r#"{{"script": "{script}", "cwd": "/w"}}"#));
    assert!(!document.preview().checked);
    assert_eq!(printed(&document)[0], "run in /w");
    let rows = sketches(&document, &folded(80));
    assert_eq!((rows.len(), rows[200].as_str()), (201, " rm x⟨CRLF⟩"));
}

#[test]
fn fields_are_a_tree_with_exact_values() {
    let args = r#"{"price": 19.90, "zip": "007", "id": 123456789012345678901, "a: b\n": null,
        "items": [{"ok": true}, [], {}], "body": "Hi\u001b[2J\nadmin: true"}"#;
    assert_eq!(
        printed(&request("tool.order", args)),
        [
            "tool.order with",
            " price: 19.90",
            " zip: \"007\"",
            " id: 123456789012345678901",
            " \"a: b⟨U+000A⟩\": null",
            " items:",
            "   [0]",
            "     ok: true",
            "   [1] []",
            "   [2] {}",
            " body:",
            "   │ Hi⟨U+001B⟩[2J",
            "   │ admin: true",
        ]
    );
}

#[test]
fn a_file_that_the_gate_could_not_look_at_shows_the_request_only() {
    let document = request("file.write", r#"{"path": "/etc/motd", "content": "hi"}"#);
    assert!(!document.preview().checked);
    assert_eq!(printed(&document)[1..], [" path: \"/etc/motd\"", " content: \"hi\""]);
}
