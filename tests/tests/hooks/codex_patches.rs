//! The diff on a card is what the real Codex makes of the same patch.

use std::{env, fs};

use countersign_runtimes::Runtime;
use countersign_tests::peers::node_bin;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use tokio::process::Command;

use crate::support::{Rig, patch};

/// A refused call is on record with its diff, and waits for nobody.
const REFUSE_ALL: &str = "version: 1\nid: none\ndefault_effect: deny\n";
const LINES: &[&str] = &["a", "b", "c", "", " a", "b ", "x-y", "x\u{2013}y"];

/// A file, and a patch whose chunks are mostly cut from it.
fn cases() -> impl Strategy<Value = (String, String)> {
    let chunk = (0..4usize, vec((select(&[" ", " ", "-", "+"]), select(LINES), 0..8), 1..4), 0..10);
    let file = (vec(select(LINES), 0..12), select(&["\n", "\n", "\n", "\r\n"]), 0..5);
    (file, vec(chunk, 1..3), 0..6).prop_map(|((lines, ending, last), chunks, moves)| {
        let mut body = String::from("*** Update File: f\n");
        body += if moves == 0 { "*** Move to: to/g\n" } else { "" };
        let mut rest = lines.iter().copied();
        for (skipped, steps, style) in chunks {
            body += &match rest.by_ref().take(skipped).last() {
                Some(anchor) if style < 4 => format!("@@ {anchor}\n"),
                _ => "@@\n".into(),
            };
            for (sign, other, slip) in steps {
                let own = if sign == "+" { None } else { rest.next() };
                let line = own.map_or(other, |own| if slip == 0 { own.trim() } else { own });
                body += &format!("{sign}{line}\n");
            }
            body += if style == 9 { "*** End of File\n" } else { "" };
        }
        (lines.join(ending) + if last == 0 { "" } else { ending }, body)
    })
}

#[tokio::test]
async fn a_card_shows_what_codex_does() {
    let count = env::var("PROPTEST_CASES").map_or(60, |count| count.parse().unwrap());
    let rig = Rig::start_with(Runtime::Codex, REFUSE_ALL, |_| {}).await;
    let (mut runner, mut compared) = (TestRunner::deterministic(), 0);
    for _ in 0..count {
        let (file, body) = cases().new_tree(&mut runner).unwrap().current();
        rig.serve.write("f", &file);
        let _ = fs::remove_dir_all(rig.serve.workspace().join("to"));
        rig.answer(&rig.patch(&body)).await;
        let latest = rig.actions().await.into_iter().max_by_key(|it| it.created_at).unwrap();
        let Some(shown) = rig.shown(&latest).await else { continue };

        let mut codex = Command::new(node_bin("codex"));
        codex
            .args(["--codex-run-as-apply-patch", &patch(&body)])
            .current_dir(rig.serve.workspace());
        codex.env_clear().env("PATH", env::var_os("PATH").unwrap());
        // A patch that Codex refuses changes nothing, so its card does no harm.
        if codex.env("HOME", rig.serve.sandbox.path()).output().await.unwrap().status.success() {
            for (path, text) in shown {
                assert_eq!(text, fs::read_to_string(path).ok(), "{file:?}\n{body}");
            }
            compared += 1;
        }
    }
    assert!(compared > count / 3, "only {compared} of {count} patches had a diff");
}
