//! Edits of staged file actions, whose arguments are then staged and applied in their turn.

use countersign_core::{Action, State};
use countersign_preview::Document;
use countersign_preview::edit::{Choice, EditError, Editor};
use serde_json::json;

use crate::fixture::Fixture;
use crate::git::{Tree, plant, survey};

async fn open(f: &Fixture, action: &Action) -> (Editor, Document) {
    let detail = f.gate.detail(&action.id).await.unwrap();
    let editor = Editor::of(&detail.canonical.read().unwrap(), &detail.before).unwrap();
    (editor, Document::derive(&detail.canonical, &detail.before).unwrap())
}

#[tokio::test]
async fn typed_text_keeps_the_mark_and_the_line_endings() {
    let f = Fixture::new().await;
    let staged = f.stage_write("site/f", "\u{feff}a\r\nb\nc\rd\r\n19.90").await.unwrap();
    let (editor, _) = open(&f, &staged).await;
    let text = editor.text(0).unwrap();
    assert_eq!(text, "a\nb\nc\nd\n19.90");
    let retype = |text: &str| editor.args(&[Choice::Retype { file: 0, text: text.into() }]);
    assert!(matches!(retype(&text), Err(EditError::Unchanged)));
    assert!(matches!(editor.args(&[]), Err(EditError::Unchanged)));
    assert!(matches!(editor.args(&[Choice::LeaveOut { file: 0 }]), Err(EditError::Empty)));
    assert!(matches!(editor.args(&[Choice::LeaveOut { file: 1 }]), Err(EditError::NoFile(1))));

    let args = retype("new\na\nB\nc\nd\n19.90").unwrap();
    f.approve(&f.stage("file.write", json!(args)).await.unwrap()).await;
    assert_eq!(f.read("site/f").unwrap(), "\u{feff}new\r\na\r\nB\nc\rd\r\n19.90");
}

#[tokio::test]
async fn an_edited_patch_does_what_was_chosen_here_and_in_git() {
    let f = Fixture::new().await;
    let tree = |files: &[(&str, &[u8])]| -> Tree {
        files.iter().map(|(name, bytes)| (name.to_string(), (bytes.to_vec(), false))).collect()
    };
    let (moved, blob) = (b"some\nlines\nthat\nmove\n", b"\0\x01\x02\x03\xff");
    let before =
        tree(&[("a", b"1\n2\n3"), ("b", b"b\r\n"), ("c", b"c\n"), ("d", b"d\n"), ("m", moved)]);
    let after = [("a", &b"one\n2\nthree\n"[..]), ("b", b"B\r\n"), ("e", blob), ("n \u{e9}", moved)];
    plant(&f.at("site"), &before);
    plant(&f.at("old"), &before);
    plant(&f.at("new"), &tree(&after));
    let script = "cd old; git init -q; git add -A; git commit -qm 0; mv .git ../new; cd ../new
        git add -A; git diff --cached --binary";
    let staged = f.stage_patch(".", f.shell("", script).unwrap()).await.unwrap();
    let (editor, document) = open(&f, &staged).await;

    let shown = document.complete().text;
    assert!(shown.contains("renamed from") && !shown.contains("move\n"), "{shown}");
    let files: Vec<_> = editor.files().iter().map(|file| (file.hunks, file.has_text)).collect();
    assert_eq!(files, [(2, true), (1, true), (1, false), (1, false), (0, false), (0, true)]);
    let hunk = &editor.hunks(0, 1).unwrap()[0];
    assert_eq!((hunk.index, hunk.added.first_line, &*hunk.added.lines[0][0].text), (1, 3, "three"));

    let args = editor.args(&[
        Choice::LeaveOutHunks { file: 0, hunks: vec![1] },
        Choice::Retype { file: 1, text: "B\nmore\n".into() },
        Choice::LeaveOut { file: 2 },
        Choice::Retype { file: 5, text: "typed\n".into() },
    ]);
    let args = args.unwrap();
    let expected = tree(&[
        ("a", b"one\n2\n3"),
        ("b", b"B\r\nmore\r\n"),
        ("c", b"c\n"),
        ("e", blob),
        ("n \u{e9}", b"typed\n"),
    ]);
    let patch = args.get("patch").unwrap().as_str().unwrap();
    assert_eq!(f.git_apply(&before, patch.as_bytes(), "").as_ref(), Some(&expected), "{patch}");
    let edited = f.stage("file.patch", json!(args)).await.unwrap();
    assert_eq!(f.approve(&edited).await.state, State::Applied);
    assert_eq!(survey(&f.at("site")), expected);
}
